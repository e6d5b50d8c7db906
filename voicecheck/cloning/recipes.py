"""A recipe made ready to run: checked, with its cloner and its reference."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from voicecheck.cloning import references
from voicecheck.cloning.cloners import kinds
from voicecheck.cloning.cloners.base import Cloner, Order
from voicecheck.cloning.cloners.choose import cloner_for
from voicecheck.cloning.references import Reference
from voicecheck.cloning.runs import Run, fingerprint
from voicecheck.cloning.settings import REFERENCE, comparable, includes
from voicecheck.core.details import Details, Method
from voicecheck.core.recipe import Recipe
from voicecheck.core.wording import sentence
from voicecheck.study.folder import StudyFolder
from voicecheck.support import web
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.files import digest
from voicecheck.support.work import Control

if TYPE_CHECKING:
    from voicecheck.audio.clip import Clip

ModelReading = Callable[[str], "Clip"]


@dataclass(frozen=True)
class Runnable:
    """A recipe that has passed its checks."""

    recipe: Recipe
    cloner: Cloner
    reference: Reference | None
    model_reading: ModelReading

    @cached_property
    def inputs(self) -> str:
        """A digest of all that shapes a clip but its text and seed.

        A server's address is no part of it: a tunnel to one gets a new address each day.
        """
        recipe, settings = self.recipe, self.recipe.settings
        transcript = self.reference.transcript if self._uses_transcript and self.reference else ""
        digests = recipe.command_digest, recipe.reference_digest
        return fingerprint(recipe.cloner, comparable(settings), digests, transcript)

    @property
    def _uses_transcript(self) -> bool:
        return self.cloner.uses_transcript(self.recipe.settings)

    @property
    def settings_text(self) -> str:
        """Its settings, for the user."""
        return Details(self.recipe.settings).settings_text or "no settings"

    def advice(self) -> list[str]:
        """What could be better about its reference."""
        if self.reference is None:
            return []
        untold = self._uses_transcript and not self.reference.transcript
        return (
            self.reference.advice(self.cloner.kind)
            + [sentence(self.reference.no_transcript)] * untold
        )

    def details(self, earlier: Details) -> Details:
        """The candidate's details, keeping what the user noted."""
        kind, settings = self.cloner.kind, self.recipe.settings
        clones = kind not in (kinds.COMMAND, kinds.SERVER)
        return replace(
            earlier,
            settings=dict(settings),
            method=earlier.method or (Method.ZERO_SHOT if clones else None),
            accent_cure="" if includes(settings, kind.accent_settings) else kind.accent_cure,
        )

    def seed(self, number: int) -> str:
        """The seed of a sentence's first, second or later clip. A setting may give the first."""
        first = self.recipe.settings.get("seed", "1")
        return str(int(first) + number - 1) if first.isdecimal() and len(first) < 20 else first

    def speak(
        self, sentence: str, text: str, number: int, run: Run, control: Control
    ) -> tuple[Path, "Clip"]:
        """One clip, as the cloner's own file in the run's scratch space and as decoded."""
        from voicecheck.audio.decode import decode

        def reading() -> bytes:
            return self.model_reading(text).encoded("wav")

        settings, seed, output = self.recipe.settings, self.seed(number), run.new_path()
        order = Order(sentence, text, settings, seed, self.reference, reading, output)
        self.cloner.speak(order, run, control)
        return output, decode(output)  # An error page fails here, and silence does not.


class Preparer:
    """Makes a study's recipes runnable. They share their cloners and their references."""

    def __init__(self, study: StudyFolder, model_reading: ModelReading, timeout: float) -> None:
        if not timeout > 0:
            raise VoicecheckError("the timeout must be more than 0 s")
        self._model_reading, self._timeout = model_reading, timeout
        self.paths = references.paths(study)
        self._cloners: dict[tuple[str, str | None], Cloner] = {}
        self._references: dict[str, Reference] = {}

    def cloner(self, name: str, address: str | None) -> Cloner:
        """The cloner of this kind at this address, or at its usual one."""
        if (name, address) not in self._cloners:
            self._cloners[name, address] = cloner_for(name, address, self._timeout)
        return self._cloners[name, address]

    def prepare(self, recipe: Recipe) -> Runnable:
        """Check a recipe, and bring its digests and its reference's name up to date."""
        cloner = self.cloner(recipe.cloner, recipe.address)
        settings = {**cloner.kind.defaults, **recipe.settings}
        cloner.check(settings)
        reference = self._reference(recipe) if cloner.uses_reference(settings) else None
        if reference:
            settings[REFERENCE] = reference.name
            kind = cloner.kind
            needs_text = kind.needs_transcript and not includes(settings, kind.without_transcript)
            if needs_text and cloner.uses_transcript(settings) and not reference.transcript:
                raise VoicecheckError(reference.no_transcript)
            if refusal := reference.refusal(kind):
                raise VoicecheckError(refusal)
        current = replace(
            recipe,
            settings=settings,
            command_digest=fingerprint(cloner.address)[:8] if cloner.kind is kinds.COMMAND else "",
            reference_digest=reference.digest if reference else "",
        )
        return Runnable(current, cloner, reference, self._model_reading)

    def _reference(self, recipe: Recipe) -> Reference:
        name = recipe.settings.get(REFERENCE)
        if recipe.reference_digest and name not in self.paths:  # It may have been renamed.
            same = (n for n, path in self.paths.items() if digest(path) == recipe.reference_digest)
            name = next(same, name)
        name = references.choose(self.paths, name, "--grid reference=NAME")
        if name not in self._references:
            self._references[name] = references.load(name, self.paths[name])
        return self._references[name]


def for_storing(recipe: Recipe, *, whole: bool) -> Recipe:
    """The recipe without its command or its URL's query, unless `whole`. They may hold a key."""
    if whole:
        for variable in {kind.key_variable for kind in (kinds.SERVER, *kinds.shipped().values())}:
            if (key := os.environ.get(variable, "").strip()) and key in recipe.address:
                raise VoicecheckError(f"that would store the key in {variable}, so it is refused")
        return replace(recipe, withheld=False)
    if recipe.cloner == kinds.COMMAND.name:
        return replace(recipe, address="", withheld=True)
    parts = web.address(recipe.address)
    plain = parts._replace(query="", fragment="").geturl()
    return replace(recipe, address=plain, withheld=bool(parts.query))


def at_address(candidate: str, recipe: Recipe, *, url: str | None, command: str | None) -> Recipe:
    """A stored recipe, with the address that it lacks or the one that it has moved to."""
    is_command = recipe.cloner == kinds.COMMAND.name
    given, wrong = (command, url) if is_command else (url, command)
    option = "--command" if is_command else "--url"
    if wrong is not None:
        raise VoicecheckError(f"{candidate} was made by {recipe.cloner}, so it takes {option}")
    if given is None and recipe.withheld:
        what = "command" if is_command else "address has a query that"
        raise VoicecheckError(
            f"{candidate}'s {what} was not stored, since it may hold a key; give it with {option}"
        )
    return recipe if given is None else replace(recipe, address=given)
