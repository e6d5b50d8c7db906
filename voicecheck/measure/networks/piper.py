"""Piper's text-to-speech voices."""

import json
from typing import TYPE_CHECKING

import numpy as np

from voicecheck.audio.clip import Clip
from voicecheck.measure.networks.runtime import hub_file, keep_off_the_network, once, session

if TYPE_CHECKING:
    from piper import PiperVoice

REPOSITORY = "rhasspy/piper-voices"
MODEL_VOICES = ("ljspeech", "john")


def model_file(voice: str) -> str:
    return f"en/en_US/{voice}/medium/en_US-{voice}-medium.onnx"


@once
def _load(voice: str) -> "PiperVoice":
    keep_off_the_network()
    from piper import PiperConfig, PiperVoice

    config = json.loads(hub_file(REPOSITORY, model_file(voice) + ".json").read_bytes())
    # Synthesis is brief and needs hundreds of megabytes, which scoring should get back.
    model = session(hub_file(REPOSITORY, model_file(voice)), keep_memory=False)
    return PiperVoice(session=model, config=PiperConfig.from_dict(config))


@once
def _espeak() -> "PiperVoice":
    """A voice with no model, through which eSpeak is called under Piper's own lock."""
    keep_off_the_network()
    from piper import PhonemeType, PiperConfig, PiperVoice

    return PiperVoice(None, PiperConfig(0, 1, 0, "en-us", {}, PhonemeType.ESPEAK))


def phonemes(text: str) -> str:
    """eSpeak's American pronunciation of `text`, in IPA."""
    return " ".join("".join(sentence) for sentence in _espeak().phonemize(text))


def speak(text: str, voice: str, *, pace: float = 1.0) -> Clip:
    """Read `text`, or phonemes in [[double brackets]]. The same text gives the same samples."""
    speaker = _load(voice)
    from piper import SynthesisConfig

    steady = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, length_scale=pace, volume=0.7)
    parts = [chunk.audio_float_array for chunk in speaker.synthesize(text, steady)]
    return Clip(np.concatenate(parts), speaker.config.sample_rate)
