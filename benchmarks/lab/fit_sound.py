"""A head that tells from Whisper's lower layers what has been done to a clip's sound."""

from dataclasses import replace

import numpy as np
import torch

from lab import channels
from lab.heads import Head, train
from lab.tools import each, speech_or_none
from voicecheck.audio.decode import decode
from voicecheck.measure.networks import whisper
from voicecheck.measure.sound.quality import Quality
from voicecheck.measure.sound.rooms import random_room
from voicecheck.measure.sound.speech import RATE

CLIPS, SECONDS, EPOCHS = 3600, 3, 25
STARVED = (("libmp3lame", 8, 16_000), ("libmp3lame", 8, 24_000), ("libmp3lame", 8, 8_000))
STARVED += (("libopus", 4, 16_000), ("libopus", 6, 16_000), ("aac", 8, 16_000), ("aac", 8, 24_000))
FED = (("libmp3lame", 24, 16_000), ("libmp3lame", 32, 24_000), ("libmp3lame", 64, 24_000))
FED += (("libopus", 12, 16_000), ("libopus", 24, 16_000), ("aac", 32, 16_000))
# Past these, more makes no difference that can be heard.
DRY_DB, QUIET_DB = 18, 30
SCALES = torch.tensor(Quality(clarity=5, speech_to_noise=7, starved=0.3, whispered=0.3, speed=0.12))


def clarity(room):
    """C50: the sound that arrives in the first 50 ms over what follows, in dB."""
    echo = 10 ** (-room.direct_db / 10)
    late = echo * 10 ** (-6 * 0.05 / room.decay)
    return 10 * np.log10((1 + echo - late) / late)


def spoiled(clip, other_voices, random):
    """The clip after a random mix of harms, and the truth about them."""
    speed = np.exp(random.uniform(-0.5, 0.5)) if random.random() < 0.2 else 1
    clip = channels.played_at(clip, speed).between(0, SECONDS)
    if whispered := random.random() < 0.06:
        clip = channels.whispered(clip, random)
    room, c50, snr = (
        replace(random_room(int(random.integers(2**31))), noise_db=60),
        DRY_DB,
        QUIET_DB,
    )
    if random.random() < 0.6:
        if random.random() < 0.5:
            room = replace(
                room, decay=np.exp(random.uniform(-1.2, 1.2)), direct_db=random.uniform(-18, 4)
            )
        clip, c50 = room.record(clip), min(clarity(room), DRY_DB)
    if random.random() < 0.55:
        hertz = np.maximum(np.arange(len(clip.samples) // 2 + 1), 100)
        noise = np.fft.irfft(
            np.fft.rfft(random.standard_normal(len(clip.samples))) * hertz ** -random.random()
        )
        if random.random() < 0.4:
            voices = other_voices(random.integers(3, 8))
            noise = sum(
                np.roll(np.resize(v / v.std(), len(noise)), random.integers(len(noise)))
                for v in voices
            )
        snr = random.uniform(-4, QUIET_DB + 5)
        clip = channels.with_noise(clip, noise, snr)
    starved = random.random() < 0.12
    if starved and random.random() < 0.2:
        clip = clip.at_rate(int(random.integers(2500, 5000))).at_rate(RATE)
    elif starved or random.random() < 0.3:
        codec, kilobits, rate = (STARVED if starved else FED)[
            random.integers(len(STARVED if starved else FED))
        ]
        clip = channels.through_codec(clip, codec, 1000 * kilobits, rate)
    elif random.random() < 0.2:
        clip = clip.at_rate(8000).at_rate(RATE)
    return clip, Quality(c50, min(snr, QUIET_DB), starved, whispered, np.log(speed))


def listen(utterances):
    """(frames, truth) for each spoiled clip. Readers, learners and synthetic voices take turns."""
    groups = [
        [u for u in utterances if (u.learner, bool(u.synthetic)) == kind]
        for kind in ((False, False), (True, False), (False, True))
    ]

    def hear(number):
        random, group = np.random.default_rng([number, 3]), groups[number % len(groups)]

        def some(count, among=groups[0]):
            return [
                decode(among[i].path).at_rate(RATE) for i in random.integers(len(among), size=count)
            ]

        if not (source := speech_or_none(some(1, group)[0], at_least=0.5)):
            return None
        clip, truth = spoiled(source.clip, lambda count: [c.samples for c in some(count)], random)
        if speech := speech_or_none(clip, at_least=0.5):
            return whisper.states(speech.samples)[::3, : 2 * whisper.WIDTH].astype(
                np.float16
            ), truth
        return None

    return list(filter(None, each(hear, range(CLIPS), "Hearing spoiled sound")))


def fit(heard):
    head = Head(np.vstack([frames for frames, _ in heard[::10]]), [96, len(SCALES)], [1, 1], 0.1)
    centre = torch.tensor([truth for _, truth in heard]).float().mean(0)

    def loss(batch):
        found = head(torch.from_numpy(np.vstack([frames for frames, _ in batch])))
        means = torch.stack([part.mean(0) for part in found.split([len(f) for f, _ in batch])])
        truths = (torch.tensor([truth for _, truth in batch]).float() - centre) / SCALES
        return torch.nn.functional.mse_loss(means, truths)

    fitted = train(head, heard, loss, EPOCHS, size=lambda item: len(item[0])).export("sound")
    fitted["sound.1.kernel"] = fitted["sound.1.kernel"] * SCALES.numpy()
    fitted["sound.1.bias"] = fitted["sound.1.bias"] * SCALES.numpy() + centre.numpy()
    return fitted
