"""Cutting silence from a clip, without touching its speech."""

import numpy as np

from voicecheck.audio.clip import Clip
from voicecheck.measure.sound.speech import find_speech

_FRAME_SECONDS = 0.01
_MARGIN_FRAMES = 10
_REACH_FRAMES = 30  # How far a soft sound may run on past what the speech detector found.
_SOFT, _QUIET, _LOUD = 0.03, 0.15, 0.4  # As shares of the speech's level: -30, -16 and -8 dB.
_LONG_PAUSE_FRAMES, _KEPT_PAUSE_FRAMES = 100, 30


def trimmed(clip: Clip, *, pauses: bool = False) -> Clip:
    """The clip from just before its speech to just after. Raises NoSpeech if it has none.

    With `pauses`, any quiet stretch of over a second inside it is shortened too.
    """
    speech = find_speech(clip, at_least=0)
    size, levels = round(_FRAME_SECONDS * clip.rate), clip.frame_levels(_FRAME_SECONDS)
    times = np.arange(len(levels)) * size / clip.rate - speech.start
    places = np.round(times * speech.clip.rate).astype(int)
    inside = (places >= 0) & (places < len(speech.active))
    spoken = inside & speech.active[np.clip(places, 0, len(speech.active) - 1)]
    level = np.sqrt(np.square(levels[spoken]).mean())
    # The detector can miss a whisper. Whatever stays loud for longer than a click is kept too.
    loud = levels > _LOUD * level
    around = np.convolve(loud, np.ones(2 * _REACH_FRAMES + 1))[_REACH_FRAMES:-_REACH_FRAMES]
    spoken |= loud & (around > _REACH_FRAMES)
    first, last = np.flatnonzero(spoken)[[0, -1]]
    audible = np.flatnonzero(spoken | (levels > _SOFT * level))
    near = audible[(audible >= first - _REACH_FRAMES) & (audible <= last + _REACH_FRAMES)]
    kept = np.zeros(len(clip.samples), bool)
    kept[max(0, near[0] - _MARGIN_FRAMES) * size : (near[-1] + 1 + _MARGIN_FRAMES) * size] = True
    if pauses:
        sounding = np.flatnonzero(spoken | (levels > _QUIET * level))
        for gap in np.flatnonzero(np.diff(sounding) > _LONG_PAUSE_FRAMES):
            start, end = sounding[gap] + _KEPT_PAUSE_FRAMES, sounding[gap + 1] - _KEPT_PAUSE_FRAMES
            kept[start * size : end * size] = False
    return Clip(clip.samples[kept], clip.rate)
