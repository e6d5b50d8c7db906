"""Speaking new sentences with a candidate's recipe, for an app to ship."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QSpinBox, QWidget

from voicecheck.cloning.cloners.kinds import COMMAND
from voicecheck.core.recipe import Recipe
from voicecheck.gui.generate.running import RunDialog
from voicecheck.gui.importing.dialogs import choose_folder
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import STRETCH, button, row
from voicecheck.study.database.recipes import recipes
from voicecheck.support.errors import VoicecheckError
from voicecheck.worker.jobs.cloning import Produce

if TYPE_CHECKING:
    from voicecheck.cloning.produce import Produced

_INTRO = (
    "Speaks new sentences as a candidate was made. Each clip is checked and, if it fails, made "
    "again. Those that pass are trimmed, levelled and saved as ID.wav. Running it again resumes."
)
_NO_RECIPE = "No candidate has a recipe yet. Make one with Generate, then come back."


class ProduceDialog(RunDialog):
    """Chooses a candidate, the sentences and the folder."""

    doing = "Producing"

    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        super().__init__(parent, model, "Produce audio for your app", _INTRO, "Produce")
        self._recipes: dict[str, Recipe] = {}
        self.attempt(lambda: self._recipes.update(recipes(model.study.database)))
        self.candidate = QComboBox()
        self.candidate.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        for judged in model.result.ranked:
            if (name := judged.candidate.name) in self._recipes:
                self.candidate.addItem(f"{name} ({judged.title.lower()})", name)
        self.candidate.setCurrentIndex(max(self.candidate.findData(model.selected), 0))
        self.sentences = QLineEdit(placeholderText="A CSV of id,text, or one sentence a line")
        self.out = QLineEdit(placeholderText="A new folder, or the one to resume")
        self.target = QLineEdit()
        self.tries = QSpinBox(minimum=1, maximum=100, value=3, prefix="Up to ", suffix=" tries")
        self._lay_out()
        self.candidate.currentIndexChanged.connect(self._offer)
        self._offer()
        self.candidate.setFocus()

    def _lay_out(self) -> None:
        def choose_out() -> None:
            choose_folder(self, "Save the audio in", lambda path: self.out.setText(str(path)))

        choosers = button("Choose…", self._choose_sentences), button("Choose…", choose_out)
        self.fields.addRow("Candidate", self.candidate)
        self.fields.addRow("Sentences", row((self.sentences, 1), choosers[0]))
        self.fields.addRow("Folder", row((self.out, 1), choosers[1]))
        self.fields.addRow("Address", self.target)
        self.fields.addRow("Clips", row(self.tries, self.at_once, self.timeout, STRETCH))
        for field, name in (
            (self.sentences, "Sentences"),
            (self.out, "Folder"),
            (self.tries, "Tries"),
        ):
            field.setAccessibleName(name)
        order = self.candidate, self.sentences, choosers[0], self.out, choosers[1], self.target
        for first, second in pairwise([*order, self.tries, self.at_once, self.timeout, self.ok]):
            self.setTabOrder(first, second)

    def _choose_sentences(self) -> None:
        kinds = "Sentences (*.csv *.tsv *.txt)"
        if name := QFileDialog.getOpenFileName(self, "The sentences to speak", "", kinds)[0]:
            self.sentences.setText(name)

    def _offer(self) -> None:
        if (recipe := self._recipes.get(self.candidate.currentData())) is None:
            self.problem.setText(self.problem.text() or _NO_RECIPE)
            self.ok.setEnabled(False)
            return
        caption = self.fields.labelForField(self.target)
        caption.setProperty("text", "Command" if recipe.cloner == COMMAND.name else "Address")
        self.target.clear()
        self.target.setPlaceholderText(
            "Give it again: it may hold a key, so it was not stored"
            if recipe.withheld
            else f"As before: {recipe.address}"
        )

    def job(self) -> Produce:
        name, model = self.candidate.currentData(), self.model
        recipe, target = self._recipes[name], self.target.text().strip()
        if not (self.sentences.text().strip() and self.out.text().strip()):
            raise VoicecheckError("choose the file of sentences, and the folder for the audio")
        if recipe.withheld and not target:
            raise VoicecheckError("give the command or the address again")
        # A bare name means a place beside the study: the window has no current folder to speak of.
        sentences, out = (
            model.study.root.parent / Path(field.text().strip()).expanduser()
            for field in (self.sentences, self.out)
        )
        arguments = {
            "candidate": name,
            "sentences": sentences,
            "out": out,
            "tries": self.tries.value(),
            "command" if recipe.cloner == COMMAND.name else "url": target or None,
            **self.pacing,
        }
        return Produce(model.study.root, arguments, model.scorers.voice_model)

    @staticmethod
    def troubles(outcome: "Produced") -> Sequence[str]:
        return [f"{sentence}: {why}" for sentence, why in outcome.missing.items()]
