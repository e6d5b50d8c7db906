"""Playing for every page: loading sounds in the worker, and one output stream."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from voicecheck.audio.mixer import Cue
from voicecheck.audio.player import Player
from voicecheck.audio.sound import RATE, matched_gains
from voicecheck.gui.state.model import StudyModel
from voicecheck.listening.rows import Loaded, Source
from voicecheck.worker.jobs.listening import Load

_KEPT_SAMPLES = 600 * RATE
_ALWAYS_KEPT = 30  # Sounds: enough for the rows in view, however long they are.
_TICK_MS = 25
_IDLE_TICKS = 16  # Long enough for the last block to have left the device.


class Playback(QObject):
    """Loads and keeps sounds, and opens the output only while it is needed."""

    loaded = Signal()
    ticked = Signal()
    opening = Signal()
    closed = Signal()

    def __init__(self, model: StudyModel) -> None:
        super().__init__()
        self._model = model
        self._player: Player | None = None
        self._sounds: dict[Source, Loaded | str] = {}
        self._asked: set[tuple[Source, bool]] = set()
        self._waiting: tuple[Sequence[Source], Callable[[], object]] | None = None
        self._held = False
        self._idle = 0
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        model.opened.connect(self._sounds.clear)

    def get(self, source: Source) -> Loaded | str | None:
        """The sound, or why it cannot be played, or None while it is on its way."""
        return self._sounds.get(source)

    def fetch(self, sources: Sequence[Source], *, pictures: bool = False) -> None:
        """Have these loaded in the worker, unless they are here or on their way."""
        for source in sources:
            have = self._sounds.pop(source, None)
            if have is not None:
                self._sounds[source] = have  # Most recently used last.
            lacks_pictures = pictures and isinstance(have, Loaded) and not have.pictures
            if (have is None or lacks_pictures) and (source, pictures) not in self._asked:
                self._ask(source, pictures)

    def _ask(self, source: Source, pictures: bool) -> None:
        def arrive(found: Loaded | str) -> None:
            self._asked.discard((source, pictures))
            have = self._sounds.setdefault(source, found)
            if isinstance(have, Loaded) and isinstance(found, Loaded) and found.pictures:
                # The sound itself stays, since it may be playing.
                self._sounds[source] = replace(have, pictures=found.pictures)
            while len(self._sounds) > _ALWAYS_KEPT and self._samples() > _KEPT_SAMPLES:
                del self._sounds[next(iter(self._sounds))]
            self.loaded.emit()
            self._go_on()

        self._asked.add((source, pictures))
        root = self._model.study.root
        self._model.backend.call(Load(root, source, pictures), done=arrive, failed=arrive)

    def _samples(self) -> int:
        return sum(
            len(s.sound.clip.samples) for s in self._sounds.values() if isinstance(s, Loaded)
        )

    def when_loaded(self, sources: Sequence[Source], then: Callable[[], object]) -> None:
        """Call `then` once these have loaded. It replaces any earlier call that still waits."""
        for source in sources:
            if isinstance(self._sounds.get(source), str):
                del self._sounds[source]  # The cause may have gone, so it gets another try.
        self._waiting = sources, then
        self.fetch(sources)
        self._go_on()

    def _go_on(self) -> None:
        if self._waiting and all(source in self._sounds for source in self._waiting[0]):
            then, self._waiting = self._waiting[1], None
            then()

    def cues(self, sources: Sequence[Source | None]) -> dict[int, Cue]:
        """Whole-clip cues at one loudness, tagged by position, for the sources that have loaded."""
        found = {i: self._sounds.get(source) for i, source in enumerate(sources) if source}
        sounds = {i: one.sound for i, one in found.items() if isinstance(one, Loaded)}
        gains = matched_gains(list(sounds.values()))
        return {i: Cue(i, s, gain) for (i, s), gain in zip(sounds.items(), gains, strict=True)}

    def play_one(self, source: Source) -> None:
        """Play a source as soon as it has loaded, or say why it cannot be played."""

        def start() -> None:
            if cues := self.cues([source]):
                self.play([cues[0]])
            else:
                self._model.warn(
                    f"{source.file or 'The model'} cannot be played: {self.get(source)}"
                )

        self.when_loaded([source], start)

    def play(self, cues: Sequence[Cue]) -> None:
        """Play these in turn, in place of whatever is playing."""
        self._open().play(cues)
        self._idle = 0

    def stop(self) -> None:
        """Fall silent, and forget what was waiting to load."""
        self._waiting = None
        if self._player:
            self._player.play([])

    def now(self) -> tuple[Cue, float] | None:
        """The cue that is playing, and how many seconds into its sound."""
        return self._player.mixer.now() if self._player else None

    def seconds_heard(self, tag: object) -> float:
        """How long the cues with this tag have played."""
        return self._player.mixer.heard.get(tag, 0.0) if self._player else 0.0

    @property
    def is_open(self) -> bool:
        """Whether the output device is in use."""
        return self._player is not None

    def hold(self, held: bool) -> None:
        """While held, the stream stays open in silence so that the next key sounds at once."""
        self._held = held
        if held:
            self._open()

    def close(self) -> None:
        """Let go of the output device."""
        self._waiting = None
        if self._player:
            self._player.stream.close()
            self._player = None
            self._timer.stop()
            self.ticked.emit()
            self.closed.emit()

    def _open(self) -> Player:
        if self._player is None:
            self.opening.emit()
            self._player = Player(str(self._model.settings.value("output", "")) or None)
            self._timer.start()
        return self._player

    def _tick(self) -> None:
        assert self._player
        if problem := self._player.stream.problem:
            self._model.warn(problem)
            self.close()
            return
        self._idle = 0 if self.now() else self._idle + 1
        if self._idle <= 1:
            self.ticked.emit()
        elif self._idle > _IDLE_TICKS and not (self._held or self._waiting):
            self.close()
