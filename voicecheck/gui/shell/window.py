"""The one window: pages on the left, the two rulers on top, messages below."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from voicecheck.core.ruler import Axis
from voicecheck.core.wording import count
from voicecheck.gui.clones.page import ClonesPage
from voicecheck.gui.importing.dialogs import WhoseDialog
from voicecheck.gui.listen.page import ListenPage
from voicecheck.gui.record.page import RecordPage
from voicecheck.gui.shell import menus
from voicecheck.gui.shell.status import StatusStrip
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.verdict.page import VerdictPage
from voicecheck.gui.widgets.builders import (
    STRETCH,
    Empty,
    button,
    column,
    label,
    panel,
    row,
    shortcut,
)
from voicecheck.gui.widgets.message import Message
from voicecheck.gui.widgets.ruler import Ruler
from voicecheck.present.summary import baseline_lines
from voicecheck.study.folder import CLONES, TAKES
from voicecheck.support.places import DATA

_WELCOME = (
    "Record a few sentences and drop in a cloner's output. voicecheck measures whether it is your "
    "voice and whether it is model English, and says what to do next. Your voice stays on this "
    "computer."
)


class Window(QMainWindow):
    def __init__(self, model: StudyModel) -> None:
        super().__init__()
        self.model = model
        self.playback = Playback(model)
        self.record = RecordPage(model, self.playback)
        self.clones = ClonesPage(model, self.playback)
        self.verdict = VerdictPage(model, self.playback, self.go_to)
        self.listen = ListenPage(model, self.playback, self.go_to)
        self._pages: dict[str, QWidget] = {
            "record": self.record,
            "clones": self.clones,
            "verdict": self.verdict,
            "listen": self.listen,
        }
        self.rulers = {axis: Ruler(model, axis) for axis in Axis}
        self.status = StatusStrip(model)
        self._stack = QStackedWidget()
        for page in (self._welcome(), *self._pages.values()):
            self._stack.addWidget(page)
        self._sidebar = self._make_sidebar()
        self._rulers = panel(row(*self.rulers.values(), spacing=12))
        main = column(self._rulers, (self._stack, 1), self.status, spacing=10)
        main.setContentsMargins(12, 10, 12, 2)
        self.setCentralWidget(panel(row(self._sidebar, (main, 1), spacing=0)))
        self._sidebar.hide()
        self._rulers.hide()
        menus.build(self)
        for ruler in self.rulers.values():
            ruler.explain.connect(self.explain_baselines)
        self.record.recorder.needle.connect(self.rulers[Axis.VOICE].show_needle)
        model.changed.connect(self._show_counts)
        self.setWindowTitle("voicecheck")
        self.setWindowIcon(QIcon(str(DATA / "icon.svg")))
        self.setAcceptDrops(True)
        geometry = model.settings.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(1260, 680)

    def _welcome(self) -> QWidget:
        return Empty(
            "Is your voice clone good enough, before you pay for training?",
            _WELCOME,
            button("New study…", partial(menus.new_study, self), "primary"),
            button("Open a study…", partial(menus.open_study, self)),
            button("Try the demo", partial(menus.open_demo, self)),
        )

    def _make_sidebar(self) -> QWidget:
        self._name, self._counts = label("", wrap=False), label("", "quiet")
        self._tabs = {
            name: button(name.title(), partial(self.go_to, name), "page") for name in self._pages
        }
        for number, (name, tab) in enumerate(self._tabs.items(), start=1):
            tab.setCheckable(True)
            tab.setToolTip(f"Ctrl+{number}")
            shortcut(self, f"Ctrl+{number}", partial(self.go_to, name))
        parts = (
            label("voicecheck", "title"),
            self._name,
            label(),
            *self._tabs.values(),
            STRETCH,
            self._counts,
        )
        sidebar = panel(column(*parts, margin=12, spacing=4), "sidebar")
        sidebar.setFixedWidth(150)
        return sidebar

    def open_study(self, root: Path, page: str | None = None) -> None:
        self.record.leave()
        before = self.model.current
        self.model.open(root)
        if self.model.current is before:
            return
        study = self.model.study
        self.setWindowTitle(f"{study.root.name} - voicecheck")
        self._name.setText(
            self.fontMetrics().elidedText(study.root.name, Qt.TextElideMode.ElideMiddle, 126)
        )
        self._sidebar.show()
        self._rulers.show()
        self._stack.setCurrentIndex(0)
        judged = self.model.decision or study.has_files(CLONES)
        self.go_to(page or ("verdict" if judged else "record"))

    def go_to(self, name: str) -> None:
        if self.model.current:
            self._stack.setCurrentWidget(self._pages[name])
            self._pages[name].setFocus()
            for other, tab in self._tabs.items():
                tab.setChecked(other == name)

    def _show_counts(self) -> None:
        result = self.model.result
        lines = [
            count(len(result.references), "reference"),
            count(len(result.takes), "take"),
            count(len(result.candidates), "candidate"),
        ]
        self._counts.setText("\n".join(lines))

    def explain_baselines(self) -> None:
        sections = [
            (f"{axis.title()}, scored by {baseline.scorer}", baseline_lines(baseline))
            for axis, baseline in self.model.result.baselines.items()
        ]
        how = "A ratio is (raw - floor) / (ceiling - floor). Each ± is one standard deviation."
        Message(self, "What the baselines were measured from", [*sections, ("", [how])]).open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            # Copy, whatever was proposed: a "move" would have the source delete its originals.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if (paths[0] / "study.db").exists() or (paths[0] / TAKES).is_dir():
            self.open_study(paths[0])
        elif self.model.current is None:
            self.model.warn("create or open a study first, then drop the files again")
        elif self._stack.currentWidget() is self.record:
            recordings = f"Real recordings, for the {self.record.part_title} tab"
            uses = {recordings: self.record.bring, "Clones": self._bring_clones}
            WhoseDialog(self, {name: partial(use, paths) for name, use in uses.items()}).open()
        else:
            self._bring_clones(paths)

    def _bring_clones(self, paths: list[Path]) -> None:
        self.go_to("clones")
        self.clones.bring(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.model.settings.setValue("geometry", self.saveGeometry())
        self.hide()
        self.record.leave()
        self.playback.close()
        self.model.close()
        self.model.settings.sync()
