"""What is known about how a candidate was made."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from voicecheck.core.cost import Cost, parse_cost


class Method(StrEnum):
    """Whether a candidate needed training on the user's voice."""

    ZERO_SHOT = "zero-shot"
    TRAINED = "trained"


@dataclass(frozen=True)
class Details:
    """What the user, or `generate`, has noted about a candidate."""

    settings: Mapping[str, str] = field(default_factory=dict)
    notes: str = ""
    cost: str = ""  # As the user typed it.
    method: Method | None = None
    accent_cure: str = ""  # What its cloner's makers recommend against accent leakage.

    @cached_property
    def price(self) -> Cost | None:
        """The cost as an amount and a unit, if its text is plainly that."""
        return parse_cost(self.cost)

    @property
    def settings_text(self) -> str:
        """The settings as a user would type them."""
        return ", ".join(f"{k}={v}" if v else k for k, v in self.settings.items())

    def __str__(self) -> str:
        parts = self.method, self.settings_text, self.notes, self.cost and f"cost: {self.cost}"
        return "; ".join(filter(None, parts))


def parse_settings(text: str) -> dict[str, str]:
    """Read settings typed as `Details.settings_text` gives them."""
    parts = (part.partition("=") for part in re.split(r",\s*(?=[^,=]+=)", text))
    return {name.strip(): value.strip() for name, _, value in parts if name.strip()}
