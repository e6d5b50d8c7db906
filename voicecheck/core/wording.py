"""Small pieces of English shared by the commands, the window and the report."""

import math
from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(ratio: float) -> str:
    """Rounded down, so that a ratio that fails at 70% never shows as 70%."""
    return f"{math.floor(ratio * 100 + 1e-7)}%"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")
