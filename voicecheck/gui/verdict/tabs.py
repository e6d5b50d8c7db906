"""What the Verdict page says about the chosen candidate, one tab for each question."""

from PySide6.QtWidgets import QComboBox

from voicecheck.core.compare import compare, worst_lines
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Judgement
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import Notes, View, column, label, row
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import theme
from voicecheck.listening import sittings
from voicecheck.listening.rows import Source
from voicecheck.present import summary
from voicecheck.present.palette import SHAPES


class Tab(View):
    def __init__(self, model: StudyModel, candidates: Table) -> None:
        super().__init__(model)
        self._candidates = candidates
        candidates.moved.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        if judged := self.model.result.judgements.get(self._candidates.key or ""):
            self.describe(judged)

    def describe(self, judged: Judgement) -> None:
        raise NotImplementedError


class TextTab(Tab):
    def __init__(self, model: StudyModel, candidates: Table) -> None:
        super().__init__(model, candidates)
        self.notes = Notes()
        self.body = column(self.notes)
        self.setLayout(self.body)


class NextStep(TextTab):
    def describe(self, judged: Judgement) -> None:
        model, candidate = self.model, judged.candidate
        ratios = ", ".join(f"{axis} {summary.axis_text(candidate.axes[axis])}" for axis in Axis)
        heard = [
            e for e in sittings.ears(model.sittings, model.result) if candidate.name in e.candidates
        ]
        lines = [
            *summary.advice(model.result, candidate.name),
            f"With 95% intervals: {ratios}.",
            *(remark for ears in heard for remark in ears.against_ruler),
            *model.update.second_opinions.get(candidate.name, []),
            *(note for baseline in model.result.baselines.values() for note in baseline.notes),
            str(model.details.get(candidate.name, "")),
        ]
        self.notes.show_sections([(f"{candidate.name}: {judged.title}", filter(None, lines))])


class Sentences(Tab):
    def __init__(self, model: StudyModel, candidates: Table, playback: Playback) -> None:
        super().__init__(model, candidates)
        self._playback = playback
        self._sources: dict[str, Source] = {}
        self.table = Table("Sentences, worst first", (0, 100, 110))
        self.setLayout(column(self.table))
        self.table.clicked.connect(self._play)
        self.table.activated.connect(self._play)

    def _play(self) -> None:
        self._playback.play_one(self._sources[self.table.key or ""])

    def describe(self, judged: Judgement) -> None:
        result = self.model.result
        clips = result.worst_first(judged.candidate)
        self._sources = {clip.file: Source.of(clip) for clip in clips}

        def cell(row: int, column: int) -> Cell:
            clip = clips[row]
            tip = f"{clip.file}: {summary.clip_text(result, clip)}"
            if column:
                return Cell(
                    summary.ratio_text(list(result.ratios(clip).values())[column - 1]), tip=tip
                )
            verdict, text = result.clip_verdict(clip), result.sentences.get(clip.sentence or "")
            mark = "!" if clip.misspoken else SHAPES[verdict]
            return Cell(f"{mark} {text or clip.file}", theme().verdict(verdict), tip)

        self.table.fill(
            ["Worst first; click to hear", *map(str.title, Axis)], list(self._sources), cell
        )


class Compare(TextTab):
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
    def describe(self, judged: Judgement) -> None:
        heard = sittings.ears(self.model.sittings, self.model.result)
        sections = [(ears.title, [ears.finding.text, *ears.against_ruler]) for ears in heard]
        nothing = "No blind test has been finished. Start one on the Listen page."
        self.notes.show_sections(sections or [("", [nothing])])


class NotMeasured(TextTab):
    def describe(self, judged: Judgement) -> None:
        lines = summary.unmeasured(self.model.result.clips)
        self.notes.show_sections([("", lines or ["Every clip was measured."])])
