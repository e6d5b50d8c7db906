"""Real natives and learners of many first languages, none of whom anything was fitted on."""

from statistics import fmean

import numpy as np
from rapidfuzz.distance import Levenshtein

from lab.check_pronunciation import pearson
from lab.corpus import rows
from lab.tools import each, share
from voicecheck.audio.decode import decode
from voicecheck.core.ruler import DEFAULT_THRESHOLD, Grade
from voicecheck.measure.words import phones, spoken

STRONG_ACCENT = 4  # Listeners' native-likeness, out of 7, below which a speaker plays the user.
GROUPS = {"US and Canadian": ("usa", "canada"), "British and Australian": ("uk", "australia")}


def is_native(row):
    return row["first_language"] == "english"


def accents(data, method):
    clips = rows(data, "accents")
    scores = each(
        lambda row: method.pronounce(decode(row["path"]), row["text"]).raw, clips, "Accents"
    )
    ceiling = fmean(map(method.ceiling, {row["text"] for row in clips}))
    people, raws = {row["speaker"]: row for row in clips}, {}
    for row, raw in zip(clips, scores, strict=True):
        raws.setdefault(row["speaker"], []).append(raw)
    # With four clips, the rule of 80% needs them all.
    means = {name: fmean(own) for name, own in raws.items() if None not in own}
    learners = [
        name
        for name, row in people.items()
        if not is_native(row) and (row["native_likeness"] or 7) < STRONG_ACCENT
    ]
    floors = {user: method.floor(means[user], ceiling) for user in learners if user in means}

    def passing(names):
        return share(
            name in means and (means[name] - floor) / (ceiling - floor) >= DEFAULT_THRESHOLD
            for name in names
            for user, floor in floors.items()
            if name != user
        )

    natives = {
        group: [n for n, row in people.items() if is_native(row) and row["country"] in countries]
        for group, countries in GROUPS.items()
    }
    # Those listeners rate other native accents low, which is not what we mean to follow.
    rated = [
        n
        for n, r in people.items()
        if r["native_likeness"] and (not is_native(r) or r["country"] == "usa")
    ]
    everyone = [*learners, *(name for names in natives.values() for name in names)]
    return {
        **{f"{group} natives pass": passing(names) for group, names in natives.items()},
        "Other learners rated under 4 of 7 pass": passing(learners),
        "Against listeners' native-likeness (r)": pearson(
            (means.get(name), people[name]["native_likeness"]) for name in rated
        ),
        "Natives and those learners with every clip measured": share(n in means for n in everyone),
    }


def marked(data, ours):
    clips = rows(data, "marked")
    found = each(lambda row: ours.say(decode(row["path"]), row["text"]), clips, "Marked")
    words = [
        (word.grade != Grade.LIKE_THE_MODEL, wrong)
        for row, said in zip(clips, found, strict=True)
        if said.pronunciation.words
        for word, wrong in zip(said.pronunciation.words, _wrong_words(row), strict=True)
    ]
    return {
        "Learners in marked/ flagged as misspoken": share(
            any(fault.kind.is_of_words for fault in said.faults) for said in found
        ),
        "  still measured": share(said.pronunciation.raw is not None for said in found),
        "  words that we mark": share(mark for mark, _ in words),
        "  of those, marked by its annotators too": share(wrong for mark, wrong in words if mark),
        "  of the rest": share(wrong for mark, wrong in words if not mark),
    }


def _wrong_words(row):
    """For each word, whether the annotators heard another phone than expected in it."""
    arpabet = (  # noqa: SIM905
        "- p b t d k g f v th dh s z sh zh hh m n ng l r w y ch jh "
        "iy ih eh ae aa ao uh uw ah er ey ay oy ow aw"
    ).split()
    tokens = spoken.tokens(row["text"])
    ours = [
        (arpabet[p], k) for k, t in enumerate(tokens) for p in phones.of_reading(t.readings[0])[0]
    ]
    pairs = zip(row["expected"].split(), row["heard"].split(), strict=True)
    theirs = [pair for pair in pairs if pair != ("sil", "sil")]
    wrong = np.zeros(len(tokens), bool)
    for step in Levenshtein.opcodes([e for e, _ in theirs], [phone for phone, _ in ours]):
        for offset, (expected, heard) in enumerate(theirs[step.src_start : step.src_end]):
            place = min(step.dest_start + offset, max(step.dest_end - 1, 0))
            wrong[ours[place][1]] |= expected != heard
    return wrong


def japanese(data, ours):
    """On the scale from a typical learner to the model voices."""
    clips = rows(data, "japanese")
    found = each(lambda row: ours.say(decode(row["path"]), row["text"]), clips, "Japanese")
    floor = ours.meter.pronunciation.typical_learner
    ceiling = fmean(ours.ceiling(row["text"]) for row in clips[::10])
    ratios = {}
    for row, said in zip(clips, found, strict=True):
        if said.pronunciation.raw is not None:
            ratio = (said.pronunciation.raw - floor) / (ceiling - floor)
            ratios.setdefault(row["recording"], []).append(ratio)
    means = [fmean(own) for own in ratios.values()]
    return {
        "japanese/, by recording: median ratio": f"{np.median(means):.2f} on {len(means)}",
        "  nine in ten are from": "{:.2f} to {:.2f}".format(*np.percentile(means, [5, 95])),
        "  sentences that pass": share(
            r >= DEFAULT_THRESHOLD for own in ratios.values() for r in own
        ),
        "  measured": share(said.pronunciation.raw is not None for said in found),
        "  flagged as misspoken": share(any(f.kind.is_of_words for f in s.faults) for s in found),
    }
