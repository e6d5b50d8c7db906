"""The one small interface for each axis, and the choice of what stands behind it."""

import pkgutil
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from voicecheck.core.ruler import Score
from voicecheck.support.errors import VoicecheckError

if TYPE_CHECKING:
    from voicecheck.audio.clip import Floats
    from voicecheck.measure.cache import Cache
    from voicecheck.measure.inspection import Inspection
    from voicecheck.measure.sound.speech import Speech
    from voicecheck.measure.voice.cohort import Cohort

BUILT_IN = "built-in"
# By name, what makes each scorer. They are imported only when chosen, since each loads libraries.
VOICE_SCORERS = {
    BUILT_IN: "voicecheck.measure.voice.built_in:BuiltInVoice",
    "onnx": "voicecheck.measure.voice.onnx_model:OnnxVoice",
}
PRONUNCIATION_SCORERS = {
    BUILT_IN: "voicecheck.measure.pronunciation.built_in:BuiltInPronunciation",
    "azure": "voicecheck.measure.pronunciation.azure:from_environment",
}
RECOMMENDED_VOICE_MODEL = "Wespeaker/wespeaker-voxceleb-resnet34-LM"


class VoiceScorer(Protocol):
    name: str  # Changes whenever its numbers would.
    minimum_gap: float

    def embed(self, speech: "Speech") -> "Floats":
        """A row for each stretch of the speech. The dot product of two is their similarity."""

    def cohort(self) -> "Cohort": ...


class PronunciationScorer(Protocol):
    name: str
    minimum_gap: float
    model_voices: tuple[str, ...]  # Whose readings make the ceiling.
    typical_learner: float | None  # Without one, a synthetic learner is measured instead.
    uploads: bool

    def score(self, inspection: "Inspection") -> Score: ...


@dataclass(frozen=True)
class Scorers:
    """The scorer for each axis.

    It is never stored in a study, so that a study from someone else cannot switch anything on.
    """

    voice_model: str | None = None
    pronunciation: str = BUILT_IN

    def __post_init__(self) -> None:
        if self.pronunciation not in PRONUNCIATION_SCORERS:
            raise VoicecheckError(
                f"there is no pronunciation scorer “{self.pronunciation}”; there are: "
                + ", ".join(PRONUNCIATION_SCORERS)
            )

    def make_voice(self, cache: "Cache") -> VoiceScorer:
        name, arguments = (
            ("onnx", (self.voice_model, cache)) if self.voice_model else (BUILT_IN, ())
        )
        scorer: VoiceScorer = pkgutil.resolve_name(VOICE_SCORERS[name])(*arguments)
        return scorer

    def make_pronunciation(self, cache: "Cache") -> PronunciationScorer:
        make = pkgutil.resolve_name(PRONUNCIATION_SCORERS[self.pronunciation])
        scorer: PronunciationScorer = make(cache)
        return scorer
