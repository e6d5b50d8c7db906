"""Verdict: the answer in a sentence, the chart, the table and what to do next."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabWidget

from voicecheck.core.ruler import Axis
from voicecheck.core.settings import varied
from voicecheck.core.verdict import Judgement, Verdict
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.verdict import tabs
from voicecheck.gui.verdict.chart import Chart
from voicecheck.gui.verdict.dialogs import DecideDialog, ReportDialog
from voicecheck.gui.verdict.headline import Headline
from voicecheck.gui.widgets.builders import (
    Empty,
    View,
    button,
    column,
    label,
    panel,
    restyle,
    row,
)
from voicecheck.gui.widgets.message import Message
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import theme
from voicecheck.listening.rows import Source
from voicecheck.present import decision, history, summary
from voicecheck.present.labels import short_labels
from voicecheck.present.palette import SHAPES
from voicecheck.study import demo

_WIDTHS = {"Verdict": 150, "Voice": 60, "Pronun.": 66, "Clips": 58}
_NAME_WIDTH = 90  # The least that the first column may be left with.
_NAME_MARGIN = 46  # For the padding, the scroll bar and the mark.
_HISTORY_SHOWN = 100


class VerdictPage(View):
    """The decision if there is one, the headline, and every candidate."""

    def __init__(
        self, model: StudyModel, playback: Playback, go_to: Callable[[str], object]
    ) -> None:
        super().__init__(model)
        self._playback = playback
        self.headline, self._synthetic = Headline(), label(demo.NOTICE, "quiet")
        self.decided = label()
        self._decision = panel(
            row((self.decided, 1), button("Evidence…", self._show_decision), margin=6), "card"
        )
        self.chart = Chart(model)
        self.table = Table("Candidates", (0, 60))
        self.tabs = self._make_tabs()
        top = row(
            (column(self.headline, self._synthetic, spacing=2), 1),
            button("Decide…", self.decide),
            button("History…", self.show_history),
            button("Save report…", self.save_report),
        )
        legend = label(
            f"{summary.UNBEATEN_LEGEND}   ? Not confident.   !\N{NO-BREAK SPACE}Faults.", "quiet"
        )
        right = column((self.table, 6), legend, (self.tabs, 5), spacing=4)
        body = row((panel(column(self.chart, margin=4), "card"), 2), (right, 3), spacing=12)
        self._empty = Empty(
            "No verdict yet",
            "A verdict needs two takes of your own and one clone.",
            button("Record takes", lambda: go_to("record")),
            button("Add clones", lambda: go_to("clones"), "primary"),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(panel(column(top, (body, 1), spacing=10)))
        self.setLayout(column(self._decision, (self._stack, 1)))
        self.setFocusProxy(self.table)
        self._chosen = False
        self._wanted: str | None = None
        self.table.moved.connect(self._choose)
        self.chart.candidate_clicked.connect(self._pick)
        self.chart.clip_clicked.connect(lambda clip: playback.play_one(Source.of(clip)))
        model.opened.connect(self._reset)

    def _make_tabs(self) -> QTabWidget:
        model, table, made = self.model, self.table, QTabWidget()
        self.next_step = tabs.NextStep(model, table)
        self.faults = tabs.Faults(model, table, self._playback)
        self.effects = tabs.Effects(model, table)
        self.compare = tabs.Compare(model, table)
        self.listening = tabs.ListeningTab(model, table)
        self.not_measured = tabs.NotMeasured(model, table)
        made.addTab(self.next_step, "Next step")
        made.addTab(self.faults, "")
        made.addTab(tabs.Sentences(model, table, self._playback), "Sentences")
        made.addTab(self.effects, "Settings")
        made.addTab(self.compare, "Compare")
        made.addTab(self.listening, "Listening")
        made.addTab(self.not_measured, "")
        # Its share of the height must not depend on which tab is showing.
        made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        return made

    def _reset(self) -> None:
        self._chosen, self._wanted = False, None
        self._synthetic.setVisible(demo.is_demo(self.model.study.root))

    def start_on(self, name: str) -> None:
        """Select this candidate once it is there, unless the user picks another first."""
        self._wanted = name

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
        result, decided = self.model.result, self.model.decision_today()
        self._stack.setCurrentIndex(bool(result.candidates))
        self._decision.setVisible(bool(decided))
        if decided:
            self.decided.setText(("⚠ " if decided.changes else "✓ ") + decided.title)
            restyle(self.decided, "problem" if decided.changes else "")
        waiting = any(candidate.waiting for candidate in result.candidates)
        self.headline.show_answer(result.answer, final=not waiting)
        self._fill_table()
        # Until the user picks one, follow the decision, or else the headline.
        preferred = self._wanted, decided.name if decided else None, result.leader
        first = next((name for name in preferred if name in result.judgements), None)
        if first and not self._chosen:
            self.table.select(first)
            self._chosen = False
        self.chart.show_selection(self.table.key)
        self._refresh_tabs()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill_table()

    def _fill_table(self) -> None:
        result = self.model.result
        settings = summary.setting_columns(result)
        advance = self.fontMetrics().horizontalAdvance
        widths = [*(max(44, advance(name) + 16) for name in settings), *_WIDTHS.values()]
        if sum(widths) + _NAME_WIDTH > self.table.width():  # Whole names then take less room.
            settings, widths = [], list(_WIDTHS.values())
        names = [judged.candidate.name for judged in result.ranked]
        room = self.table.width() - sum(widths) - _NAME_MARGIN
        labels = {} if settings else short_labels(names, room, advance)

        def cell(row: int, column: int) -> Cell:
            judged = result.ranked[row]
            name = judged.candidate.name
            texts = summary.name_cells(result, name, settings, labels.get(name))
            naming = [Cell(text, tip=name) for text in texts]
            return [*naming, *_score_cells(judged)][column]

        self.table.fill(["Candidate", *settings, *_WIDTHS], names, cell)
        for index, width in enumerate(widths, start=1):
            self.table.setColumnWidth(index, width)

    def _refresh_tabs(self) -> None:
        clips, index = self.model.result.clips, self.tabs.indexOf
        problems = sum(bool(clip.problem) and not clip.waiting for clip in clips)
        faults = sum(len(clip.faults) for clip in clips)
        self.tabs.setTabText(index(self.not_measured), f"Not measured ({problems})")
        self.tabs.setTabText(index(self.faults), f"Faults ({faults})")
        self.tabs.setTabVisible(index(self.faults), bool(faults))
        self.tabs.setTabVisible(index(self.effects), bool(varied(self.model.result)))
        if isinstance(tab := self.tabs.currentWidget(), View):
            tab.refresh()

    def _show_decision(self) -> None:
        if decided := self.model.decision_today():
            Message(self, "The decision", [(decided.title, decided.lines())]).open()

    def decide(self) -> None:
        """Ask which candidate to record as chosen."""
        DecideDialog(self, self.model, self.table.key).open()

    def show_history(self) -> None:
        """Show the decisions and the earlier results, each with what had changed."""
        with self.model.reporting():
            database = self.model.study.database
            entries = history.entries(database, _HISTORY_SHOWN)
            sections = [(made.title, made.lines()) for made in decision.decisions(database)]
            sections += [(entry.title, ["\n".join(entry.lines())]) for entry in entries]
            if len(entries) == _HISTORY_SHOWN:
                sections.append(("", ["`voicecheck history` lists the older results too."]))
            Message(self, "History", sections or [("", ["Nothing has been scored yet."])]).open()

    def save_report(self) -> None:
        """Ask where to write the report."""
        ReportDialog(self, self.model).open()


def _score_cells(judged: Judgement) -> list[Cell]:
    candidate, verdict = judged.candidate, judged.verdict
    measured = verdict is not Verdict.NOT_MEASURED
    words = "Scoring…" if candidate.waiting and not measured else verdict.label
    doubt = " ?" if measured and not judged.confident else ""
    ratios = [
        Cell(
            "n/a" if mean.ratio is None else summary.ratio_text(mean.ratio),
            tip=mean.reason or summary.axis_text(mean),
        )
        for mean in map(candidate.axes.__getitem__, Axis)
    ]
    tip = f"Measured on both axes; {len(candidate.faulty)} with a fault"
    return [
        Cell(f"{SHAPES[verdict]} {words}{doubt}", theme().verdict(verdict), judged.title),
        *ratios,
        Cell(summary.coverage(candidate) + "!" * bool(candidate.faulty), tip=tip),
    ]
