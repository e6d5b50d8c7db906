"""Running a cloner for a study."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from voicecheck.api.base import AnyPath, OpenStudy
from voicecheck.core.recipe import Recipe
from voicecheck.study import sentences as sentence_lists
from voicecheck.study.database import recipes
from voicecheck.study.folder import CLONES, MODEL, OTHERS, REFERENCE, TAKES, StudyFolder
from voicecheck.study.names import fold
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

if TYPE_CHECKING:
    from voicecheck.cloning.consent import Agree
    from voicecheck.cloning.generate import Generated
    from voicecheck.cloning.manifest import OutputFolder
    from voicecheck.cloning.produce import Produced
    from voicecheck.cloning.recipes import Preparer
    from voicecheck.cloning.references import Reference
    from voicecheck.study.edits import Change


class Cloning(OpenStudy):
    """References, and the cloners that are given them."""

    def references(self) -> "dict[str, Reference]":
        """Each reference by name, as a cloner would be given it."""
        from voicecheck.cloning import references

        found = references.paths(self.folder)
        return {name: references.load(name, path) for name, path in found.items()}

    def rename_reference(self, name: str, new_name: str) -> "Change":
        """Rename a reference. The candidates made from it stay its candidates."""
        from voicecheck.cloning import reference_edits

        return reference_edits.rename(self.folder, self._reference_path(name), new_name)

    def trim_reference(
        self, name: str, start: float, end: float, *, transcript: str | None = None
    ) -> "Change":
        """Keep the part of a reference between two times. The whole goes to the trash."""
        from voicecheck.cloning import reference_edits

        return reference_edits.cut(self.folder, self._reference_path(name), start, end, transcript)

    def kit(self, folder: AnyPath, *, reference: str | None = None) -> str:
        """Write what a cloner needs into `folder`. Returns what to tell the user."""
        from voicecheck.cloning.kit import write_kit

        return write_kit(self.folder, Path(folder), reference)

    def recipes(self) -> dict[str, Recipe]:
        """How each generated candidate was made."""
        return recipes.recipes(self.folder.database)

    def generate(
        self,
        name: str,
        *,
        cloner: str | None = None,
        url: str | None = None,
        command: str | None = None,
        server: str | None = None,
        grid: Mapping[str, object] | None = None,
        seeds: int | None = None,
        at_once: int | None = None,
        timeout: float = 300,
        remember: bool = False,
        agree: "Agree" = False,
        measure: bool = False,
        named_like: Iterable[AnyPath] = (),
        control: Control | None = None,
    ) -> "Generated":
        """Speak the study's sentences with each setting in `grid`, making only what is missing.

        Give one of `cloner`, `command` and `server`. With none, the stored recipes of `name` run
        again, and that needs `agree`: True, or a function that is shown the `Notice`.
        `remember` stores a command or a URL's query. `measure` measures clips as they arrive, so
        that `score` has little left to do. Candidates take the names that the same settings have
        in the studies `named_like`, as a panel needs.
        """
        from voicecheck.cloning import generate, runs
        from voicecheck.cloning.arrivals import measuring_arrivals

        name, control = self.folder.group_name(CLONES, name), control or Control()
        named = [(cloner, url)] if cloner is not None else []
        named += [
            pair for pair in (("command", command), ("server", server)) if pair[1] is not None
        ]
        if len(named) > 1 or (url is not None and named and cloner is None):
            raise VoicecheckError("give only one of --cloner (with --url), --command and --server")
        preparer = self._preparer(timeout)
        if named:
            wanted = generate.new_recipes(preparer, name, *named[0], grid or {})
        else:
            wanted = generate.stored_recipes(self.folder, name, url, grid or {})
        elsewhere: dict[str, Recipe] = {}
        for path in named_like:
            with suppress(VoicecheckError, OSError):  # That study's trouble is not this one's.
                elsewhere = recipes.recipes(StudyFolder.open(Path(path)).database) | elsewhere
        with ExitStack() as stack:
            run = stack.enter_context(runs.running(self.folder.root, fold(wanted[0].system)))
            generation = generate.Generation(self.folder, preparer, wanted, seeds, elsewhere)
            generation.begin(agree, is_stored=not named, remember=remember, at_once=at_once)
            if measure:
                stack.enter_context(measuring_arrivals(self.folder, self._meter))
            return generation.run(run, control)

    def produce(
        self,
        candidate: str,
        sentences: AnyPath | Mapping[str, str] | Sequence[str],
        out: AnyPath,
        *,
        tries: int = 3,
        best_of: int = 1,
        url: str | None = None,
        command: str | None = None,
        at_once: int | None = None,
        timeout: float = 300,
        agree: "Agree" = False,
        control: Control | None = None,
    ) -> "Produced":
        """Speak new sentences into `out` with a candidate's recipe, keeping only clips that pass.

        `sentences` is a file, texts by id, or a list of texts. The recipe comes from the study, so
        it needs `agree`: True, or a function that is shown the `Notice`. `url` or `command` gives
        an address that has moved or was not stored.
        """
        from voicecheck.cloning import runs
        from voicecheck.cloning.manifest import OutputFolder
        from voicecheck.cloning.produce import Production
        from voicecheck.cloning.recipes import at_address

        control = control or Control()
        candidate, recipe = self._recipe(candidate)
        moved = at_address(candidate, recipe, url=url, command=command)
        runnable = self._preparer(timeout).prepare(moved)
        for part in (REFERENCE, TAKES, OTHERS, MODEL, CLONES):
            if Path(out).resolve().is_relative_to(self.folder.folder(part).resolve()):
                raise VoicecheckError(f"{out} is part of the study; choose another folder")
        with runs.running(Path(out), "audio") as run:
            out_folder = OutputFolder(Path(out))
            texts = _texts(sentences, out_folder)
            production = Production(
                candidate,
                runnable,
                texts,
                out_folder,
                tries=tries,
                best_of=best_of,
                at_once=at_once,
            )
            production.ask(recipe, agree)
            if production.wanted:
                self._require_ruler(control)
            return production.run(
                run, lambda clip, text: self.check((clip.samples, clip.rate), text), control
            )

    def _recipe(self, candidate: str) -> tuple[str, Recipe]:
        known = self.recipes()
        for name, recipe in known.items():
            if fold(name) == fold(candidate):
                return name, recipe
        raise VoicecheckError(
            f"“{candidate}” has no recipe, which only generate gives a candidate; those with one "
            f"are: {', '.join(known) or 'none'}"
        )

    def _require_ruler(self, control: Control) -> None:
        """Without both scales nothing could pass, and every request would be wasted."""
        from voicecheck.study.scoring import Scoring

        result = Scoring(self.folder, self._meter, clones=False).finish(control)
        for axis, baseline in result.baselines.items():
            if baseline.reason:
                raise VoicecheckError(f"no clip could be checked on {axis}: {baseline.reason}")

    def _preparer(self, timeout: float) -> "Preparer":
        from voicecheck.cloning.recipes import Preparer

        return Preparer(self.folder, lambda text: self._meter.model_reading(text), timeout)

    def _reference_path(self, name: str) -> Path:
        from voicecheck.cloning import references

        found = references.paths(self.folder)
        return found[references.choose(found, name, "its name")]


def _texts(
    given: AnyPath | Mapping[str, str] | Sequence[str], out_folder: "OutputFolder"
) -> dict[str, str]:
    """Sentences by id. Bare texts keep the ids that an earlier run into the folder gave them."""
    earlier = {record.id: record.text for record in out_folder.records.values()}
    if isinstance(given, str | PathLike):
        return sentence_lists.load(Path(given), earlier)
    if isinstance(given, Mapping):
        return sentence_lists.collect(("sentences", *row) for row in given.items())
    return sentence_lists.with_ids(given, earlier)
