"""A list of devices that remembers its choice by name."""

from concurrent.futures import Future

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QComboBox

from voicecheck.audio import devices


class DeviceBox(QComboBox):
    chosen = Signal()
    _scanned = Signal(object)

    def __init__(self, settings: QSettings, kind: str) -> None:
        """`kind` is input or output, and is also the setting's name."""
        super().__init__()
        self._settings, self._kind = settings, kind
        self.setAccessibleName(f"{kind.title()} device")
        self.setFixedWidth(230)
        self._list([])
        self._scanned.connect(self._receive)
        self.activated.connect(self._choose)

    def rescan(self) -> None:
        devices.scan().add_done_callback(self._scanned.emit)

    def _receive(self, scan: Future[devices.DeviceNames]) -> None:
        if not scan.exception():  # Opening the device gives the same error, where it is shown.
            self._list(getattr(scan.result(), self._kind + "s"))

    def _list(self, names: list[str]) -> None:
        remembered = str(self._settings.value(self._kind, ""))
        self.clear()
        self.addItem("System default", "")
        for name in dict.fromkeys(filter(None, [*names, remembered])):
            self.addItem(name, name)
        self.setCurrentIndex(self.findData(remembered))

    def _choose(self) -> None:
        self._settings.setValue(self._kind, self.currentData())
        self.clearFocus()  # Or Space would open the list instead of recording.
        self.chosen.emit()
