"""The Clones page's buttons that make clones."""

from pathlib import Path

from PySide6.QtWidgets import QPushButton, QWidget

from voicecheck.gui.generate.dialog import GenerateDialog
from voicecheck.gui.importing.dialogs import choose_folder
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import button
from voicecheck.worker.jobs.cloning import WriteKit


def cloning_buttons(parent: QWidget, model: StudyModel) -> list[QPushButton]:
    def write_kit(folder: Path) -> None:
        model.start_job("Writing the kit", WriteKit(model.study.root, folder), done=model.say)

    return [
        button("Generate…", lambda: GenerateDialog(parent, model).open()),
        button("Write the kit…", lambda: choose_folder(parent, "Write the kit into", write_kit)),
    ]
