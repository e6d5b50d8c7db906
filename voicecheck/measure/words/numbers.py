"""Numbers, dates, money and measures as words, by num2words and WeTextProcessing."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from voicecheck.measure.networks.runtime import once

_WHOLE = r"[1-9]\d{0,3}|[1-9]\d{0,2}(?:,\d{3}){1,3}"
_LONGEST_TOKEN = 40  # Characters. The grammar's search grows quickly with length.


def split(text: str) -> list[str]:
    """Split at spaces, except within what is read as one: "July 3", "10 ms", "$5 million"."""
    words = text.split()
    parts: list[str] = []
    for index, word in enumerate(words):
        if index and _read_as_one(words[index - 1], word):
            parts[-1] += " " + word
        else:
            parts.append(word)
    return parts


def readings(token: str) -> tuple[Sequence[str], bool]:
    """The ways to say a token that has digits, and whether there may be others."""
    if re.fullmatch(_WHOLE, token, re.ASCII):
        return _whole_number(token), False
    if ordinal := re.fullmatch(r"([1-9]\d?)(st|nd|rd|th)", token, re.ASCII):
        return [_say(ordinal[1], "ordinal"), "the " + _say(ordinal[1], "ordinal")], False
    if re.fullmatch(r"(\d\d)?\d0'?s", token, re.ASCII):  # The grammar takes "s" for seconds.
        return [re.sub("y$", "ie", _say(token.rstrip("'s"), "year")) + "s"], True
    plain = unicodedata.normalize("NFKC", token).replace("\N{FRACTION SLASH}", "/")
    found = _normalised(plain)
    # The grammar leaves out a leading "one", and leaves digits that it cannot place.
    said = re.sub(r"^(?=hundred|thousand)", "one ", found.output_text if found else plain)
    return [re.sub(r"\d", lambda digit: f" {_say(digit[0])} ", said)], True


def _whole_number(token: str) -> list[str]:
    digits = token.replace(",", "")
    british = _say(digits)
    counted = [british.replace(" and ", " "), british]
    counted += ["a " + said[4:] for said in counted if said.startswith("one ")]
    if len(digits) <= 2:
        return [*counted, _say(digits, "ordinal"), " ".join(map(_say, digits))]
    if len(digits) > 4:
        return counted
    each = " ".join(map(_say, digits))
    others = [each, each.replace("zero", "oh"), _say(digits, "year")]
    others.append(f"{_say(digits[:-2])} hundred and {_say(digits[-2:])}")
    return (
        [others[2], *counted, *others] if re.match(r"(1[5-9]|20)\d\d", token) else counted + others
    )


def _say(digits: str, form: str = "cardinal") -> str:
    from num2words import num2words

    return str(num2words(int(digits), to=form))


def _read_as_one(first: str, second: str) -> bool:
    if not re.search(r"\d", first + second) or first.endswith((",", ";", "?", "!")):
        return False
    found = _normalised(f"{first} {second}")
    spans = found.mappings if found else ()
    return any(span.input_start < len(first) < span.input_end - 1 for span in spans)


def _normalised(text: str) -> Any:
    if len(text) > _LONGEST_TOKEN:
        return None
    try:
        return _grammar().normalize_with_mapping(text)
    except (AssertionError, ValueError, RuntimeError):  # How it refuses text such as "#1".
        return None


@once
def _grammar() -> Any:
    from wetext import Normalizer

    return Normalizer(lang="en", operator="tn")
