"""`voicecheck.Panel`: a folder of studies, one for each person."""

import inspect
import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from voicecheck.api.arguments import given_thresholds, known_candidate
from voicecheck.api.base import AnyPath
from voicecheck.api.study import Study
from voicecheck.core.details import Details
from voicecheck.core.numbers import as_number
from voicecheck.core.panel import DEFAULT_TARGET, Comparison, PanelCandidate, Person, Tally
from voicecheck.measure.scorers import BUILT_IN, Scorers
from voicecheck.present import panel as present
from voicecheck.present.export import Json
from voicecheck.study import panel, panel_tree
from voicecheck.study import sentences as sentence_lists
from voicecheck.study.edits import Imported
from voicecheck.study.folder import CLONES, MODEL, TAKES, audio_files, is_audio
from voicecheck.study.names import check_candidate, fold, safe_part
from voicecheck.support.errors import Cancelled, VoicecheckError, explain
from voicecheck.support.work import Control, Progress

if TYPE_CHECKING:
    from voicecheck.cloning.generate import Generated
    from voicecheck.measure.meter import Meter

log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass(frozen=True)
class ByPerson(Generic[T]):
    """The outcome of work on everybody's study: what was done, and why any was not."""

    done: dict[str, T] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)


class PanelResult(Tally):
    """What `panel --json` prints, as typed objects. `result[name]` is one candidate."""

    def compare(self, first: str, second: str) -> Comparison:
        """Compare two candidates, paired by person."""
        return super().compare(self[first].name, self[second].name)

    def to_json(self) -> Json:
        """Exactly what `panel --json` prints, ready for `json.dumps`."""
        return present.as_json(self)

    def to_csv(self, path: AnyPath) -> None:
        """Write one row for each candidate."""
        present.write_csv(self, Path(path))

    def __getitem__(self, name: str) -> PanelCandidate:
        by_name = {candidate.name: candidate for candidate in self.candidates}
        return by_name[known_candidate(name, by_name)]

    def __iter__(self) -> Iterator[PanelCandidate]:
        return iter(self.candidates)


class Panel:
    """A folder of ordinary studies. One that is broken never stops work on the rest.

    `create` makes the folder if it is new. The scorers are chosen as for a `Study`.
    """

    def __init__(
        self,
        path: AnyPath,
        *,
        create: bool = False,
        voice_model: str | None = None,
        pronunciation_scorer: str = BUILT_IN,
    ) -> None:
        self.scorers = Scorers(voice_model, pronunciation_scorer)
        self.root = Path(path).absolute()
        if create and not self.root.exists():
            self.root.mkdir(parents=True)
        if not self.root.is_dir():
            raise VoicecheckError(f"there is no panel folder at {self.root}")
        if panel.is_study(self.root):
            raise VoicecheckError(f"{self.root} is one study; a panel is a folder of studies")

    @property
    def people(self) -> list[str]:
        """The name of each person's folder."""
        return [path.name for path in panel.people(self.root)]

    def study(self, person: str) -> Study:
        """One person's study. It shares the panel's models."""
        study = Study(
            self.root / person,
            voice_model=self.scorers.voice_model,
            pronunciation_scorer=self.scorers.pronunciation,
        )
        study._meter = self._meter
        return study

    def score(
        self,
        *,
        target: float = DEFAULT_TARGET,
        voice_threshold: float | None = None,
        pronunciation_threshold: float | None = None,
        control: Control | None = None,
        on_person: Callable[[Person], object] | None = None,
    ) -> PanelResult:
        """Score every study, and judge each candidate against the `target` share of people.

        The thresholds default to each study's own. `on_person` is called as each is finished.
        """
        if not 0 < (as_number(target) or 0) < 1:
            raise VoicecheckError(
                f"the target is a share between 0 and 1, such as 0.9, not {target}"
            )
        thresholds = given_thresholds(voice_threshold, pronunciation_threshold)

        def summarise(name: str, own: Control) -> Person:
            return Person.of(_readable(name), self.study(name)._score(thresholds, own))

        studies = []
        self._meter  # noqa: B018 - a scorer that cannot start is nobody's own problem.
        for name, found in _each(self._everybody(), summarise, control, "Scoring"):
            studies.append(
                Person(_readable(name), problem=found) if isinstance(found, str) else found
            )
            if on_person:
                on_person(studies[-1])
        return PanelResult(tuple(studies), float(target))

    def report(
        self, path: AnyPath, *, result: PanelResult | None = None, control: Control | None = None
    ) -> PanelResult:
        """Write the panel as one HTML page, scoring first unless `result` is given."""
        from voicecheck.present.report import check_name, write_panel_report

        check_name(Path(path))
        result = result or self.score(control=control)
        write_panel_report(self.root.name, result, Path(path))
        return result

    def check_export(self, path: AnyPath) -> None:
        """Refuse a file's name that would overwrite part of somebody's study."""
        if fold(Path(path).name) in ("sentences.csv", "study.db") or is_audio(Path(path).name):
            raise VoicecheckError(f"{path} is named as part of a study; choose another name")

    def note(
        self,
        name: str,
        *,
        method: str | None = None,
        cost: str | None = None,
        settings: Mapping[str, object] | None = None,
        notes: str | None = None,
    ) -> ByPerson[Details]:
        """Describe a candidate in every study that has it, as `Study.note` does."""
        outcome = _collect(
            self._everybody(),
            lambda person, _: self.study(person).note(
                name, method=method, cost=cost, settings=settings, notes=notes
            ),
            None,
            "Noting",
        )
        if not outcome.done:
            raise VoicecheckError(next(iter(outcome.failed.values())))
        return outcome

    def import_tree(
        self,
        source: AnyPath,
        *,
        name: str = "",
        into: str | None = None,
        takes: str | None = None,
        sentences: AnyPath | None = None,
        replace: bool = False,
        method: str | None = None,
        control: Control | None = None,
    ) -> ByPerson[dict[str, Imported]]:
        """Import a tree with a folder for each person, making their studies as needed.

        In a person's folder, takes/ (or the folder named by `takes`), reference/, others/ and
        model/ are those parts, and any other folder is a candidate. `name` goes before each
        candidate's own. With `into`, everything goes to that one part. Each person's outcome is
        keyed by the folder of the study that was added to.
        """
        tree = Path(source).absolute()
        if not tree.is_dir():
            raise VoicecheckError(f"{tree} is not a folder; if it is an archive, unpack it first")
        if panel.is_study(tree) or tree.resolve() == self.root.resolve():
            raise VoicecheckError(f"{tree} is a study or the panel; give a folder of people")
        folders = [
            folder.name
            for folder in panel.subfolders(tree)
            if not self.root.resolve().is_relative_to(folder.resolve())
        ]
        if not folders:
            raise VoicecheckError(f"{tree} has no folders; it needs one for each person")
        table = Path(sentences) if sentences else panel_tree.table_in(tree)
        shared = sentence_lists.load(table, {}) if table else {}
        plan = partial(
            panel_tree.loads, name=name and check_candidate(name), into=into, takes=takes
        )
        known = {fold(person): person for person in self.people}
        claimed: dict[str, str] = {}

        def import_one(folder: str, own: Control) -> dict[str, Imported]:
            person = safe_part(folder)
            if claimed.setdefault(fold(person), folder) != folder:
                raise VoicecheckError(f"its name is too like “{claimed[fold(person)]}”; rename one")
            loads = plan(tree / folder)
            study = self._prepared(known.get(fold(person), person), tree / folder, loads, shared)
            return {
                "/".join(filter(None, load[:2])): study.import_audio(
                    *load.sources,
                    name=load.name,
                    into=load.part,
                    replace=replace,
                    method=method,
                    control=own,
                )
                for load in loads
            }

        return _collect(folders, import_one, control, "Importing")

    def generate(
        self, name: str, *, control: Control | None = None, **options: Any
    ) -> "ByPerson[Generated]":
        """Run a cloner for everybody, each with their own reference.

        The options are those of `Study.generate`. The same settings get the same candidate's name
        in every study.
        """
        # A few studies that between them have every name, so that each need not read all the rest.
        examples: dict[str, Path] = {}

        def learn_names(person: str, _: Control) -> None:
            for candidate in self.study(person).recipes():
                examples.setdefault(candidate, self.root / person)

        def generate_one(person: str, own: Control) -> "Generated":
            others = [root for root in dict.fromkeys(examples.values()) if root.name != person]
            made = self.study(person).generate(name, named_like=others, control=own, **options)
            learn_names(person, own)
            return made

        inspect.signature(Study.generate).bind(None, name, **options)  # A misspelt option raises.
        _collect(self._everybody(), learn_names, control, "Reading")
        return _collect(self._everybody(), generate_one, control, "Cloning")

    def _prepared(
        self, person: str, folder: Path, loads: Sequence[panel_tree.Load], shared: Mapping[str, str]
    ) -> Study:
        """A person's study, made if it is new, with the sentences that their audio needs."""
        if not any(audio_files(folder)):
            raise VoicecheckError("the folder has no audio")
        if fold(person) in panel.PARTS_OF_A_STUDY:
            raise VoicecheckError("that is the name of a study's part, not a person's; rename it")
        root = self.root / person
        existing = self.study(person).folder.sentences() if root.exists() else {}
        given = panel_tree.sentences_for(folder, loads, dict(shared))
        rows = [*existing.items(), *given.items()]
        texts = sentence_lists.collect(("the study's sentences", *row) for row in rows)
        needs_texts = any(load.part in (TAKES, CLONES, MODEL) for load in loads)
        if needs_texts and not texts and not any(folder.rglob("meta.lst")):
            raise VoicecheckError(
                "its sentences are not known; give --sentences, or put sentences.csv in the tree"
            )
        root.mkdir(exist_ok=True)
        study = self.study(person)
        if texts != existing:
            study.folder.set_sentences(texts)
        return study

    @cached_property
    def _meter(self) -> "Meter":
        from voicecheck.measure.meter import Meter

        return Meter(self.scorers)

    def _everybody(self) -> list[str]:
        if not (people := self.people):
            raise VoicecheckError(
                f"{self.root} has no studies in it; `voicecheck import-panel` makes them from a "
                "tree with a folder for each person"
            )
        return people


def _each(
    people: Sequence[str], work: Callable[[str, Control], T], control: Control | None, doing: str
) -> Iterator[tuple[str, T | str]]:
    """Each person with the outcome of their work, or the message of its failure."""
    control = control or Control()
    for done, person in enumerate(people):
        progress = Progress(f"{doing} people", done, len(people))
        control.step(*progress)
        own = replace(control, report=partial(_report_instead, control, progress))
        try:
            outcome: T | str = work(person, own)
        except Cancelled:
            raise
        except Exception as error:
            log.debug("%s failed", person, exc_info=error)
            outcome = explain(error)
        yield person, outcome
    control.report(Progress(f"{doing} people", len(people), len(people)))


def _collect(
    people: Sequence[str], work: Callable[[str, Control], T], control: Control | None, doing: str
) -> ByPerson[T]:
    outcome = ByPerson[T]()
    for person, found in _each(people, work, control, doing):
        if isinstance(found, str):
            outcome.failed[person] = found
        else:
            outcome.done[person] = found
    return outcome


def _report_instead(control: Control, progress: Progress, _: Progress) -> None:
    control.report(progress)


def _readable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
