"""A written sentence as it may be spoken, word for word.

Text such as "305" has several right readings, so each token lists them. Where no list could be
whole, as for dates, units and abbreviations, the token is open: any reading of it is accepted.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from voicecheck.core.ruler import Word
from voicecheck.measure.words import numbers

_SHORT_FORMS = {
    "mr": "mister",
    "mrs": "missus",
    "ms": "miz",
    "dr": "doctor",
    "prof": "professor",
    "st": "street",
    "ave": "avenue",
    "e.g": "for example",
    "i.e": "that is",
    "etc": "et cetera",
    "vs": "versus",
    "approx": "approximately",
    "dept": "department",
    "inc": "incorporated",
    "ltd": "limited",
    "jr": "junior",
    "ok": "okay",
}
_CALENDAR = "jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thurs fri"
_LETTER_NAMES = (
    "eigh,bee,see,dee,ee,eff,gee,aitch,eye,jay,kay,el,em,en,oh,pee,cue,are,ess,tee,you,vee,"
    "double you,ex,why,zee"
)
_SYMBOLS = {"%": "percent", "&": "and", "+": "plus", "@": "at", "=": "equals", "°": "degrees"}
_TAG = re.compile(r"\[[^\[\]]*\]|</?[a-zA-Z][^<>]*>")  # Directions for a cloner: [excited].
_LETTERS = r"[^\W\d_]+(?:'[^\W\d_]+)*"
_LONGEST_INITIALS = 5


class Token(NamedTuple):
    written: str
    readings: tuple[str, ...]  # In lower case, the likeliest first.
    pause: str = ""  # The punctuation after it, which shapes a model voice's intonation.
    open: bool = False
    name: bool = False  # A proper name, whose spelling is a poor guide to its sound.

    @property
    def ends_sentence(self) -> bool:
        return self.pause in (".", "?", "!")


@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[Token, ...]:
    """The parts of `text` that are said aloud."""
    text = _TAG.sub(" ", unicodedata.normalize("NFC", text))
    text = re.sub(r"(?<=[^\W\d])(—|–|--|…|\.\.\.)(?=[^\W\d])", r"\1 ", text)  # noqa: RUF001
    parts = numbers.split(text)
    found: list[Token] = []
    for index, written in enumerate(parts):
        plain = written.replace("’", "'")
        tail = plain[len(re.sub(r"[^\w%°¢€£¥$]+$", "", plain)) :]
        core = plain.removesuffix(tail).lstrip("\"'“‘(*_") or plain
        after = parts[index + 1][0] if index + 1 < len(parts) else ""
        cut_short = tail[:1] == "." and (
            core.lower() in (*_SHORT_FORMS, *_CALENDAR.split())
            or (after.isdigit() and len(core) < 4)
            or (after.islower() and len(core) < 5 and core.istitle())
        )
        readings, is_open = _readings(core, shouting=text.isupper(), cut_short=cut_short)
        marks = re.findall(r"[,.;:?!]", tail[bool(cut_short and after) :])
        starts = not found or found[-1].ends_sentence
        if said := tuple(dict.fromkeys(filter(None, map(_as_words, readings)))):
            name = core.istitle() and not starts and len(core) > 2
            found.append(Token(written, said, "".join(marks[-1:]), is_open, name))
    return tuple(found)


def script(text: str) -> str:
    """What a model voice is given to read."""
    joined = " ".join(token.readings[0] + token.pause for token in tokens(text))
    return joined if joined.endswith((".", "?", "!")) else joined.rstrip(",;:") + "."


def words(text: str) -> list[str]:
    """The words of the likeliest reading."""
    return [word for token in tokens(text) for word in token.readings[0].split()]


def written_words(text: str, said: Sequence[Word]) -> tuple[Word, ...]:
    """Join the scored `words(text)` back into the written ones, each at its worst."""
    rest = iter(said)
    joined = []
    for token in tokens(text):
        parts = [next(rest) for _ in token.readings[0].split()]
        worst = min(parts, key=lambda word: word.score)
        joined.append(worst._replace(text=token.written, start=parts[0].start, end=parts[-1].end))
    return tuple(joined)


def is_english_script(text: str) -> bool:
    """Whether there is something to say, and all of it is in Latin letters."""
    letters = (c for token in tokens(text) for c in token.readings[0] if c.isalpha())
    return bool(tokens(text)) and all("LATIN" in unicodedata.name(c, "") for c in letters)


def _readings(word: str, *, shouting: bool, cut_short: bool) -> tuple[Sequence[str], bool]:
    """The ways to say one token, and whether there may be others."""
    if word.lower() in _SHORT_FORMS:
        return [_SHORT_FORMS[word.lower()]], True
    if any(c.isnumeric() for c in word):
        return numbers.readings(word)
    letters = word.replace(".", "").removesuffix("s").removesuffix("'")
    vowels = re.search("[aeiouy]", word, re.IGNORECASE)
    if letters.isupper() and letters.isalpha() and letters.isascii() and word not in ("I", "A"):
        names = _LETTER_NAMES.split(",")
        spelled = " ".join(names[ord(c) - ord("A")] for c in letters)
        as_word = vowels and "." not in word and (shouting or len(letters) > 3)
        both = [word, spelled] if as_word else [spelled, word]
        if len(letters) > _LONGEST_INITIALS:
            return [word], False
        return both, not (shouting and vowels)
    ordinary = re.fullmatch(r"[A-Za-z][a-z]*(?:['-][A-Za-z][a-z]*)*", word) and vowels
    return [word, *["eigh"] * (word.lower() == "a")], cut_short or not ordinary


def _as_words(reading: str) -> str:
    named = "".join(f" {_SYMBOLS[c]} " if c in _SYMBOLS else c for c in reading)
    return " ".join(re.findall(_LETTERS, named.lower()))
