"""What the Verdict page says about the chosen candidate, one tab for each question."""

from voicecheck.core.candidate import ClipScores
from voicecheck.core.compare import compare, worst_lines
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Judgement
from voicecheck.core.wording import sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import Notes, View, column, label, row
from voicecheck.gui.widgets.fitting import fitted_labels, name_box
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import theme
from voicecheck.listening.rows import Source
from voicecheck.present import summary
from voicecheck.present.palette import SHAPES
from voicecheck.present.remarks import remarks

_NAME_WIDTH = 130


class Tab(View):
    """A view of the candidate that is chosen in the table."""

    def __init__(self, model: StudyModel) -> None:
        super().__init__(model)
        model.selection_changed.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        if judged := self.model.result.judgements.get(self.model.selected or ""):
            self.describe(judged)

    def describe(self, judged: Judgement) -> None:
        """Show what there is to say about the chosen candidate."""
        raise NotImplementedError


class TextTab(Tab):
    """A tab of text to read."""

    SUBJECT: str

    def __init__(self, model: StudyModel) -> None:
        super().__init__(model)
        self.notes = Notes()
        self.notes.setAccessibleName(self.SUBJECT)
        self.body = column(self.notes)
        self.setLayout(self.body)


class NextStep(TextTab):
    """What to do about the chosen candidate."""

    SUBJECT = "The next step"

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

    def __init__(self, model: StudyModel, playback: Playback, table: Table) -> None:
        super().__init__(model)
        self._playback, self.table = playback, table
        self._clips: list[ClipScores] = []
        self.setLayout(column(table))
        table.clicked.connect(self._play)
        table.activated.connect(self._play)

    def _play(self) -> None:
        self._playback.play_one(Source.of(self._clips[self.table.currentIndex().row()]))


class Faults(ClipsTab):
    """Every fault in the study, the chosen candidate's first."""

    def __init__(self, model: StudyModel, playback: Playback) -> None:
        super().__init__(model, playback, Table("Faults", (_NAME_WIDTH + 12, 90, 0)))

    def describe(self, judged: Judgement) -> None:
        result = self.model.result
        owners = {clip.file: one.name for one in result.candidates for clip in one.faulty}
        labels = fitted_labels(result.judgements, _NAME_WIDTH)
        found = [(clip, fault) for clip in result.clips for fault in clip.faults]
        found.sort(key=lambda pair: owners.get(pair[0].file) != judged.candidate.name)
        self._clips = [clip for clip, _ in found]

        def cell(row: int, column: int) -> Cell:
            clip, fault = found[row]
            words = sentence(summary.fault_text(fault))
            tip = f"{clip.file}\n{words}\n{fault.kind.cure}"
            folder, _, file = clip.file.rpartition("/")
            whose = labels[owners[clip.file]] if clip.file in owners else folder
            return Cell((whose, file, words)[column], tip=tip)

        keys = [f"{clip.file} {fault}" for clip, fault in found]
        self.table.fill(["Whose", "Clip", "Fault; click to hear"], keys, cell)


class Sentences(ClipsTab):
    """The chosen candidate's clips, worst first."""

    def __init__(self, model: StudyModel, playback: Playback) -> None:
        super().__init__(model, playback, Table("Sentences, worst first", (0, 64, 104)))

    def describe(self, judged: Judgement) -> None:
        result = self.model.result
        self._clips = clips = result.worst_first(judged.candidate)

        def cell(row: int, column: int) -> Cell:
            clip = clips[row]
            ratios = result.ratios(clip)
            about = f"{clip.file}: {summary.clip_text(result, clip)}"
            tip = "\n".join([about, *summary.beyond_lines(result, ratios)])
            if column:
                ratio = list(ratios.values())[column - 1]
                return Cell("n/a" if ratio is None else summary.ratio_text(ratio), tip=tip)
            verdict, text = result.clip_verdict(clip), result.sentences.get(clip.sentence or "")
            faults = f" ! {summary.fault_labels(clip)}:" if clip.faults else ""
            words = f"{SHAPES[verdict]}{faults} {text or clip.file}"
            return Cell(words, theme().verdict(verdict), tip)

        self.table.fill(
            ["Worst first; click to hear", *map(str.title, Axis)],
            [clip.file for clip in clips],
            cell,
        )


class Effects(TextTab):
    """What each setting of a grid does."""

    SUBJECT = "What each setting does"

    def describe(self, judged: Judgement) -> None:
        paragraphs = [lines.split("\n") for lines in summary.effect_lines(self.model.result)]
        nothing = "To see what a setting does, add two candidates that differ in that one alone."
        sections = [(title, lines) for title, *lines in paragraphs]
        self.notes.show_sections(sections or [("", [nothing])])


class Compare(TextTab):
    """The chosen candidate against another, paired by sentence."""

    SUBJECT = "The comparison"

    def __init__(self, model: StudyModel) -> None:
        super().__init__(model)
        self.other = name_box("Candidate to compare with")
        self.other.activated.connect(self.refresh)
        self._names: list[str] = []
        self.body.insertLayout(0, row(label("Against", "quiet", wrap=False), (self.other, 1)))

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
        rival = self.other.currentText()
        found = {axis: compare(result, name, rival, axis) for axis in Axis}
        overall = (
            f"{name} is, paired by sentence",
            [
                *(f"{a.title()}: {d}" for a, d in found.items()),
                *_faults_of_both(result, name, rival),
            ],
        )
        worst = [(f"Its worst sentences on {a}", worst_lines(result, d)) for a, d in found.items()]
        self.notes.show_sections([overall, *(section for section in worst if section[1])])


def _faults_of_both(result: Result, name: str, rival: str) -> list[str]:
    own, other = (summary.fault_counts(result.judgements[one].candidate) for one in (name, rival))
    return [f"Faults: {own or 'none'}; against {other or 'none'}."] if own or other else []


class ListeningTab(TextTab):
    """What the finished blind tests found."""

    SUBJECT = "Results of blind tests"

    def describe(self, judged: Judgement) -> None:
        heard = self.model.records().heard
        sections = [(test.title, test.lines) for test in heard]
        nothing = "No blind test has been finished. Start one on the Listen page."
        self.notes.show_sections(sections or [("", [nothing])])


class NotMeasured(TextTab):
    """Each clip that could not be measured, and why."""

    SUBJECT = "What was not measured"

    def describe(self, judged: Judgement) -> None:
        lines = summary.unmeasured(self.model.result.clips)
        self.notes.show_sections([("", lines or ["Every clip was measured."])])
