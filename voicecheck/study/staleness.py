"""Which generated clips are no longer of the study's sentences and references."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from voicecheck.core.recipe import Recipe
from voicecheck.study.database import recipes
from voicecheck.study.database.recipes import Made
from voicecheck.study.folder import CLONES, REFERENCE, Contents, Entry, StudyFolder
from voicecheck.study.names import fold
from voicecheck.support.files import digest

REWORDED = "its sentence was reworded after it was made; generate it again"
NEW_REFERENCE = "its reference was changed after it was made; generate it again"


def generated_clips(study: StudyFolder, contents: Contents) -> dict[Entry, Made]:
    """The clips that are still as `generate` made them, with what each was made from."""
    made = {(c.candidate, c.file, c.digest): c for c in recipes.made_clips(study.database)}
    places = {(candidate, file) for candidate, file, _ in made}
    found = {}
    for entry in contents.of(CLONES):
        place = entry.group, entry.path.name
        if place in places and (clip := made.get((*place, _digest(entry)))):
            found[entry] = clip
    return found


def is_reworded(entry: Entry, clip: Made, contents: Contents) -> bool:
    """Whether a generated clip's sentence has another text now."""
    return contents.sentences.get(entry.sentence or "") not in (None, "", clip.text)


def stale_clips(study: StudyFolder, contents: Contents) -> dict[Entry, str]:
    """The generated clips that must not be judged, each with the reason."""
    if not (generated := generated_clips(study, contents)):
        return {}
    filled = {entry.group for entry in generated}
    known = {name: r for name, r in recipes.recipes(study.database).items() if name in filled}
    changed = _with_changed_reference(known, contents)
    return {
        entry: NEW_REFERENCE if entry.group in changed else REWORDED
        for entry, clip in generated.items()
        if entry.group in changed or is_reworded(entry, clip, contents)
    }


def _with_changed_reference(known: Mapping[str, Recipe], contents: Contents) -> set[str]:
    """The candidates whose reference has other audio in its place. Renaming or deleting is fine."""
    digests = {entry: _digest(entry) for entry in contents.of(REFERENCE)}
    alike = Counter(map(_apart_from_reference, known.values()))

    def has_changed(recipe: Recipe) -> bool:
        name = recipe.settings.get(REFERENCE)
        now = [d for e, d in digests.items() if name in (e.path.stem, e.file.partition("/")[2])]
        # As in `generate`, an only reference takes the place of one that is gone, unless the two
        # were being compared.
        if not now and len(digests) == alike[_apart_from_reference(recipe)] == 1:
            now = list(digests.values())
        return any(now) and recipe.reference_digest not in now

    return {name for name, r in known.items() if r.reference_digest and has_changed(r)}


def _apart_from_reference(recipe: Recipe) -> tuple[object, ...]:
    settings = sorted(item for item in recipe.settings.items() if item[0] != REFERENCE)
    return fold(recipe.system), recipe.cloner, *settings


def _digest(entry: Entry) -> str:
    """Nothing, for a file that cannot be read. Measuring it gives the reason."""
    with suppress(OSError):
        return digest(entry.path)
    return ""
