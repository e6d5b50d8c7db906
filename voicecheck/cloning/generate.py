"""Running a cloner over a study's sentences and a grid of settings."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count as numbers
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from voicecheck.cloning import consent, runs
from voicecheck.cloning.batch import Throttle, work_through
from voicecheck.cloning.consent import Agree, Notice
from voicecheck.cloning.naming import Namer
from voicecheck.cloning.recipes import Preparer, Runnable, at_address, for_storing
from voicecheck.cloning.settings import REFERENCE, Grid, combinations
from voicecheck.core.details import Details
from voicecheck.core.recipe import Recipe
from voicecheck.core.wording import count, listed
from voicecheck.study import edits
from voicecheck.study.database import recipes as stored
from voicecheck.study.database.recipes import Made
from voicecheck.study.folder import CLONES, Contents, Entry, StudyFolder, free_path
from voicecheck.study.names import fold
from voicecheck.study.staleness import generated_clips, is_reworded
from voicecheck.support import limits
from voicecheck.support.errors import Cancelled, VoicecheckError, explain
from voicecheck.support.files import digest
from voicecheck.support.work import Control


@dataclass(frozen=True)
class Generated:
    """What a run of `generate` did."""

    candidates: tuple[str, ...]
    made: int = 0
    already_there: int = 0
    stale: int = 0  # Moved to the trash.
    failures: list[str] = field(default_factory=list)
    advice: tuple[str, ...] = ()

    def __str__(self) -> str:
        remarks = {
            "already there": self.already_there,
            "out of date, and moved to .trash": self.stale,
            "failed (run it again to retry)": len(self.failures),
        }
        extras = "".join(f"; {number} {what}" for what, number in remarks.items() if number)
        return f"Made {count(self.made, 'clip')}{extras}."

    @property
    def failures_by_cause(self) -> list[str]:
        """The failures, with one line for each cause."""
        clips = defaultdict(list)
        for failure in self.failures:
            clip, _, cause = failure.partition(": ")
            clips[cause].append(clip.replace(", ", " "))
        return [f"{listed(found, 3)}: {cause}" for cause, found in clips.items()]


class _Wanted(NamedTuple):
    candidate: str
    sentence: str
    number: int  # 1 for a sentence's first seed.


def new_recipes(
    preparer: Preparer, system: str, cloner: str, address: str | None, grid: Grid
) -> list[Recipe]:
    """A recipe for each setting of a cloner that the user has just named."""
    chosen = preparer.cloner(cloner, address)
    return [Recipe(system, chosen.kind.name, chosen.address, s) for s in combinations(grid)]


def stored_recipes(study: StudyFolder, name: str, url: str | None, grid: Grid) -> list[Recipe]:
    """The recipes of a system or of one candidate, with the grid's values in place of theirs."""
    known = stored.recipes(study.database)
    filled = {entry.group for entry in study.contents().of(CLONES)}
    deleted = {clip.candidate for clip in stored.made_clips(study.database)} - filled
    family = {n: r for n, r in known.items() if fold(r.system) == fold(name) and n not in deleted}
    family = family or {n: r for n, r in known.items() if fold(n) == fold(name)}
    if not family:
        raise VoicecheckError(
            f"“{name}” has no recipe to run again; give --cloner, --command or --server"
        )
    systems = {s: study.group_name(CLONES, s) for s in {r.system for r in family.values()}}
    return [
        replace(
            at_address(candidate, recipe, url=url, command=None),
            system=systems[recipe.system],
            settings={**recipe.settings, **settings},
            reference_digest="" if REFERENCE in grid else recipe.reference_digest,
        )
        for candidate, recipe in family.items()
        for settings in combinations(grid)
    ]


class Generation:
    """One run: what is missing or stale is worked out, agreed to, and then made."""

    def __init__(
        self,
        study: StudyFolder,
        preparer: Preparer,
        recipes: Sequence[Recipe],
        seeds: int | None,
        elsewhere: Mapping[str, Recipe],
    ) -> None:
        study.check_writable()
        self._study = study
        contents = study.contents()
        self._texts = {sentence: text for sentence, text in contents.sentences.items() if text}
        if not self._texts:
            raise VoicecheckError("the study has no sentences")
        recipes = [r if seeds is None else replace(r, seeds=seeds) for r in recipes]
        if min(recipe.seeds for recipe in recipes) < 1:
            raise VoicecheckError("each sentence needs at least one seed")
        if sum(recipe.seeds for recipe in recipes) * len(self._texts) > limits.CLIPS_IN_STUDY:
            raise VoicecheckError(f"that grid makes more than {limits.CLIPS_IN_STUDY:,} clips")
        prepared = (preparer.prepare(recipe) for recipe in recipes)
        distinct = list(
            {(p.inputs, p.recipe.settings.get(REFERENCE)): p for p in prepared}.values()
        )
        self._known = stored.recipes(study.database)
        filled = {entry.group for entry in contents.of(CLONES)}
        system, details = recipes[0].system, study.database.details()
        namer = Namer(system, self._known, details, filled, preparer.paths, elsewhere)
        self._candidates = dict(
            zip(namer.names([p.recipe for p in distinct]), distinct, strict=True)
        )
        stale = self._find_stale(contents)
        self._stale = {e: clip for e, clip in stale.items() if e.group in self._candidates}
        self._outdated = sorted({entry.group for entry in stale} - self._candidates.keys())
        self._wanted = self._find_missing(contents)
        if len(contents.entries) - len(self._stale) + len(self._wanted) > limits.CLIPS_IN_STUDY:
            raise VoicecheckError(f"the study would have over {limits.CLIPS_IN_STUDY:,} clips")

    def _find_stale(self, contents: Contents) -> dict[Entry, Made]:
        """The generated clips whose sentence has changed, or whose inputs this run changes."""
        stale = {}
        for entry, clip in generated_clips(self._study, contents).items():
            runnable = self._candidates.get(entry.group)
            if is_reworded(entry, clip, contents) or (runnable and runnable.inputs != clip.inputs):
                stale[entry] = clip
        return stale

    def _find_missing(self, contents: Contents) -> list[_Wanted]:
        kept = [entry for entry in contents.of(CLONES) if entry not in self._stale]
        there = Counter((entry.group, entry.sentence) for entry in kept)
        taken = {(entry.group, fold(entry.path.stem)) for entry in kept}
        ids = set(map(fold, self._texts))
        wanted = []
        for name, runnable in self._candidates.items():
            for sentence in self._texts:
                stems = ((n, fold(_stem(sentence, n))) for n in numbers(1))
                free = (n for n, s in stems if (name, s) not in taken and (n == 1 or s not in ids))
                missing = max(0, runnable.recipe.seeds - there[name, sentence])
                wanted += [_Wanted(name, sentence, number) for number in islice(free, missing)]
        return wanted

    def _notice(self, *, is_stored: bool) -> Notice:
        clips = Counter(clip.candidate for clip in self._wanted)
        busy = {name: runnable for name, runnable in self._candidates.items() if clips[name]}
        lines = [r.cloner.describe(r.recipe.settings) for r in busy.values()]
        lines += [
            f"{n}: {count(clips[n], 'clip')} with {r.settings_text}." for n, r in busy.items()
        ]
        lines.append(f"{count(len(self._wanted), 'request')} for audio in all.")
        if self._stale:
            lines.append(
                f"{count(len(self._stale), 'clip')} will go to .trash, because the sentence, the "
                "reference or the command has changed."
            )
        advice = [line for runnable in busy.values() for line in runnable.advice()]
        advice += [
            f"{name} has clips of sentences that were reworded since; generate it again too."
            for name in self._outdated
        ]
        uploads = any(r.cloner.uploads_voice(r.recipe.settings) for r in busy.values())
        return Notice.of(lines, advice, stored=is_stored, uploads=uploads)

    def begin(self, agree: Agree, *, is_stored: bool, remember: bool, at_once: int | None) -> None:
        """Have the run agreed to. Only then are its recipes stored and stale clips trashed."""
        usual = min(runnable.cloner.kind.at_once for runnable in self._candidates.values())
        self._throttle = Throttle(usual if at_once is None else at_once)
        recipes = {n: self._to_store(n, r, remember) for n, r in self._candidates.items()}
        notice = self._notice(is_stored=is_stored)
        self._advice = notice.advice
        if self._wanted or self._stale:
            consent.require(notice, agree)
        self._store(recipes)

    def run(self, run: runs.Run, control: Control) -> Generated:
        """Make what is missing, after `begin`. One clip's failure stops no other."""
        throttle, runnables = self._throttle, self._candidates.values()

        def make(clip: _Wanted, inner: Control) -> str | None:
            runnable, text = self._candidates[clip.candidate], self._texts[clip.sentence]
            try:
                with throttle.slot(inner):
                    output, _ = runnable.speak(clip.sentence, text, clip.number, run, inner)
                self._keep(output, clip)
            except Cancelled:
                raise
            except (VoicecheckError, OSError) as error:
                return f"{clip.candidate}, {_stem(clip.sentence, clip.number)}: {explain(error)}"
            return None

        outcomes = work_through(self._wanted, make, throttle.at_once, control, "Generating")
        failures = list(filter(None, outcomes))
        asked = sum(runnable.recipe.seeds for runnable in runnables) * len(self._texts)
        made, there = len(outcomes) - len(failures), asked - len(outcomes)
        names = tuple(self._candidates)
        return Generated(names, made, there, len(self._stale), failures, self._advice)

    def _to_store(self, name: str, runnable: Runnable, remember: bool) -> Recipe:
        earlier = self._known.get(name)
        already = earlier and not earlier.withheld and earlier.address == runnable.recipe.address
        return for_storing(runnable.recipe, whole=remember or bool(already))

    def _store(self, recipes: Mapping[str, Recipe]) -> None:
        database = self._study.database
        details = database.details()
        for entry in self._stale:
            self._study.trash(entry.path)
        stored.forget_made(database, self._stale.values())
        for name, runnable in self._candidates.items():
            stored.set_recipe(database, name, recipes[name])
            database.set_details(name, runnable.details(details.get(name, Details())))

    def _keep(self, output: Path, clip: _Wanted) -> None:
        folder, stem = self._study.folder(CLONES, clip.candidate), _stem(clip.sentence, clip.number)
        text, inputs = self._texts[clip.sentence], self._candidates[clip.candidate].inputs
        with self._study.locked():
            path = free_path(folder, stem, ".wav")
            if path.stem != stem:  # An import took the name, and ID.2.2 would be of no sentence.
                path = free_path(folder, clip.sentence, ".wav")
            # Noted first, so that a kill never leaves a clip whose origin is unknown.
            made = Made(clip.candidate, path.name, digest(output), text, inputs)
            stored.add_made(self._study.database, made)
            edits.add_audio(self._study, output.read_bytes(), path)
        output.unlink()


def _stem(sentence: str, number: int) -> str:
    return sentence if number == 1 else f"{sentence}.{number}"
