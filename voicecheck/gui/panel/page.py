"""A panel: the answer for everybody, each person on the chart, and people by candidates."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSpinBox, QStackedLayout, QWidget

from voicecheck.core.panel import DEFAULT_TARGET, PanelCandidate, Standing
from voicecheck.gui.panel.chart import PeopleChart
from voicecheck.gui.panel.model import PanelModel
from voicecheck.gui.verdict.dialogs import SaveReport
from voicecheck.gui.verdict.headline import Headline
from voicecheck.gui.widgets.builders import (
    Empty,
    Notes,
    button,
    column,
    container,
    label,
    name_label,
    row,
    tooltip,
)
from voicecheck.gui.widgets.fitting import fitted_labels
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import theme
from voicecheck.present import panel as words
from voicecheck.support.errors import VoicecheckError
from voicecheck.worker.jobs.panels import WritePanelReport

_REFRESH_MS = 200  # People who are already scored arrive far faster than anybody reads.
_COLUMN_WIDTH, _PERSON_WIDTH = 180, 120
_FIGURE_WIDTHS = (76, 96, 104)
_ON_THE_SCALE = (
    "0% is this person's own floor and 100% their ceiling. Both are averages, so a clone can score "
    "beyond either."
)
_CANDIDATE_COLUMNS = ("Candidate", "Ready for", "95% interval", "Target")


class PanelPage(QWidget):
    """Shows a panel. `visit` opens one person's study, on one candidate."""

    def __init__(self, model: PanelModel, visit: Callable[[Path, str], object]) -> None:
        super().__init__()
        self.model, self._visit = model, visit
        self._title, self.headline = label("", "quiet", wrap=False), Headline()
        self.target = QSpinBox(minimum=1, maximum=99, suffix="%")
        self.target.setKeyboardTracking(False)
        self.target.setValue(round(100 * DEFAULT_TARGET))
        self.target.setAccessibleName("The share of people that a candidate must be ready for")
        self.chart, self.notes = PeopleChart(), Notes()
        self.candidates = Table("Candidates", (0, *_FIGURE_WIDTHS))
        self.notes.setAccessibleName("About the selected candidate")
        self.people = Table("People by candidates; Enter opens one", (_COLUMN_WIDTH,), by_cell=True)
        self.people.setObjectName("named")
        self.person = name_label("", "quiet")
        self.person.setToolTip(tooltip(_ON_THE_SCALE))
        self._title.setMinimumWidth(1)
        tools = row(
            (self._title, 1),
            label("Must be ready for", "quiet", wrap=False),
            self.target,
            button("Score again", model.score),
            button("Save report…", self.save_report),
        )
        left = column((container(column(self.chart, margin=4), "card"), 2), (self.notes, 1))
        legend = label(f"Click a person to open their study.   {words.LEGEND}", "small")
        right = column((self.candidates, 2), (self.people, 3), self.person, legend, spacing=4)
        self._empty = Empty("", "", button("Score again", model.score))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._empty)
        body = row((left, 2), (right, 3), spacing=12)
        self._stack.addWidget(container(column(tools, self.headline, (body, 1))))
        self.setFocusProxy(self.candidates)
        self._chosen = False
        self._columns: list[str] = []
        self._soon = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._soon.timeout.connect(self._refresh)
        model.opened.connect(self._reset)
        model.changed.connect(lambda: self._soon.isActive() or self._soon.start())
        self.target.valueChanged.connect(lambda percent: model.set_target(percent / 100))
        self.candidates.moved.connect(self._choose)
        self.people.moved.connect(self._show_chart)
        self.people.clicked.connect(self._visit_cell)
        self.people.activated.connect(self._visit_cell)
        self.people.verticalHeader().sectionClicked.connect(self._visit_cell)
        self.chart.person_clicked.connect(self._visit_point)

    def _reset(self) -> None:
        self._chosen = False
        self._title.setText(f"Panel: {self.model.root.name}")
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _choose(self) -> None:
        self._chosen = True
        self._show_candidate()

    def _refresh(self) -> None:
        result, model = self.model.result, self.model
        self._stack.setCurrentIndex(bool(result.candidates))
        self._stack.activate()  # Names are cut to the width that the table then has.
        self._empty.title.setText(
            "Scoring the panel…" if model.scoring else "This panel has no verdicts yet"
        )
        problems = [f"{person}: {why}" for person, why in result.problems.items()][:3]
        advice = "Add everybody's clones with File, Import a panel, or with `voicecheck generate`."
        self._empty.advice.setText("" if model.scoring else "\n".join([advice, *problems]))
        self.headline.show_answer(result.answer, final=model.complete)
        headings, rows = words.table(result)
        shown = [headings.index(heading) for heading in _CANDIDATE_COLUMNS]
        names = [candidate.name for candidate in result.candidates]
        labels = fitted_labels(names, self.candidates.width() - sum(_FIGURE_WIDTHS) - 32)

        def cell(row: int, column: int) -> Cell:
            text = rows[row][shown[column]]
            return Cell(text if column else labels[text], tip=text)

        self.candidates.fill(_CANDIDATE_COLUMNS, names, cell)
        if result.leader and not self._chosen:  # Until the user picks one, follow the headline.
            self.candidates.select(result.leader.name)
            self._chosen = False
        self._show_candidate()

    def _show_candidate(self) -> None:
        result = self.model.result
        if not self.candidates.key:
            return
        chosen = result[self.candidates.key]
        sections = [(f"{chosen.name}: ready for {chosen.ready_for}", words.remarks(result, chosen))]
        measured = (c for c in result.candidates if c.standing is not Standing.NOT_MEASURED)
        if chosen.people and (rival := next((c for c in measured if c is not chosen), None)):
            lines = words.comparison_lines(result.compare(chosen.name, rival.name))
            sections.append((f"Against {rival.name}, paired by person", lines))
        self.notes.show_sections(sections)
        self._fill_people(chosen)
        self._show_chart()

    def _fill_people(self, chosen: PanelCandidate) -> None:
        """The chosen candidate comes first, and so do the people whom it fails."""
        result = self.model.result
        self._columns = [chosen.name, *(c.name for c in result.candidates if c is not chosen)]
        names = self._columns
        people = sorted(
            result.studies,
            key=lambda one: (one.name not in chosen.failures, one.name not in chosen.unmeasured),
        )

        def cell(row: int, column: int) -> Cell:
            found = people[row].verdict(names[column])
            tip = f"{names[column]}\n{words.person_text(found)}"
            return Cell(words.cell_text(found), theme().verdict(found.verdict), tip)

        keys = [person.name for person in people]
        across, down = fitted_labels(names, _COLUMN_WIDTH - 12), fitted_labels(keys, _PERSON_WIDTH)
        headings = [Cell(across[name], tip=name) for name in names]
        self.people.fill(headings, keys, cell, [Cell(down[key], tip=key) for key in keys])

    def _show_chart(self) -> None:
        result = self.model.result
        self.chart.show_people(result, self.candidates.key or "", self.people.key)
        for person in result.studies:
            if person.name == self.people.key:
                about = words.person_text(person.verdict(self._column))
                self.person.setText(f"{person.name}. " + about.replace("\n", ". Why: "))

    @property
    def _column(self) -> str:
        return self._columns[max(self.people.currentIndex().column(), 0)]

    def _visit_cell(self) -> None:
        if self.people.key and self.isVisible():  # One click can both click and activate.
            self._visit(self.model.root / self.people.key, self._column)

    def _visit_point(self, person: str) -> None:
        self.people.select(person)
        self._visit(self.model.root / person, self.candidates.key or "")

    def save_report(self) -> None:
        """Ask where to write the panel's report."""
        intro = "One page with the answer, a chart for each candidate, and everybody by name."
        SaveReport(self, intro, self.model.root, self._write_report).open()

    def _write_report(self, path: Path) -> None:
        model = self.model
        if model.scoring or not model.complete:
            raise VoicecheckError("scoring has not finished; save the report once it has")
        job = WritePanelReport(model.root, model.result, path)
        model.shell.start_job("Writing the report", job, done=model.shell.say)
