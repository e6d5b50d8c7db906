"""A read-only table whose cells are asked for only when they are in view."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from voicecheck.gui.widgets.builders import CENTRE, LEFT, tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class Cell(NamedTuple):
    """What a cell or a heading shows. Its tip is also its description for a screen reader."""

    text: str
    colour: QColor | None = None
    tip: str = ""
    centred: bool = False


class _Cells(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[Cell] = ()
        self.row_headings: Sequence[Cell] = ()
        self.keys: Sequence[str] = ()
        self.cell: Callable[[int, int], Cell] = lambda *_: Cell("")
        self.known: dict[tuple[int, int], Cell] = {}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.keys)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        headings, read = self.headings if across else self.row_headings, _HEADING_ROLES.get(role)
        return read(headings[section]) if read and section < len(headings) else None

    def data(self, index: Index, role: int = 0) -> Any:
        if (read := _ROLES.get(role)) is None:
            return None
        place = index.row(), index.column()
        if place not in self.known:
            self.known[place] = self.cell(*place)
        return read(self.known[place])


_HEADING_ROLES: dict[int, Callable[[Cell], object]] = {
    Qt.ItemDataRole.DisplayRole.value: lambda cell: cell.text,
    Qt.ItemDataRole.ToolTipRole.value: lambda cell: tooltip(cell.tip or cell.text),
    Qt.ItemDataRole.AccessibleDescriptionRole.value: lambda cell: cell.tip,
}
_ROLES: dict[int, Callable[[Cell], object]] = _HEADING_ROLES | {
    Qt.ItemDataRole.ForegroundRole.value: lambda cell: cell.colour,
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
        self.verticalHeader().setDefaultSectionSize(26)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().sectionPressed.connect(lambda row: self.select(self._cells.keys[row]))
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultSectionSize(widths[-1] or 100)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        if not by_cell:
            self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.selectionModel().currentChanged.connect(self._announce)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().height() != event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def _announce(self) -> None:
        if not self._filling:
            self.moved.emit()

    @property
    def key(self) -> str | None:
        """The current row's key."""
        row = self.currentIndex().row()
        return self._cells.keys[row] if row >= 0 else None

    def select(self, key: str) -> None:
        """Move to a row, as the user would."""
        if key in self._cells.keys:
            column = max(self.currentIndex().column(), 0)
            self.setCurrentIndex(self._cells.index(self._cells.keys.index(key), column))

    def follow(self, key: str | None) -> None:
        """Move to a row that was picked elsewhere, without announcing it."""
        if key and key != self.key:
            self._filling = True
            self.select(key)
            self._filling = False

    def text(self, row: int, column: int) -> str:
        """What a cell says."""
        return self._cells.cell(row, column).text

    def fill(
        self,
        headings: Sequence[str | Cell],
        keys: Sequence[str],
        cell: Callable[[int, int], Cell],
        row_headings: Sequence[Cell] = (),
    ) -> None:
        """Show new data. Row headings stay in view as the columns scroll."""
        cells, key, column = self._cells, self.key, max(self.currentIndex().column(), 0)
        titles = [one if isinstance(one, Cell) else Cell(one) for one in headings]
        reshaped = titles != cells.headings or len(keys) != len(cells.keys)
        retitled, cells.row_headings = row_headings != cells.row_headings, row_headings
        self._filling = True
        if reshaped:
            cells.beginResetModel()
        cells.headings, cells.keys, cells.cell, cells.known = titles, keys, cell, {}
        if reshaped:
            cells.endResetModel()
            for section, width in enumerate(self._widths[: len(headings)]):
                if width:
                    self.setColumnWidth(section, width)
                else:
                    self.horizontalHeader().setSectionResizeMode(
                        section, QHeaderView.ResizeMode.Stretch
                    )
        if retitled and keys:
            self.verticalHeader().setVisible(bool(row_headings))
            cells.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(keys) - 1)
        if keys and (reshaped or key != self.key):
            row = keys.index(key) if key in keys else 0
            self.setCurrentIndex(cells.index(row, min(column, len(headings) - 1)))
        self._filling = False
        self.viewport().update()
