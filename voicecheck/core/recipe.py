"""How a candidate was made."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """All that made a candidate, and never a key."""

    system: str  # The name given to `generate`, which a grid's candidates share.
    cloner: str  # command, server, or a name in the table of cloners.
    address: str  # The URL or the command.
    settings: Mapping[str, str]  # The reference's name is among them.
    seeds: int = 1
    withheld: bool = False  # The command, or the URL's query, was not stored.
    command_digest: str = ""
    reference_digest: str = ""
