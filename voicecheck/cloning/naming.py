"""Which candidate each recipe's clips belong to, so that no setting is paid for twice."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from voicecheck.cloning.cloners import kinds
from voicecheck.cloning.settings import REFERENCE, comparable
from voicecheck.core.details import Details
from voicecheck.core.recipe import Recipe
from voicecheck.study.names import fold, safe_part
from voicecheck.support.errors import VoicecheckError


class Namer:
    """Names a system's recipes. One that was run before keeps the name that it got then.

    `filled` holds the candidates that have clips, and `references` the references' names.
    `elsewhere` holds the recipes of a panel's other studies, whose names are followed.
    """

    def __init__(
        self,
        stored: Mapping[str, Recipe],
        details: Mapping[str, Details],
        filled: Collection[str],
        references: Collection[str],
        elsewhere: Mapping[str, Recipe],
    ) -> None:
        self._stored, self._details, self._elsewhere = stored, details, elsewhere
        self._filled, self._references = {fold(name): name for name in filled}, references

    def names(self, recipes: Sequence[Recipe]) -> list[str]:
        """A different name for each recipe. They are all of one system."""
        system = fold(recipes[0].system)
        family = {
            name: recipe
            for name, recipe in self._stored.items()
            if fold(recipe.system) == system and fold(name) in self._filled
        }
        free = dict(family)
        found: dict[int, str] = {}
        for index, recipe in enumerate(recipes):
            if name := self._earlier(recipe, free, alone=len(self._references) == 1):
                found[index] = name
                del free[name]
        everyone = [*recipes, *(r for r in free.values() if r.cloner == recipes[0].cloner)]
        keys = dict.fromkeys(key for recipe in everyone for key in recipe.settings)
        varied = [key for key in keys if len({_value(r, key) for r in everyone}) > 1]
        taken = set(map(fold, found.values()))
        for index, recipe in enumerate(recipes):
            if index not in found:
                name = self._new(recipe, varied, taken, family)
                found[index] = self._filled.get(fold(name), name)
                taken.add(fold(name))
        return [found[index] for index in range(len(recipes))]

    def _earlier(self, recipe: Recipe, family: Mapping[str, Recipe], *, alone: bool) -> str | None:
        """The candidate with these settings, whose reference may have been renamed or replaced."""
        alike = {name: old for name, old in family.items() if _alike(old, recipe)}
        for name, old in alike.items():
            if old.settings.get(REFERENCE) == recipe.settings.get(REFERENCE):
                return name
        gone = [
            n for n, old in alike.items() if old.settings.get(REFERENCE) not in self._references
        ]
        renamed = [n for n in gone if alike[n].reference_digest == recipe.reference_digest]
        return next(iter(renamed or (gone if alone and len(alike) == 1 else [])), None)

    def _new(
        self, recipe: Recipe, varied: list[str], taken: set[str], family: Mapping[str, Recipe]
    ) -> str:
        for name, theirs in self._elsewhere.items():
            reference = theirs.settings.get(REFERENCE), recipe.settings.get(REFERENCE)
            own_reference = REFERENCE not in varied and f"{REFERENCE}=" not in name
            same = _alike(theirs, recipe) and (own_reference or reference[0] == reference[1])
            ours = theirs.system == recipe.system and _is_plain(name, recipe.system)
            if same and ours and fold(name) not in taken | self._filled.keys():
                return name
        if older := self._without_recipe(recipe, taken):
            return older
        shown = [k for k in varied if k in recipe.settings]
        values = [f"{k}={Path(recipe.settings[k]).name or recipe.settings[k]}" for k in shown]
        label = recipe.system + ("/" + safe_part(",".join(values)) if values else "")
        siblings = {fold(n) for n, old in family.items() if old.cloner == recipe.cloner}
        name, twins = label, 1
        while fold(name) in taken | siblings:
            twins += 1
            name = f"{label}~{twins}"
        if (used := self._filled.get(fold(name))) and not self._may_join(used, recipe):
            earlier = self._details.get(used, Details()).settings_text
            raise VoicecheckError(
                f"{used} already has clips made another way, or with other settings "
                f"({earlier or 'none'}); choose another name"
            )
        return name

    def _without_recipe(self, recipe: Recipe, taken: set[str]) -> str | None:
        """The candidate that an earlier release, which kept only settings, made this way."""
        for name in self._details:
            inside = name == recipe.system or name.rpartition("/")[0] == recipe.system
            free = fold(name) in self._filled.keys() - taken
            if inside and free and self._details[name].settings and self._may_join(name, recipe):
                return name
        return None

    def _may_join(self, name: str, recipe: Recipe) -> bool:
        if name in self._stored:
            old = self._stored[name]
            return _alike(old, recipe) and _value(old, REFERENCE) == _value(recipe, REFERENCE)
        noted = self._details.get(name, Details(recipe.settings)).settings
        could_have = recipe.cloner in (kinds.COMMAND.name, kinds.SERVER.name)
        return could_have and comparable(noted) == comparable(recipe.settings)


def _alike(first: Recipe, second: Recipe) -> bool:
    return (first.cloner, comparable(first.settings)) == (
        second.cloner,
        comparable(second.settings),
    )


def _value(recipe: Recipe, key: str) -> str | None:
    return comparable(recipe.settings).get(key, recipe.settings.get(key))


def _is_plain(name: str, system: str) -> bool:
    """Whether a name from another study is one that could have been given here."""
    head, _, label = name.rpartition("/")
    return name == system or (head == system and label == safe_part(label))
