"""A written sentence as it is spoken, word for word.

Both the model voices and the recogniser get this form, so they agree on what "$1,200" says.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from voicecheck.core.ruler import Word

_TITLES = {"dr": "doctor", "mr": "mister", "mrs": "missus", "ms": "miz", "prof": "professor"}
_SHORT_FORMS = _TITLES | {
    "e.g": "for example",
    "i.e": "that is",
    "etc": "et cetera",
    "vs": "versus",
    "approx": "approximately",
    "dept": "department",
    "ltd": "limited",
    "jr": "junior",
    "ok": "okay",
    "a.m": "ay em",
    "p.m": "pee em",
    "pm": "pee em",
}
_SYMBOLS = {"%": "percent", "&": "and", "+": "plus", "@": "at", "=": "equals", "°": "degrees"}
_CURRENCIES = {
    "$": ("dollar", "dollars", "cents"),
    "€": ("euro", "euros", "cents"),
    "£": ("pound", "pounds", "pence"),
    "¥": ("yen", "yen", "sen"),
}
_LETTER_NAMES = dict(
    zip(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "ay bee see dee ee eff gee aitch eye jay kay el em en oh pee cue are ess tee you vee "  # noqa: SIM905
        "double-you ex why zee".split(),
        strict=True,
    )
)
_AMOUNT = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"
_SCALES = ("thousand", "million", "billion", "trillion")
_LONGEST_NUMBER = 12  # Digits. A longer one is read digit by digit.


class Token(NamedTuple):
    written: str
    spoken: str  # Lower-case letters, apostrophes and spaces.
    pause: str  # The punctuation after it, which shapes the model's intonation.


@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[Token, ...]:
    """The parts of `text` that are said aloud."""
    written = re.findall(rf"[$€£¥](?:{_AMOUNT}) (?:{'|'.join(_SCALES)})\S*|\S+", text)
    shouting = text.isupper()
    found: list[Token] = []
    for index, part in enumerate(written):
        plain = unicodedata.normalize("NFKD", part.replace("’", "'"))
        plain = "".join(c for c in plain if not unicodedata.combining(c))
        tail = re.search(r"[^\w%°]*$", plain)
        assert tail
        core = plain[: tail.start()].lstrip("\"'“‘([") or plain
        spoken = " ".join(re.findall(r"[a-z]+(?:'[a-z]+)*", _say(core, shouting).lower()))
        marks = re.findall(r"[,.;:?!]", tail.group())
        abbreviated = core.lower() in _SHORT_FORMS and index < len(written) - 1
        pause = "" if not marks or (abbreviated and marks == ["."]) else marks[-1]
        if spoken:
            found.append(Token(part, spoken, pause))
    return tuple(found)


def script(text: str) -> str:
    """What a model voice is given to read."""
    joined = " ".join(token.spoken + token.pause for token in tokens(text))
    # The synthesiser takes "ay" for "aye".
    joined = re.sub(r"\bay\b", "eigh", joined)
    return joined if joined.endswith((".", "?", "!")) else joined.rstrip(",;:") + "."


def letters(text: str) -> str:
    """What the recogniser should hear."""
    return " ".join(token.spoken for token in tokens(text)).upper()


def written_words(text: str, said: Sequence[Word]) -> tuple[Word, ...]:
    """Join the scored words of `letters(text)` back into the written ones, each at its worst."""
    rest = iter(said)
    joined = []
    for token in tokens(text):
        parts = [next(rest) for _ in token.spoken.split()]
        worst = min(parts, key=lambda word: word.score)
        joined.append(worst._replace(text=token.written, start=parts[0].start, end=parts[-1].end))
    return tuple(joined)


def is_english_script(text: str) -> bool:
    plain = unicodedata.normalize("NFKD", text)
    return bool(tokens(text)) and all(c.isascii() for c in plain if c.isalpha())


def _say(word: str, shouting: bool) -> str:
    if word.lower() in _SHORT_FORMS:
        return _SHORT_FORMS[word.lower()]
    if word == "AM" and not shouting:
        return _SHORT_FORMS["a.m"]
    if not shouting:
        initials = r"\b(?:[A-Z]{2,3}|[B-DF-HJ-NP-TV-XZ]{4,}|[A-Z](?:\.[A-Z])+|[B-HJ-Z])(?=\d|\b)"
        word = re.sub(initials, lambda m: _spell(m.group()), word)
    word = re.sub(r"(?<=\d)([ap])\.?m\b", lambda m: " " + _SHORT_FORMS[m[1] + ".m"], word)
    word = re.sub(rf"([$€£¥])({_AMOUNT})( \w+)?", _money, word)
    word = re.sub(r"(?<!\d)(\d\d?):(\d\d)(?!\d)", _time, word)
    word = re.sub(r"(?<!\d)(\d{1,9})(?:st|nd|rd|th)\b", lambda m: _words(m[1], "ordinal"), word)
    word = re.sub(r"^(?:19|20)\d\d$", lambda m: _words(m.group(), "year"), word)
    word = re.sub(_AMOUNT, lambda m: _number(m.group()), word)
    return "".join(f" {_SYMBOLS[c]} " if c in _SYMBOLS else c for c in word)


def _spell(initials: str) -> str:
    return " ".join(_LETTER_NAMES[c] for c in initials if c != ".") + " "


def _words(digits: str, form: str = "cardinal") -> str:
    from num2words import num2words

    # American usage, as the model voices have it: "one hundred five".
    return f" {num2words(int(digits), to=form).replace(' and ', ' ')} "


def _number(amount: str) -> str:
    whole, _, fraction = amount.replace(",", "").partition(".")
    by_digit = len(whole) > _LONGEST_NUMBER or whole.startswith("0")
    said = "".join(map(_words, whole)) if by_digit else _words(whole)
    return said + ("point" + "".join(map(_words, fraction)) if fraction else "")


def _money(match: re.Match[str]) -> str:
    one, many, small = _CURRENCIES[match[1]]
    whole, _, cents = match[2].partition(".")
    if match[3] or len(cents) not in (0, 2):
        return f"{_number(match[2])}{match[3] or ''} {many} "
    change = f"and{_words(cents)}{small} " if cents.strip("0") else ""
    return f"{_number(whole)}{one if whole == '1' else many} {change}"


def _time(match: re.Match[str]) -> str:
    minutes = int(match[2])
    if minutes == 0:
        return _words(match[1])
    return _words(match[1]) + ("oh" if minutes < 10 else "") + _words(match[2])
