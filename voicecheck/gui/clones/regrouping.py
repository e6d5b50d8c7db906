"""Dialogs that rename, merge and split candidates."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from voicecheck.core.candidate import Candidate
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, button, row
from voicecheck.gui.widgets.candidates_dialog import CandidateList
from voicecheck.listening import sittings
from voicecheck.study import regrouping
from voicecheck.study.edits import Change
from voicecheck.study.folder import CLONES
from voicecheck.support.errors import VoicecheckError


class _NamingForm(Form):
    """A dialog that ends in a candidate with the name that is typed."""

    def __init__(
        self, parent: QWidget, model: StudyModel, verb: str, title: str, intro: str, name: str
    ) -> None:
        super().__init__(parent, title, f"{intro} Undo takes it back.", verb)
        self._model, self._study = model, model.study
        self.name = QLineEdit(name)
        self.name.selectAll()

    def _new_name(self, allowed: Sequence[str] = ()) -> str:
        name = self._study.group_name(CLONES, self.name.text())
        regrouping.check_unused(name, self._model.result.judgements.keys() - allowed)
        return name

    def _apply(self, make: Callable[[], Change]) -> None:
        model, study = self._model, self._study

        def reload_tests() -> None:
            if study is model.current:
                model.sittings = sittings.sittings(study.database)

        def make_and_reload() -> Change:
            change = make()
            reload_tests()
            return replace(change, after_undo=(*change.after_undo, reload_tests))

        model.change(make_and_reload)


class RenameDialog(_NamingForm):
    """Renames one candidate."""

    def __init__(self, parent: QWidget, model: StudyModel, candidate: Candidate) -> None:
        intro = "Its notes, recipe and listening tests go with it."
        super().__init__(parent, model, "Rename", "Rename the candidate", intro, candidate.name)
        self._old = candidate.name
        self.fields.addRow("New name", self.name)
        self.name.setFocus()

    def submit(self) -> None:
        if self.name.text() != self._old:
            name = self._new_name()
            self._apply(partial(regrouping.rename, self._study, self._old, name))
            self._model.select(name)


class MergeDialog(_NamingForm):
    """Merges the candidates that are ticked."""

    def __init__(self, parent: QWidget, model: StudyModel, candidate: Candidate) -> None:
        intro = (
            "Tick candidates that are one system with one setting; Space ticks one. Their clips "
            "of a sentence become its seeds, and get one verdict."
        )
        family = candidate.name.rpartition("/")[0] or candidate.name
        super().__init__(parent, model, "Merge", "Merge candidates", intro, family)
        self.list = CandidateList(model.result, [candidate.name])
        kin = [name for name in model.result.judgements if f"{name}/".startswith(f"{family}/")]
        self.tick_family = button(f"Tick all in {family[-24:]}", lambda: self.list.tick(kin))
        self.fields.addRow(self.list)
        self.fields.addRow("Merged name", row((self.name, 1), self.tick_family))
        self.tick_family.setVisible(len(kin) > 1)
        self.setTabOrder(self.list, self.name)
        self.list.setFocus()

    def submit(self) -> None:
        if len(names := self.list.ticked()) < 2:
            raise VoicecheckError("tick two candidates or more")
        name = self._new_name(names)
        self._apply(partial(regrouping.merge, self._study, names, name))
        self._model.select(name)


class SplitDialog(_NamingForm):
    """Moves the clips that are ticked to a new candidate."""

    def __init__(self, parent: QWidget, model: StudyModel, candidate: Candidate) -> None:
        intro = (
            "Tick the clips that another system or setting made; Space ticks one. They become a "
            "new candidate, with a copy of the notes."
        )
        super().__init__(
            parent, model, "Split", "Split the candidate", intro, f"{candidate.name}-2"
        )
        self._old = candidate.name
        self.list = QListWidget()
        self.list.setAccessibleName("Clips; Space ticks one")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        repeats = set(regrouping.last_repeats((c.file, c.sentence) for c in candidate.clips))
        self.items: dict[str, QListWidgetItem] = {}
        for clip in candidate.clips:
            text = model.result.sentences.get(clip.sentence or "", "")
            item = QListWidgetItem(f"{clip.file.rpartition('/')[2]}    {text}", self.list)
            ticked = clip.file in repeats
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            self.items[clip.file] = item
        self.list.setCurrentRow(0)
        self.fields.addRow(self.list)
        self.fields.addRow("New candidate", self.name)
        self.list.setFocus()

    def submit(self) -> None:
        files = [f for f, item in self.items.items() if item.checkState() == Qt.CheckState.Checked]
        if not 0 < len(files) < len(self.items):
            raise VoicecheckError("tick some of the clips, but not all")
        self._apply(partial(regrouping.split, self._study, self._old, self._new_name(), files))
