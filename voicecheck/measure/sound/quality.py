"""Whether a clip's sound is good enough to judge, and if not, what is wrong with it."""

from typing import Any, NamedTuple

import numpy as np

from voicecheck.audio.clip import Clip, Floats
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.measure import parameters
from voicecheck.measure.networks import heads, whisper
from voicecheck.measure.networks.mel import mel_frames
from voicecheck.measure.sound.speech import RATE, Speech

_LOWEST_CLARITY, _LOWEST_SPEECH_TO_NOISE = 3.0, 9.5
_MOST_STARVED = _MOST_WHISPERED = 0.6
_WRONG_SPEED, _DOUBTFUL_SPEECH_TO_NOISE, _DOUBTFUL_STARVED = 0.13, 12.0, 0.3
# A far microphone loses treble too, and the two together hide a voice sooner. The second limit is
# for speech whose treble (2 to 5 kHz) is this far below its bass.
_DOUBTFUL_CLARITY, _DULL_DB = (7.5, 13.0), -33
# Clipping piles samples up at the peak. Shares of it, and the most samples that may be above each.
_MOST_NEAR_THE_PEAK = {0.85: 0.045, 0.65: 0.14}
_LONGEST_PAUSE, _LONGEST_PADDING = 3.0, 4.5  # Seconds.


class Quality(NamedTuple):
    """What the sound head estimates."""

    clarity: float  # C50 in dB: the sound that arrives in 50 ms over the echo that follows.
    speech_to_noise: float  # dB
    starved: float  # Of bits or bandwidth, from 0 to 1.
    whispered: float
    speed: float  # The logarithm of how much too fast and high it is played.


def estimate(speech: Speech, states: Floats) -> Quality:
    found = heads.run(parameters.load("sound"), "sound", states[:, : 2 * whisper.WIDTH])
    quality = Quality(*found.mean(axis=0).tolist())
    # Steady noise also shows plainly: the quietest frames are no quieter than it is.
    power = speech.clip.frame_levels(0.03) ** 2
    steady = 10 * np.log10(power.mean() / (np.percentile(power, 5) + 1e-12))
    if quality.clarity < _DOUBTFUL_CLARITY[0]:  # An echo fills the quiet frames too.
        return quality
    return quality._replace(speech_to_noise=min(quality.speech_to_noise, float(steady)))


def spoiler(speech: Speech, quality: Quality) -> Fault | None:
    """The fault, if there is one, that leaves the whole clip too poor to judge on either axis."""
    levels = np.abs(speech.samples[speech.active])
    peak = np.percentile(levels, 99.5)
    clipped = any(
        np.mean(levels > near * peak) > most for near, most in _MOST_NEAR_THE_PEAK.items()
    )
    checks = [
        (clipped, FaultKind.CLIPPED, "it is heavily clipped"),
        (quality.whispered > _MOST_WHISPERED, FaultKind.POOR_SOUND, "it is whispered or voiceless"),
        (quality.speech_to_noise < _LOWEST_SPEECH_TO_NOISE, FaultKind.NOISY, "it is very noisy"),
        (quality.clarity < _LOWEST_CLARITY, FaultKind.ECHO, "it has a strong echo"),
        (quality.starved > _MOST_STARVED, FaultKind.POOR_SOUND, "it is muffled or starved of bits"),
    ]
    return _first(checks)


def suspect(speech: Speech, quality: Quality) -> Fault | None:
    """What may hide a voice without being sure to. It is a fault only where the voice fails."""
    levels = 10 * np.log10(mel_frames(speech.samples, 40).mean(axis=0) + 1e-12)
    dull = levels[22:34].mean() - levels[1:10].mean() < _DULL_DB
    distant = quality.clarity < _DOUBTFUL_CLARITY[bool(dull)]
    wrong_rate = "as when the stated sample rate is wrong"
    checks = [
        (quality.speed > _WRONG_SPEED, FaultKind.PACE, f"it sounds sped up, {wrong_rate}"),
        (quality.speed < -_WRONG_SPEED, FaultKind.PACE, f"it sounds slowed down, {wrong_rate}"),
        (distant, FaultKind.ECHO, "it echoes too much to tell whose voice it is"),
        (
            quality.speech_to_noise < _DOUBTFUL_SPEECH_TO_NOISE,
            FaultKind.NOISY,
            "it is too noisy to tell whose voice it is",
        ),
        (
            quality.starved > _DOUBTFUL_STARVED,
            FaultKind.POOR_SOUND,
            "its sound is too poor to tell whose voice it is",
        ),
    ]
    return _first(checks)


def _first(checks: list[tuple[Any, FaultKind, str]]) -> Fault | None:
    return next((Fault(kind, detail) for failed, kind, detail in checks if failed), None)


def dead_air(clip: Clip, speech: Speech) -> list[Fault]:
    """Long stretches of silence or noise before, within or after the speech."""
    changes = speech.start + (np.flatnonzero(np.diff(speech.active)) + 1) / RATE
    edges = [0.0, speech.start, *changes.tolist(), speech.start + speech.clip.seconds, clip.seconds]
    return [
        Fault(
            FaultKind.SILENCE,
            f"it has {end - start:.0f} s of silence or noise",
            round(start, 2),
            round(end, 2),
        )
        for index, (start, end) in enumerate(zip(edges[::2], edges[1::2], strict=True))
        if end - start > (_LONGEST_PAUSE if 0 < 2 * index < len(edges) - 2 else _LONGEST_PADDING)
    ]
