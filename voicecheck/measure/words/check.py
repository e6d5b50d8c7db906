"""Whether a clip says its text, and if not, which words are missing, extra or wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from voicecheck.audio.clip import Floats
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.measure import parameters
from voicecheck.measure.networks import heads, wav2vec2
from voicecheck.measure.networks.prepared import FRAME_SECONDS
from voicecheck.measure.sound.speech import RATE, Speech
from voicecheck.measure.words import phones
from voicecheck.measure.words.alignment import Path
from voicecheck.measure.words.doubts import Aligned, Doubt
from voicecheck.measure.words.spoken import Token

ANOTHER_SENTENCE = "it says something other than its sentence"
# Log-odds of a real mistake: from the phones alone to ask wav2vec2, and then to call it a fault.
WORTH_ASKING, SURE = -2.0, -0.5
# More is needed in a name or number, and for each unit by which the clip's nativeness is below a
# native's. An accent changes sounds far more readily than it changes their number.
_FOR_A_NAME, _FOR_AN_ACCENT, _FOR_CHANGED_SOUNDS, _NATIVE = 1.0, 9.0, 35.0, 0.68
_FOR_OTHER_DOUBTS, _NATIVE_COST = 5.0, 0.45  # And for each nat a phone past this, elsewhere.
_IN_A_REPLY = 2.5  # Less is needed where the one word in doubt is all that there is.
_TELLS_AN_ACCENT = 1.2, 2.2  # Seconds of speech: not at all, and fully.
_CONTEXT_FRAMES = 10  # That wav2vec2 hears on each side.
_MOST_ASKED = 300  # Frames. A longer doubt is beyond doubt.
# Phones in common, out of 100. Unrelated sentences share about a third, and heavy accents most.
_RELATED, _PART_OF_IT = 42, 70
_FEWEST_PHONES = 10
_MOST_QUOTED = 8


@dataclass(frozen=True)
class WordCheck:
    aligned: Aligned
    path: Path  # Through the words that are right.
    faults: tuple[Fault, ...]
    sound: NDArray[np.bool_]  # For each frame: false where a fault is.


def check_words(
    speech: Speech, log_odds: Floats, tokens: Sequence[Token], nativeness: float
) -> WordCheck:
    """`log_odds` is the phone head's output for `speech`.

    The less native the speech, the more evidence a fault needs, since an accent is never a fault.
    """
    aligned = Aligned(log_odds, tokens)
    # A word or two tell nothing of an accent, and must not be excused by one.
    nativeness = max(
        nativeness, float(np.interp(speech.seconds, _TELLS_AN_ACCENT, [_NATIVE + 0.1, 0]))
    )
    sound = np.ones(len(log_odds), bool)
    if _is_another_sentence(aligned):
        return WordCheck(
            aligned, aligned.path, (Fault(FaultKind.WRONG_WORDS, ANOTHER_SENTENCE),), ~sound
        )
    found = [(doubt, _settle(speech, aligned, doubt, nativeness)) for doubt in aligned.doubts]
    mistakes = [doubt for doubt, fault in found if fault]
    for mistake in mistakes:
        sound[mistake.frames] = False
    faults = tuple(fault for _, fault in found if fault)
    return WordCheck(aligned, aligned.settled(mistakes), faults, sound)


def heard_phones(log_odds: Floats) -> list[int]:
    """The likeliest phones, whatever the text."""
    return [phone for phone, _ in groupby(log_odds.argmax(axis=1).tolist()) if phone]


def expected_phones(tokens: Sequence[Token]) -> list[int]:
    return [phone for token in tokens for phone in phones.of_reading(token.readings[0])[0]]


def letters_around(samples: Floats, doubt: Doubt) -> tuple[Floats, int]:
    """wav2vec2's letters for a doubt and its context, and the frame on which they start."""
    first = max(doubt.window.start - _CONTEXT_FRAMES, 0)
    step = round(FRAME_SECONDS * RATE)
    heard = samples[first * step : (doubt.window.stop + _CONTEXT_FRAMES) * step]
    return wav2vec2.letters(np.pad(heard, (0, 4 * step))), first


def _is_another_sentence(aligned: Aligned) -> bool:
    # An open token may have been read in any way, and so tells nothing.
    known = [token for token in aligned.tokens if not token.open]
    heard, expected = heard_phones(aligned.log_odds), expected_phones(known)
    if len(expected) < _FEWEST_PHONES or len(known) < 0.7 * len(aligned.tokens):
        return False
    alike = max(fuzz.ratio(heard, one) for one in (expected, expected_phones(aligned.tokens)))
    return alike < _RELATED and fuzz.partial_ratio(heard, expected) < _PART_OF_IT


def _settle(speech: Speech, aligned: Aligned, doubt: Doubt, nativeness: float) -> Fault | None:
    fitted = parameters.load("words")
    features = aligned.by_phones(doubt, nativeness)
    odds = heads.run(fitted, "by_phones", features[None]).item()
    heard = ""
    reply = speech.seconds < _TELLS_AN_ACCENT[0]
    if (reply or odds > WORTH_ASKING) and doubt.window.stop - doubt.window.start < _MOST_ASKED:
        letters, first = letters_around(speech.samples, doubt)
        features = np.concatenate([features, aligned.by_letters(doubt, letters, first)])
        odds = heads.run(fitted, "by_both", features[None]).item()
        heard = wav2vec2.transcript(letters[doubt.frames.start - first : doubt.frames.stop - first])
    if odds + _IN_A_REPLY * reply < SURE + _benefit_of_the_doubt(aligned, doubt, nativeness):
        return None
    start, end = doubt.frames.start, doubt.frames.stop
    times = (round(speech.start + frame * FRAME_SECONDS, 2) for frame in (start, end))
    return Fault(*_describe(aligned, doubt, heard), *times)


def _benefit_of_the_doubt(aligned: Aligned, doubt: Doubt, nativeness: float) -> float:
    expected, said = aligned.counts(doubt)
    accent = _FOR_CHANGED_SOUNDS if 0.5 * expected < said < 1.7 * expected else _FOR_AN_ACCENT
    unusual = any(token.name or len(token.readings) > 2 for token in aligned.tokens[doubt.tokens])
    return (
        _FOR_A_NAME * unusual
        + accent * max(_NATIVE - nativeness, 0)
        + _FOR_OTHER_DOUBTS * max(aligned.cost_elsewhere(doubt) - _NATIVE_COST, 0)
    )


def _describe(aligned: Aligned, doubt: Doubt, heard: str) -> tuple[FaultKind, str]:
    tokens = aligned.tokens
    named = _quoted([token.written for token in tokens[doubt.tokens]])
    expected, said = aligned.counts(doubt)
    skipped = sum(
        aligned.expected[k] for k in aligned.path.skipped if k in range(len(tokens))[doubt.tokens]
    )
    if not expected:
        before, after = tokens[: doubt.tokens.start][-1:], tokens[doubt.tokens.stop :][:1]
        sides = [
            f"{side} {_quoted([t[0].written])}"
            for side, t in (("after", before), ("before", after))
            if t
        ]
        added = _quoted(heard.split()) if heard else "words"
        return FaultKind.EXTRA_WORDS, f"it adds {added} {' and '.join(sides)}"
    if skipped and said <= expected - 0.6 * skipped:
        return FaultKind.MISSING_WORDS, f"it leaves out {named}"
    instead = _quoted(heard.split()) if heard else "something else"
    kind = FaultKind.EXTRA_WORDS if said > expected + 1 + 2 * skipped else FaultKind.WRONG_WORDS
    return kind, f"it says {instead} for {named}"


def _quoted(words: Sequence[str]) -> str:
    shown = words if len(words) <= _MOST_QUOTED else [*words[:4], "…", *words[-3:]]
    return f"“{' '.join(shown).strip(',.;:?!')}”"
