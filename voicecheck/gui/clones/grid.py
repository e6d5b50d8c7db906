"""The grid of candidates by sentences, with each clip's scores or faults."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from voicecheck.core.candidate import ClipScores
from voicecheck.core.result import Result
from voicecheck.core.verdict import Judgement, Verdict
from voicecheck.core.wording import count
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.fitting import fitted_labels
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import font, theme
from voicecheck.present import summary
from voicecheck.present.palette import SHAPES

_SUMMARY_WIDTH, _SENTENCE_WIDTH = 156, 128
_SHARE_FOR_NAMES = 0.27
_SUMMARY_HEADING = "All clips\nvoice / pronunciation"
_HEADING_LETTERS = 60  # More than two lines of a heading hold.


class ClonesGrid(Table):
    """A row for each candidate: its verdict, and then a cell for each sentence."""

    def __init__(self, model: StudyModel) -> None:
        super().__init__("Candidates by sentence", (_SUMMARY_WIDTH, _SENTENCE_WIDTH), by_cell=True)
        self.setObjectName("named")
        self._study = model
        self._sentences: list[str] = []
        self._clips: dict[tuple[str | None, str | None], list[ClipScores]] = {}

    def refresh(self) -> None:
        """Show the result as it is now."""
        result = self._study.result
        names, self._sentences = list(result.judgements), list(result.sentences)
        self._clips = defaultdict(list)
        for candidate in result.candidates:
            for clip in candidate.clips:
                self._clips[candidate.name, clip.sentence].append(clip)
        sentences, clips = self._sentences, self._clips

        def cell(row: int, column: int) -> Cell:
            if not column:
                return _summary_cell(result.judgements[names[row]])
            return _clips_cell(result, clips[names[row], sentences[column - 1]])

        headings = [Cell(_SUMMARY_HEADING), *_headings(tuple(result.sentences.items()))]
        labels = fitted_labels(names, _SHARE_FOR_NAMES * self.width())
        self.fill(headings, names, cell, [Cell(labels[name], tip=name) for name in names])
        self.follow(self._study.selected)

    @property
    def sentence(self) -> str | None:
        """The id of the current cell's sentence, unless that cell is for all clips."""
        column = self.currentIndex().column()
        return self._sentences[column - 1] if column > 0 else None

    @property
    def clips(self) -> list[ClipScores]:
        """The current cell's clips, with the one that it shows first."""
        found = self._clips.get((self.key, self.sentence), []) if self.sentence else []
        return _worst_first(self._study.result, found)


@lru_cache(maxsize=1)
def _headings(sentences: tuple[tuple[str, str], ...]) -> list[Cell]:
    """Each sentence's number and first words, on two lines."""
    metrics, room, headings = QFontMetrics(font(13)), _SENTENCE_WIDTH - 10, []
    for number, (name, text) in enumerate(sentences, start=1):
        first, *rest = f"{number}. {text or name}"[:_HEADING_LETTERS].split()
        while rest and metrics.horizontalAdvance(f"{first} {rest[0]}") <= room:
            first += f" {rest.pop(0)}"
        second = metrics.elidedText(" ".join(rest), Qt.TextElideMode.ElideRight, room)
        headings.append(Cell(f"{first}\n{second}", tip=f"{name}: {text}"))
    return headings


def _pair(ratios: Iterable[float | None]) -> str:
    return " / ".join("n/a" if ratio is None else summary.ratio_text(ratio) for ratio in ratios)


def _summary_cell(judged: Judgement) -> Cell:
    candidate = judged.candidate
    faults = f"  ! {len(candidate.faulty)}" if candidate.faulty else ""
    words = f"{SHAPES[judged.verdict]} {_pair(summary.mean_ratios(candidate).values())}{faults}"
    if candidate.waiting and judged.verdict is Verdict.NOT_MEASURED:
        words = "Scoring…"
    return Cell(words, theme().verdict(judged.verdict), judged.title)


def _worst_first(result: Result, clips: Sequence[ClipScores]) -> list[ClipScores]:
    order = list(Verdict).index
    return sorted(clips, key=lambda c: (c.waiting, not c.faults, -order(result.clip_verdict(c))))


def _clips_cell(result: Result, clips: Sequence[ClipScores]) -> Cell:
    if not clips:
        return Cell("no clip", theme().verdict(Verdict.NOT_MEASURED))
    worst, *others = clips = _worst_first(result, clips)
    verdict, tip = result.clip_verdict(worst), "\n".join(clip_lines(result, clips))
    if worst.waiting:
        return Cell("Scoring…", theme().verdict(verdict), tip)
    if worst.faults:
        return Cell(f"! {summary.fault_labels(worst)}", theme().verdict(Verdict.NEITHER), tip)
    seeds = f" ({len(clips)})" if others else ""
    words = f"{SHAPES[verdict]} {_pair(result.ratios(worst).values())}{seeds}"
    return Cell(words, theme().verdict(verdict), tip)


def clip_lines(result: Result, clips: Sequence[ClipScores]) -> list[str]:
    """Each clip's file, verdict, ratios and faults, then what any extreme ratio means."""
    lines = [
        f"{clip.file.rpartition('/')[2]}: {result.clip_verdict(clip).label.lower()}; "
        f"{summary.clip_text(result, clip)}."
        for clip in clips
    ]
    if clips[1:]:
        lines.insert(0, f"The cell shows the worst of {count(len(clips), 'seed')}.")
    return lines + (summary.beyond_lines(result, result.ratios(clips[0])) if clips else [])
