"""Importing audio into the study from the window, by dropping or by choosing."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QWidget

from voicecheck.core.details import Method
from voicecheck.core.wording import listed
from voicecheck.gui.importing.pair_dialog import PairDialog
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.widgets.builders import Form
from voicecheck.gui.widgets.message import Message
from voicecheck.study.edits import Imported
from voicecheck.study.folder import AUDIO_EXTENSIONS, CLONES
from voicecheck.study.names import safe_part
from voicecheck.worker.jobs.importing import Import

_REGROUPING = "If that is not how they were made, use Merge or Split on the Clones page."
_METHODS = {
    "Not known": None,
    "Zero-shot, from a short reference": Method.ZERO_SHOT,
    "Trained on this voice": Method.TRAINED,
}


class MethodBox(QComboBox):
    """Chooses how a candidate was made."""

    def __init__(self) -> None:
        super().__init__()
        self.addItems(list(_METHODS))

    @property
    def chosen(self) -> Method | None:
        return _METHODS[self.currentText()]

    def choose(self, method: Method | None) -> None:
        """Show this method."""
        self.setCurrentIndex(list(_METHODS.values()).index(method))


def choose_files(parent: QWidget, then: Callable[[list[Path]], object]) -> None:
    """Ask for audio files, zips or lists."""
    patterns = " ".join(
        f"*{extension}" for extension in [*sorted(AUDIO_EXTENSIONS), ".zip", ".lst"]
    )
    kinds = f"Audio, zip or meta.lst ({patterns})"
    if names := QFileDialog.getOpenFileNames(parent, "Import audio", "", kinds)[0]:
        then([Path(name) for name in names])


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    """Ask for a folder."""
    if name := QFileDialog.getExistingDirectory(parent, title):
        then(Path(name))


def import_files(
    parent: QWidget,
    model: StudyModel,
    playback: Playback,
    paths: list[Path],
    *,
    part: str,
    name: str = "",
    replace: bool = False,
    method: Method | None = None,
) -> None:
    """Import in the worker, then show the grouping and ask about unpaired files."""
    study = model.study

    def done(outcome: Imported) -> None:
        if outcome.added and study is model.current:
            model.undoable.append(outcome.as_change(study))
        model.said.emit(str(outcome), bool(outcome.refused))
        if study is not model.current:
            return
        if len(outcome.groups) > 1 or outcome.refused:
            sections = [
                ("Candidates", outcome.grouping()),
                ("Left out", outcome.refused),
                ("", [_REGROUPING] if len(outcome.groups) > 1 else []),
            ]
            shown = Message(parent, "What was imported", [s for s in sections if s[1]])
            shown.finished.connect(lambda: pair(outcome))
            shown.resize(720, 360)
            shown.open()
        else:
            pair(outcome)

    def pair(outcome: Imported) -> None:
        if outcome.doubts:
            PairDialog(parent, model, playback, outcome.doubts).open()

    job = Import(study.root, tuple(paths), part, name, replace, method)
    model.start_job("Importing", job, done=done)


class WhoseDialog(Form):
    """Clones that were taken for takes would bend both baselines, so a drop is asked about."""

    def __init__(self, parent: QWidget, uses: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(parent, "Add audio", "What did you drop?", "Go on")
        self._uses = uses
        self.choice = QComboBox()
        self.choice.addItems(list(uses))
        self.fields.addRow("These are", self.choice)
        self.choice.setFocus()

    def submit(self) -> None:
        self.accepted.connect(self._uses[self.choice.currentText()])


class ImportDialog(Form):
    """Asks what to call some clones, and how they were made."""

    def __init__(
        self, parent: QWidget, model: StudyModel, playback: Playback, paths: list[Path]
    ) -> None:
        intro = (
            f"{listed([path.name for path in paths], 3)} will be copied in, and paired with "
            "sentences by name or by what is said. Subfolders, and names that differ by more than "
            "a seed, become separate candidates."
        )
        super().__init__(parent, "Add clones", intro, "Add")
        self._study = model.study
        self._start = partial(import_files, parent, model, playback, paths, part=CLONES)
        whole = len(paths) == 1 and (paths[0].is_dir() or paths[0].suffix.lower() == ".zip")
        source = paths[0] if whole else paths[0].parent
        self.name = QLineEdit(safe_part(source.name if source.is_dir() else source.stem))
        self.name.selectAll()
        self.method = MethodBox()
        self.replace = QCheckBox("Replace its older clips of the same sentences")
        self.fields.addRow("Candidate name", self.name)
        self.fields.addRow("How it was made", self.method)
        self.fields.addRow("", self.replace)
        self.name.setFocus()

    def submit(self) -> None:
        self._start(
            name=self._study.group_name(CLONES, self.name.text()),
            replace=self.replace.isChecked(),
            method=self.method.chosen,
        )
