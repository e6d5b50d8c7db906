"""Advice on a take, from its levels alone, so that it needs no model and comes at once."""

import numpy as np

from voicecheck.audio.clip import Clip

_FRAME_SECONDS = 0.02
_SILENT_PEAK = 0.003
_CLIPPING_LEVEL, _CLIPPED_SHARE = 0.985, 0.001
_SHORTEST_SECONDS = 1.0
_NOISY_DB, _NO_SPEECH_DB = 18, 6


def advice(clip: Clip) -> str | None:
    """What is wrong with a recording and what to do about it, or None for a good one."""
    if clip.peak < _SILENT_PEAK:
        return "It is silent. Check the input device, its volume and its mute switch."
    if np.mean(np.abs(clip.samples) > _CLIPPING_LEVEL) > _CLIPPED_SHARE:
        return "It is clipped. Lower the input volume, or sit further from the microphone."
    levels = clip.frame_levels(_FRAME_SECONDS)
    short = "It is too short. Read the whole text before you stop."
    if len(levels) * _FRAME_SECONDS < _SHORTEST_SECONDS:
        return short
    quiet, loud = np.percentile(levels, [5, 97])
    range_db = 20 * np.log10(max(loud, 1e-9) / max(quiet, 1e-9))
    if range_db < _NO_SPEECH_DB:
        return "It holds only steady noise. Check the input device, and speak closer to it."
    if range_db < _NOISY_DB:
        return "It is noisy. Move closer to the microphone, or find a quieter room."
    sounding = np.flatnonzero(levels > max(loud / 20, quiet * 2))
    return short if np.ptp(sounding) * _FRAME_SECONDS < _SHORTEST_SECONDS else None
