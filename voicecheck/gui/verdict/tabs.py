"""What the Verdict page says about the chosen candidate, one tab for each question."""

from PySide6.QtWidgets import QComboBox

from voicecheck.core.candidate import ClipScores
from voicecheck.core.compare import compare, worst_lines
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Judgement
from voicecheck.core.wording import sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import Notes, View, column, label, row
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import theme
from voicecheck.listening.rows import Source
from voicecheck.present import summary
from voicecheck.present.palette import SHAPES
from voicecheck.present.remarks import remarks
from voicecheck.study.folder import CLONES


class Tab(View):
    """A view of the candidate that is chosen in the table."""

    def __init__(self, model: StudyModel, candidates: Table) -> None:
        super().__init__(model)
        self._candidates = candidates
        candidates.moved.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        if judged := self.model.result.judgements.get(self._candidates.key or ""):
            self.describe(judged)

    def describe(self, judged: Judgement) -> None:
        """Show what there is to say about the chosen candidate."""
        raise NotImplementedError


class TextTab(Tab):
    """A tab of text to read."""

    def __init__(self, model: StudyModel, candidates: Table) -> None:
        super().__init__(model, candidates)
        self.notes = Notes()
        self.body = column(self.notes)
        self.setLayout(self.body)


class NextStep(TextTab):
    """What to do about the chosen candidate."""

    def describe(self, judged: Judgement) -> None:
        model, candidate = self.model, judged.candidate
        ratios = ", ".join(f"{axis} {summary.axis_text(candidate.axes[axis])}" for axis in Axis)
        lines = [
            *remarks(model.result, candidate.name, model.records()),
            f"With 95% intervals: {ratios}.",
            *(note for baseline in model.result.baselines.values() for note in baseline.notes),
        ]
        self.notes.show_sections([(f"{candidate.name}: {judged.title}", lines)])


class ClipsTab(Tab):
    """A tab with a table, whose rows play a clip."""

    def __init__(
        self, model: StudyModel, candidates: Table, playback: Playback, table: Table
    ) -> None:
        super().__init__(model, candidates)
        self._playback, self.table = playback, table
        self._clips: list[ClipScores] = []
        self.setLayout(column(table))
        table.clicked.connect(self._play)
        table.activated.connect(self._play)

    def _play(self) -> None:
        self._playback.play_one(Source.of(self._clips[self.table.currentIndex().row()]))


class Faults(ClipsTab):
    """Every fault in the study, the chosen candidate's first."""

    def __init__(self, model: StudyModel, candidates: Table, playback: Playback) -> None:
        super().__init__(model, candidates, playback, Table("Faults", (170, 0)))

    def describe(self, judged: Judgement) -> None:
        own = {clip.file for clip in judged.candidate.faulty}
        found = [(clip, fault) for clip in self.model.result.clips for fault in clip.faults]
        found.sort(key=lambda pair: pair[0].file not in own)
        self._clips = [clip for clip, _ in found]

        def cell(row: int, column: int) -> Cell:
            clip, fault = found[row]
            words = sentence(summary.fault_text(fault))
            tip = f"{clip.file}\n{words}\n{fault.kind.cure}"
            return Cell(words if column else clip.file.removeprefix(f"{CLONES}/"), tip=tip)

        keys = [f"{clip.file} {fault}" for clip, fault in found]
        self.table.fill(["Click to hear", "Fault"], keys, cell)


class Sentences(ClipsTab):
    """The chosen candidate's clips, worst first."""

    def __init__(self, model: StudyModel, candidates: Table, playback: Playback) -> None:
        super().__init__(
            model, candidates, playback, Table("Sentences, worst first", (0, 100, 110))
        )

    def describe(self, judged: Judgement) -> None:
        result = self.model.result
        self._clips = clips = result.worst_first(judged.candidate)

        def cell(row: int, column: int) -> Cell:
            clip = clips[row]
            tip = f"{clip.file}: {summary.clip_text(result, clip)}"
            if column:
                return Cell(
                    summary.ratio_text(list(result.ratios(clip).values())[column - 1]), tip=tip
                )
            verdict, text = result.clip_verdict(clip), result.sentences.get(clip.sentence or "")
            mark = "!" if clip.faults else SHAPES[verdict]
            return Cell(f"{mark} {text or clip.file}", theme().verdict(verdict), tip)

        self.table.fill(
            ["Worst first; click to hear", *map(str.title, Axis)],
            [clip.file for clip in clips],
            cell,
        )


class Effects(TextTab):
    """What each setting of a grid does."""

    def describe(self, judged: Judgement) -> None:
        paragraphs = [lines.split("\n") for lines in summary.effect_lines(self.model.result)]
        nothing = "To see what a setting does, add two candidates that differ in that one alone."
        sections = [(title, lines) for title, *lines in paragraphs]
        self.notes.show_sections(sections or [("", [nothing])])


class Compare(TextTab):
    """The chosen candidate against another, paired by sentence."""

    def __init__(self, model: StudyModel, candidates: Table) -> None:
        super().__init__(model, candidates)
        self.other = QComboBox()
        self.other.setAccessibleName("Candidate to compare with")
        self.other.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.other.activated.connect(self.refresh)
        self._names: list[str] = []
        self.body.insertLayout(0, row(label("Against", "quiet"), (self.other, 1)))

    def describe(self, judged: Judgement) -> None:
        result, name = self.model.result, judged.candidate.name
        rivals = [j.candidate.name for j in result.ranked if j is not judged]
        if sorted(rivals) != self._names:
            self._names, chosen = sorted(rivals), self.other.currentText()
            self.other.clear()
            self.other.addItems(self._names)
            self.other.setCurrentText(chosen if chosen in rivals else next(iter(rivals), ""))
        if not rivals:
            self.notes.show_sections([("", ["Add a second candidate to compare with."])])
            return
        found = {axis: compare(result, name, self.other.currentText(), axis) for axis in Axis}
        overall = (
            f"{name} is, paired by sentence",
            [f"{a.title()}: {d}" for a, d in found.items()],
        )
        worst = [(f"Its worst sentences on {a}", worst_lines(result, d)) for a, d in found.items()]
        self.notes.show_sections([overall, *(section for section in worst if section[1])])


class ListeningTab(TextTab):
    """What the finished blind tests found."""

    def describe(self, judged: Judgement) -> None:
        heard = self.model.records().heard
        sections = [(test.title, test.lines) for test in heard]
        nothing = "No blind test has been finished. Start one on the Listen page."
        self.notes.show_sections(sections or [("", [nothing])])


class NotMeasured(TextTab):
    """Each clip that could not be measured, and why."""

    def describe(self, judged: Judgement) -> None:
        lines = summary.unmeasured(self.model.result.clips)
        self.notes.show_sections([("", lines or ["Every clip was measured."])])
