"""Running a cloner over the study's sentences."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from voicecheck.cloning import references
from voicecheck.cloning.cloners import kinds
from voicecheck.cloning.cloners.kinds import COMMAND, KEY_VARIABLE, SERVER, Kind
from voicecheck.cloning.settings import REFERENCE, parse_grid
from voicecheck.gui.generate.running import RunDialog
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.builders import STRETCH, label, row
from voicecheck.study.database.recipes import recipes
from voicecheck.study.names import check_candidate
from voicecheck.support.errors import VoicecheckError
from voicecheck.worker.jobs.cloning import Generate

if TYPE_CHECKING:
    from voicecheck.cloning.generate import Generated

_INTRO = "Each setting becomes a candidate. Only what is missing or out of date is made."
_EXAMPLES = {
    COMMAND.name: "mycloner --ref {reference} --text {text} --steps {steps} --out {output}",
    SERVER.name: "http://localhost:8000/v1",
}
_HELP = {
    COMMAND.name: "No shell is used. Filled in: {text}, {output}, {reference}, {reference_text}, "
    "{model_reading}, {id}, {seed} and each setting's name. Without {text}, the sentence goes to "
    "standard input.",
    SERVER.name: "Each sentence is posted to /v1/audio/speech with the settings as fields, so give "
    f"model and voice. A key is read from {KEY_VARIABLE}. Your reference is not sent.",
}
_AGAIN = "Its stored recipes are shown before they run. Settings given here extend them."


class GenerateDialog(RunDialog):
    """Chooses a cloner, with its usual address and settings, or a system to run again."""

    doing = "Generating"

    def __init__(self, parent: QWidget, model: StudyModel) -> None:
        super().__init__(parent, model, "Generate clones", _INTRO, "Generate")
        self._choices: list[Kind | str] = [*kinds.shipped().values(), COMMAND, SERVER]
        self.attempt(self._read_choices)
        self.kind = QComboBox(maxVisibleItems=16)
        self.kind.addItems(
            [c.title if isinstance(c, Kind) else f"{c}, as before" for c in self._choices]
        )
        self.name, self.target, self._help = QLineEdit(), QLineEdit(), label("", "quiet")
        self.references = QListWidget()
        self.references.setFlow(QListWidget.Flow.LeftToRight)
        self.references.setWrapping(True)
        self.references.setSpacing(3)
        self.references.setFixedHeight(40)
        for name in references.names([clip.file for clip in model.result.references]):
            item = QListWidgetItem(name, self.references)
            item.setCheckState(Qt.CheckState.Checked)
        self.grid = QPlainTextEdit(tabChangesFocus=True)
        self.grid.setPlaceholderText("One a line, such as steps=16,32")
        self.grid.setFixedHeight(66)
        self.seeds = QSpinBox(minimum=1, maximum=100, suffix=" per sentence")
        self.seeds.setAccessibleName("Seeds")
        self.remember = QCheckBox("Store it in the study, to run again: it holds no key")
        self._lay_out()
        self.kind.currentIndexChanged.connect(self._offer)
        self._restore(model.last_generation)
        self.kind.setFocus()

    def _read_choices(self) -> None:
        systems = dict.fromkeys(r.system for r in recipes(self.model.study.database).values())
        self._choices = [*kinds.known().values(), COMMAND, SERVER, *systems]

    def _lay_out(self) -> None:
        self.fields.addRow("Cloner", self.kind)
        self.fields.addRow("", self._help)
        self.fields.addRow("Address", self.target)
        self.fields.addRow("", self.remember)
        self.fields.addRow("System name", self.name)
        self.fields.addRow("References", self.references)
        self.fields.addRow("Settings", self.grid)
        self.fields.addRow("Clips", row(self.seeds, self.at_once, self.timeout, STRETCH))
        self.target.textChanged.connect(self._show_rows)
        order = self.kind, self.target, self.remember, self.name, self.references, self.grid
        for first, second in pairwise([*order, self.seeds, self.at_once, self.timeout, self.ok]):
            self.setTabOrder(first, second)

    def _restore(self, last: dict[str, str]) -> None:
        self.kind.setCurrentText(last.get("kind", ""))
        self._offer()
        if last.get("kind") == self.kind.currentText():
            self.name.setText(last["name"])
            self.target.setText(last["target"])
            self.grid.setPlainText(last["grid"])

    @property
    def _chosen(self) -> Kind | str:
        return self._choices[self.kind.currentIndex()]

    def _offer(self) -> None:
        """Fill in the chosen cloner's usual address and settings."""
        kind = self._chosen
        if isinstance(kind, str):
            name, url, settings, hint, said = kind, "", [], "Where it was before", _AGAIN
        else:
            name, url, settings = "" if kind.name in _HELP else kind.name, kind.url, kind.suggested
            key = f"Its key is read from {kind.key_variable}." * (kind.key_variable != KEY_VARIABLE)
            about = " ".join(filter(None, [kind.reference_needs, kind.accent_cure, key]))
            hint, said = _EXAMPLES.get(kind.name, url), _HELP.get(kind.name, about)
        self.name.setText(name)
        self.name.setReadOnly(isinstance(kind, str))
        self.target.setText(url)
        self.target.setPlaceholderText(hint)
        self.grid.setPlainText("\n".join(settings))
        self.remember.setChecked(False)
        self._help.setText(said)
        caption = self.fields.labelForField(self.target)
        caption.setProperty("text", "Command" if kind is COMMAND else "Address")
        self._show_rows()

    @property
    def _takes_reference(self) -> bool:
        kind = self._chosen
        if kind is COMMAND:
            return "{reference" in self.target.text()
        return isinstance(kind, Kind) and ("{reference" in str(kind.fields) or not kind.fields)

    def _show_rows(self) -> None:
        self.fields.setRowVisible(
            self.remember, self._chosen is COMMAND or "?" in self.target.text()
        )
        several = self.references.count() > 1
        self.fields.setRowVisible(self.references, several and self._takes_reference)
        self.fit()

    def job(self) -> Generate:
        kind, target, model = self._chosen, self.target.text().strip(), self.model
        name = check_candidate(self.name.text())
        grid = parse_grid(self.grid.toPlainText().splitlines())
        if self.references.count() > 1 and self._takes_reference and REFERENCE not in grid:
            items = map(self.references.item, range(self.references.count()))
            grid[REFERENCE] = [i.text() for i in items if i.checkState() == Qt.CheckState.Checked]
            if not grid[REFERENCE]:
                raise VoicecheckError("tick at least one reference")
        arguments: dict[str, Any] = {"name": name, "grid": grid, **self.pacing}
        if isinstance(kind, str):
            arguments |= {"url": target or None}
        elif kind in (COMMAND, SERVER):
            arguments |= {kind.name: target}
        else:
            arguments |= {"cloner": kind.name, "url": target or None}
        seeds = self.seeds.value()
        arguments |= {"seeds": seeds if seeds > 1 else None, "remember": self.remember.isChecked()}
        # Only in memory, since a command may hold a key.
        model.last_generation = {
            "name": name,
            "kind": self.kind.currentText(),
            "target": target,
            "grid": self.grid.toPlainText(),
        }
        return Generate(model.study.root, arguments)

    @staticmethod
    def troubles(outcome: "Generated") -> Sequence[str]:
        return outcome.failures_by_cause
