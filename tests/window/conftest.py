"""The real window with its real worker process."""

import threading

import psutil
import pytest
from driving import Driver
from PySide6.QtCore import QSettings

from voicecheck.gui.shell import app
from voicecheck.gui.shell.window import Window
from voicecheck.gui.state.backend import Backend
from voicecheck.gui.state.model import StudyModel


@pytest.fixture
def user(qtbot, qapp, tmp_path):
    app.prepare(qapp)
    settings = QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)
    window = Window(StudyModel(Backend(), settings))
    qtbot.addWidget(window)
    window.show()
    yield Driver(qtbot, window)
    window.close()
    assert not [p for p in psutil.Process().children() if "voicecheck.worker.main" in p.cmdline()]
    assert not [t for t in threading.enumerate() if "worker" in t.name or "study" in t.name]
