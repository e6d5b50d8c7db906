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
from voicecheck.gui.shell.scorers_dialog import ScorersDialog
from voicecheck.gui.widgets.builders import literal
from voicecheck.listening import sittings
from voicecheck.worker.jobs.studies import BuildDemo

if TYPE_CHECKING:
    from voicecheck.gui.shell.window import Window


def new_study(window: "Window") -> None:
    start = str(Path.home() / "my-voice-study")
    if name := QFileDialog.getSaveFileName(window, "Name the new study's folder", start)[0]:
        window.open_study(Path(name), "record")


def open_study(window: "Window") -> None:
    dialogs.choose_folder(window, "Open a study", window.open_study)


def open_demo(window: "Window") -> None:
    window.model.start_job(
        "Making the demo", BuildDemo(), done=lambda root: window.open_study(root, "verdict")
    )


def _export_votes(window: "Window") -> None:
    model = window.model
    study, result = model.study, model.result
    if name := QFileDialog.getSaveFileName(window, "Export votes", str(study.root / "votes.csv"))[
        0
    ]:
        export = partial(sittings.export_votes, study, result, Path(name))
        model.in_background(export, lambda _: model.say(f"Wrote {name}."))


def build(window: "Window") -> None:
    model = window.model
    need_a_study: list[QAction] = []

    def add(menu: QMenu, text: str, action: Callable[[], object], keys: str = "") -> QAction:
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
    add(file, "&Open study…", partial(open_study, window), "Ctrl+O")
    recent = file.addMenu("Open &recent")
    recent.aboutToShow.connect(list_recent)
    add(file, "Open the &demo", partial(open_demo, window))
    file.addSeparator()
    add(file, "&Quit", window.close, "Ctrl+Q")
    study = window.menuBar().addMenu("&Study")
    for text, action, keys in (
        ("&Undo", model.undo, "Ctrl+Z"),
        ("&Edit sentences…", lambda: SentencesDialog(window, model).open(), ""),
        ("Score &again", model.score_again, "F5"),
        ("S&corers…", lambda: ScorersDialog(window, model).open(), ""),
        ("&Baselines…", window.explain_baselines, ""),
        ("&Decide…", window.verdict.decide, "Ctrl+D"),
        ("&History…", window.verdict.show_history, ""),
        ("Save &report…", window.verdict.save_report, "Ctrl+S"),
        ("Export &votes…", partial(_export_votes, window), ""),
        (
            "Show its &folder",
            lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(model.study.root)),
            "",
        ),
    ):
        need_a_study.append(add(study, text, action, keys))

    def enable() -> None:
        for action in need_a_study:
            action.setEnabled(model.current is not None)

    model.opened.connect(enable)
    enable()
