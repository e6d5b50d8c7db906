"""Words as the phones of American English, by eSpeak."""

import re
from functools import lru_cache

from voicecheck.measure.networks import piper

# 0 is CTC's blank.
PHONES = (  # noqa: SIM905
    "- p b t d k ɡ f v θ ð s z ʃ ʒ h m n ŋ l ɹ w j tʃ dʒ "  # noqa: RUF001
    "i ɪ ɛ æ ɑ ɔ ʊ u ʌ ɚ eɪ aɪ ɔɪ oʊ aʊ"  # noqa: RUF001
).split()
# eSpeak's other signs, and the phone that each counts as.
_ALSO = dict(zip("ɾʔxrɬəɐᵻɜoea", "ttkɹlʌʌɪɚɔɛæ", strict=True))  # noqa: RUF001
_NUMBERS = {sign: PHONES.index(_ALSO.get(sign, sign)) for sign in (*PHONES[1:], *_ALSO)}
_SIGN = re.compile("|".join(sorted(_NUMBERS, key=len, reverse=True)))
# eSpeak picks the noun, the verb or the past of "record" and "read" by the word before.
_CONTEXTS = ("to", "the", "had")
Phones = tuple[int, ...]


def of_reading(reading: str) -> list[Phones]:
    """The ways to pronounce some words. A single word may have several."""
    words = reading.split()
    if len(words) == 1:
        return list(_of_word(reading))
    return [tuple(phone for word in words for phone in _of_word(word)[0])]


@lru_cache(maxsize=2**14)
def _of_word(word: str) -> tuple[Phones, ...]:
    if word == "a":  # Alone, eSpeak takes it for the letter.
        return ((_NUMBERS["ʌ"],),)
    said = [piper.phonemes(word)]
    for context in _CONTEXTS:
        said += piper.phonemes(f"{context} {word}").split()[1:2]
    weak, *rest = piper.phonemes(f"{word} books").split()
    signs = (re.sub("n\u0329", "ən", one) for one in (*said, *[weak] * len(rest[:1])))
    found = (tuple(_NUMBERS[sign] for sign in _SIGN.findall(one)) for one in signs)
    return tuple(dict.fromkeys(filter(None, found))) or ((_NUMBERS["ʌ"],),)
