"""Small builders. Users' text passes through these, and so is never read as markup."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QKeySequence, QPainter, QPaintEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QPushButton,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from voicecheck.core.wording import sentence
from voicecheck.gui.state.model import StudyModel
from voicecheck.gui.widgets.fitting import resize_within_screen
from voicecheck.gui.widgets.theme import theme
from voicecheck.support.errors import VoicecheckError, explain

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
STRETCH = None
Item = QWidget | QLayout | None | tuple[QWidget | QLayout, int]


def label(text: str = "", style: str = "", *, wrap: bool = True, centred: bool = False) -> QLabel:
    """A label of plain text. `style` names a rule of the theme."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(style)
    if centred:
        made.setAlignment(CENTRE)
    return made


def name_label(text: str = "", style: str = "") -> QLabel:
    """A label that may hold a long name with no space in it, which must not widen the window."""
    made = label(text, style)
    made.setMinimumWidth(1)
    return made


def restyle(widget: QWidget, style: str) -> None:
    """Draw a widget by another rule of the theme."""
    if widget.objectName() != style:
        widget.setObjectName(style)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def literal(text: str) -> str:
    """Text for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Plain text as a tooltip that wraps."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>"


def button(text: str, action: Callable[[], object], style: str = "") -> QPushButton:
    """A button that calls `action`."""
    made = QPushButton(literal(text), autoDefault=False)
    made.setObjectName(style)
    # A click leaves the focus where it was, so that the page's keys stay live.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: action())
    return made


def shortcut(
    parent: QWidget, keys: str, action: Callable[[], object], *, repeat: bool = False
) -> None:
    """Bind keys, which work wherever the focus is for as long as `parent` is shown."""
    made = QShortcut(QKeySequence(keys), parent)
    made.setAutoRepeat(repeat)
    made.activated.connect(action)


def _fill(layout: QBoxLayout, items: Sequence[Item], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)


def row(*items: Item, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    """Items side by side. One that is paired with a number takes that share of the room."""
    _fill(layout := QHBoxLayout(), items, margin, spacing)
    return layout


def column(*items: Item, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    """Items one above another, as in `row`."""
    _fill(layout := QVBoxLayout(), items, margin, spacing)
    return layout


def container(layout: QLayout, style: str = "") -> QWidget:
    """A widget that holds a layout."""
    made = QWidget()
    made.setObjectName(style)
    made.setLayout(layout)
    return made


class Writing(NamedTuple):
    """A line of text that a canvas has found room for."""

    words: str
    area: QRectF
    font: QFont
    quiet: bool = False

    def draw(self, painter: QPainter) -> None:
        """Paint it."""
        painter.setFont(self.font)
        painter.setPen(QColor(theme().quiet if self.quiet else theme().text))
        painter.drawText(self.area, CENTRE | Qt.TextFlag.TextDontClip, self.words)


class Canvas(QWidget):
    """A widget that paints itself."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        """Paint the whole widget."""
        raise NotImplementedError


class View(QWidget):
    """Part of the window that shows the study. Hidden, it does no work."""

    def __init__(self, model: StudyModel) -> None:
        super().__init__()
        self.model = model
        model.changed.connect(self._refresh_if_shown)

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Show the study as it is now."""
        raise NotImplementedError


class Empty(QWidget):
    """What a page shows before it has anything else: what to do next."""

    def __init__(self, title: str, advice: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.title = label(title, "title", centred=True)
        self.advice = label(advice, "quiet", centred=True)
        inner = column(self.title, self.advice, row(STRETCH, *buttons, STRETCH), spacing=14)
        middle = column(STRETCH, row(STRETCH, (inner, 3), STRETCH), STRETCH)
        self.setLayout(column(container(middle, "card")))


class Notes(QTextBrowser):
    """Headed paragraphs of plain text."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._shown = ""

    def show_sections(self, sections: Iterable[tuple[str, Iterable[str]]]) -> None:
        """Show each title over its lines, and keep the place that was being read."""
        style = "white-space: pre-wrap; margin-top: 0; margin-bottom: 7px"
        markup = "".join(
            (f"<p style='{style}'><b>{escape(title)}</b></p>" if title else "")
            + "".join(f"<p style='{style}'>{escape(line)}</p>" for line in lines)
            for title, lines in sections
        )
        if markup != self._shown:
            self._shown, position = markup, self.verticalScrollBar().value()
            self.setHtml(markup)
            self.verticalScrollBar().setValue(position)


class Form(QDialog):
    """A dialog that stays open, and says why, while `submit` raises.

    Its buttons are made first, so a subclass must give its first field the focus.
    """

    def __init__(self, parent: QWidget, title: str, intro: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(600)
        self.fields = QFormLayout()
        self.fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.problem = name_label("", "problem")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setObjectName("primary")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        parts = name_label(intro, "quiet"), (self.fields, 1), self.problem, self.buttons
        self.setLayout(column(*parts, margin=18, spacing=12))
        self.ok.setDefault(True)  # Only now that it is inside the dialog does this take effect.

    def sizeHint(self) -> QSize:
        # Qt would find the height of wrapped text at a width that the dialog never has.
        width = max(super().sizeHint().width(), self.minimumWidth())
        return QSize(width, self.heightForWidth(width))

    def showEvent(self, event: QShowEvent) -> None:
        resize_within_screen(self, self.width(), self.height())
        super().showEvent(event)
        self._name_fields()
        for items in self.findChildren(QListWidget):
            items.doItemsLayout()  # Its rows were measured before the theme had padded them.

    def _name_fields(self) -> None:
        """Qt tells a screen reader a row's label only where its field is a single widget."""
        for number in range(self.fields.rowCount()):
            roles = QFormLayout.ItemRole.LabelRole, QFormLayout.ItemRole.FieldRole
            title, field = (self.fields.itemAt(number, role) for role in roles)
            text = title.widget() if title else None
            parts = field.layout() if field else None
            item = parts.itemAt(0) if parts else None
            if isinstance(text, QLabel) and item and (first := item.widget()):
                first.setAccessibleName(first.accessibleName() or text.text().replace("&", ""))

    def default_to_cancel(self) -> None:
        """Make a stray Enter or Space refuse, and not agree."""
        cancel = self.buttons.button(QDialogButtonBox.StandardButton.Cancel)
        cancel.setDefault(True)
        cancel.setFocus()

    def submit(self) -> None:
        """Act on what was entered."""

    def accept(self) -> None:
        if self.attempt(self.submit):
            super().accept()

    def attempt(self, action: Callable[[], object]) -> bool:
        """Run `action`, and show its error if it raises one. Returns whether it worked."""
        try:
            action()
        except (VoicecheckError, OSError) as error:
            self.problem.setText(sentence(explain(error)))
            return False
        self.problem.clear()
        return True
