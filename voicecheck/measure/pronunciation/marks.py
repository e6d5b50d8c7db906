"""A score and a grade for each word, and the sound that is furthest off in it."""

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.core.ruler import Grade, Word
from voicecheck.measure.inspection import Inspection
from voicecheck.measure.networks import heads
from voicecheck.measure.networks.prepared import FRAME_SECONDS
from voicecheck.measure.parameters import Parameters
from voicecheck.measure.pronunciation.accent import Segments
from voicecheck.measure.words.alignment import Indices
from voicecheck.measure.words.phones import PHONES

# Phones that learners confuse are named together, as a teacher would.
_SOUNDS = {
    "r and l": "ɹ l ɚ",
    "th": "θ ð",
    "f, v, b and w": "f v b w",
    "s and z": "s z",
    "sh, ch and j": "ʃ ʒ tʃ dʒ",
    "n and ng": "m n ŋ",
    "ee and i": "i ɪ j",  # noqa: RUF001
    "oo and u": "u ʊ",
    "a, e and uh": "æ ɛ ʌ ɑ",  # noqa: RUF001
    "o and aw": "ɔ oʊ",
    "gliding vowels": "eɪ aɪ ɔɪ aʊ",  # noqa: RUF001
    "t, d, p, k, g and h": "t d p k ɡ h",  # noqa: RUF001
}
Marks = dict[int, tuple[float, int, str]]  # By token: its score, grade and worst sound.
_ODD_SOUND = 2.0
# Experts give nearly every word 10. Where they are expected to give under 9.5, and then under 7.5.
_GRADE_LOGITS = np.log([9.5 / 0.5, 7.5 / 2.5])
_SOUND_OF = {PHONES.index(sign): name for name, signs in _SOUNDS.items() for sign in signs.split()}


def oddness(found: Segments, alike: Floats, fitted: Parameters) -> Floats:
    """For each phone, how far it is below natives' likeness, in their standard deviations."""
    mean, spread = fitted["native_likeness"][:, found.phones]
    odd: Floats = (mean - alike) / spread
    return odd


def word_features(
    found: Segments, odd: Floats, native: Floats, raw: float
) -> tuple[Indices, Floats]:
    """The index of each word's first phone, and a row of features for each word."""
    first = np.flatnonzero(np.diff(found.tokens, prepend=-1))
    phones = np.diff(first, append=len(found.tokens))
    by_phone = np.column_stack(
        [odd, np.log1p(found.doubts), found.means(native), np.log(found.lengths)]
    )
    means = np.add.reduceat(by_phone, first) / phones[:, None]
    worst = np.maximum.reduceat(by_phone[:, :2], first)
    whole = np.column_stack([np.log(phones), np.full(len(first), raw), np.ones(len(first))])
    return first, np.hstack([means, worst, whole], dtype=np.float32)


def mark_tokens(
    found: Segments, alike: Floats, native: Floats, raw: float, fitted: Parameters
) -> Marks:
    odd = oddness(found, alike, fitted)
    first, features = word_features(found, odd, native, raw)
    logits = features @ fitted["word_weights"]
    # A grade needs a sound that is off too, or a heavy accent would mark every word.
    off = np.maximum.reduceat(odd, first) > _ODD_SOUND
    grades = off * (logits[:, None] < _GRADE_LOGITS).sum(axis=1)
    marks = {}
    for number, (start, end) in enumerate(zip(first, [*first[1:], len(odd)], strict=True)):
        sound = _SOUND_OF[found.phones[start + odd[start:end].argmax()]] if grades[number] else ""
        score = round(10 * float(heads.sigmoid(logits[number])), 2)
        marks[int(found.tokens[start])] = score, int(grades[number]), sound
    return marks


def timed_words(inspection: Inspection, marks: Marks) -> tuple[Word, ...]:
    """Every written word. One that is missing or wrong scores 0, and is named by its fault."""
    tokens = inspection.words.aligned.tokens
    return tuple(
        Word(token.written, start, end, *marks.get(index, (0.0, Grade.LIKE_THE_MODEL, "")))
        for index, (token, (start, end)) in enumerate(zip(tokens, _times(inspection), strict=True))
    )


def _times(inspection: Inspection) -> list[tuple[float, float]]:
    """A word reaches half way to its neighbours, but not into a pause."""
    aligned, speech = inspection.words.aligned, inspection.heard.speech
    places = 2 * np.arange(len(aligned.tokens)) + 1
    starts, ends = (np.searchsorted(inspection.words.path.places, places + side) for side in (0, 1))
    half = np.minimum((starts[1:] - ends[:-1]) / 2, 5)
    starts = np.maximum(starts - np.concatenate([[4], half]), 0)
    ends = np.minimum(ends + np.concatenate([half, [6]]), len(aligned.log_odds))
    return [
        (a, b)
        for a, b in np.round(
            speech.start + FRAME_SECONDS * np.column_stack([starts, ends]), 3
        ).tolist()
    ]
