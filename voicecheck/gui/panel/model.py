"""The open panel, as its people are scored in the worker."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from voicecheck.api.panel import PanelResult
from voicecheck.core.panel import Person
from voicecheck.gui.state.model import StudyModel
from voicecheck.worker.jobs.panels import ScorePanel


class PanelModel(QObject):
    """Holds a panel's result. `shell` runs its jobs and shows its messages."""

    opened = Signal()
    changed = Signal()

    def __init__(self, shell: StudyModel) -> None:
        super().__init__()
        self.shell = shell
        self.root = Path()
        self.result = PanelResult(())
        self.complete = False  # Whether the result has everybody in it.
        self._call = 0
        self._run = object()  # Tells the latest run's replies from an earlier one's.
        shell.busy_changed.connect(self._notice_the_end)

    @property
    def scoring(self) -> bool:
        """Whether the worker is going through the people."""
        return self._call in self.shell.jobs

    def open(self, root: Path) -> None:
        """Start on another panel."""
        self.stop()
        self.root, self.complete = root, False
        self.result = replace(self.result, studies=())
        self.shell.remember(root)
        self.score()
        self.opened.emit()

    def score(self) -> None:
        """Score whatever is new, unless that is under way. The old verdicts show meanwhile."""
        if self.scoring:
            return
        self._run = run = object()

        def add(person: Person) -> None:
            if run is self._run:
                people = {one.name: one for one in self.result.studies} | {person.name: person}
                self._show(tuple(people.values()))

        def finish(result: PanelResult) -> None:
            if run is self._run:
                self.complete = True
                self._show(result.studies)

        # Consent to uploading is given for one study, so a panel uses the built-in scorer.
        job = ScorePanel(self.root, self.shell.scorers.voice_model)
        self._call = self.shell.start_job("Scoring the panel", job, done=finish, update=add)
        self.changed.emit()

    def stop(self) -> None:
        """Give up scoring, and ignore whatever is still on its way."""
        if self.scoring:
            self.shell.backend.cancel(self._call)
        self._call, self._run = 0, object()

    def set_target(self, target: float) -> None:
        """Judge against another share of people."""
        self.result = replace(self.result, target=target)
        self.changed.emit()

    def _show(self, people: tuple[Person, ...]) -> None:
        self.result = replace(self.result, studies=people)
        self.changed.emit()

    def _notice_the_end(self) -> None:
        if self._call and not self.scoring:
            self._call = 0
            self.changed.emit()
