"""What each layer of wav2vec2 typically hears, so that it can be pruned and rounded with care."""

import numpy as np
import torch

from lab import plain
from lab.tools import speech_or_none
from voicecheck.audio.decode import decode
from voicecheck.measure.networks import piper
from voicecheck.measure.sound.rooms import random_room

PEOPLE, SECONDS = 40, 4
KEPT_CHANNELS = 256
CONVOLUTIONS = [f"wav2vec2.feature_extractor.conv_layers.{n}.conv" for n in range(1, 7)]
DENSE = ("q_proj", "out_proj", "intermediate_dense", "output_dense")


def recordings(utterances):
    """Learners, readers and model voices: clean, in rooms, and at a telephone's bandwidth."""
    random = np.random.default_rng(0)
    learners, readers = (
        random.choice([u for u in utterances if u.learner == kind], PEOPLE, replace=False)
        for kind in (True, False)
    )
    clips = [decode(u.path).between(0, SECONDS) for u in (*learners, *readers)]
    clips += [piper.speak(u.text.lower(), v) for u in learners[::3] for v in piper.MODEL_VOICES]
    for number, clip in enumerate(clips):
        heard = {1: random_room(number).record(clip), 2: clip.at_rate(8000)}.get(number % 5, clip)
        if speech := speech_or_none(heard):
            yield speech.samples


def keep_channels(gram, importance):
    """One by one, the channel that explains most of what the others do not yet."""
    left, kept = gram.copy(), []
    for _ in range(KEPT_CHANNELS):
        gains = importance @ left**2 / (left.diagonal() + 1e-6 * gram.diagonal())
        gains[kept] = -1
        kept.append(best := gains.argmax())
        left -= np.outer(left[best], left[best]) / left[best, best]
    among = gram[np.ix_(kept, kept)]
    return np.array(kept), np.linalg.solve(among + 1e-5 * np.diag(among.diagonal()), gram[kept])


def fit(utterances):
    modules = dict(plain.recogniser()[1].named_modules())
    names = {modules[n]: n for n in modules if n in CONVOLUTIONS or n.endswith(DENSE)}
    moments, grams = {name: [] for name in names.values()}, []

    def listen(module, inputs):
        frames = inputs[0][0].double()
        if names[module] in CONVOLUTIONS:
            # Quiet frames count as much as loud ones, since each is normalised in the end.
            frames = torch.nn.functional.normalize(frames.T)
        if names[module] == CONVOLUTIONS[0]:
            grams.append((frames.T @ frames).numpy() / len(frames))
        moments[names[module]].append([frames.mean(0).numpy(), frames.square().mean(0).numpy()])

    for module in names:
        module.register_forward_pre_hook(listen)
    for samples in recordings(utterances):
        plain.logits(samples)
    fitted = {}
    for name, by_clip in moments.items():
        mean, power = np.mean(by_clip, axis=0)
        fitted[name] = np.array([mean, np.sqrt(power)], np.float16)
    importance = modules[CONVOLUTIONS[0]].weight.detach().square().sum((0, 2)).numpy()
    kept, all_from_kept = keep_channels(np.mean(grams, axis=0), importance)
    del fitted[CONVOLUTIONS[0]]  # It is pruned, but not rounded.
    return fitted | {"kept": kept, "all_from_kept": all_from_kept.astype(np.float16)}
