"""The Clones page's buttons that make clones."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from voicecheck.cloning import references
from voicecheck.gui.generate.dialog import GenerateDialog
from voicecheck.gui.importing.dialogs import choose_folder
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import Form, button
from voicecheck.worker.jobs.cloning import WriteKit


def cloning_buttons(parent: QWidget, model: StudyModel) -> list[QPushButton]:
    """Generate, and Write the kit."""

    def write_kit(reference: str | None) -> None:
        def into(folder: Path) -> None:
            job = WriteKit(model.study.root, folder, reference)
            model.start_job("Writing the kit", job, done=model.say)

        choose_folder(parent, "Write the kit into", into)

    def choose_reference() -> None:
        names = references.names([clip.file for clip in model.result.references])
        if len(names) > 1:
            KitDialog(parent, names, write_kit).open()
        else:
            write_kit(None)

    return [
        button("Generate…", lambda: GenerateDialog(parent, model).open()),
        button("Write the kit…", choose_reference),
    ]


class KitDialog(Form):
    """Asks which of several references goes into the kit."""

    def __init__(self, parent: QWidget, names: list[str], then: Callable[[str], object]) -> None:
        super().__init__(parent, "Write the kit", "A kit holds one reference.", "Go on")
        self.choice = QComboBox()
        self.choice.addItems(names)
        self.fields.addRow("Reference", self.choice)
        self.choice.setFocus()
        self.accepted.connect(lambda: then(self.choice.currentText()))
