"""Model readings: a sentence as a model voice says it."""

import numpy as np

from voicecheck.audio.clip import Clip
from voicecheck.measure.cache import Cache, pack, unpack
from voicecheck.measure.networks import piper
from voicecheck.measure.words import spoken

_FULL_SCALE = 2**15


def model_reading(text: str, voice: str, cache: Cache) -> Clip:
    script = spoken.script(text)
    key = ("reading", piper.model_file(voice), script)
    stored = cache.get(key)
    if stored is None:
        clip = piper.speak(script, voice)
        stored = [pack(np.round(clip.samples * _FULL_SCALE), "<i2"), clip.rate]
        cache.put(key, stored)
    return Clip(unpack(stored[0]) / np.float32(_FULL_SCALE), stored[1])
