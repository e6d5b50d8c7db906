"""Two small networks that weigh a doubt about the words: by phones alone, and with letters.

They are fitted on speakers that the phone head has not heard. The mistakes are made in the text,
so a word put into it is one that the clip leaves out.
"""

import zlib

import numpy as np
import torch

from lab import examples as material
from lab.heads import Head, train
from lab.tools import each
from voicecheck.measure.networks import wav2vec2
from voicecheck.measure.words import spoken
from voicecheck.measure.words.doubts import Aligned

EDITS, EPOCHS = 6, 150
# A false alarm on a clean clip is worse than a miss, and on an accented clip worse still.
CLEAN_WEIGHT, ACCENTED_MISTAKE_WEIGHT = 4.0, 0.1


def edited(words, vocabulary, random):
    """The words with one mistake, and the first and last place in them that it touches."""
    at, size = random.integers(len(words)), random.choice([1, 1, 1, 2, 3])
    new = list(random.choice(vocabulary, size))
    kind = random.integers(3 if len(words) > size + 1 else 2)
    if kind == 0:
        at = random.integers(len(words) + 1)
        return words[:at] + new + words[at:], (2 * at, 2 * (at + size))
    if kind == 1:
        swap = next(word for word in random.choice(vocabulary, 9) if word != words[at])
        return [*words[:at], swap, *words[at + 1 :]], (2 * at, 2 * at + 2)
    return words[:at] + words[at + size :], (2 * at, 2 * at)


def cases(examples):
    """(features by phones, by letters, is a mistake, weight) for every doubt that is raised."""
    vocabulary = [word for e in examples for word in spoken.words(e.text)]

    def of(example):
        u = example.utterance
        random = np.random.default_rng([zlib.crc32(u.path.name.encode()), example.variant])
        log_odds, native = example.phones(), example.nativeness()[example.spoken].mean()
        letters = wav2vec2.letters(material.speech_of(u, example.variant).samples)
        words, found = spoken.words(example.text), []
        for number in range(EDITS + 1):
            text, (first, last) = edited(words, vocabulary, random) if number else (words, (0, 0))
            aligned = Aligned(log_odds, spoken.tokens(" ".join(text)))
            for doubt in aligned.doubts:
                touches = 2 * doubt.tokens.start <= last and 2 * doubt.tokens.stop >= first
                if touches or not number:
                    weight = 1 if u.native else ACCENTED_MISTAKE_WEIGHT
                    features = (
                        aligned.by_phones(doubt, native),
                        aligned.by_letters(doubt, letters, 0),
                    )
                    found.append((*features, bool(number), weight if number else CLEAN_WEIGHT))
        return found

    return [case for found in each(of, examples, "Making mistakes") for case in found]


def fit(found):
    by_phones, by_letters, mistakes, weights = map(np.array, zip(*found, strict=True))
    mistakes, weights = torch.tensor(mistakes).float(), torch.tensor(weights).float()

    def weigh(name, features):
        head = Head(features, [16, 1], [1, 1], dropout=0)

        def loss(rows):
            odds = head(torch.from_numpy(features[rows]))[:, 0]
            return torch.nn.functional.binary_cross_entropy_with_logits(
                odds, mistakes[rows], weights[rows]
            )

        rows = list(range(len(features)))
        return train(head, rows, loss, EPOCHS, size=lambda _: 3, rate=1e-2, decay=0.1).export(name)

    return weigh("by_phones", by_phones) | weigh("by_both", np.hstack([by_phones, by_letters]))
