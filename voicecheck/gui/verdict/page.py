"""Verdict: the answer in a sentence, the chart, the table and what to do next."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QStackedLayout, QTabWidget, QWidget

from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Verdict
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.verdict import tabs
from voicecheck.gui.verdict.chart import Chart
from voicecheck.gui.widgets.builders import Empty, Form, View, button, column, label, panel, row
from voicecheck.gui.widgets.message import Message
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import theme
from voicecheck.listening.rows import Source
from voicecheck.present import history, summary
from voicecheck.present.palette import SHAPES
from voicecheck.study import demo
from voicecheck.support.errors import VoicecheckError
from voicecheck.worker.jobs.studies import WriteReport

_HEADINGS = ("Candidate", "Verdict", "Voice", "Pronun.", "Clips")
_HISTORY_SHOWN = 100


class VerdictPage(View):
    def __init__(
        self, model: StudyModel, playback: Playback, go_to: Callable[[str], object]
    ) -> None:
        super().__init__(model)
        self._playback = playback
        self.headline, self._synthetic = label("", "title"), label(demo.NOTICE, "quiet")
        self.chart = Chart(model)
        self.table = Table("Candidates", (0, 150, 60, 66, 58))
        self.tabs = QTabWidget()
        self.next_step = tabs.NextStep(model, self.table)
        self.compare = tabs.Compare(model, self.table)
        self.ears = tabs.ListeningTab(model, self.table)
        self.not_measured = tabs.NotMeasured(model, self.table)
        self.tabs.addTab(self.next_step, "Next step")
        self.tabs.addTab(tabs.Sentences(model, self.table, playback), "Sentences")
        self.tabs.addTab(self.compare, "Compare")
        self.tabs.addTab(self.ears, "Ears")
        self.tabs.addTab(self.not_measured, "")
        top = row(
            (column(self.headline, self._synthetic, spacing=2), 1),
            button("History…", self.show_history),
            button("Save report…", self.save_report),
        )
        legend = label(f"{summary.UNBEATEN_LEGEND}   ? Not confident.", "quiet")
        right = column((self.table, 6), legend, (self.tabs, 5), spacing=4)
        body = row((panel(column(self.chart, margin=4), "card"), 4), (right, 5), spacing=12)
        self._empty = Empty(
            "No verdict yet",
            "A verdict needs two takes of your own and one clone.",
            button("Record takes", lambda: go_to("record")),
            button("Add clones", lambda: go_to("clones"), "primary"),
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._empty)
        self._stack.addWidget(panel(column(top, (body, 1), spacing=10)))
        self.setFocusProxy(self.table)
        self._chosen = False
        self.table.moved.connect(self._choose)
        self.chart.candidate_clicked.connect(self._pick)
        self.chart.clip_clicked.connect(lambda clip: playback.play_one(Source.of(clip)))
        model.opened.connect(self._reset)

    def _reset(self) -> None:
        self._chosen = False
        self._synthetic.setVisible(demo.is_demo(self.model.study.root))

    def _choose(self) -> None:
        self._chosen = True
        self.chart.show_selection(self.table.key)

    def _pick(self, name: str) -> None:
        """A first click shows a candidate's clips, and a second plays one."""
        clips = self.model.result.judgements[name].candidate.clips
        if name == self.table.key and (clip := next((c for c in clips if c.holds_speech), None)):
            self._playback.play_one(Source.of(clip))
        self.table.select(name)

    def refresh(self) -> None:
        result = self.model.result
        self._stack.setCurrentIndex(bool(result.candidates))
        waiting = any(candidate.waiting for candidate in result.candidates)
        self.headline.setText(("So far: " if waiting else "") + result.headline)

        def cell(row: int, column: int) -> Cell:
            judged = result.ranked[row]
            candidate, verdict = judged.candidate, judged.verdict
            if column == 0:
                return Cell(summary.marked_name(result, candidate.name))
            if column == 1:
                measured = verdict is not Verdict.NOT_MEASURED
                words = "Scoring…" if candidate.waiting and not measured else verdict.label
                doubt = " ?" if measured and not judged.confident else ""
                return Cell(
                    f"{SHAPES[verdict]} {words}{doubt}", theme().verdict(verdict), judged.title
                )
            if column == len(_HEADINGS) - 1:
                misspoken = len(candidate.misspoken)
                tip = f"Measured on both axes; {misspoken} misspoken"
                return Cell(summary.coverage(candidate) + "!" * bool(misspoken), tip=tip)
            mean = candidate.axes[list(Axis)[column - 2]]
            text = "n/a" if mean.ratio is None else summary.ratio_text(mean.ratio)
            return Cell(text, tip=mean.reason or summary.axis_text(mean))

        names = [judged.candidate.name for judged in result.ranked]
        self.table.fill(_HEADINGS, names, cell)
        if names and not self._chosen:  # Until the user picks one, follow the leader.
            self.table.select(names[0])
            self._chosen = False
        self.chart.show_selection(self.table.key)
        problems = sum(bool(clip.problem) and not clip.waiting for clip in result.clips)
        self.tabs.setTabText(self.tabs.indexOf(self.not_measured), f"Not measured ({problems})")
        if isinstance(tab := self.tabs.currentWidget(), View):
            tab.refresh()

    def show_history(self) -> None:
        with self.model.reporting():
            entries = history.entries(self.model.study.database, _HISTORY_SHOWN)
            sections = [(entry.when, ["\n".join(entry.lines())]) for entry in entries]
            if len(entries) == _HISTORY_SHOWN:
                sections.append(("", ["`voicecheck history` lists the older results too."]))
            Message(self, "History", sections or [("", ["Nothing has been scored yet."])]).open()

    def save_report(self) -> None:
        ReportDialog(self, self.model).open()


class ReportDialog(Form):
    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        intro = (
            "One page with the answer, the chart, the baselines, listening results and the method."
        )
        super().__init__(parent, "Save report", intro, "Save")
        self._model = model
        self.path = QLineEdit(str(model.study.root / f"report-{date.today()}.html"))
        self.audio = QCheckBox("Include audio players. The page then carries your voice.")
        self.fields.addRow("File", row((self.path, 1), button("Choose…", self._choose)))
        self.fields.addRow("", self.audio)
        self.path.setFocus()

    def _choose(self) -> None:
        if name := QFileDialog.getSaveFileName(self, "Save report", self.path.text(), "*.html")[0]:
            self.path.setText(name)

    def submit(self) -> None:
        model, path = self._model, Path(self.path.text()).expanduser()
        if model.update.left or model.update.result is None:
            raise VoicecheckError("scoring has not finished; save the report once it has")
        job = WriteReport(model.study.root, model.result, path, self.audio.isChecked())
        model.start_job("Writing the report", job, done=model.say)
