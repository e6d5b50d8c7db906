"""The menu bar, and choosing which study is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu

from voicecheck.gui.importing import dialogs
from voicecheck.gui.importing.sentences_dialog import SentencesDialog
from voicecheck.gui.panel.import_dialog import ImportPanelDialog
from voicecheck.gui.shell import manual
from voicecheck.gui.shell.scorers_dialog import ScorersDialog
from voicecheck.gui.widgets.builders import literal
from voicecheck.listening import sittings
from voicecheck.worker.jobs.studies import BuildDemo

if TYPE_CHECKING:
    from voicecheck.gui.shell.window import Window

Action = Callable[[], object]


def new_study(window: "Window") -> None:
    """Ask for a new study's folder, and open it."""
    start = str(Path.home() / "my-voice-study")
    if name := QFileDialog.getSaveFileName(window, "Name the new study's folder", start)[0]:
        window.open_study(Path(name), "record")


def open_study(window: "Window") -> None:
    """Ask for a study or a panel, and open it."""
    dialogs.choose_folder(window, "Open a study or a panel", window.open_study)


def open_demo(window: "Window") -> None:
    """Make the demo, and open it."""
    window.model.start_job(
        "Making the demo", BuildDemo(), done=lambda root: window.open_study(root, "verdict")
    )


def _import_panel(window: "Window") -> None:
    panel = window.panel.model.root if window.shows_panel else None
    ImportPanelDialog(window, window.model, panel, window.open_study).open()


def _export_votes(window: "Window") -> None:
    model = window.model
    study, result = model.study, model.result
    start = str(study.root / "votes.csv")
    if name := QFileDialog.getSaveFileName(window, "Export votes", start)[0]:
        export = partial(sittings.export_votes, study, result, Path(name))
        model.in_background(export, lambda _: model.say(f"Wrote {name}."))


def build(window: "Window") -> None:
    """Fill the window's menu bar."""
    model = window.model
    works_on_a_panel: dict[QAction, bool] = {}

    def add(menu: QMenu, text: str, action: Action, keys: str = "") -> QAction:
        made = menu.addAction(text)
        made.setShortcut(QKeySequence(keys))
        made.triggered.connect(lambda: action())
        return made

    def list_recent() -> None:
        recent.clear()
        for path in model.recent():
            add(recent, literal(str(path)), partial(window.open_study, path))

    file = window.menuBar().addMenu("&File")
    add(file, "&New study…", partial(new_study, window), "Ctrl+N")
    add(file, "&Open study or panel…", partial(open_study, window), "Ctrl+O")
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(list_recent)
    add(file, "Open the &demo", partial(open_demo, window))
    add(file, "&Import a panel…", partial(_import_panel, window))
    file.addSeparator()
    add(file, "&Quit", window.close, "Ctrl+Q")
    study = window.menuBar().addMenu("&Study")
    for text, keys, on_study, on_panel in _study_entries(window):
        action = add(study, text, partial(_for_what_is_shown, window, on_study, on_panel), keys)
        works_on_a_panel[action] = on_panel is not None
    helping = window.menuBar().addMenu("&Help")
    add(helping, "&Manual", partial(window.show_manual, manual.FIRST_PAGE), "F1")
    add(helping, "&Keys", partial(window.show_manual, "keys.md"), "Ctrl+/")
    add(helping, "&Troubleshooting", partial(window.show_manual, "troubleshooting.md"))

    def enable() -> None:
        for action, on_a_panel in works_on_a_panel.items():
            action.setEnabled(window.shows_study or (window.shows_panel and on_a_panel))

    window.moved.connect(enable)
    enable()


def _study_entries(window: "Window") -> list[tuple[str, str, Action, Action | None]]:
    """Each entry's text and keys, what it does to a study, and what it does to a panel."""
    model, panel = window.model, window.panel
    return [
        ("&Go to the next step", "Ctrl+G", window.guide.follow, None),
        ("&Undo", "Ctrl+Z", model.undo, None),
        ("&Edit sentences…", "", lambda: SentencesDialog(window, model).open(), None),
        ("Score &again", "F5", model.score_again, panel.model.score),
        ("S&corers…", "", lambda: ScorersDialog(window, model).open(), None),
        ("&Baselines…", "", window.explain_baselines, None),
        ("&Decide…", "Ctrl+D", window.verdict.decide, None),
        ("&History…", "", window.verdict.show_history, None),
        ("Save &report…", "Ctrl+S", window.verdict.save_report, panel.save_report),
        ("Export &votes…", "", partial(_export_votes, window), None),
        ("Show its &folder", "", lambda: _show(model.study.root), lambda: _show(panel.model.root)),
    ]


def _for_what_is_shown(window: "Window", on_study: Action, on_panel: Action | None) -> None:
    (on_panel if on_panel and window.shows_panel else on_study)()


def _show(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
