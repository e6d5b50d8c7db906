"""What every way of calling a cloner has in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from voicecheck.cloning.cloners.kinds import Kind
from voicecheck.cloning.references import Reference
from voicecheck.cloning.runs import Run
from voicecheck.cloning.settings import REFERENCE, Settings, check_name
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

PLACEHOLDER = re.compile(r"\{([A-Za-z_][\w-]*)\}")
_REFERENCE_AUDIO = {"reference", "reference_path", "reference_base64"}
_REFERENCE_TEXT = {"reference_text", "reference_language"}
_RESERVED = {"text", "id", "output", "model_reading", *_REFERENCE_AUDIO, *_REFERENCE_TEXT}


@dataclass(frozen=True)
class Order:
    """One clip to make."""

    sentence: str
    text: str
    settings: Settings
    seed: str
    reference: Reference | None
    model_reading: Callable[[], bytes]  # As WAV. It is synthesised only if it is asked for.
    output: Path


class Cloner(ABC):
    """Calls one cloner at one address. Several threads may use it at once."""

    filled_in: ClassVar[set[str]]  # The placeholders that it has values for.

    def __init__(self, kind: Kind, address: str, timeout: float) -> None:
        self.kind, self.address, self.timeout = kind, address, timeout

    @abstractmethod
    def placeholders(self, settings: Settings) -> set[str]:
        """The placeholders that it uses with these settings."""

    @abstractmethod
    def describe(self, settings: Settings) -> str:
        """What running it does, and what that sends where."""

    @abstractmethod
    def speak(self, order: Order, run: Run, control: Control) -> None:
        """Write the audio to `order.output`."""

    def uses_reference(self, settings: Settings) -> bool:
        """Whether it is given the reference's audio or its transcript."""
        return bool(self.placeholders(settings) & (_REFERENCE_AUDIO | _REFERENCE_TEXT))

    def uses_transcript(self, settings: Settings) -> bool:
        """Whether its clips depend on the reference's transcript."""
        return bool(self.placeholders(settings) & _REFERENCE_TEXT)

    def uploads_voice(self, settings: Settings) -> bool:
        """Whether the reference goes to another machine."""
        return False

    def check(self, settings: Settings) -> None:
        """Refuse what cannot work, before anything is run."""
        for name in settings.keys() - {REFERENCE}:
            check_name(name)
            if name in _RESERVED:
                raise VoicecheckError(f"the name “{name}” is already in use")
        if unknown := sorted(self.placeholders(settings) - settings.keys() - self.filled_in):
            raise VoicecheckError(f"the {self._noun} uses {{{unknown[0]}}}, which has no values")
        if missing := [name for name in self.kind.required if name not in settings]:
            example = [f", such as {s}" for s in self.kind.suggested if s.startswith(missing[0])]
            raise VoicecheckError(
                f"{self.kind.name} needs the setting {missing[0]}{''.join(example)}"
            )
        if REFERENCE in settings and not self.uses_reference(settings):
            raise VoicecheckError(f"the {self._noun} is not given the reference, so name none")

    def refuse_other_settings(self, settings: Settings, known: set[str]) -> None:
        """A setting that the cloner ignores would be paid for as a second, identical candidate."""
        if unknown := sorted(settings.keys() - known - {REFERENCE}):
            there = ", ".join(sorted({*known, REFERENCE}))
            raise VoicecheckError(f"{self.kind.name} has no setting {unknown[0]}; it has {there}")

    @property
    def _noun(self) -> str:
        return self.kind.name if self.kind.name in ("command", "server") else "cloner"
