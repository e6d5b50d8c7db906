"""Small pieces of English shared by the commands, the window and the report."""

import math
from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    """A number with its noun, such as "1 take" or "3 takes"."""
    plural = noun.replace("person", "people") if noun.endswith("person") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """Names as "a, b and c", with only a count of those past `most`."""
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(ratio: float) -> str:
    """A ratio as a percentage, rounded down so that one that fails at 70% never shows as 70%."""
    return f"{math.floor(ratio * 100 + 1e-7)}%"


def sentence(text: str) -> str:
    """Text with a capital letter and a full stop."""
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")
