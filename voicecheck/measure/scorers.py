"""The one small interface for each axis, and the choice of what stands behind it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from voicecheck.core.ruler import Score

if TYPE_CHECKING:
    from voicecheck.audio.clip import Floats
    from voicecheck.measure.cache import Cache
    from voicecheck.measure.sound.speech import Speech
    from voicecheck.measure.voice.cohort import Cohort

RECOMMENDED_VOICE_MODEL = "Wespeaker/wespeaker-voxceleb-resnet34-LM"


class VoiceScorer(Protocol):
    name: str  # Changes whenever its numbers would.
    minimum_gap: float

    def embed(self, speech: "Speech") -> "Floats":
        """A vector whose dot product with another is their similarity."""

    def cohort(self) -> "Cohort": ...


class PronunciationScorer(Protocol):
    name: str
    minimum_gap: float
    model_voices: tuple[str, ...]  # Whose readings make the ceiling.
    typical_learner: float | None  # Without one, a synthetic learner is measured instead.
    uploads: bool

    def score(self, speech: "Speech", text: str, *, model_voice: str | None = None) -> Score:
        """`model_voice` names the model voice that is speaking, if one is."""


@dataclass(frozen=True)
class Scorers:
    """Never stored in a study, so that a study from someone else cannot switch anything on."""

    voice_model: str | None = None
    azure: bool = False

    def voice(self, cache: "Cache") -> VoiceScorer:
        if self.voice_model:
            from voicecheck.measure.voice.onnx_model import OnnxVoice

            return OnnxVoice(self.voice_model, cache)
        from voicecheck.measure.voice.built_in import BuiltInVoice

        return BuiltInVoice()

    def pronunciation(self, cache: "Cache") -> PronunciationScorer:
        if self.azure:
            from voicecheck.measure.pronunciation.azure import Azure

            return Azure.from_environment()
        from voicecheck.measure.pronunciation.built_in import BuiltInPronunciation

        return BuiltInPronunciation(cache)
