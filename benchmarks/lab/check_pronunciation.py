"""The pronunciation axis on held-out speakers, against the experts of speechocean762."""

from statistics import fmean

import numpy as np

from lab import other_rooms
from lab.tools import by_speaker, each, share
from voicecheck.audio.decode import decode

HEAVY_ACCENT = 6  # The experts' median, out of 10, at or below which an accent is heavy.
SENTENCES_IN_ROOMS = 10


def pearson(pairs):
    pairs = [pair for pair in pairs if pair[0] is not None]
    return f"{np.corrcoef(np.transpose(pairs))[0, 1]:.3f} on {len(pairs)}" if pairs else "-"


def against_experts(utterances, method):
    learners = [u for u in utterances if u.learner]
    scores = each(lambda u: method.pronounce(decode(u.path), u.text), learners, "Learners")
    scored = list(zip(learners, scores, strict=True))
    words = [
        (word.score, expert)
        for u, score in scored
        if len(score.words) == len(u.word_accuracy)
        for word, expert in zip(score.words, u.word_accuracy, strict=True)
    ]
    heavy = [(u, s) for u, s in scored if u.accuracy <= HEAVY_ACCENT]
    return {
        "Sentences against experts, adults (r)": pearson(
            (s.raw, u.accuracy) for u, s in scored if u.adult
        ),
        "Sentences against experts, with children (r)": pearson(
            (s.raw, u.accuracy) for u, s in scored
        ),
        "Words against experts (r)": pearson(words),
        "Right sentence still measured, all learners": share(s.raw is not None for _, s in scored),
        "  heavy accent, adults": share(s.raw is not None for u, s in heavy if u.adult),
        "  heavy accent, with children": share(s.raw is not None for _, s in heavy),
    }


def in_rooms(utterances, method):
    """Each adult reads the same sentences in every room, and is scored on their own ruler."""
    people = list(by_speaker(u for u in utterances if u.adult).values())

    def shifts(person):
        found = []
        for u in person[: SENTENCES_IN_ROOMS if person[0].learner else 4]:
            clip = decode(u.path)
            heard = [clip, *(other_rooms.record(clip, room) for room in other_rooms.ROOMS)]
            found.append(
                [method.ceiling(u.text), *(method.pronounce(c, u.text).raw for c in heard)]
            )
        ceiling, clean, *in_rooms = np.array(found, float).T  # Not measured becomes NaN.
        for noisy in in_rooms:
            both = ~np.isnan(ceiling + clean + noisy)
            if not both.any():
                continue
            top, own = ceiling[both].mean(), clean[both].mean()
            floor = method.floor(own, top)
            yield abs(noisy[both].mean() - own) / (top - floor)

    moved = np.concatenate(each(lambda person: list(shifts(person)), people, "Sentences in rooms"))
    return {
        "Pronunciation ratio moves with a room, mean": f"{fmean(moved):.3f}",
        "  by 0.1 or less": share(moved <= 0.1),
    }
