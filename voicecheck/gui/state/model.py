"""The open study as the pages see it. They change it only through here."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSettings, Qt, Signal

from voicecheck.core.details import Details
from voicecheck.core.result import Result
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis, Baseline
from voicecheck.core.wording import sentence
from voicecheck.gui.state.backend import CRASHED, Backend
from voicecheck.listening import sittings
from voicecheck.measure.scorers import BUILT_IN, Scorers
from voicecheck.present import decision
from voicecheck.present.remarks import Records
from voicecheck.study import recordings
from voicecheck.study.edits import Change
from voicecheck.study.folder import StudyFolder
from voicecheck.support.errors import VoicecheckError, explain
from voicecheck.support.work import Progress
from voicecheck.worker.jobs.job import Job
from voicecheck.worker.jobs.watching import Watch
from voicecheck.worker.update import Update

T = TypeVar("T")
_RECENT_STUDIES = 8
_RESTARTS = 2
_NO_SCALE = dict.fromkeys(Axis, Baseline(None, None, "", missing="the study is being read"))


class StudyModel(QObject):
    """The open study, its latest result, and the work in progress."""

    opened = Signal()
    changed = Signal()
    selection_changed = Signal()
    busy_changed = Signal()
    said = Signal(str, bool)  # A message, and whether it is a problem.
    _finished = Signal(object, object)

    def __init__(self, backend: Backend, settings: QSettings) -> None:
        super().__init__()
        self.backend, self.settings = backend, settings
        self.current: StudyFolder | None = None
        self.result = Result(_NO_SCALE, ())
        self.update = Update()
        self.details: dict[str, Details] = {}
        self.sittings: list[sittings.Sitting] = []
        self.decision: decision.Decision | None = None
        self.scorers = Scorers(str(settings.value("voice_model", "")) or None)
        self.jobs: dict[int, Progress] = {}
        self.undoable: list[Change] = []
        self.last_generation: dict[str, str] = {}
        self._picked: str | None = None
        self._crashes = self._writing = 0
        self._disk = ThreadPoolExecutor(1, "study files")
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        backend.updated.connect(self._receive)
        backend.logged.connect(self.say)
        backend.crashed.connect(self._recover)

    @property
    def study(self) -> StudyFolder:
        """The open study."""
        assert self.current, "the pages are only shown with a study open"
        return self.current

    @property
    def scored(self) -> bool:
        """Whether the result covers every clip in the study."""
        update = self.update
        return bool(update.result) and not (update.left or update.uploads_to_allow)

    @property
    def listened(self) -> bool:
        """Whether any blind test has been finished."""
        return any(sitting.finished for sitting in self.sittings)

    @property
    def selected(self) -> str | None:
        """The candidate in view: the user's pick, else the decision's, else the headline's."""
        preferred = self._picked, self.decision and self.decision.name, self.result.leader
        return next((name for name in preferred if name and name in self.result.judgements), None)

    def select(self, name: str | None) -> None:
        """Pick a candidate, which need not have been scored yet."""
        self._picked = name
        self.selection_changed.emit()

    def records(self) -> Records:
        """The listening tests and second opinions, set beside the result as it is now."""
        return Records(sittings.results(self.sittings, self.result), self.update.second_opinions)

    def decision_today(self) -> decision.Decision | None:
        """The decision in force, with what has changed since once scoring has finished."""
        if self.decision and self.scored:
            return self.decision.beside(self.result, self.records().heard)
        return self.decision

    def say(self, message: object) -> None:
        """Show a message in the status strip."""
        self.said.emit(str(message), False)

    def warn(self, message: str) -> None:
        """Show a problem in the status strip."""
        self.said.emit(sentence(message), True)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn an error in the block into a warning."""
        try:
            yield
        except (VoicecheckError, OSError) as error:
            self.warn(explain(error))

    def recent(self) -> list[Path]:
        """The studies and panels that were last opened, newest first."""
        stored: Any = self.settings.value("recent", [], list)
        return [path for path in map(Path, stored or []) if path.is_dir()]

    def remember(self, root: Path) -> None:
        """Put a study or a panel at the head of the recent ones."""
        paths = [root, *(path for path in self.recent() if path != root)]
        self.settings.setValue("recent", [str(path) for path in paths[:_RECENT_STUDIES]])

    def open(self, root: Path) -> None:
        """Open a study, creating it if it is new, and start scoring it."""
        with self.reporting():
            study = StudyFolder.open(root, create=True)
            thresholds, self.details = study.database.thresholds(), study.database.details()
            self.sittings = sittings.sittings(study.database)
            self.decision = decision.in_force(study.database)
            self.result = Result(_NO_SCALE, (), thresholds, sentences=study.sentences())
            self.current, self.update, self.undoable = study, Update(), []
            self._picked = None
            self.remember(study.root)
            self.choose(replace(self.scorers, pronunciation=BUILT_IN))  # Consent is for one study.
            self.opened.emit()
            self.changed.emit()
            if study.notice:
                self.warn(study.notice)
            self.in_background(lambda: recordings.recover(study), self._recovered)

    def _recovered(self, paths: list[Path]) -> None:
        if paths:
            self.say(f"Recovered an interrupted recording: {', '.join(p.name for p in paths)}.")

    def choose(self, scorers: Scorers) -> None:
        """Score with these scorers from now on."""
        self.scorers = scorers
        self.settings.setValue("voice_model", scorers.voice_model or "")
        self.score_again()

    def score_again(self) -> None:
        """Start scoring afresh. What was measured is cached, so only what failed is retried."""
        if self.current:
            self.backend.watch(Watch(self.current, self.scorers))

    def _receive(self, update: Update) -> None:
        if update.problem and update.problem != self.update.problem:
            self.warn(update.problem)
        self.update = update
        if update.result:
            self.result = replace(
                update.result, thresholds=self.result.thresholds, details=self.details
            )
        else:  # The chosen scorer could not start, and another's numbers must not stand for it.
            no_scale = dict.fromkeys(Axis, Baseline(None, None, "", missing=update.problem))
            self.result = Result(
                no_scale, (), self.result.thresholds, sentences=self.result.sentences
            )
        if not update.left:
            self._crashes = 0
            if not (update.problem or self._writing):
                with self.reporting():
                    self.details = self.study.database.details()
                    self.decision = decision.in_force(self.study.database)
                    self.result = replace(self.result, details=self.details)
        self.changed.emit()
        self.busy_changed.emit()

    def _recover(self) -> None:
        self._crashes += 1
        if self._crashes > _RESTARTS:
            self.update = Update(self.update.result, problem=CRASHED)
            self.warn(f"{CRASHED} again. Nothing is lost; choose Study, Score again to retry")
            self.busy_changed.emit()
        else:
            self.say(sentence(f"{CRASHED} and was restarted. Nothing is lost"))
            self.score_again()

    def move_threshold(self, axis: Axis, value: float) -> None:
        """Judge at a new threshold, without storing it."""
        self.result = self.result.at({**self.result.thresholds, axis: round(value, 2)})
        self.changed.emit()

    def keep_thresholds(self) -> None:
        """Store the thresholds as they stand."""
        database, thresholds = self.study.database, self.result.thresholds

        def store() -> None:
            for axis in DEFAULT_THRESHOLDS:
                database.set_threshold(axis, thresholds[axis])

        if database.writable:
            self.in_background(store)

    def set_details(self, name: str, details: Details) -> None:
        """Store what the user has noted about a candidate."""
        if details != self.details.get(name, Details()):
            self.details[name] = details
            database = self.study.database
            self.in_background(lambda: database.set_details(name, details))

    def change(self, make: Callable[[], Change | None]) -> None:
        """Alter the study's files, in a way that Undo can take back."""
        study = self.study

        def remember(change: Change | None) -> None:
            if change and study is self.current:
                self.undoable.append(change)
                self.say(change.description + ".")

        self.in_background(make, remember)

    def undo(self) -> None:
        """Take back the last change to the study's files."""
        if self.undoable:
            change, study = self.undoable.pop(), self.study
            undone = f"Undone: {change.description}."
            self.in_background(lambda: change.undo(study), lambda _: self.say(undone))

    def in_background(
        self, work: Callable[[], object], done: Callable[[Any], object] | None = None
    ) -> None:
        """Write to the study in order, off the UI thread, and finish before closing."""
        self._writing += 1
        future = self._disk.submit(work)
        future.add_done_callback(lambda _: self._finished.emit(future, done))

    def _deliver(self, future: Future[object], done: Callable[[Any], object] | None) -> None:
        self._writing -= 1
        self.backend.poke()
        with self.reporting():
            value = future.result()
            if done:
                done(value)

    def start_job(
        self,
        doing: str,
        job: Job[T],
        *,
        done: Callable[[T], object],
        update: Callable[[Any], object] | None = None,
    ) -> int:
        """Run a long job in the worker, with progress. Returns an id to cancel it by."""

        def show(progress: Progress) -> None:
            self.jobs[call] = progress
            self.busy_changed.emit()

        def end(then: Callable[[Any], object], value: object) -> None:
            del self.jobs[call]
            self.busy_changed.emit()
            self.backend.poke()
            then(value)

        call = self.backend.call(
            job,
            done=lambda value: end(done, value),
            failed=lambda message: end(self.warn, f"{doing} stopped: {message}"),
            progress=show,
            update=update,
        )
        show(Progress(doing))
        return call

    def close(self) -> None:
        """Finish writing, and stop the worker."""
        self._disk.shutdown()
        self.backend.close()
