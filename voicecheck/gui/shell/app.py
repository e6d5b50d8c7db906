"""Starting and ending the window."""

import gc
import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, NoReturn

from voicecheck.support.errors import explain
from voicecheck.worker.process import WorkerProcess

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def prepare(app: "QApplication") -> None:
    from voicecheck.gui.widgets import theme

    # Audio callbacks and the UI share the interpreter, and neither may wait 5 ms for the other.
    sys.setswitchinterval(0.001)
    # A large result is 50,000 objects with no cycle among them. Counting references frees them,
    # and the default threshold would have the collector walk them several times per update.
    gc.set_threshold(200_000)
    theme.follow_system(app)


def run(root: Path | None, page: str | None) -> NoReturn:
    worker = WorkerProcess()  # First, so that it starts up while Qt loads.
    from PySide6.QtCore import QSettings, QTimer

    from voicecheck.gui.shell.starting_qt import start_qt
    from voicecheck.gui.shell.window import Window
    from voicecheck.gui.state.backend import Backend
    from voicecheck.gui.state.model import StudyModel

    app = start_qt()
    prepare(app)
    model = StudyModel(Backend(worker), QSettings("voicecheck", "voicecheck"))
    window = Window(model)

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        traceback.print_exception(kind, error, trace)
        model.warn(explain(error))

    sys.excepthook = report
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: QTimer.singleShot(0, app.quit))
    # Python handles signals only while it runs, so it is woken now and then.
    heartbeat = QTimer(interval=250)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    if study := root or next(iter(model.recent()), None):
        window.open_study(study, page)
    window.show()
    gc.freeze()  # Collections then skip the libraries, and stay short enough to go unseen.
    status = app.exec()
    window.close()
    sys.stdout.flush()
    # All is saved by now. A normal exit would ask PortAudio to close, which a dead device blocks.
    os._exit(status)
