"""A cost as an amount and a unit, read from what the user typed.

The text is what a study stores. Text that is not plainly one amount stays text, and is never
compared.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

_CURRENCIES = {
    name: code
    for code, names in {
        "USD": ("$", "us$", "usd", "dollar"),
        "JPY": ("¥", "円", "jpy", "yen"),
        "EUR": ("€", "eur", "euro"),
        "GBP": ("£", "gbp", "pound"),
    }.items()
    for name in names
}
_MULTIPLES = {"k": 1e3, "thousand": 1e3, "万": 1e4, "m": 1e6, "million": 1e6}
_MULTIPLE = r"(?:k|m|thousand|million)\b|万"
# "10.000" is ten or ten thousand, depending on the country, so it is not read.
_NUMBER = r"(?![1-9]\d{0,2}\.\d{3}\b)(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|\d{1,15}(?:[.,]\d+)?)"
_COST = re.compile(
    rf"""(?:about\ |~\ ?|約)? (?P<before>[a-z]{{0,2}}[$¥€£₩₹]|usd|jpy|eur|gbp)? \ ?
    (?P<amount>{_NUMBER}) \ ? (?P<times>{_MULTIPLE})? \ ?
    (?P<after>[$¥€£₩₹]|[^\W\d]+(?:[ -][^\W\d]+)??)?? \ ?
    (?: (?:/|\b(?:per|an?)\ ) \ ? (?P<count>{_NUMBER})? \ ? (?P<count_times>{_MULTIPLE})? \ ?
        (?P<per>[^\W\d]+(?:[ -][^\W\d]+)?) )?""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Cost:
    """An amount of one unit: "$0.30 per 1,000 characters" is 0.0003 of "USD per character"."""

    amount: float
    unit: str


def parse_cost(text: str) -> Cost | None:
    """The cost that `text` states, or None if it is not plainly one amount."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")
    if plain in ("free", "無料"):
        return Cost(0.0, "")
    if not (found := _COST.fullmatch(plain)):
        return None
    names = (name.removesuffix("s") for name in found.group("before", "after") if name)
    unit = " ".join(dict.fromkeys(_CURRENCIES.get(name, name) for name in names))
    amount = _number(found["amount"], found["times"])
    if not found["per"]:
        return Cost(amount, unit)
    count = _number(found["count"] or "1", found["count_times"])
    per = f"{unit} per {found['per'].removesuffix('s')}".lstrip()
    return Cost(amount / count, per) if count else None


def comparable(costs: Iterable[Cost]) -> bool:
    """Whether the costs share a unit. Nothing is less than free, in any unit."""
    return len({cost.unit for cost in costs if cost.amount}) <= 1


def _number(digits: str, multiple: str | None) -> float:
    grouped = re.match(r"[1-9]\d{0,2},\d{3}\b", digits)
    return float(digits.replace(",", "" if grouped else ".")) * _MULTIPLES.get(multiple or "", 1)
