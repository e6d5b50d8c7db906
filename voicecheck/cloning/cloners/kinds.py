"""What is known about each kind of cloner: the shipped table, and the user's additions to it."""

import os
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, get_origin

from platformdirs import user_config_path

from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import read_text

KEY_VARIABLE = "VOICECHECK_API_KEY"
_PROTOCOLS = ("json", "form", "gradio", "elevenlabs")


@dataclass(frozen=True)
class Kind:
    """One entry of the table. docs/cloning.md explains each field."""

    name: str
    title: str = ""
    url: str = ""
    path: str = ""
    protocol: str = "json"
    fields: dict[str, Any] = field(default_factory=dict)
    defaults: dict[str, str] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)
    suggested: list[str] = field(default_factory=list)
    closed: bool = False
    limit_seconds: list[float] = field(default_factory=list)
    limit_megabytes: int = 0
    advised_seconds: list[float] = field(default_factory=lambda: [3, 30])
    needs_transcript: bool = False
    without_transcript: dict[str, str] = field(default_factory=dict)
    accent_settings: dict[str, str] = field(default_factory=dict)
    accent_cure: str = ""
    key_variable: str = KEY_VARIABLE
    at_once: int = 1

    @property
    def limit(self) -> str:
        """The lengths of reference that it takes, in words, if it has a limit."""
        if not self.limit_seconds:
            return ""
        low, high = self.limit_seconds
        return f"{low:g} to {high:g} s" if low else f"at most {high:g} s"

    @property
    def reference_needs(self) -> str:
        """What it needs of a reference, as a sentence."""
        low, high = self.advised_seconds
        length = (
            f"takes a reference of {self.limit}"
            if self.limit
            else f"suits a reference of {low:g} to {high:g} s"
        )
        return f"It {length}{', with its transcript' * ('{reference_text}' in str(self.fields))}."


COMMAND = Kind("command", "A command", protocol="command", needs_transcript=True)
SERVER = Kind(
    "server",
    "An OpenAI-compatible server",
    path="/v1/audio/speech",
    fields={"input": "{text}", "response_format": "wav"},
)


def own_table() -> Path:
    """Where users describe cloners of their own. It is never in a study, which may be anybody's."""
    default = user_config_path("voicecheck", False) / "cloners.toml"
    return Path(os.environ.get("VOICECHECK_CLONERS") or default)


def shipped() -> dict[str, Kind]:
    """The cloners that voicecheck knows by name."""
    return _read(Path(__file__).with_name("known.toml"))


def known() -> dict[str, Kind]:
    """Every cloner that has a name. The user's entries replace shipped ones."""
    return shipped() | (_read(own_table()) if own_table().exists() else {})


def named(name: str) -> Kind:
    """The cloner with this name in the table."""
    table = known()
    if name.casefold() not in table:
        raise VoicecheckError(
            f"there is no cloner “{name}”; there are {', '.join(table)}, and you can add your own "
            f"in {own_table()}"
        )
    return table[name.casefold()]


def _read(path: Path) -> dict[str, Kind]:
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise VoicecheckError(f"{path} is not valid TOML: {error}") from error
    kinds = {}
    for name, entry in table.items():
        if problem := _problem(name.casefold(), entry):
            raise VoicecheckError(f"{path}, [{name}]: {problem}")
        for key in entry.keys() & {"defaults", "without_transcript", "accent_settings"}:
            entry[key] = {setting: as_text(value) for setting, value in entry[key].items()}
        kinds[name.casefold()] = Kind(name.casefold(), **{"title": name, **entry})
    return kinds


def as_text(value: object) -> str:
    """A setting's value, as it would be typed."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _problem(name: str, entry: object) -> str | None:
    types: dict[str, Any] = {f.name: get_origin(f.type) or f.type for f in fields(Kind)[1:]}
    if name in (COMMAND.name, SERVER.name):
        return "that name is taken"
    if not isinstance(entry, dict):
        return "each cloner is a table, under its name in square brackets"
    for key, value in entry.items():
        if key not in types:
            return f"“{key}” is not one of {', '.join(types)}"
        if not isinstance(value, types[key]):
            return f"{key} must be of the type {types[key].__name__}"
        if key.endswith("_seconds") and [type(v) in (int, float) for v in value] != [True, True]:
            return f"{key} must be two numbers, such as [3, 10]"
        if key in ("required", "suggested") and not all(isinstance(v, str) for v in value):
            return f"{key} must be a list of strings"
    if (protocol := entry.get("protocol", "json")) not in _PROTOCOLS:
        return f"protocol must be one of {', '.join(_PROTOCOLS)}"
    if protocol != "elevenlabs" and "{text}" not in str(entry.get("fields")):
        return None if "{model_reading" in str(entry.get("fields")) else "no field holds {text}"
    return None
