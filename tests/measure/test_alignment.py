"""The search over a CTC lattice, on hand-made probabilities."""

from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecheck.measure.words.alignment import FILLER, Prices, align, wildcard

LENIENT = Prices(skip=2, filler=2)


def hearing(*labels):
    return np.log(np.eye(5, dtype="f4")[list(labels)] + 0.001)


def test_the_spelling_that_fits_is_chosen():
    path = align(hearing(0, 1, 0, 3, 4, 0), [[(1,)], [(2, 2), (3, 4)]])
    assert (path.places.tolist(), path.total) == ([0, 1, 2, 3, 3, 4], 0)


def test_a_missing_token_is_skipped_and_extra_sound_is_passed_over():
    tokens = [[(1,)], [(2, 3)], [(4,)]]
    assert align(hearing(1, 0, 0, 4), tokens, LENIENT).skipped.tolist() == [1]
    path = align(hearing(1, 4, 0, 3, 2, 3, 4), tokens, LENIENT)
    assert path.places[path.labels == FILLER].tolist() == [2, 2, 2]


def test_a_wildcard_takes_any_sound_but_not_silence():
    tokens = [[(1,)], [wildcard(2)], [(4,)]]
    assert align(hearing(1, 2, 0, 3, 2, 0, 4), tokens, LENIENT).total == pytest.approx(0, abs=1e-4)
    assert align(hearing(1, 0, 0, 0, 0, 0, 4), tokens, LENIENT).skipped.tolist() == [1]


@given(st.lists(st.integers(1, 2), min_size=1, max_size=3), st.integers(0, 1000))
def test_the_best_path_is_the_best_of_all_that_spell_the_token(spelling, seed):
    gains = np.random.default_rng(seed).normal(size=(6, 3)).astype("f4")
    gains -= gains.max(axis=1, keepdims=True)
    paths = product(range(3), repeat=6)
    spelled = [p for p in paths if [label for label, _ in groupby(p) if label] == spelling]
    best = max(gains[range(6), path].sum() for path in spelled)
    assert align(gains, [[spelling]]).total == pytest.approx(-best, abs=1e-4)
