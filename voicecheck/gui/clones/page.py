"""Clones: candidates by sentences, with what is missing or unusable, and the user's notes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QPushButton, QStackedLayout

from voicecheck.core.candidate import Candidate, ClipScores
from voicecheck.core.details import Details, parse_settings
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import count, listed
from voicecheck.gui.clones.regrouping import MergeDialog, RenameDialog, SplitDialog
from voicecheck.gui.generate.tools import cloning_buttons
from voicecheck.gui.importing import dialogs
from voicecheck.gui.importing.pair_dialog import PairDialog
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import (
    STRETCH,
    Empty,
    Notes,
    View,
    button,
    column,
    container,
    label,
    row,
    shortcut,
)
from voicecheck.gui.widgets.table import Cell, Table
from voicecheck.gui.widgets.theme import theme
from voicecheck.listening.rows import Source
from voicecheck.present.labels import short_labels
from voicecheck.present.palette import SHAPES
from voicecheck.present.summary import clip_text, coverage, unmeasured
from voicecheck.study import edits

_LEGEND = "   ".join(
    [
        *(f"{SHAPES[v]} {v.label.lower()}" for v in Verdict),
        "! misspoken",
        "· missing",
        "Enter plays",
    ]
)
_FIXED_COLUMNS = 2
_NAME_PIXELS = 220


class ClonesPage(View):
    """The page where clones are added, described and regrouped."""

    def __init__(self, model: StudyModel, playback: Playback) -> None:
        super().__init__(model)
        self._playback = playback
        self._edited: str | None = None
        self.table = Table("Candidates by sentence", (_NAME_PIXELS, 66, 38), by_cell=True)
        self.settings = QLineEdit(placeholderText="nfe=32, cfg=2")
        self.method = dialogs.MethodBox()
        self.cost = QLineEdit(placeholderText="Optional")
        self.cost.setAccessibleName("Cost")
        self.method.setAccessibleName("Method")
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.problems = Notes()
        self._name = label("", "title", wrap=False)
        self._name.setMinimumWidth(1)
        self.pair = button("Pair with sentences…", self._pair)
        self.delete = button("Delete", self._delete)
        self.rename = button("Rename…", lambda: self._regroup(RenameDialog))
        self.merge = button("Merge…", lambda: self._regroup(MergeDialog))
        self.split = button("Split…", lambda: self._regroup(SplitDialog))
        shortcut(self, "F2", lambda: self._regroup(RenameDialog))
        fields = QFormLayout()
        fields.addRow("Settings", self.settings)
        fields.addRow("Method", row(self.method, label("Cost", wrap=False), (self.cost, 1)))
        fields.addRow("Notes", self.notes)
        heading = row((self._name, 1), self.pair, self.rename, self.merge, self.split, self.delete)
        below = container(column(heading, row((fields, 3), (self.problems, 2), spacing=14)))
        below.setFixedHeight(170)
        hint = label("Or drop them here.", "quiet", wrap=False)
        hint.setMinimumWidth(1)
        tools = row(*self._tools(), STRETCH, hint)
        full = container(column(tools, (self.table, 1), label(_LEGEND, "quiet"), below))
        advice = (
            "Write the kit to get what a cloner needs, then drop its output here: files, folders, "
            "a zip or a meta.lst. They are paired with sentences by name or by what is said."
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(Empty("Drop your clones here", advice, *self._tools()))
        self._stack.addWidget(full)
        self.setFocusProxy(self.table)
        self.table.moved.connect(self._show_candidate)
        self.table.activated.connect(self._play)
        self.settings.textEdited.connect(self._keep_details)
        self.method.activated.connect(self._keep_details)
        self.cost.textEdited.connect(self._keep_details)
        self.notes.textChanged.connect(self._keep_details)

    def _tools(self) -> list[QPushButton]:
        def choose_folder(title: str, then: Callable[[Path], object]) -> Callable[[], None]:
            return lambda: dialogs.choose_folder(self, title, then)

        return [
            button("Add files…", lambda: dialogs.choose_files(self, self.import_files), "primary"),
            button(
                "Add a folder…", choose_folder("Add clones", lambda path: self.import_files([path]))
            ),
            *cloning_buttons(self, self.model),
        ]

    def import_files(self, paths: list[Path]) -> None:
        """Ask about these clones, then import them."""
        dialogs.ImportDialog(self, self.model, self._playback, paths).open()

    @property
    def _candidate(self) -> Candidate | None:
        judged = self.model.result.judgements.get(self.table.key or "")
        return judged.candidate if judged else None

    def _clips_at(self, candidate: Candidate, column: int) -> list[ClipScores]:
        sentence = list(self.model.result.sentences)[column - _FIXED_COLUMNS]
        return [clip for clip in candidate.clips if clip.sentence == sentence]

    def refresh(self) -> None:
        result = self.model.result
        self._stack.setCurrentIndex(bool(result.candidates))
        sentences = list(result.sentences)
        by_place: dict[tuple[int, str | None], list[ClipScores]] = defaultdict(list)
        for number, candidate in enumerate(result.candidates):
            for clip in candidate.clips:
                by_place[number, clip.sentence].append(clip)

        names = [candidate.name for candidate in result.candidates]
        labels = short_labels(names, _NAME_PIXELS - 16, self.fontMetrics().horizontalAdvance)

        def cell(row: int, column: int) -> Cell:
            candidate = result.candidates[row]
            if column < _FIXED_COLUMNS:
                return Cell(
                    (labels[candidate.name], coverage(candidate))[column], tip=candidate.name
                )
            sentence = sentences[column - _FIXED_COLUMNS]
            clips = by_place[row, sentence]
            lines = [f"{clip.file}: {clip_text(result, clip)}" for clip in clips] or ["No clip"]
            tip = "\n".join([f"{sentence}: {result.sentences[sentence]}", *lines])
            if not clips or clips[0].waiting:
                return Cell("…" if clips else "·", tip=tip, centred=True)
            if any(clip.misspoken for clip in clips):
                return Cell("!", theme().verdict(Verdict.NEITHER), tip, centred=True)
            verdict = result.clip_verdict(clips[0])
            seeds = str(len(clips)) if clips[1:] else ""
            return Cell(SHAPES[verdict] + seeds, theme().verdict(verdict), tip, centred=True)

        headings = ["Candidate", "Clips", *(sentence[-3:] for sentence in sentences)]
        self.table.fill(headings, names, cell)
        self._show_candidate()

    def _show_candidate(self) -> None:
        if (candidate := self._candidate) is None:
            self._edited = None
            return
        fields = self.settings, self.method, self.cost, self.notes
        typing = any(field.hasFocus() for field in fields)
        if candidate.name != self._edited or not typing:
            self._edited = None
            details = self.model.details.get(candidate.name, Details())
            self.settings.setText(details.settings_text)
            self.method.choose(details.method)
            self.cost.setText(details.cost)
            self.notes.setPlainText(details.notes)
            self._edited = candidate.name
        self._name.setText(candidate.name)
        covered = {clip.sentence for clip in candidate.clips}
        missing = [sentence for sentence in self.model.result.sentences if sentence not in covered]
        lines = unmeasured(candidate.clips)
        if missing:
            lines.append(f"No clip for {count(len(missing), 'sentence')}: {listed(missing)}.")
        self.problems.show_sections([("", lines or ["Nothing is missing or unusable."])])
        self.pair.setEnabled(bool(self._doubtful(candidate)))
        self.merge.setEnabled(len(self.model.result.candidates) > 1)
        self.split.setEnabled(len(candidate.clips) > 1)

    @staticmethod
    def _doubtful(candidate: Candidate) -> list[ClipScores]:
        return [clip for clip in candidate.clips if clip.sentence is None or clip.misspoken]

    def _keep_details(self) -> None:
        if self._edited:
            typed = replace(
                self.model.details.get(self._edited, Details()),
                settings=parse_settings(self.settings.text()),
                notes=self.notes.toPlainText(),
                cost=self.cost.text(),
                method=self.method.chosen,
            )
            self.model.set_details(self._edited, typed)

    def _play(self) -> None:
        column = self.table.currentIndex().column()
        if self._candidate and column >= _FIXED_COLUMNS:
            for clip in self._clips_at(self._candidate, column)[:1]:
                self._playback.play_one(Source.of(clip))

    def _pair(self) -> None:
        if self._candidate:
            PairDialog.for_clips(
                self, self.model, self._playback, self._doubtful(self._candidate)
            ).open()

    def _regroup(self, dialog: type[RenameDialog | MergeDialog | SplitDialog]) -> None:
        if self._candidate:
            dialog(self, self.model, self._candidate).open()

    def _delete(self) -> None:
        if candidate := self._candidate:
            study, files = self.model.study, [clip.file for clip in candidate.clips]
            self.model.change(lambda: edits.delete(study, files, f"Deleted {candidate.name}"))
