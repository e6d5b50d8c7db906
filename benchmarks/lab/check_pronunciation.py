"""The pronunciation axis on held-out speakers, against the experts of speechocean762."""

from statistics import fmean

import numpy as np

from lab import other_rooms
from lab.tools import by_speaker, each, share, speech_or_none
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.measure.pronunciation.built_in import MISSPOKEN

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


def in_rooms(utterances, method, typical_floor, minimum_gap):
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
            both = ~np.isnan(clean + noisy)
            top, own = ceiling[both].mean(), clean[both].mean()
            floor = own if top - own >= minimum_gap else typical_floor
            yield abs(noisy[both].mean() - own) / (top - floor)

    moved = np.concatenate(each(lambda person: list(shifts(person)), people, "Sentences in rooms"))
    return {
        "Pronunciation ratio moves with a room, mean": f"{fmean(moved):.3f}",
        "  by 0.1 or less": share(moved <= 0.1),
    }


def misspoken(clips, method, title):
    """`clips` are (path, text). Each is spoiled three ways, and must be caught for that reason."""

    def spoil(number):
        path, text = clips[number]
        speech = speech_or_none(decode(path))
        if speech is None:
            return None
        clip = speech.clip
        other = next(t for _, t in clips[number:] + clips if t != text)
        twice = Clip(
            np.concatenate([clip.samples, np.zeros(4000, np.float32), clip.samples]), clip.rate
        )
        cases = (clip, other), (clip.between(0, clip.seconds / 2), text), (twice, text)
        return [method.pronounce(*case).reason for case in cases]

    reasons = list(filter(None, each(spoil, range(len(clips)), "Misspoken clips")))
    figures = {}
    for kind, name in enumerate(("another sentence", "stops halfway", "repeats itself")):
        # Half of a very short sentence fails the speech check first, which counts it as misspoken.
        right = (MISSPOKEN[kind + 1], "no speech")
        figures[f"Caught with its reason, {title}: {name}"] = share(
            r[kind] in right for r in reasons
        )
    return figures
