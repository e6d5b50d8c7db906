"""What is known about how a candidate was made."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Method(StrEnum):
    ZERO_SHOT = "zero-shot"
    TRAINED = "trained"


@dataclass(frozen=True)
class Details:
    """What the user, or `generate`, has noted about a candidate."""

    settings: Mapping[str, str] = field(default_factory=dict)
    notes: str = ""
    cost: str = ""
    method: Method | None = None
    accent_cure: str = ""  # What its cloner's makers recommend against accent leakage.

    @property
    def settings_text(self) -> str:
        return ", ".join(f"{k}={v}" if v else k for k, v in self.settings.items())

    def __str__(self) -> str:
        parts = self.method, self.settings_text, self.notes, self.cost and f"cost: {self.cost}"
        return "; ".join(filter(None, parts))


def parse_settings(text: str) -> dict[str, str]:
    """The reverse of `Details.settings_text`."""
    parts = (part.partition("=") for part in re.split(r",\s*(?=[^,=]+=)", text))
    return {name.strip(): value.strip() for name, _, value in parts if name.strip()}
