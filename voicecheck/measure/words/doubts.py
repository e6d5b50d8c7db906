"""Stretches of a clip that may not be its text, and the evidence on each.

The phone head aligns the whole clip and raises the doubts. Each is then put to wav2vec2, which
was trained apart and on letters, so the two seldom go wrong in the same place.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.measure.networks.wav2vec2 import ALPHABET
from voicecheck.measure.words import phones
from voicecheck.measure.words.alignment import (
    FILLER,
    Indices,
    Path,
    Prices,
    Spelling,
    align,
    wildcard,
)
from voicecheck.measure.words.spoken import Token

_LENIENT = Prices(skip=3, skipped_label=1, filler=4, filler_frame=1)
_STRICT = Prices(skip=10, skipped_label=8)
_DOUBTFUL_COST = 3.0  # Nats, in one token or gap.
# Frames by which the two recognisers may disagree on where a word starts or ends.
_SLIP = 4
# On each side of a doubt. With fewer, a repeated "the" could pass for its own neighbour.
_ANCHOR_PHONES = 4
_SILENT_LETTERS = [0, ALPHABET.index(" "), ALPHABET.index("'")]


@dataclass(frozen=True)
class Doubt:
    tokens: slice  # Empty for sound between two words.
    frames: slice
    anchors: slice  # The tokens, with their neighbours.
    window: slice  # The frames of those.


class Aligned:
    """A clip's phones lined up with its text."""

    def __init__(self, log_odds: Floats, tokens: Sequence[Token]) -> None:
        self.log_odds, self.tokens = log_odds, tokens
        self.spellings = [_in_phones(token) for token in tokens]
        self.path: Path = align(log_odds, self.spellings, _LENIENT)
        self._costs = np.bincount(self.path.places, self.path.costs, 2 * len(tokens) + 1)

    @cached_property
    def heard(self) -> Indices:
        """For each frame, the phone that starts on it whatever the text, or else 0."""
        likeliest: Indices = self.log_odds.argmax(axis=1)
        return np.where(np.diff(likeliest, prepend=0), likeliest, 0)

    @cached_property
    def expected(self) -> Indices:
        """For each token, its number of phones."""
        return np.array([len(spellings[0]) for spellings in self.spellings])

    @cached_property
    def doubts(self) -> list[Doubt]:
        doubtful = self._costs > _DOUBTFUL_COST
        doubtful[self.path.places[self.path.labels == FILLER]] = True
        doubtful[2 * self.path.skipped + 1] = True
        places = np.flatnonzero(doubtful)
        # Only a sound token, and not a gap, parts two doubts.
        apart = np.diff(places) > 1 + places[:-1] % 2
        runs = np.split(places, np.flatnonzero(apart) + 1)
        return [self._doubt(int(run[0]), int(run[-1])) for run in runs if len(run)]

    def counts(self, doubt: Doubt) -> tuple[int, int]:
        """The phones that a doubt should have, and those that were heard in it."""
        return int(self.expected[doubt.tokens].sum()), int(
            np.count_nonzero(self.heard[doubt.frames])
        )

    def cost_elsewhere(self, doubt: Doubt) -> float:
        """Nats against each phone of the rest of the text, which an accent raises all along."""
        own = slice(2 * doubt.tokens.start, 2 * doubt.tokens.stop + 1)
        elsewhere = self._costs.sum() - self._costs[own].sum() + 2 * (len(self.doubts) - 1)
        return float(elsewhere / (self.expected.sum() - self.expected[doubt.tokens].sum() + 5))

    def settled(self, mistakes: Sequence[Doubt]) -> Path:
        """The path once every doubt but the `mistakes` is taken to be the text after all."""
        if not (mistakes or len(self.path.skipped) or FILLER in self.path.labels):
            return self.path
        log_odds, said = self.log_odds.copy(), np.ones(len(self.tokens) + 1, bool)
        for mistake in mistakes:
            log_odds[mistake.frames, 1:] = -100
            said[:-1][mistake.tokens] = False
        kept = np.flatnonzero(said)
        path = align(log_odds, [self.spellings[k] for k in kept[:-1]], _STRICT)
        places = 2 * kept[path.places // 2] + path.places % 2
        return replace(path, places=places, skipped=kept[path.skipped])

    def by_phones(self, doubt: Doubt, nativeness: float) -> Floats:
        """What the phones say of a doubt, as the features that `check` weighs."""
        strict = align(self.log_odds[doubt.window], self.spellings[doubt.anchors], _STRICT)
        expected, heard = self.counts(doubt)
        features: list[Any] = [
            min(strict.total, 150),
            expected,
            max(expected - heard, 0),
            max(heard - expected, 0),
            10 * self.cost_elsewhere(doubt),
            doubt.tokens.start == 0,
            doubt.tokens.stop == len(self.tokens),
            max(sum(self.expected[doubt.anchors]) - expected, 0),
        ]
        return np.append(np.log1p(np.array(features, np.float32)), np.float32(nativeness))

    def by_letters(self, doubt: Doubt, letters: Floats, first: int) -> Floats:
        """The same from wav2vec2's `letters`, which start at frame `first` of the clip."""
        before = 2 * _SLIP * (doubt.anchors.start < doubt.tokens.start)
        after = 2 * _SLIP * (doubt.anchors.stop > doubt.tokens.stop)
        start = max(doubt.window.start - _SLIP - first, 0)
        window = letters[min(start, len(letters) - 1) : doubt.window.stop + _SLIP - first].copy()
        blank = np.logaddexp.reduce(window[:, _SILENT_LETTERS], axis=1)
        window[:, _SILENT_LETTERS] = -50
        window[:, 0] = blank
        spellings = [_in_letters(token) for token in self.tokens[doubt.anchors]]
        path = align(window, spellings, _STRICT, (before, after))
        costs = path.costs
        likeliest = window.argmax(axis=1)
        starts = (likeliest != 0) & (np.diff(likeliest, prepend=0) != 0)
        unexplained = starts & (path.labels != likeliest) & (costs > 0)
        unheard = (path.labels > 0) & (path.labels != likeliest)
        features = min(path.total, 300), costs.max(), unexplained.sum(), unheard.sum()
        return np.log1p([*features, starts.sum()], dtype=np.float32)

    def _doubt(self, first: int, last: int) -> Doubt:
        tokens = slice(first // 2, (last + 1) // 2)
        start, stop = tokens.start, tokens.stop
        while start and (
            self.expected[start : tokens.start].sum() < _ANCHOR_PHONES or start in self.path.skipped
        ):
            start -= 1
        while stop < len(self.tokens) and (
            self.expected[tokens.stop : stop].sum() < _ANCHOR_PHONES
            or stop - 1 in self.path.skipped
        ):
            stop += 1
        first = self.path.frames(2 * start + 1).start if start < tokens.start else 0
        last = self.path.frames(2 * stop - 1).stop if stop > tokens.stop else len(self.log_odds)
        own = self.path.frames(2 * tokens.start).start, self.path.frames(2 * tokens.stop).stop
        return Doubt(tokens, slice(*own), slice(start, stop), slice(first, last))


def _in_phones(token: Token) -> list[Spelling]:
    return _spellings(
        token, (one for reading in token.readings for one in phones.of_reading(reading))
    )


def _in_letters(token: Token) -> list[Spelling]:
    return _spellings(
        token,
        (
            tuple(ALPHABET.index(c) for c in reading if c.isascii() and c.isalpha())
            for reading in token.readings
        ),
    )


def _spellings(token: Token, listed: Iterable[Spelling]) -> list[Spelling]:
    """An open token may be read in any way, but not in much less than its listed readings."""
    found = list(dict.fromkeys(filter(None, listed)))
    shortest = min(map(len, found), default=0)
    return [*found, wildcard(min(max(shortest // 3, 2), 8))] if token.open or not found else found
