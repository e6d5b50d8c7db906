"""Which candidate each recipe's clips belong to, so that no setting is paid for twice."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from voicecheck.cloning.cloners import kinds
from voicecheck.cloning.settings import REFERENCE, comparable
from voicecheck.core.details import Details
from voicecheck.core.recipe import Recipe
from voicecheck.study.names import fold, safe_part
from voicecheck.support.errors import VoicecheckError

_Alike = dict[tuple[object, ...], dict[str, Recipe]]  # Recipes by their key, and then by name.


class Namer:
    """Names the recipes of one system. One that was run before keeps the name that it got then.

    `filled` holds the candidates that have clips, and `references` the references' names.
    `elsewhere` holds the recipes of a panel's other studies, whose names are followed.
    """

    def __init__(
        self,
        system: str,
        stored: Mapping[str, Recipe],
        details: Mapping[str, Details],
        filled: Collection[str],
        references: Collection[str],
        elsewhere: Mapping[str, Recipe],
    ) -> None:
        self._system, self._stored, self._details = system, stored, details
        self._filled, self._references = {fold(name): name for name in filled}, references
        self._family = {
            name: recipe
            for name, recipe in stored.items()
            if fold(recipe.system) == fold(system) and fold(name) in self._filled
        }
        self._elsewhere = _group(
            (name, recipe)
            for name, recipe in elsewhere.items()
            if recipe.system == system and self._is_ours(name) and fold(name) not in self._filled
        )
        # Earlier releases kept a candidate's settings, and no recipe.
        self._older = [
            name
            for name in details
            if name not in stored and fold(name) in self._filled and self._is_ours(name)
        ]
        self._taken: set[str] = set()

    def names(self, recipes: Sequence[Recipe]) -> list[str]:
        """A different name for each recipe."""
        unclaimed = _group(self._family.items())
        earlier = [self._claim(recipe, unclaimed[_key(recipe)]) for recipe in recipes]
        cloners = {recipe.cloner for recipe in recipes}
        siblings = {name: old for name, old in self._family.items() if old.cloner in cloners}
        others = [old for name, old in siblings.items() if name in unclaimed[_key(old)]]
        varied = _varied([*recipes, *others])
        self._taken = set(map(fold, siblings))
        return [name or self._new(r, varied) for name, r in zip(earlier, recipes, strict=True)]

    def _is_ours(self, name: str) -> bool:
        """Whether a name is one that this system could have been given here."""
        head, _, label = name.rpartition("/")
        return name == self._system or (head == self._system and label == safe_part(label))

    def _claim(self, recipe: Recipe, alike: dict[str, Recipe]) -> str | None:
        """Take from `alike` the one with this reference, which may be renamed or replaced."""
        same = [name for name, old in alike.items() if _reference(old) == _reference(recipe)]
        gone = [name for name, old in alike.items() if _reference(old) not in self._references]
        renamed = [name for name in gone if alike[name].reference_digest == recipe.reference_digest]
        replaced = gone if len(self._references) == len(alike) == 1 else []
        for name in same or renamed or replaced:
            del alike[name]
            return name
        return None

    def _new(self, recipe: Recipe, varied: list[str]) -> str:
        theirs = [
            name
            for name, other in self._elsewhere[_key(recipe)].items()
            if _reference(other) == _reference(recipe)
            or (REFERENCE not in varied and f"{REFERENCE}=" not in name)
        ]
        older = [n for n in self._older if self._details[n].settings and self._may_join(n, recipe)]
        shown = {key: recipe.settings[key] for key in varied if key in recipe.settings}
        label = ",".join(f"{key}={Path(value).name or value}" for key, value in shown.items())
        plain = f"{self._system}/{safe_part(label)}" if label else self._system
        name, twins = next((n for n in [*older, *theirs] if fold(n) not in self._taken), plain), 1
        while fold(name) in self._taken:
            twins += 1
            name = f"{plain}~{twins}"
        if (used := self._filled.get(fold(name))) and not self._may_join(used, recipe):
            noted = self._details.get(used, Details()).settings_text
            raise VoicecheckError(
                f"{used} already has clips made another way, or with other settings "
                f"({noted or 'none'}); choose another name"
            )
        self._taken.add(fold(name))
        return used or name

    def _may_join(self, name: str, recipe: Recipe) -> bool:
        if old := self._stored.get(name):
            return (_key(old), _reference(old)) == (_key(recipe), _reference(recipe))
        noted = self._details.get(name, Details(recipe.settings)).settings
        could_have = recipe.cloner in (kinds.COMMAND.name, kinds.SERVER.name)
        return could_have and comparable(noted) == comparable(recipe.settings)


def _key(recipe: Recipe) -> tuple[object, ...]:
    """Equal for recipes that differ in their reference at most."""
    return recipe.cloner, *comparable(recipe.settings).items()


def _reference(recipe: Recipe) -> str | None:
    return recipe.settings.get(REFERENCE)


def _group(recipes: Iterable[tuple[str, Recipe]]) -> _Alike:
    groups: _Alike = defaultdict(dict)
    for name, recipe in recipes:
        groups[_key(recipe)][name] = recipe
    return groups


def _varied(recipes: Sequence[Recipe]) -> list[str]:
    """The settings that differ between recipes, in the order that they were given."""
    values = [{**recipe.settings, **comparable(recipe.settings)} for recipe in recipes]
    keys = dict.fromkeys(key for settings in values for key in settings)
    return [key for key in keys if len({settings.get(key) for settings in values}) > 1]
