"""Mistakes cut into the audio of native-sounding clips. The fit only ever changed the text."""

from functools import cache
from statistics import fmean

import numpy as np

from lab import check_studies, check_verdicts, other_rooms
from lab.corpus import rows
from lab.tools import each, share, speech_or_none
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.measure.networks import wav2vec2
from voicecheck.measure.sound.speech import RATE
from voicecheck.measure.words import spoken
from voicecheck.measure.words.alignment import align

KINDS = ("dropped", "added", "repeated", "swapped")
SHORT_LETTERS = 3
# Typed, and as said. The first eleven are kinds that the code names or was tried on.
FORMS = (
    ("It was built in the 1990s, I think.", "It was built in the nineteen nineties, I think."),
    ("The war ended in 1865 at last.", "The war ended in eighteen sixty five at last."),
    ("We will meet on July 3 after lunch.", "We will meet on July third after lunch."),
    ("Please go to Room 305 right now.", "Please go to room three oh five right now."),
    ("Call me on 555-0142 tonight.", "Call me on five five five, oh one four two tonight."),
    ("The box weighs 10kg or more.", "The box weighs ten kilos or more."),
    ("They raised $1.5M last year.", "They raised one and a half million dollars last year."),
    ("It fell to -5 during the night.", "It fell to minus five during the night."),
    ("[excited] We do NOT want that one.", "We do not want that one."),
    ("Søren lives on Main St. near us.", "Soren lives on Main Street near us."),
    ("I read your resume last week.", "I red your rezoomay last week."),
    (
        "The flight is BA249 from gate B12.",
        "The flight is bee ay two four nine from gate bee twelve.",
    ),
    ("He is 6'2\" and very thin.", "He is six foot two and very thin."),
    ("We won the match 3-0 on Sunday.", "We won the match three nil on Sunday."),
    ("Add 2 tbsp of sugar and stir.", "Add two tablespoons of sugar and stir."),
    ("The shop is open 24/7 all year.", "The shop is open twenty four seven all year."),
    ("Louis XIV built a huge palace.", "Louis the fourteenth built a huge palace."),
    ("Write to info@shop.com for help.", "Write to info at shop dot com for help."),
    ("The room is 12 sq. ft. too small.", "The room is twelve square feet too small."),
    (
        "Install version 2.10.3 before you start.",
        "Install version two point ten point three before you start.",
    ),
    ("Lt. Brown climbed Mt. Fuji twice.", "Lieutenant Brown climbed Mount Fuji twice."),
    ("Please read pp. 10-12 for Monday.", "Please read pages ten to twelve for Monday."),
    ("The train leaves at 18:45 sharp.", "The train leaves at a quarter to seven sharp."),
    ("It costs 99¢ with the coupon.", "It costs ninety nine cents with the coupon."),
    ("Mix them in a 3:1 ratio first.", "Mix them in a three to one ratio first."),
    ("Rome fell in 476 AD, they say.", "Rome fell in four seventy six ay dee, they say."),
    ("My phone has 256GB of storage.", "My phone has two hundred fifty six gigs of storage."),
    ("Send it ASAP w/ the receipt.", "Send it as soon as possible with the receipt."),
    ("Walk ¾ of a mile down the road.", "Walk three quarters of a mile down the road."),
    ("Plants take in CO2 and give us air.", "Plants take in carbon dioxide and give us air."),
    ("The meeting is on Thurs. at noon.", "The meeting is on Thursday at noon."),
)
NAMED_FORMS = 11


@cache
def span(ours):
    """From a typical learner to the model voices, in raw score."""
    ceiling = fmean(ours.ceiling(said) for _, said in FORMS[:8])
    return ceiling - ours.meter.pronunciation.typical_learner


def native_clones(data):
    return check_studies.distinct_clips(
        data / "studies", lambda name: name.endswith("/native") and not name.startswith("people")
    )


def native_people(data):
    return [
        (r["path"], r["text"]) for r in rows(data, "accents") if r["first_language"] == "english"
    ][::3]


def cut_into_words(path, text):
    """The audio of each word, by wav2vec2's alignment, which is not the one under test."""
    samples = speech_or_none(decode(path)).samples
    tokens = spoken.tokens(text)
    letters = " ".join(token.readings[0] for token in tokens)
    path = align(wav2vec2.letters(samples), [[[wav2vec2.ALPHABET.index(c)]] for c in letters])
    breaks = [at for at, c in enumerate(letters) if c == " "]
    breaks = np.array(breaks)[np.cumsum([len(t.readings[0].split()) for t in tokens])[:-1] - 1]
    cuts = [160 * (path.frames(2 * at - 1).stop + path.frames(2 * at + 3).start) for at in breaks]
    return np.split(samples, cuts), [token.written.strip(',.;:?!"') for token in tokens]


def with_mistake(parts, words, kind, random):
    """The audio, the word that is wrong, and the words of which a fault must name one."""
    at = random.integers(len(words))
    other = random.choice([k for k, word in enumerate(words) if word.lower() != words[at].lower()])
    new = {"dropped": [], "added": [other, at], "repeated": [at, at], "swapped": [other]}[kind]
    audio = np.concatenate([*parts[:at], *(parts[k] for k in new), *parts[at + 1 :]])
    named = words[max(at - 1, 0) : at + 2] if kind in ("added", "repeated") else [words[at]]
    return Clip(audio, RATE), words[other if kind == "added" else at], named


def mistakes(clips, ours, title):
    def spoil(number):
        path, text = clips[number]
        parts, words = cut_into_words(path, text)
        clean, random = ours.say(decode(path), text), np.random.default_rng(number)
        found = []
        for kind in KINDS * (not clean.faults):
            clip, word, named = with_mistake(parts, words, kind, random)
            said = ours.say(clip, text)
            details = " ".join(fault.detail for fault in said.faults if fault.kind.is_of_words)
            raws = said.pronunciation.raw, clean.pronunciation.raw
            moved = 0 if None in raws else abs(raws[0] - raws[1]) / span(ours)
            found.append(
                (kind, len(word) <= SHORT_LETTERS, any(w in details for w in named), moved)
            )
        return bool(clean.faults), found

    flagged, found = zip(*each(spoil, range(len(clips)), "Mistakes"), strict=True)
    cases = [case for own in found for case in own]
    return {
        f"{title}: clean clips with a word fault": share(flagged),
        "  a mistake is caught and named": share(caught for _, _, caught, _ in cases),
        "  in a word of four letters or more": share(c for _, short, c, _ in cases if not short),
        "  in a shorter word": share(caught for _, short, caught, _ in cases if short),
        **{f"  {kind}": share(c for k, _, c, _ in cases if k == kind) for kind in KINDS},
        "  it moves the ratio by 0.1 or less": share(moved <= 0.1 for *_, moved in cases),
    }


def false_alarms(data, ours):
    clips = check_studies.distinct_clips(
        data / "studies", lambda name: name.startswith(("cl", "st"))
    )

    def faulty(number):
        clip, text = decode(clips[number][0]), clips[number][1]
        room = list(other_rooms.ROOMS)[number % len(other_rooms.ROOMS)]
        already_in_a_room = "room" in clips[number][0].parent.name or "laptop" in str(
            clips[number][0]
        )
        heard = [clip] if already_in_a_room else [clip, other_rooms.record(clip, room)]
        return [
            bool(s.faults or s.spoiler or s.wrong_pace) for s in (ours.say(c, text) for c in heard)
        ]

    found = each(faulty, range(len(clips)), "Clean clones")
    return {
        "Clean clones with any fault, native and accented": share(one[0] for one in found),
        "  in ordinary rooms": share(one[1] for one in found if one[1:]),
    }


def other_sentences(clips, ours):
    def caught(number):
        path, text = clips[number]
        said = ours.say(decode(path), next(t for _, t in clips[number:] + clips if t != text))
        return said.pronunciation.raw is None and any(f.kind.is_of_words for f in said.faults)

    return share(each(caught, range(len(clips)), "Other sentences"))


def typed_forms(ours):
    def same(form):
        clip = check_verdicts.british(form[1])
        typed, spelled = (ours.say(clip, text) for text in form)
        raws = typed.pronunciation.raw, spelled.pronunciation.raw
        return not typed.faults and None not in raws and abs(raws[0] - raws[1]) / span(ours) <= 0.1

    check_verdicts.british_voice()
    found = each(same, FORMS, "Typed forms")
    return {
        "Typed text has no fault, and is within 0.1 of spelled-out": share(found[:NAMED_FORMS]),
        "  forms that the code does not name": share(found[NAMED_FORMS:]),
        "  those that fail": "; ".join(f[0] for f, ok in zip(FORMS, found, strict=True) if not ok),
    }


def paragraphs(data, ours):
    by_candidate = {}
    for path, text in check_studies.distinct_clips(
        data / "studies", lambda name: name.startswith("cloned")
    ):
        by_candidate.setdefault(path.parent, []).append((decode(path).at_rate(RATE), text))

    def moved(group):
        apart = [ours.pronounce(clip, text).raw for clip, text in group]
        joined = Clip(np.concatenate([clip.samples for clip, _ in group]), RATE)
        whole = ours.pronounce(joined, " ".join(text for _, text in group)).raw
        return np.inf if None in (whole, *apart) else abs(whole - fmean(apart)) / span(ours)

    groups = [
        own[at : at + size]
        for own in by_candidate.values()
        for at, size in ((0, 3), (3, 3), (0, 20))
        if len(own) > at + 2
    ]
    found = each(moved, groups, "Paragraphs")
    return {
        "A paragraph is within 0.1 of its sentences apart": share(m <= 0.1 for m in found),
        "  at most": f"{max(found):.2f}",
    }
