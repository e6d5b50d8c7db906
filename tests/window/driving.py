"""Using the window as a person does, with a virtual microphone and speaker where there is one."""

import os
import signal
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog

needs_sound = pytest.mark.skipif(
    "VIRTUAL_AUDIO_PID" not in os.environ, reason="run it through scripts/with-virtual-audio"
)
RATE = 48_000


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.model = qtbot, window, window.model
        self.messages = []
        self.model.said.connect(lambda text, _: self.messages.append(text))

    def until(self, condition, seconds=45):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    def settled(self):
        return self.model.update.result and not self.model.update.left and not self.model.jobs

    def open(self, root, page=None):
        self.window.open_study(root, page)
        self.until(self.settled)

    def told(self, words):
        self.until(lambda: any(words in message for message in self.messages))

    def dialog(self):
        def shown():
            return [d for d in self.window.findChildren(QDialog) if d.isVisible()]

        self.until(shown)
        return shown()[-1]

    def press(self, *keys):
        for key in keys:
            target = QApplication.activeModalWidget() or self.window
            target.activateWindow()
            self.until(lambda target=target: QApplication.activeWindow() is target)
            self.qtbot.keySequence(target.focusWidget() or target, QKeySequence(key))

    def resize(self, width, height):
        self.window.resize(width, height)
        self.qtbot.wait(30)

    def click(self, widget, point):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point.toPoint())

    def drag(self, widget, start, end):
        self.qtbot.mousePress(widget, Qt.MouseButton.LeftButton, pos=start.toPoint())
        self.qtbot.mouseMove(widget, end.toPoint())
        self.qtbot.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end.toPoint())

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))

    def speak(self, path):
        with subprocess.Popen(["paplay", "--device=mic_feed", "--latency-msec=100", path]) as voice:
            self.until(lambda: voice.poll() is not None)
        self.qtbot.wait(400)

    def record(self, path):
        self.press("Space")
        self.until(lambda: self.window.record.recorder.seconds > 0.1)
        self.speak(path)
        self.press("Space")

    def until_quiet(self):
        self.until(self.window.playback.now)
        self.until(lambda: not self.window.playback.now())

    @contextmanager
    def overhearing(self, path):
        """Yields a function that gives, after the block, what left the speaker."""
        command = "parec --device=speaker.monitor --format=float32le --latency-msec=20 --rate=48000"
        with path.open("wb") as file, subprocess.Popen(command.split(), stdout=file) as ear:
            try:
                self.until(lambda: path.stat().st_size)
                yield lambda: np.fromfile(path, "<f4").reshape(-1, 2)
                self.qtbot.wait(400)
            finally:
                ear.send_signal(signal.SIGINT)


def locate(part, whole):
    """Where `part` is in `whole`, in samples, and how alike they are there."""
    from scipy.signal import correlate

    at = int(correlate(whole, part, "valid").argmax())
    return at, np.corrcoef(part, whole[at : at + len(part)])[0, 1]


def column_of(table, heading):
    """The texts under a heading, from the top."""
    model = table.model()
    across = Qt.Orientation.Horizontal
    column = [model.headerData(n, across) for n in range(model.columnCount())].index(heading)
    return [table.text(row, column) for row in range(model.rowCount())]


def row_headings(table):
    model = table.model()
    return [model.headerData(n, Qt.Orientation.Vertical) for n in range(model.rowCount())]


def verdict_of(user, name):
    judged = user.model.result.judgements.get(name)
    return judged and judged.verdict
