"""A CTC head that hears phones in Whisper's states."""

import numpy as np
import torch

from lab.heads import Head, train
from voicecheck.measure.words import phones, spoken

EPOCHS = 14


def target(text):
    return [phone for word in spoken.words(text) for phone in phones.of_reading(word)[0]]


def fit(examples):
    sample = np.vstack([example.upper for example in examples[::40]])
    head = Head(sample, [256, 192, len(phones.PHONES)], [1, 5, 3], 0.2)
    targets = {example: torch.tensor(target(example.text)) for example in examples}

    def loss(batch):
        lengths = [len(example.states) for example in batch]
        log_odds = head(torch.from_numpy(np.vstack([e.upper for e in batch]))).log_softmax(1)
        said = [targets[example] for example in batch]
        padded = torch.nn.utils.rnn.pad_sequence(log_odds.split(lengths))
        return torch.nn.functional.ctc_loss(
            padded, torch.cat(said), lengths, list(map(len, said)), zero_infinity=True
        )

    return train(head, examples, loss, EPOCHS, size=lambda e: len(e.states), rate=3e-3).export(
        "phones"
    )
