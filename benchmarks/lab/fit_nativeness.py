"""The classifier of native and foreign frames."""

import numpy as np
import torch

from lab.heads import Head, train
from voicecheck.measure.pronunciation.nativeness import features

# The best learners count as partly native, or the classifier would learn their voices.
BEST_LEARNER, FRAME_SHARE, EPOCHS = 0.25, 0.3, 2


def fit(examples):
    random, frames, labels = np.random.default_rng(0), [], []
    for example in examples:
        u = example.utterance
        chosen = features(example.upper, example.spoken)[example.spoken]
        chosen = chosen[random.random(len(chosen)) < FRAME_SHARE]
        frames.append(chosen.astype(np.float16))
        label = BEST_LEARNER * max(u.accuracy - 6, 0) / 4 if u.learner else float(u.native)
        labels += [label] * len(chosen)
    frames, labels = torch.tensor(np.vstack(frames)), torch.tensor(labels)
    head = Head(frames[::50].numpy(), [96, 1], [1, 1], 0.2)

    def loss(rows):
        return torch.nn.functional.binary_cross_entropy_with_logits(
            head(frames[rows])[:, 0], labels[rows]
        )

    return train(head, list(range(len(frames))), loss, EPOCHS, size=lambda _: 4).export(
        "nativeness"
    )
