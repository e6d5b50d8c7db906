"""A read-only table whose cells are asked for only when they are in view."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from voicecheck.gui.widgets.builders import CENTRE, LEFT, tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class Cell(NamedTuple):
    text: str
    colour: QColor | None = None
    tip: str = ""
    centred: bool = False


class _Cells(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[str] = ()
        self.keys: Sequence[str] = ()
        self.cell: Callable[[int, int], Cell] = lambda *_: Cell("")
        self.known: dict[tuple[int, int], Cell] = {}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.keys)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal:
            return self.headings[section]
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if (read := _ROLES.get(role)) is None:
            return None
        place = index.row(), index.column()
        if place not in self.known:
            self.known[place] = self.cell(*place)
        return read(self.known[place])


_DISPLAY = Qt.ItemDataRole.DisplayRole.value
_ROLES: dict[int, Callable[[Cell], object]] = {
    _DISPLAY: lambda cell: cell.text,
    Qt.ItemDataRole.ForegroundRole.value: lambda cell: cell.colour,
    Qt.ItemDataRole.ToolTipRole.value: lambda cell: tooltip(cell.tip or cell.text),
    Qt.ItemDataRole.TextAlignmentRole.value: lambda cell: CENTRE if cell.centred else LEFT,
}


class Table(QTableView):
    """Each row has a key, by which the selection survives new data."""

    moved = Signal()

    def __init__(self, name: str, widths: Sequence[int], *, by_cell: bool = False) -> None:
        """A width of 0 takes the spare room. The last width serves for all further columns."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._widths = widths
        self._filling = False
        self._cells = _Cells()
        self.setModel(self._cells)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(27)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultSectionSize(widths[-1] or 100)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        if not by_cell:
            self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.selectionModel().currentChanged.connect(self._announce)

    def _announce(self) -> None:
        if not self._filling:
            self.moved.emit()

    @property
    def key(self) -> str | None:
        row = self.currentIndex().row()
        return self._cells.keys[row] if row >= 0 else None

    def select(self, key: str) -> None:
        if key in self._cells.keys:
            column = max(self.currentIndex().column(), 0)
            self.setCurrentIndex(self._cells.index(self._cells.keys.index(key), column))

    def text(self, row: int, column: int) -> str:
        return self._cells.cell(row, column).text

    def fill(
        self, headings: Sequence[str], keys: Sequence[str], cell: Callable[[int, int], Cell]
    ) -> None:
        cells, key, column = self._cells, self.key, max(self.currentIndex().column(), 0)
        reshaped = list(headings) != list(cells.headings) or len(keys) != len(cells.keys)
        self._filling = True
        if reshaped:
            cells.beginResetModel()
        cells.headings, cells.keys, cells.cell, cells.known = headings, keys, cell, {}
        if reshaped:
            cells.endResetModel()
            for section, width in enumerate(self._widths[: len(headings)]):
                if width:
                    self.setColumnWidth(section, width)
                else:
                    self.horizontalHeader().setSectionResizeMode(
                        section, QHeaderView.ResizeMode.Stretch
                    )
        if keys and (reshaped or key != self.key):
            row = keys.index(key) if key in keys else 0
            self.setCurrentIndex(cells.index(row, min(column, len(headings) - 1)))
        self._filling = False
        self.viewport().update()
