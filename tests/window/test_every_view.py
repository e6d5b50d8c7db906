"""What must hold of each page and dialog: it fits a small screen, and a screen reader names it."""

import os
import subprocess
import sys
from dataclasses import replace

from crowded import FAULTY, every_dialog
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLabel, QWidget

from voicecheck.gui.shell.scorers_dialog import ScorersDialog, UploadDialog
from voicecheck.gui.widgets.builders import Canvas
from voicecheck.present.decision import decide

# 1920x1080 at scale 2, less a title bar and a task bar.
WIDTH, HEIGHT = 952, 480


def every_page(user, unscored):
    window, full = user.window, user.model.result
    endless = replace(full.candidates[6], name="checkpoint_" * 20)
    for result in (
        replace(full, candidates=(), takes=(), references=()),
        replace(full, candidates=(endless, *full.candidates[7:])),
    ):
        unscored(result)
        for part in ("reference", "takes", "others"):
            window.go_to("record", part)
            yield window
        for page in ("clones", "listen", "verdict"):
            window.go_to(page)
            yield window
    for index in range(window.verdict.tabs.count()):
        window.verdict.tabs.setCurrentIndex(index)
        yield window
    unscored(full)


def nameless(view):
    def is_named(widget):
        name = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        if isinstance(widget, QComboBox):  # On Linux, Qt gives its value in place of its name.
            labels = view.findChildren(QLabel)
            return widget.accessibleName() or any(label.buddy() is widget for label in labels)
        return name

    return [
        f"{type(widget).__name__} in {type(view).__name__}"
        for widget in view.findChildren(QWidget)
        if widget.isVisible()
        and (isinstance(widget, Canvas) or widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
        and not isinstance(widget.parent(), QComboBox | QAbstractSpinBox)
        and not widget.focusProxy()
        and not is_named(widget)
    ]


def test_every_page_shrinks_to_a_small_screen(user, crowd, unscored):
    decide(user.model.study.database, user.model.result, [], FAULTY, "")
    for window in every_page(user, unscored):
        user.resize(1920, 1080)
        user.resize(WIDTH, HEIGHT)
        assert window.size().toTuple() == (WIDTH, HEIGHT)


def test_every_dialog_shrinks_to_a_small_screen(user, crowd):
    sizes = {}
    for dialog in every_dialog(crowd):
        dialog.resize(WIDTH, HEIGHT)
        user.qtbot.wait(10)
        sizes[type(dialog).__name__] = dialog.size().toTuple()
    assert sizes == dict.fromkeys(sizes, (WIDTH, HEIGHT))


def test_a_dialog_of_wrapped_text_is_no_taller_than_it_needs(user):
    (dialog := ScorersDialog(user.window, user.model)).show()
    assert dialog.height() == dialog.heightForWidth(dialog.width()) < 400


def test_a_stray_key_does_not_agree_to_an_upload(user):
    agreed = []
    for key in ("Space", "Return"):
        (dialog := UploadDialog(user.window, user.model)).open()
        dialog.accepted.connect(lambda key=key: agreed.append(key))
        user.press(key)
    assert agreed == []


def test_a_screen_reader_has_a_name_for_everything(user, crowd, unscored):
    found = [name for page in every_page(user, unscored) for name in nameless(page)]
    found += [name for dialog in every_dialog(crowd) for name in nameless(dialog)]
    assert found == []


def test_the_window_opens_within_1920x1080_at_scale_2(tmp_path):
    (tmp_path / "screen.json").write_text('{"screens": [{"width": 1920, "height": 1080}]}')
    program = """
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from voicecheck.gui.importing.sentences_dialog import SentencesDialog
from voicecheck.gui.shell import app, window
from voicecheck.gui.state import backend, model
app.prepare(qt := QApplication([]))
shown = window.Window(model.StudyModel(backend.Backend(), QSettings("ini", QSettings.IniFormat)))
shown.show()
(dialog := SentencesDialog(shown, shown.model)).show()
print(*qt.primaryScreen().size().toTuple(), *shown.size().toTuple(), dialog.height())
"""
    screen = {"QT_QPA_PLATFORM": "offscreen:configfile=screen.json", "QT_SCALE_FACTOR": "2"}
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | screen, cwd=tmp_path, timeout=60
    )
    assert printed.split() == [b"960", b"540", b"952", b"504", b"504"]
