"""Verdict: the answer in a sentence, the chart, the table and what to do next."""

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabWidget

from voicecheck.core.result import Result
from voicecheck.core.settings import varied
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.verdict import tabs
from voicecheck.gui.verdict.chart import Chart
from voicecheck.gui.verdict.dialogs import DecideDialog, ReportDialog
from voicecheck.gui.verdict.headline import Headline
from voicecheck.gui.verdict.ranking import Ranking
from voicecheck.gui.widgets.builders import (
    Empty,
    View,
    button,
    column,
    container,
    label,
    name_label,
    restyle,
    row,
)
from voicecheck.gui.widgets.message import Message
from voicecheck.listening.rows import Source
from voicecheck.present import decision, history, summary
from voicecheck.study import demo

_ROOM_FOR_COUNTS = 1000  # Pixels of the page, below which the tabs go without their numbers.
_HISTORY_SHOWN = 100


class VerdictPage(View):
    """The decision if there is one, the headline, and every candidate."""

    def __init__(
        self, model: StudyModel, playback: Playback, go_to: Callable[[str], object]
    ) -> None:
        super().__init__(model)
        self._playback = playback
        self.headline, self._synthetic = Headline(), label(demo.NOTICE, "small")
        self.decided = name_label()
        self.evidence = button("Evidence…", self._show_decision)
        self._decision = row((self.decided, 1), self.evidence)
        self.chart, self.table = Chart(model), Ranking(model)
        self.tabs, self.legend = self._make_tabs(), label("", "small")
        top = column(self.headline, self._synthetic, spacing=2)
        actions = row(
            button("Decide…", self.decide),
            button("History…", self.show_history),
            button("Report…", self.save_report),
            spacing=6,
        )
        left = column((container(column(self.chart, margin=4), "card"), 1), actions, spacing=6)
        right = column((self.table, 6), self.legend, (self.tabs, 5), spacing=2)
        body = row((left, 5), (right, 9), spacing=10)
        self._empty = Empty(
            "No verdict yet",
            "A verdict needs two takes of your own and one clone.",
            button("Record your voice", lambda: go_to("record")),
            button("Add clones", lambda: go_to("clones"), "primary"),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(container(column(top, (body, 1), spacing=6)))
        self.setLayout(column(self._decision, (self._stack, 1), spacing=2))
        self.setFocusProxy(self.table)
        model.selection_changed.connect(self._refresh_if_shown)
        self.chart.candidate_clicked.connect(self._pick)
        self.chart.clip_clicked.connect(lambda clip: playback.play_one(Source.of(clip)))
        model.opened.connect(self._reset)

    def _make_tabs(self) -> QTabWidget:
        model, made = self.model, QTabWidget()
        made.setAccessibleName("About the selected candidate")
        made.tabBar().setAccessibleName("About the selected candidate")
        self.next_step = tabs.NextStep(model)
        self.faults = tabs.Faults(model, self._playback)
        self.sentences = tabs.Sentences(model, self._playback)
        self.effects = tabs.Effects(model)
        self.compare = tabs.Compare(model)
        self.listening = tabs.ListeningTab(model)
        self.not_measured = tabs.NotMeasured(model)
        made.addTab(self.next_step, "Next step")
        made.addTab(self.faults, "")
        made.addTab(self.sentences, "Sentences")
        made.addTab(self.effects, "Settings")
        made.addTab(self.compare, "Compare")
        made.addTab(self.listening, "Listening")
        made.addTab(self.not_measured, "")
        # Its share of the page must not depend on which tab is showing.
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        return made

    def _reset(self) -> None:
        self.tabs.setCurrentWidget(self.next_step)
        self._synthetic.setVisible(demo.is_demo(self.model.study.root))

    def _pick(self, name: str) -> None:
        """A first click shows a candidate's clips, and a second plays one."""
        clips = self.model.result.judgements[name].candidate.clips
        if name == self.table.key and (clip := next((c for c in clips if c.holds_speech), None)):
            self._playback.play_one(Source.of(clip))
        self.model.select(name)

    def refresh(self) -> None:
        result, decided = self.model.result, self.model.decision_today()
        self._stack.setCurrentIndex(bool(result.candidates))
        self.decided.setVisible(bool(decided))
        self.evidence.setVisible(bool(decided))
        if decided:
            self.decided.setText(("⚠ " if decided.changes else "✓ ") + decided.title)
            restyle(self.decided, "problem" if decided.changes else "")
        waiting = any(candidate.waiting for candidate in result.candidates)
        self.headline.show_answer(result.answer, final=not waiting)
        self.table.refresh()
        self.chart.refresh()
        self.legend.setText(_legend(result))
        self._refresh_tabs()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh_tabs()

    def _refresh_tabs(self) -> None:
        """Show only the tabs that have something to say."""
        result, index = self.model.result, self.tabs.indexOf
        problems = sum(bool(clip.problem) and not clip.waiting for clip in result.clips)
        faulty = sum(bool(clip.faults) for clip in result.clips)
        for tab, title, number in (
            (self.faults, "Faults", faulty),
            (self.not_measured, "Not measured", problems),
        ):
            counted = self.width() >= _ROOM_FOR_COUNTS
            self.tabs.setTabText(index(tab), f"{title} ({number})" if counted else title)
        for view, needed in {
            self.faults: faulty,
            self.effects: varied(result),
            self.compare: len(result.candidates) > 1,
            self.listening: self.model.listened,
            self.not_measured: problems,
        }.items():
            if self.tabs.isTabVisible(index(view)) != bool(needed):
                if view is self.tabs.currentWidget() and not needed:
                    self.tabs.setCurrentWidget(self.next_step)
                self.tabs.setTabVisible(index(view), bool(needed))

    def _show_decision(self) -> None:
        if decided := self.model.decision_today():
            Message(self, "The decision", [(decided.title, decided.lines())]).open()

    def decide(self) -> None:
        """Ask which candidate to record as chosen."""
        DecideDialog(self, self.model).open()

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


def _legend(result: Result) -> str:
    """What the marks that are in the table mean."""
    measured = [result.judgements[name] for name in result.points]
    marks = {
        summary.STAR_LEGEND: any(summary.star(result, name) for name in result.points),
        "? Not confident.": not all(judged.confident for judged in measured),
        "! Clips with faults.": any(candidate.faulty for candidate in result.candidates),
    }
    return "   ".join(words for words, used in marks.items() if used)
