"""Starting Qt, with the true cause in place of its abort when it cannot start."""

import ctypes
import os
import sys
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication


def start_qt() -> QApplication:
    """Make the application, or end the process with a message and the status 2."""
    held: list[str] = []

    def hold(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns.
            print(f"voicecheck: {_cause(held or [message])}", file=sys.stderr, flush=True)
            os._exit(2)
        # Qt blames xcb-cursor whatever went wrong.
        if "xcb-cursor" not in message:
            held.append(message)

    qInstallMessageHandler(hold)
    app = QApplication(["voicecheck"])
    qInstallMessageHandler(None)
    for message in held:
        print(message, file=sys.stderr)
    return app


def _cause(messages: list[str]) -> str:
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        for x11_plugin in plugins.glob("platforms/libqxcb.so"):
            ctypes.CDLL(str(x11_plugin))
    except OSError as error:
        return f"the window needs a system library: {error}"
    return f"the window could not be opened: {messages[0].strip()}"
