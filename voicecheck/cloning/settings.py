"""A cloner's settings: reading a grid of them, and comparing them."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from itertools import product

from voicecheck.cloning.cloners.kinds import as_text
from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError

REFERENCE = "reference"  # The setting that names the reference.
Settings = Mapping[str, str]
Grid = Mapping[str, object]  # Each setting's value, or a list of its values.
_NAME = re.compile(r"[A-Za-z_][\w-]*")
_KEY_NAME = re.compile(r"(?i)(.*api[-_]?key|((access|auth|api|hf)[-_]?)?token|secret|password)")


def parse_grid(lines: Iterable[str]) -> dict[str, list[str]]:
    """Lines of NAME=VALUE,VALUE. A comma inside a value is written with a backslash before it."""
    grid = {}
    for line in filter(str.strip, lines):
        name, _, listed = (part.strip() for part in line.partition("="))
        values = [v.strip().replace("\\,", ",") for v in re.split(r"(?<!\\),", listed) if v.strip()]
        if not values or not _NAME.fullmatch(name):
            raise VoicecheckError(f"“{line}” is not a setting such as steps=16,32")
        if name in grid:
            raise VoicecheckError(f"the name “{name}” is already in use")
        grid[name] = values
    return grid


def combinations(grid: Grid) -> list[dict[str, str]]:
    """Every choice of one value for each setting."""
    columns = []
    for name, given in grid.items():
        listed = isinstance(given, Iterable) and not isinstance(given, str)
        values = [as_text(value) for value in (given if listed else [given])]  # type: ignore[attr-defined]
        if not values:
            raise VoicecheckError(f"the setting {name} has no values")
        columns.append(list(dict.fromkeys(values)))
    if math.prod(map(len, columns)) > limits.CLIPS_IN_STUDY:
        raise VoicecheckError(f"that grid makes more than {limits.CLIPS_IN_STUDY:,} clips")
    return [dict(zip(grid, values, strict=True)) for values in product(*columns)]


def check_name(name: str) -> None:
    """Refuse a name that is no plain word, or is that of a key."""
    if not _NAME.fullmatch(name):
        raise VoicecheckError(f"“{name}” cannot name a setting")
    if _KEY_NAME.fullmatch(name):
        raise VoicecheckError(
            f"settings are stored in the study, so {name} cannot be one; "
            "put the key in an environment variable"
        )


def typed(name: str, value: str) -> object:
    """Numbers and true or false go as such, except where APIs always want text."""
    plain = re.fullmatch(r"true|false|-?(0|[1-9]\d{0,30})(\.\d+)?", value)
    is_text = name in ("model", "voice", "instructions", REFERENCE)
    return json.loads(value) if plain and not is_text else value


def comparable(settings: Settings) -> dict[str, str]:
    """Settings without the reference, and with one spelling for a number: 1.0 is 1."""
    return {
        name: f"{number:.15g}" if isinstance(number := typed(name, value), float) else value
        for name, value in sorted(settings.items())
        if name != REFERENCE
    }


def includes(settings: Settings, wanted: Settings) -> bool:
    """Whether there are wanted settings, and all of them are among `settings`."""
    return bool(wanted) and comparable(wanted).items() <= comparable(settings).items()
