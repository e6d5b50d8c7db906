"""The real window with its real worker process."""

import threading

import psutil
import pytest
from crowded import crowded_study
from driving import Driver
from PySide6.QtCore import QSettings

from voicecheck.gui.shell import app
from voicecheck.gui.shell.window import Window
from voicecheck.gui.state.backend import Backend
from voicecheck.gui.state.model import StudyModel
from voicecheck.worker.update import Update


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


@pytest.fixture
def unscored(user, monkeypatch):
    """The window with no worker. `unscored(result)` stands for what the worker would send."""
    monkeypatch.setattr(user.model.backend, "call", lambda *_, **__: 0)
    return lambda result: user.model.backend.updated.emit(Update(result))


@pytest.fixture
def crowd(user, unscored, tmp_path):
    """The window at 1280x720, on the Verdict page of the crowded study."""
    result = crowded_study(tmp_path / "日本語話者向け音声クローンの実験")
    user.window.open_study(tmp_path / "日本語話者向け音声クローンの実験", "verdict")
    unscored(result)
    user.resize(1280, 720)
    return user.window
