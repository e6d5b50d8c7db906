"""The one window: pages on the left, the two rulers on top, messages below."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from voicecheck.core.ruler import Axis
from voicecheck.core.wording import count
from voicecheck.gui.clones.page import ClonesPage
from voicecheck.gui.importing.dialogs import WhoseDialog
from voicecheck.gui.listen.page import ListenPage
from voicecheck.gui.panel.model import PanelModel
from voicecheck.gui.panel.page import PanelPage
from voicecheck.gui.record.page import RecordPage
from voicecheck.gui.shell import menus
from voicecheck.gui.shell.guide import Guide
from voicecheck.gui.shell.manual import Manual
from voicecheck.gui.shell.status import StatusStrip
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.state.playback import Playback
from voicecheck.gui.verdict.page import VerdictPage
from voicecheck.gui.widgets.builders import (
    STRETCH,
    Empty,
    button,
    column,
    container,
    label,
    row,
    shortcut,
    tooltip,
)
from voicecheck.gui.widgets.fitting import resize_within_screen
from voicecheck.gui.widgets.message import Message
from voicecheck.gui.widgets.ruler import Ruler
from voicecheck.present.summary import baseline_lines
from voicecheck.study.folder import CLONES, TAKES
from voicecheck.study.panel import people
from voicecheck.support.places import DATA

_WELCOME = (
    "Record a few sentences and drop in a cloner's output. voicecheck measures whether it is your "
    "voice and whether it is model English, and says what to do next. Your voice stays on this "
    "computer."
)


class Window(QMainWindow):
    """Shows the welcome page, a study's pages, or a panel."""

    moved = Signal()  # Between those three.

    def __init__(self, model: StudyModel) -> None:
        super().__init__()
        self.model = model
        self.playback = Playback(model)
        self.record = RecordPage(model, self.playback)
        self.clones = ClonesPage(model, self.playback)
        self.verdict = VerdictPage(model, self.playback, self.go_to)
        self.listen = ListenPage(model, self.playback, self.go_to)
        self.panel = PanelPage(PanelModel(model), self._visit)
        self._in_panel = False  # Whether the open study was reached from the panel.
        self._pages: dict[str, QWidget] = {
            "record": self.record,
            "clones": self.clones,
            "verdict": self.verdict,
            "listen": self.listen,
        }
        self.rulers = {axis: Ruler(model, axis) for axis in Axis}
        self.status = StatusStrip(model)
        self.guide = Guide(model, self.go_to, self._is_at)
        self._stack = QStackedWidget()
        for page in (self._welcome(), self.panel, *self._pages.values()):
            self._stack.addWidget(page)
        self._sidebar = self._make_sidebar()
        self._rulers = container(row(*self.rulers.values(), spacing=10))
        main = column(self._rulers, (self._stack, 1), self.status, spacing=6)
        main.setContentsMargins(10, 8, 10, 0)
        self.setCentralWidget(container(row(self._sidebar, (main, 1), spacing=0)))
        self._sidebar.hide()
        self._rulers.hide()
        menus.build(self)
        for ruler in self.rulers.values():
            ruler.explain.connect(self.explain_baselines)
        self.record.recorder.needle.connect(self.rulers[Axis.VOICE].show_needle)
        self.record.parts.currentChanged.connect(self.guide.refresh)
        model.changed.connect(self._show_counts)
        self.setWindowTitle("voicecheck")
        self.setWindowIcon(QIcon(str(DATA / "icon.svg")))
        self.setAcceptDrops(True)
        geometry = model.settings.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            resize_within_screen(self, 1260, 680)

    def _welcome(self) -> QWidget:
        return Empty(
            "Is your voice clone good enough, before you pay for training?",
            _WELCOME,
            button("New study…", partial(menus.new_study, self), "primary"),
            button("Open a study or a panel…", partial(menus.open_study, self)),
            button("Try the demo", partial(menus.open_demo, self)),
        )

    def _make_sidebar(self) -> QWidget:
        self._name, self._counts = label("", wrap=False), label("", "small")
        self._tabs = {
            name: button(name.title(), partial(self.go_to, name), "page") for name in self._pages
        }
        for number, (name, tab) in enumerate(self._tabs.items(), start=1):
            tab.setCheckable(True)
            tab.setToolTip(f"Ctrl+{number}")
            shortcut(self, f"Ctrl+{number}", partial(self.go_to, name))
        self.back = button("‹ Back to panel", self.back_to_panel)
        self.back.setToolTip("Alt+Left")
        shortcut(self, "Alt+Left", self.back_to_panel)
        parts = (
            label("voicecheck", "title"),
            self.back,
            self._name,
            column(*self._tabs.values(), spacing=2),
            self.guide,
            STRETCH,
            self._counts,
        )
        sidebar = container(column(*parts, margin=10, spacing=8), "sidebar")
        sidebar.setFixedWidth(150)
        return sidebar

    @property
    def shows_panel(self) -> bool:
        """Whether a panel is in view."""
        return self._stack.currentWidget() is self.panel

    @property
    def shows_study(self) -> bool:
        """Whether a study's pages are in view."""
        return bool(self.model.current) and not self.shows_panel

    def open_study(self, root: Path, page: str | None = None) -> None:
        """Open a study, on `page` if one is named, or a panel. A new folder becomes a study."""
        self.record.leave()
        with self.model.reporting():
            if people(root):
                self.panel.model.open(root.absolute())
                self._show_panel()
            elif self._open(root, page, from_panel=False):
                self.panel.model.stop()

    def _visit(self, root: Path, candidate: str) -> None:
        if not root.is_dir():  # Opening it would make a new study there.
            self.model.warn(f"{root} has been moved or deleted")
        elif self._open(root, "verdict", from_panel=True):
            self.model.select(candidate)
            self.model.remember(self.panel.model.root)

    def back_to_panel(self) -> None:
        """Leave one person's study for the panel that it was opened from."""
        if self._in_panel and self.shows_study:
            self.record.leave()
            self._show_panel()
            self.panel.model.score()

    def _show_panel(self) -> None:
        self.setWindowTitle(f"{self.panel.model.root.name} - voicecheck")
        self._sidebar.hide()
        self._rulers.hide()
        self._stack.setCurrentWidget(self.panel)
        self.panel.setFocus()
        self.moved.emit()

    def _open(self, root: Path, page: str | None, *, from_panel: bool) -> bool:
        before = self.model.current
        self.model.open(root)
        if self.model.current is before:
            return False
        study, self._in_panel = self.model.study, from_panel
        self.setWindowTitle(f"{study.root.name} - voicecheck")
        self._name.setText(
            self.fontMetrics().elidedText(study.root.name, Qt.TextElideMode.ElideMiddle, 126)
        )
        self._name.setToolTip(tooltip(str(study.root)))
        self.back.setVisible(from_panel)
        self._sidebar.show()
        self._rulers.show()
        self._stack.setCurrentIndex(0)
        judged = self.model.decision or study.has_files(CLONES)
        self.go_to(page or ("verdict" if judged else "record"))
        self.moved.emit()
        return True

    def go_to(self, name: str, part: str | None = None) -> None:
        """Show one of the study's pages. `part` is a tab of the Record page."""
        if self.shows_study:
            if part:
                self.record.show_part(part)
            self._stack.setCurrentWidget(self._pages[name])
            self._pages[name].setFocus()
            for other, tab in self._tabs.items():
                tab.setChecked(other == name)
            for ruler in self.rulers.values():  # Never on Listen, where a test may be blind.
                ruler.show_candidate(name in ("clones", "verdict"))
            self.guide.refresh()

    def _is_at(self, name: str, part: str | None) -> bool:
        return self._stack.currentWidget() is self._pages[name] and part in (None, self.record.part)

    def show_manual(self, page: str) -> None:
        """Open the manual beside the window, at one of its pages."""
        manual = self.findChild(Manual) or Manual(self)
        manual.go_to(page)
        manual.show()
        manual.activateWindow()

    def _show_counts(self) -> None:
        result = self.model.result
        lines = [
            count(len(result.references), "reference"),
            count(len(result.takes), "take"),
            count(len(result.candidates), "candidate"),
        ]
        self._counts.setText("\n".join(lines))

    def explain_baselines(self) -> None:
        """Say what each floor and ceiling was measured from."""
        sections = [
            (f"{axis.title()}, scored by {baseline.scorer}", baseline_lines(baseline))
            for axis, baseline in self.model.result.baselines.items()
        ]
        how = (
            "These are raw scores, and each ± is one standard deviation. The window shows "
            "(raw - floor) / (ceiling - floor) as a percentage, so the floor is 0% and the ceiling "
            "100%. Both are averages, so a clone can score beyond either."
        )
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
        is_study = (paths[0] / "study.db").exists() or (paths[0] / TAKES).is_dir()
        if is_study or (not self.shows_study and people(paths[0])):
            self.open_study(paths[0])
        elif not self.shows_study:
            self.model.warn("create or open a study first, then drop the files again")
        elif self._stack.currentWidget() is self.record:
            recordings = f"Real recordings, for the {self.record.part_title} tab"
            uses = {recordings: self.record.import_files, "Clones": self._import_clones}
            WhoseDialog(self, {name: partial(use, paths) for name, use in uses.items()}).open()
        else:
            self._import_clones(paths)

    def _import_clones(self, paths: list[Path]) -> None:
        self.go_to("clones")
        self.clones.import_files(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.model.settings.setValue("geometry", self.saveGeometry())
        self.hide()
        self.record.leave()
        self.playback.close()
        self.model.close()
        self.model.settings.sync()
