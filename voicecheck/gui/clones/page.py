"""Clones: candidates by sentences, with what is missing or unusable, and the user's notes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QPushButton, QStackedLayout

from voicecheck.core.candidate import Candidate, ClipScores
from voicecheck.core.details import Details, parse_settings
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import count, listed
from voicecheck.gui.clones.grid import ClonesGrid, clip_lines
from voicecheck.gui.clones.regrouping import MergeDialog, RenameDialog, SplitDialog
from voicecheck.gui.generate.produce_dialog import ProduceDialog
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
from voicecheck.gui.widgets.fitting import fitted_labels
from voicecheck.listening.rows import Source
from voicecheck.present import summary
from voicecheck.study import edits

_LEGEND = "   ".join([*map(summary.verdict_text, Verdict), "! Fault", "Enter plays a clip"])
_BUTTONS_WIDTH = 510


class ClonesPage(View):
    """The page where clones are added, described and regrouped."""

    def __init__(self, model: StudyModel, playback: Playback) -> None:
        super().__init__(model)
        self._playback = playback
        self._edited: str | None = None
        self.table = ClonesGrid(model)
        self.settings = QLineEdit(placeholderText="nfe=32, cfg=2")
        self.method = dialogs.MethodBox()
        self.cost = QLineEdit(placeholderText="Optional")
        self.cost.setAccessibleName("Cost")
        self.method.setAccessibleName("Method")
        self.notes = QPlainTextEdit(tabChangesFocus=True)
        self.notes.setMinimumHeight(30)
        self.about = Notes()
        self.about.setAccessibleName("About the selected cell")
        self._name = label("", "heading", wrap=False)
        self._name.setMinimumWidth(1)
        self.pair = button("Pair with sentences…", self._pair)
        self.delete = button("Delete", self._delete)
        self.rename = button("Rename…", lambda: self._regroup(RenameDialog))
        self.merge = button("Merge…", lambda: self._regroup(MergeDialog))
        self.split = button("Split…", lambda: self._regroup(SplitDialog))
        shortcut(self, "F2", lambda: self._regroup(RenameDialog))
        fields = QFormLayout(verticalSpacing=4)
        fields.addRow("Settings", self.settings)
        fields.addRow("Method", row((self.method, 2), label("Cost", wrap=False), (self.cost, 1)))
        fields.addRow("Notes", self.notes)
        self.method.setMinimumWidth(120)
        heading = row((self._name, 1), self.pair, self.rename, self.merge, self.split, self.delete)
        details = row((fields, 1), (self.about, 1), spacing=10)
        self._below = container(column(heading, details, spacing=4))
        hint = label("Or drop them here.", "quiet", wrap=False)
        hint.setMinimumWidth(1)
        produce = button("Produce…", lambda: ProduceDialog(self, model).open())
        tools = row(*self._tools(), produce, STRETCH, hint)
        full = container(
            column(tools, (self.table, 1), label(_LEGEND, "small"), self._below, spacing=4)
        )
        advice = (
            "Generate runs a cloner for you. Or write the kit, which holds what a cloner needs, "
            "and drop its output here: files, folders, a zip or a meta.lst."
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(Empty("No clones yet", advice, *self._tools()))
        self._stack.addWidget(full)
        self.setFocusProxy(self.table)
        self.table.moved.connect(lambda: model.select(self.table.key))
        model.selection_changed.connect(self._follow)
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._below.setMaximumHeight(
            max(self._below.minimumSizeHint().height(), self.height() // 4)
        )
        self.refresh()

    def refresh(self) -> None:
        self._stack.setCurrentIndex(bool(self.model.result.candidates))
        self.table.refresh()
        self._show_candidate()

    def _follow(self) -> None:
        if self.isVisible():
            self.table.follow(self.model.selected)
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
        room = self.width() - _BUTTONS_WIDTH
        labels = fitted_labels(self.model.result.judgements, room, 15, bold=True)
        self._name.setText(labels[candidate.name])
        self.about.show_sections([self._about_the_cell(candidate)])
        self.pair.setEnabled(bool(self._doubtful(candidate)))
        self.merge.setEnabled(len(self.model.result.candidates) > 1)
        self.split.setEnabled(len(candidate.clips) > 1)

    def _about_the_cell(self, candidate: Candidate) -> tuple[str, list[str]]:
        result = self.model.result
        if sentence := self.table.sentence:
            lines = clip_lines(result, self.table.clips) or [f"There is no clip of {sentence}."]
            return result.sentences[sentence], lines
        covered = {clip.sentence for clip in candidate.clips}
        missing = [sentence for sentence in result.sentences if sentence not in covered]
        lines = [f"Found {summary.fault_counts(candidate)}."] if candidate.faulty else []
        lines += summary.unmeasured(candidate.clips)
        if missing:
            lines.append(f"No clip for {count(len(missing), 'sentence')}: {listed(missing)}.")
        title = result.judgements[candidate.name].title
        return f"{title}; {summary.coverage(candidate)} clips measured", lines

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
            self.model.select(self._edited)  # A cost can change the leader, but not this row.

    def _play(self) -> None:
        for clip in self.table.clips[:1]:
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
