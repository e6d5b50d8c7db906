"""Fitting names into pixels, and windows onto the screen."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from PySide6.QtCore import QMargins, QSize
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QComboBox, QWidget

from voicecheck.gui.widgets.theme import font
from voicecheck.present.labels import short_labels

_FRAME = QMargins(4, 32, 4, 4)  # A window's title bar and borders are not known until it is shown.


def fitted_labels(
    names: Iterable[str], pixels: float, size: int = 13, *, bold: bool = False
) -> Mapping[str, str]:
    """Each name cut to what differs. Give every name, so that none is taken for a hidden one."""
    return _fitted(tuple(sorted(set(names))), pixels, size, bold)


@lru_cache(maxsize=32)  # A dragged threshold asks on every frame.
def _fitted(names: tuple[str, ...], pixels: float, size: int, bold: bool) -> Mapping[str, str]:
    return short_labels(names, pixels, QFontMetrics(font(size, bold=bold)).horizontalAdvance)


def resize_within_screen(window: QWidget, width: int, height: int) -> None:
    """Give a window this size, or as much of it as the screen has."""
    room = window.screen().availableGeometry().marginsRemoved(_FRAME)
    window.resize(QSize(width, height).boundedTo(room.size()))


def name_box(accessible_name: str) -> QComboBox:
    """A list to choose from, which a long name does not widen."""
    box = QComboBox()
    box.setAccessibleName(accessible_name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box
