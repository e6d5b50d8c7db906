"""Each generated candidate's recipe, and what each of its clips was made from."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from voicecheck.core.recipe import Recipe
from voicecheck.study.database.connection import Database


class Made(NamedTuple):
    """What a generated clip was made from."""

    candidate: str
    file: str  # Its name in the candidate's folder.
    digest: str
    text: str
    inputs: str  # A digest of everything else that the cloner was given.


def recipes(database: Database) -> dict[str, Recipe]:
    """Each recipe, by its candidate."""
    rows = database.read(
        """SELECT candidate, system, cloner, address, settings, seeds, withheld, command_digest,
                  reference_digest FROM recipes ORDER BY candidate"""
    )
    found = {}
    for name, system, cloner, address, settings, seeds, withheld, *digests in rows:
        with database.skipping_damage(f"the recipe of {name}"):
            values = {key: str(value) for key, value in dict(json.loads(settings)).items()}
            found[str(name)] = Recipe(
                str(system), str(cloner), str(address), values, int(seeds), bool(withheld), *digests
            )
    return found


def set_recipe(database: Database, candidate: str, recipe: Recipe) -> None:
    """Store a candidate's recipe, in place of any earlier one."""
    database.write(
        """REPLACE INTO recipes (candidate, system, cloner, address, settings, seeds, withheld,
                                 command_digest, reference_digest)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        *(candidate, recipe.system, recipe.cloner, recipe.address, json.dumps(recipe.settings)),
        *(recipe.seeds, recipe.withheld, recipe.command_digest, recipe.reference_digest),
    )


def made_clips(database: Database) -> list[Made]:
    """Every clip that was generated, and not since found stale."""
    rows = database.read("SELECT candidate, file, digest, text, inputs FROM generated_clips")
    return [Made(*row) for row in rows]


def add_made(database: Database, clip: Made) -> None:
    """Note what a clip was made from."""
    database.write(
        """REPLACE INTO generated_clips (candidate, file, digest, text, inputs)
           VALUES (?, ?, ?, ?, ?)""",
        *clip,
    )


def forget_made(database: Database, clips: Iterable[Made]) -> None:
    """Drop the notes of clips that have gone to the trash."""
    with database.transaction() as db:
        db.executemany(
            "DELETE FROM generated_clips WHERE candidate = ? AND file = ? AND digest = ?",
            [(clip.candidate, clip.file, clip.digest) for clip in clips],
        )
