"""What each layer of the networks typically hears, so that it can be pruned and quantised."""

import numpy as np
import torch

from lab import plain, plain_whisper
from lab.tools import speech_or_none
from voicecheck.audio.decode import decode
from voicecheck.measure.networks import piper
from voicecheck.measure.sound.rooms import random_room

PEOPLE, SECONDS = 40, 4
KEPT_CHANNELS = 256
CONVOLUTIONS = [f"wav2vec2.feature_extractor.conv_layers.{n}.conv" for n in range(1, 7)]
DENSE = ("q_proj", "out_proj", "intermediate_dense", "output_dense", "fc1", "fc2")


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


def typical_inputs(model, wanted, run, utterances):
    """By layer: each input's mean and root mean square, and the first convolution's Gram matrix."""
    names = {module: name for name, module in model.named_modules() if wanted(name)}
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
        run(samples)
    means = {name: np.mean(by_clip, axis=0) for name, by_clip in moments.items()}
    return {
        n: np.array([mean, power**0.5], np.float16) for n, (mean, power) in means.items()
    }, grams


def fit_wav2vec2(utterances):
    model = plain.recogniser()[1]
    fitted, grams = typical_inputs(
        model, lambda name: name in CONVOLUTIONS or name.endswith(DENSE), plain.logits, utterances
    )
    importance = model.get_submodule(CONVOLUTIONS[0]).weight.detach().square().sum((0, 2)).numpy()
    kept, all_from_kept = keep_channels(np.mean(grams, axis=0), importance)
    del fitted[CONVOLUTIONS[0]]  # It is pruned, but not quantised.
    return fitted | {"kept": kept, "all_from_kept": all_from_kept.astype(np.float16)}


def fit_whisper(utterances):
    model = plain_whisper.model()

    def wanted(name):
        return name.startswith("model.encoder") and name.endswith(DENSE)

    return typical_inputs(model, wanted, plain_whisper.states, utterances)[0]
