"""What can happen to speech on its way to a file: codecs, other voices, and fitting rooms."""

import io
from dataclasses import replace

import av
import numpy as np
from scipy import signal

from voicecheck.audio.clip import Clip
from voicecheck.measure.sound.rooms import random_room
from voicecheck.measure.sound.speech import RATE

CONTAINERS = {"libopus": "ogg", "libmp3lame": "mp3", "aac": "adts"}


def through_codec(clip, codec, bit_rate, rate=RATE):
    packed = io.BytesIO()
    with av.open(packed, "w", CONTAINERS[codec]) as container:
        stream = container.add_stream(codec, rate, layout="mono")
        stream.bit_rate = bit_rate
        samples = clip.at_rate(rate).samples / (1.2 * clip.peak)
        frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    packed.seek(0)
    with av.open(packed) as container:
        frames = list(container.decode(audio=0))
    return Clip(np.hstack([f.to_ndarray()[0] for f in frames]), frames[0].sample_rate).at_rate(RATE)


def played_at(clip, speed):
    """Faster and higher, or slower and lower, as when a file states the wrong rate."""
    return Clip(clip.samples, round(clip.rate * speed)).at_rate(RATE)


def ordinary(clip, seed):
    """The clip in another voice, room and format, none of them bad enough to be a fault."""
    random = np.random.default_rng([seed, 2])
    clip = played_at(clip, random.uniform(0.88, 1.12))
    if random.random() < 0.75:
        room = random_room(seed)
        clip = replace(room, noise_db=room.noise_db + random.choice([3, 25])).record(clip)
    if random.random() < 0.15:
        clip = clip.at_rate(8000).at_rate(RATE)
    if random.random() < 0.4:
        codec, low, high = (("libopus", 10, 24), ("libmp3lame", 24, 48))[random.integers(2)]
        clip = through_codec(clip, codec, 1000 * int(random.integers(low, high)))
    return clip


def whispered(clip, random):
    """Noise with the clip's spectral envelope, and so no pitch."""
    *_, spectra = signal.stft(clip.samples, nperseg=512)
    cepstra = np.fft.irfft(np.log(np.abs(spectra) + 1e-6), axis=0)
    cepstra[(kept := random.integers(16, 32)) : -kept] = 0
    *_, noise = signal.stft(random.standard_normal(len(clip.samples)), nperseg=512)
    thinner = np.linspace(0.02, 1, len(noise))[:, None] ** random.uniform(0, 0.7)
    _, samples = signal.istft(noise * thinner * np.exp(np.fft.rfft(cepstra, axis=0).real))
    return Clip((0.5 * samples / np.abs(samples).max()).astype(np.float32), clip.rate)


def with_noise(clip, noise, decibels):
    """`noise` is repeated to fit, `decibels` below the speech."""
    fitted = np.resize(noise, len(clip.samples))
    gain = clip.samples.std() / fitted.std() * 10 ** (-decibels / 20)
    return Clip((clip.samples + gain * fitted).astype(np.float32), clip.rate)
