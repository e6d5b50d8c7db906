"""The accent score and the word marks. `voicecheck.measure.pronunciation.accent` explains them."""

from statistics import fmean, median

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit

from lab.tools import discriminant, each, scatter
from voicecheck.measure.pronunciation import accent, marks
from voicecheck.measure.words import spoken
from voicecheck.measure.words.doubts import Aligned
from voicecheck.measure.words.phones import PHONES

SIZE, SHRINKAGE = 80, 2
MEAN_RIDGE = 6


def cut_up(examples):
    """(example, segments) for each example in which phones were found."""

    def of(example):
        aligned = Aligned(example.phones(), spoken.tokens(example.text))
        found = accent.segment(example.upper, example.spoken, aligned.settled([]), aligned.heard)
        return found and (example, found)

    return list(filter(None, each(of, examples, "Aligning")))


def fit_native_phones(natives):
    """What natives do for each phone and its neighbours, where that is steadiest."""
    one_hot = np.eye(len(PHONES), dtype=np.float32)
    inputs = np.vstack([np.hstack(one_hot[accent.contexts(found.phones)]) for found in natives])
    said = np.vstack([found.means(found.frames) for found in natives])
    tables = np.linalg.solve(
        inputs.T @ inputs + np.eye(inputs.shape[1], dtype="f4"), inputs.T @ said
    )
    expected = inputs @ tables
    projection = discriminant(scatter([expected]), scatter([said - expected]), SHRINKAGE, SIZE)
    fitted = {
        "projection": projection.astype(np.float16),
        "native_phones": (tables @ projection).reshape(3, len(PHONES), SIZE),
    }
    alike = np.concatenate([accent.likeness(found, as_loaded(fitted)) for found in natives])
    phones = np.concatenate([found.phones for found in natives])
    own = [alike[phones == phone] if phone else alike for phone in range(len(PHONES))]
    return fitted | {"native_likeness": np.array([[a.mean(), a.std()] for a in own]).T}


def as_loaded(fitted):
    return {name: array.astype(np.float32) for name, array in fitted.items()}


def fit_accuracy(learners, fitted):
    """Ridge regression on the experts' marks. Adults count double, since users are adults."""
    rows = np.array(
        [accent.accuracy_features(f, accent.likeness(f, fitted))[:-1] for _, f in learners]
    )
    experts = np.array([example.utterance.accuracy for example, _ in learners])
    weights = np.array([1 + example.utterance.adult for example, _ in learners]) / len(rows)
    mean, scale = rows.mean(axis=0), rows.std(axis=0)
    rows = (rows - mean) / scale
    ridge = np.diag([0.01, *[MEAN_RIDGE] * (len(mean) - 1)])
    slopes = (
        np.linalg.solve(
            rows.T * weights @ rows + ridge, rows.T * weights @ (experts - experts.mean())
        )
        / scale
    )
    return {"accuracy": np.append(slopes, experts.mean() - slopes @ mean)}


def fit_words_and_floor(cut, fitted):
    learners, experts, by_adult = [], [], {}
    for example, found in cut:
        u = example.utterance
        alike, native = accent.likeness(found, fitted), example.nativeness()[example.spoken]
        raw = accent.raw_score(found, alike, native, fitted)
        first, rows = marks.word_features(found, marks.oddness(found, alike, fitted), native, raw)
        if len(spoken.tokens(u.text)) == len(u.word_accuracy):
            learners.append(rows)
            experts += [u.word_accuracy[token] for token in found.tokens[first]]
        if u.adult and not example.variant:
            by_adult.setdefault(u.speaker, []).append(raw)
    learners = np.vstack(learners).astype(float)
    start = np.zeros(learners.shape[1])
    weights = least_squares(lambda w: np.append(10 * expit(learners @ w) - experts, w), start).x
    return {
        "word_weights": weights,
        "typical_learner": np.array(median(map(fmean, by_adult.values()))),
    }


def fit(examples):
    cut = cut_up(examples)
    fitted = fit_native_phones([found for example, found in cut if example.utterance.native])
    learners = [one for one in cut if one[0].utterance.learner]
    fitted |= fit_accuracy(learners, as_loaded(fitted))
    return fitted | fit_words_and_floor(learners, as_loaded(fitted))
