"""The rows to listen to for one sentence, and loading their audio."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from voicecheck.audio.clip import Clip
from voicecheck.audio.pictures import Pictures, pictures
from voicecheck.audio.sound import Sound, prepare
from voicecheck.core.candidate import ClipScores
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Word
from voicecheck.support.errors import VoicecheckError

if TYPE_CHECKING:
    from voicecheck.measure.meter import Meter


@dataclass(frozen=True)
class Source:
    """A file in the study, or else a model voice reading `text`."""

    file: str = ""
    digest: str = ""
    text: str = ""
    voice: str = ""  # Without one, the voice that is shown as the model.

    @classmethod
    def of(cls, clip: ClipScores) -> "Source":
        """The file that `clip` scores."""
        return cls(clip.file, clip.digest)

    @classmethod
    def reading(cls, text: str, voice: str = "") -> "Source":
        """A model voice reading `text`. Its digest changes when the sentence is reworded."""
        return cls("", hashlib.sha256(f"{voice}:{text}".encode()).hexdigest()[:32], text, voice)


@dataclass(frozen=True)
class Loaded:
    """A source that is ready to play."""

    sound: Sound
    pictures: Pictures | None
    words: tuple[Word, ...] = ()  # For a model reading. A file's come with its scores.


@dataclass(frozen=True)
class Row:
    """One speaker's clip of a sentence, if they have one."""

    name: str
    source: Source | None
    clip: ClipScores | None = None

    @property
    def words(self) -> tuple[Word, ...]:
        """The clip's words, with their times and grades."""
        return self.clip.scores[Axis.PRONUNCIATION].words if self.clip else ()


def _row(name: str, clips: Sequence[ClipScores], sentence: str) -> Row:
    own = [clip for clip in clips if clip.sentence == sentence]
    clip = max(own, key=lambda clip: clip.holds_speech, default=None)
    return Row(name, Source.of(clip) if clip else None, clip)


def rows_for(result: Result, sentence: str, candidates: Sequence[str]) -> list[Row]:
    """You, the model, then the candidates. A row without audio stays, so keys never shift."""
    model = _row("Model", result.model_clips, sentence)
    if model.source is None and (text := result.sentences.get(sentence)):
        model = Row("Model", Source.reading(text))
    clones = [_row(n, result.judgements[n].candidate.clips, sentence) for n in candidates]
    return [_row("You", result.takes, sentence), model, *clones]


def read(root: Path, source: Source, meter: "Meter") -> Clip:
    """Decode or synthesise a source."""
    from voicecheck.audio.decode import decode
    from voicecheck.measure.meter import text_problem
    from voicecheck.measure.pronunciation.readings import model_reading

    if source.file:
        return decode(root / source.file)
    if problem := text_problem(source.text):
        raise VoicecheckError(problem)
    if source.voice:
        return model_reading(source.text, source.voice, meter.cache)
    return meter.model_reading(source.text)


def load(root: Path, source: Source, meter: "Meter", *, with_pictures: bool = False) -> Loaded:
    """Make a source ready to play and to draw."""
    clip = read(root, source, meter)
    words = () if source.file or source.voice else meter.model_words(source.text)
    return Loaded(prepare(clip), pictures(clip) if with_pictures else None, words)
