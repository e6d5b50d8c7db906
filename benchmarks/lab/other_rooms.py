"""Rooms for evaluation only. They share no code with the rooms that anything is fitted in."""

from functools import cache

import numpy as np
import pedalboard
import pyroomacoustics
from scipy import signal

from voicecheck.audio.clip import Clip

RATE = 16_000


@cache
def _shoebox(size, decay, distance):
    absorption, order = pyroomacoustics.inverse_sabine(decay, size)
    material = pyroomacoustics.Material(absorption)
    room = pyroomacoustics.ShoeBox(size, fs=RATE, materials=material, max_order=order)
    room.add_source([1.3, 1.1, 1.3])
    room.add_microphone([1.3 + distance, 1.2, 1.0])
    room.compute_rir()
    return room.rir[0][0]


def _image_source(size, decay, distance, band):
    def hear(samples):
        wet = signal.fftconvolve(samples, _shoebox(size, decay, distance))[: len(samples)]
        return signal.sosfilt(signal.butter(2, band, "bandpass", fs=RATE, output="sos"), wet)

    return hear


def _freeverb(size, wet, low_cut, peak_hertz, peak_db):
    def hear(samples):
        effects = [
            pedalboard.Reverb(room_size=size, wet_level=wet, dry_level=0.5),
            pedalboard.HighpassFilter(low_cut),
            pedalboard.PeakFilter(peak_hertz, peak_db, 1.0),
        ]
        return pedalboard.Pedalboard(effects)(samples, RATE)

    return hear


# Name: the room, the speech over the noise in dB, and the pole that colours the noise.
ROOMS = {
    "office (pyroomacoustics)": (_image_source((4, 3.5, 2.6), 0.3, 0.4, (150, 7000)), 22, 0.9),
    "kitchen (pyroomacoustics)": (_image_source((5, 4, 2.8), 0.55, 0.6, (220, 6000)), 17, 0.97),
    "bedroom (pedalboard)": (_freeverb(0.25, 0.15, 200, 2500, 5), 25, 0.0),
    "hall (pedalboard)": (_freeverb(0.55, 0.22, 300, 900, -5), 15, 0.8),
}


def record(clip: Clip, room: str) -> Clip:
    hear, noise_db, pole = ROOMS[room]
    wet = hear(clip.at_rate(RATE).samples)
    white = np.random.default_rng(len(wet)).standard_normal(len(wet))
    noise = signal.lfilter([1], [1, -pole], white)
    mixed = wet + noise * wet.std() / noise.std() * 10 ** (-noise_db / 20)
    return Clip((0.5 * mixed / np.abs(mixed).max()).astype(np.float32), RATE)
