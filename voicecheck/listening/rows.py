"""The rows to listen to for one sentence, and loading their audio."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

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
    """A file in the study, or else the model voice reading `text`."""

    file: str = ""
    digest: str = ""
    text: str = ""

    @classmethod
    def of(cls, clip: ClipScores) -> "Source":
        return cls(clip.file, clip.digest)


@dataclass(frozen=True)
class Loaded:
    sound: Sound
    pictures: Pictures | None
    words: tuple[Word, ...] = ()  # For a model reading. A file's come with its scores.


@dataclass(frozen=True)
class Row:
    name: str
    source: Source | None
    clip: ClipScores | None = None

    @property
    def words(self) -> tuple[Word, ...]:
        return self.clip.scores[Axis.PRONUNCIATION].words if self.clip else ()


def _row(name: str, clips: Sequence[ClipScores], sentence: str) -> Row:
    own = [clip for clip in clips if clip.sentence == sentence]
    clip = max(own, key=lambda clip: clip.holds_speech, default=None)
    return Row(name, Source.of(clip) if clip else None, clip)


def rows_for(result: Result, sentence: str, candidates: Sequence[str]) -> list[Row]:
    """You, the model, then the candidates. A row without audio stays, so keys never shift."""
    model = _row("Model", result.model_clips, sentence)
    if model.source is None and (text := result.sentences.get(sentence)):
        model = Row("Model", Source(text=text))
    clones = [_row(n, result.judgements[n].candidate.clips, sentence) for n in candidates]
    return [_row("You", result.takes, sentence), model, *clones]


def blind_reference(result: Result, sentence: str, question: Axis) -> Source | None:
    """The model for pronunciation. For voice a take, of this sentence if there is one."""
    if question is Axis.PRONUNCIATION:
        return rows_for(result, sentence, ())[1].source
    takes = [take for take in result.takes if take.holds_speech]
    best = max(
        takes,
        key=lambda take: (take.scores[Axis.VOICE].raw is not None, take.sentence == sentence),
        default=None,
    )
    return Source.of(best) if best else None


def load(root: Path, source: Source, meter: "Meter", *, with_pictures: bool = False) -> Loaded:
    from voicecheck.audio.decode import decode
    from voicecheck.measure.meter import text_problem

    words: tuple[Word, ...] = ()
    if source.file:
        clip = decode(root / source.file)
    elif problem := text_problem(source.text):
        raise VoicecheckError(problem)
    else:
        clip, words = meter.model_reading(source.text), meter.model_words(source.text)
    return Loaded(prepare(clip), pictures(clip) if with_pictures else None, words)
