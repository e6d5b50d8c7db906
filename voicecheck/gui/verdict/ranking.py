"""The table of candidates, with as many columns as its width allows."""

from PySide6.QtGui import QResizeEvent

from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Judgement, Verdict
from voicecheck.core.wording import sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.fitting import fitted_labels
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import theme
from voicecheck.present import summary

_AXIS_HEADINGS = {Axis.VOICE: "Voice", Axis.PRONUNCIATION: "Pronun."}
_PADDING = 12
_FEWEST_ROWS = 4
_AROUND = 50  # The frame, the row numbers and the scroll bar.
_LEAST_FOR_NAMES, _ENOUGH_FOR_NAMES = 110, 200


class Ranking(Table):
    """Every candidate, best first. Its current row is the study's selected candidate."""

    def __init__(self, model: StudyModel) -> None:
        super().__init__("Candidates", (0, 60))
        self._study = model
        self.moved.connect(lambda: model.select(self.key))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh()

    def refresh(self) -> None:
        """Show the result as it is now."""
        result, advance = self._study.result, self.fontMetrics().horizontalAdvance
        names = [judged.candidate.name for judged in result.ranked]
        verdicts = {_verdict_words(judged) for judged in result.ranked}
        widths = {"Verdict": max(map(advance, ["Verdict", *verdicts])), "Voice": advance("-100%")}
        widths["Pronun."] = advance("Pronun.")
        if any(candidate.faulty for candidate in result.candidates):
            widths["Faults"] = advance("Faults")
        room = self.width() - _AROUND - sum(width + _PADDING for width in widths.values())
        settings = summary.setting_columns(result)
        setting_widths = [max(32, advance(name)) + _PADDING for name in settings]
        if room - sum(setting_widths) < _LEAST_FOR_NAMES:  # Whole names then take less room.
            settings, setting_widths = [], []
        room -= sum(setting_widths)
        if room - (clips := advance("100/100")) >= _ENOUGH_FOR_NAMES:
            widths["Clips"], room = clips, room - clips - _PADDING
        naming = {name: summary.name_cells(result, name, settings) for name in names}
        stars = {name: summary.star(result, name) for name in names}
        room -= max(map(advance, stars.values()), default=0)
        labels = fitted_labels((cells[0] for cells in naming.values()), room)

        def cell(row: int, column: int) -> Cell:
            name = names[row]
            if column > len(settings):
                return _scores(result, result.ranked[row])[list(widths)[column - len(settings) - 1]]
            words = naming[name][column]
            return Cell(words if column else labels[words] + stars[name], tip=name)

        numbers = [Cell(str(row)) for row in range(1, len(names) + 1)]
        self.fill(["Candidate", *settings, *widths], names, cell, numbers)
        all_widths = [*setting_widths, *(width + _PADDING for width in widths.values())]
        for column, width in enumerate(all_widths, start=1):
            self.setColumnWidth(column, width)
        # A few rows leave the rest of the height to what is below them.
        rows = max(len(names), _FEWEST_ROWS) * self.verticalHeader().defaultSectionSize()
        self.setMaximumHeight(self.horizontalHeader().sizeHint().height() + rows + _PADDING)
        self.follow(self._study.selected)


def _verdict_words(judged: Judgement) -> str:
    if judged.candidate.waiting and judged.verdict is Verdict.NOT_MEASURED:
        return "Scoring…"
    return summary.verdict_text(judged.verdict, confident=judged.confident)


def _scores(result: Result, judged: Judgement) -> dict[str, Cell]:
    candidate = judged.candidate
    cells = {"Verdict": Cell(_verdict_words(judged), theme().verdict(judged.verdict), judged.title)}
    for axis, mean in candidate.axes.items():
        about = [
            mean.reason or summary.axis_text(mean),
            *summary.beyond_lines(result, {axis: mean.ratio}),
        ]
        words = "n/a" if mean.ratio is None else summary.ratio_text(mean.ratio)
        cells[_AXIS_HEADINGS[axis]] = Cell(words, tip="\n".join(about))
    cells["Faults"] = Cell(
        f"! {len(candidate.faulty)}" if candidate.faulty else "",
        theme().verdict(Verdict.NEITHER),
        sentence(summary.fault_counts(candidate) or "no clip has a fault"),
    )
    cells["Clips"] = Cell(summary.coverage(candidate), tip="Clips measured on both axes")
    return cells
