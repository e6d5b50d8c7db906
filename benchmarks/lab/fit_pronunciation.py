"""The frame projection, the room penalty, the word scores and the check of what a clip says."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.optimize import least_squares, nnls
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from lab.corpus import Utterance
from lab.tools import discriminant, each, scatter, speech_or_none
from voicecheck.audio.decode import decode
from voicecheck.measure.networks import piper
from voicecheck.measure.networks.wav2vec2 import recogniser
from voicecheck.measure.parameters import unit
from voicecheck.measure.pronunciation import comparison
from voicecheck.measure.sound.rooms import random_room
from voicecheck.measure.sound.speech import RATE
from voicecheck.measure.words import spoken
from voicecheck.measure.words.alignment import warp

READER_SECONDS = 5.5
SIZE, SHRINKAGE = 128, 0.3
# A weaker ridge learns our own simulator, and under-corrects the rooms of others.
ROOM_RIDGE, ROOM_STEADINESS = 3000, 3
ROOM_SEVERITIES = np.array([-0.02, 0, 0.02, 0.04, 0.07, 0.1, 0.15, 0.3])
# Calling a heavy accent "another sentence" would hide the very leakage that we look for.
RIGHT_SENTENCE_BIAS = 2.2
CONTENT_FREEDOM = 100
# A word is accented where only this percentage of native words score lower; then far off.
NATIVE_PERCENTILES = (6, 0.5)
FOLDS = 5
# Rooms, and sets of misspoken clips, for each recording. With one, the fit depends on their luck.
DRAWS = 3


@dataclass
class Example:
    utterance: Utterance
    clean: np.ndarray
    in_room: np.ndarray
    models: list
    edges: list


def recording(utterance):
    clip = decode(utterance.path).at_rate(RATE)
    return clip if utterance.text else clip.between(0, READER_SECONDS)


def kept(frames, speech):
    return frames[comparison.spoken_frames(speech, len(frames))]


def hear(job):
    number, utterance = job
    clip = recording(utterance)
    own = [speech_or_none(c, at_least=0.5) for c in (clip, random_room(number).record(clip))]
    if not all(own):
        return None
    text = utterance.text or recogniser().transcribe(own[0]).lower()
    models = [
        speech_or_none(piper.speak(spoken.script(text), v), at_least=0) for v in piper.MODEL_VOICES
    ]
    states = [kept(recogniser().states(s), s).astype(np.float16) for s in (*own, *models)]
    edges = [comparison.word_edges(kept(recogniser().letters(s), s), text) for s in models]
    return Example(utterance, *states[:2], states[2:], edges)


def floats(states):
    return states.astype(np.float32)


def differences(a, b):
    a, b = floats(a), floats(b)
    last_a, last_b = (unit((x - x.mean(axis=0))[:, -768:]) for x in (a, b))
    path = warp(last_a, last_b)
    return a[path.rows] - b[path.columns]


def fit_projection(examples):
    """Keep what differs between sounds; drop what differs between native voices, and rooms."""
    natives = [e for e in examples if not e.utterance.learner]
    centre = np.vstack([floats(e.clean) for e in natives]).mean(axis=0)
    sounds = scatter(floats(e.clean) - centre for e in natives)
    voices = scatter(differences(e.clean, model) for e in natives for model in e.models)
    rooms = scatter(differences(e.clean, e.in_room) for e in examples[::2])
    projection = discriminant(sounds, voices + rooms, SHRINKAGE, SIZE)
    return {
        "centre": centre,
        "projection": (projection / np.abs(projection).max()).astype(np.float16),
    }


def comparisons(states, example, fitted):
    frames = comparison.project(floats(states), fitted)
    return [
        comparison.compare(frames, comparison.project(floats(model), fitted), edges)
        for model, edges in zip(example.models, example.edges, strict=True)
    ]


def distance(states, example, fitted):
    return np.mean([c.distance for c in comparisons(states, example, fitted)])


def room_pairs(examples, fitted):
    """For each recording in each room: the distance added, and pooled states without and with."""

    def pairs(number):
        e = examples[number]
        clip, heard = recording(e.utterance), [floats(e.in_room)]
        for draw in range(1, DRAWS):
            in_room = random_room(draw * 10**6 + number).record(clip)
            if speech := speech_or_none(in_room, at_least=0.5):
                heard.append(kept(recogniser().states(speech), speech))
        before, clean = distance(e.clean, e, fitted), comparison.pooled(floats(e.clean))
        return [(distance(s, e, fitted) - before, clean, comparison.pooled(s)) for s in heard]

    found = chain.from_iterable(each(pairs, range(len(examples)), "Hearing more rooms"))
    return map(np.array, zip(*found, strict=True))


def fit_room(examples, fitted):
    """Predict what a room adds to the distance, while leaving clean speech where it is."""
    added, clean, in_room = room_pairs(examples, fitted)
    models = np.array([comparison.pooled(floats(m)) for e in examples[::5] for m in e.models])
    centre, scale = models.mean(axis=0), clean.std(axis=0)
    clean, in_room, models = ((x - centre) / scale for x in (clean, in_room, models))

    def weights(rows):
        change = in_room[rows] - clean[rows]
        steady = ROOM_STEADINESS * (DRAWS * models.T @ models + clean[rows].T @ clean[rows] / 5)
        system = change.T @ change + steady + ROOM_RIDGE * np.eye(len(scale), dtype=np.float32)
        return np.linalg.solve(system, change.T @ added[rows].astype(np.float32))

    # The curve from severity to penalty is fitted on severities that did not see their own clip.
    severities = np.zeros((2, len(added)))
    for fold in np.array_split(np.arange(len(added)), FOLDS):
        held_back = weights(np.setdiff1d(np.arange(len(added)), fold))
        severities[:, fold] = in_room[fold] @ held_back, clean[fold] @ held_back
    ramps = np.clip((severities[..., None] - ROOM_SEVERITIES[:-1]) / np.diff(ROOM_SEVERITIES), 0, 1)
    curve = np.concatenate([[0], np.cumsum(nnls(ramps[0] - ramps[1], added)[0])])
    return {
        "room_centre": centre,
        "room_weights": weights(np.arange(len(added))) / scale,
        "room_severities": ROOM_SEVERITIES,
        "room_penalties": curve - np.interp(0, ROOM_SEVERITIES, curve),
    }


def fit_words_and_floor(examples, fitted):
    learners, experts, natives, by_adult = [], [], [], {}
    for e in examples:
        compared = comparisons(e.clean, e, fitted)
        penalty = comparison.room_penalty(floats(e.clean), fitted)
        features = comparison.word_features(compared, penalty)
        if not e.utterance.learner:
            natives.append(features)
        elif len(features) == len(e.utterance.word_accuracy):
            learners.append(features)
            experts += e.utterance.word_accuracy
        if e.utterance.learner and e.utterance.adult:
            raw = 1 - np.mean([c.distance for c in compared]) + penalty
            by_adult.setdefault(e.utterance.speaker, []).append(raw)
    learners = np.vstack(learners).astype(float)
    start = np.zeros(learners.shape[1])
    weights = least_squares(lambda w: 10 * expit(learners @ w) - experts, start).x
    return {
        "word_weights": weights,
        "word_grade_limits": np.percentile(np.vstack(natives) @ weights, NATIVE_PERCENTILES),
        "typical_learner": np.median([np.mean(raws) for raws in by_adult.values()]),
    }


def fit_content(examples, fitted):
    def cases(number):
        """In the order of pronunciation.MISSPOKEN."""
        random, e = np.random.default_rng(number), examples[number % len(examples)]
        other = examples[(number + random.integers(1, len(examples))) % len(examples)]
        frames = comparison.project(floats(e.in_room if number % 4 == 0 else e.clean), fitted)
        cut = frames[: int(len(frames) * random.uniform(0.35, 0.65))]
        repeated = np.vstack([frames, frames[int(len(frames) * random.uniform(0, 0.3)) :]])
        own, wrong = ([comparison.project(floats(m), fitted) for m in x.models] for x in (e, other))
        return [
            np.mean([comparison.content_features(clip, model) for model in models], axis=0)
            for clip, models in ((frames, own), (frames, wrong), (cut, own), (repeated, own))
        ]

    features = np.vstack(each(cases, range(DRAWS * len(examples)), "Making misspoken clips"))
    seen = {"content_range": np.array([features.min(axis=0), features.max(axis=0)])}
    terms = np.array([comparison.content_terms(row, seen) for row in features], float)
    model = LogisticRegression(C=CONTENT_FREEDOM / DRAWS, max_iter=5000)
    model.fit(terms[:, :-1], np.tile(range(4), DRAWS * len(examples)))
    bias = model.intercept_ + np.array([RIGHT_SENTENCE_BIAS, 0, 0, 0])
    return seen | {"content": np.column_stack([model.coef_, bias])}


def listen(utterances):
    return list(filter(None, each(hear, enumerate(utterances), "Hearing sentences and models")))


def fit(examples):
    fitted = fit_projection(examples)
    for step in (fit_room, fit_words_and_floor, fit_content):
        fitted |= step(examples, fitted)
    return fitted
