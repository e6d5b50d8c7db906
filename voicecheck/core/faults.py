"""Ways in which a clip can be wrong that are neither axis, and the usual cure for each."""

from dataclasses import dataclass
from enum import StrEnum


class FaultKind(StrEnum):
    MISSING_WORDS = "missing_words"
    EXTRA_WORDS = "extra_words"
    WRONG_WORDS = "wrong_words"
    CLIPPED = "clipped"
    NOISY = "noisy"
    ECHO = "echo"
    POOR_SOUND = "poor_sound"
    PACE = "pace"
    SILENCE = "silence"
    OTHER_VOICE = "other_voice"
    COPY = "copy"

    @property
    def label(self) -> str:
        return _ADVICE[self][0]

    @property
    def cure(self) -> str:
        return _ADVICE[self][1]

    @property
    def is_of_words(self) -> bool:
        """Whether it makes a clip misspoken."""
        return self in (self.MISSING_WORDS, self.EXTRA_WORDS, self.WRONG_WORDS)


_FOR_WORDS = "Match the transcript to the reference, shorten the reference, or try another seed."
_FOR_ROOMS = "A cloner copies its reference's room, so record the reference closer and drier."
_FOR_TIMING = "Check the speed setting and the stated sample rate."
_ADVICE = {
    FaultKind.MISSING_WORDS: ("missing words", _FOR_WORDS),
    FaultKind.EXTRA_WORDS: ("extra words", _FOR_WORDS),
    FaultKind.WRONG_WORDS: ("wrong words", _FOR_WORDS),
    FaultKind.CLIPPED: ("clipping", "Lower the gain before the audio is saved."),
    FaultKind.NOISY: ("noise", _FOR_ROOMS),
    FaultKind.ECHO: ("echo", _FOR_ROOMS),
    FaultKind.POOR_SOUND: ("poor sound", "Save it as WAV, or at a higher bit rate."),
    FaultKind.PACE: ("the wrong pace", _FOR_TIMING),
    FaultKind.SILENCE: ("dead air", _FOR_TIMING),
    FaultKind.OTHER_VOICE: ("another voice", "Try another seed."),
    FaultKind.COPY: ("a copy of your recording", "Import the cloner's output instead."),
}


@dataclass(frozen=True)
class Fault:
    """One thing wrong with a clip. Times are seconds into the file, or None for all of it."""

    kind: FaultKind
    detail: str
    start: float | None = None
    end: float | None = None
