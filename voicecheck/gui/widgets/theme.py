"""Colours and the style sheet, in light and dark."""

import os
from dataclasses import asdict, dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from voicecheck.core.ruler import Grade
from voicecheck.core.verdict import Verdict
from voicecheck.present.palette import COLOURS


@dataclass(frozen=True)
class Theme:
    """The colours of light or of dark."""

    dark: bool
    window: str
    card: str
    line: str
    text: str
    quiet: str
    accent: str
    on_accent: str
    wash: str

    def verdict(self, verdict: Verdict) -> QColor:
        """A verdict's colour."""
        return QColor(COLOURS[verdict][self.dark])

    def grade(self, grade: int) -> QColor:
        """The colour of a word that was said this well."""
        off = {Grade.ACCENTED: Verdict.ACCENT_LEAKAGE, Grade.FAR_OFF: Verdict.NEITHER}
        return self.verdict(off[Grade(grade)]) if grade else QColor(self.text)


LIGHT = Theme(
    False, "#f3f4f7", "#ffffff", "#d9dde5", "#1a1f2b", "#5f6b80", "#2563d9", "#fff", "#e3ecfd"
)
DARK = Theme(
    True, "#14171d", "#1e222b", "#353b49", "#e7eaf0", "#9aa4b6", "#6ea2ff", "#10131a", "#26354f"
)
_current = LIGHT

_SHEET = """
QWidget#card, QTextBrowser, QListWidget, QTableView, QPlainTextEdit {{
    background: {card}; border: 1px solid {line}; border-radius: 8px }}
QWidget#sidebar {{ background: {card}; border-right: 1px solid {line} }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0 }}
QLabel#quiet {{ color: {quiet} }}
QLabel#problem {{ color: {problem} }}
QLabel#title {{ font-size: 18px; font-weight: 600 }}
QLabel#heading {{ font-size: 15px; font-weight: 600 }}
QLabel#small {{ color: {quiet}; font-size: 11px }}
QWidget#guide {{ background: {window}; border-radius: 8px }}
QLabel#large {{ font-size: 26px }}
QPushButton {{ background: {card}; border: 1px solid {line}; border-radius: 6px;
    padding: 6px 12px }}
QPushButton:hover, QPushButton:checked {{ background: {wash} }}
QPushButton:focus, QPushButton:checked {{ border-color: {accent} }}
QPushButton:disabled {{ color: {quiet}; background: transparent }}
QPushButton#primary:enabled {{
    background: {accent}; color: {on_accent}; border-color: {accent}; font-weight: 600 }}
QPushButton#primary:focus {{ border-color: {text} }}
QPushButton#page {{ border-color: transparent; text-align: left; padding: 7px 12px;
    font-size: 14px }}
QPushButton#page:checked {{ color: {accent}; font-weight: 600 }}
QPushButton#page:focus {{ border-color: {accent} }}
QPushButton#clip {{ font-size: 22px; padding: 26px 20px; min-width: 150px }}
QLineEdit {{ background: {card}; border: 1px solid {line}; border-radius: 6px; padding: 5px }}
QLineEdit:focus, QListWidget:focus, QTableView:focus, QPlainTextEdit:focus, QTextBrowser:focus {{
    border-color: {accent} }}
QListWidget, QTableView {{ outline: 0; padding: 3px }}
QListWidget::indicator:unchecked, QCheckBox::indicator:unchecked {{
    border: 1px solid {quiet}; border-radius: 2px }}
QListWidget::item {{ padding: 5px }}
QListWidget::item:selected, QTableView::item:selected {{ background: {wash}; color: {text} }}
QTextBrowser {{ padding: 6px }}
QHeaderView {{ background: {card} }}
QHeaderView::section {{
    background: {card}; color: {quiet}; border: 0; border-bottom: 1px solid {line}; padding: 4px }}
QHeaderView::section:vertical {{ border: 0; padding: 0 4px }}
QTableView#named QHeaderView::section:vertical {{ color: {text}; border-right: 1px solid {line} }}
QTableView#named QHeaderView::section:vertical:checked {{ background: {wash} }}
QAbstractScrollArea::corner {{ border: 0 }}
QTableCornerButton::section {{ background: {card}; border: 0 }}
QTabWidget::pane {{ border: 0; margin-top: 4px }}
QTabBar::tab {{ color: {quiet}; padding: 6px 7px; border-bottom: 2px solid transparent }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent} }}
QTabBar::tab:focus {{ background: {wash} }}
QProgressBar {{ background: {line}; border: 0; border-radius: 3px; max-height: 6px }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px }}
QScrollBar {{ background: transparent; border: 0 }}
QScrollBar:vertical {{ width: 10px }} QScrollBar:horizontal {{ height: 10px }}
QScrollBar::handle {{ background: {line}; border-radius: 4px; min-height: 24px; min-width: 24px }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0 }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent }}
"""


def theme() -> Theme:
    """The theme in use."""
    return _current


def faded(colour: QColor | str, opacity: float) -> QColor:
    """A colour that lets the background through."""
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def font(pixels: int, *, bold: bool = False) -> QFont:
    """The application's font at another size."""
    sized = QFont(QApplication.font())
    sized.setPixelSize(pixels)
    sized.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return sized


def follow_system(app: QApplication) -> None:
    """Follow the desktop's theme. VOICECHECK_THEME is for desktops that do not say theirs."""

    def update() -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        wanted = os.environ.get("VOICECHECK_THEME")
        apply(app, DARK if (wanted == "dark" if wanted else system_dark) else LIGHT)

    app.setStyle("Fusion")
    app.setFont(font(13))
    app.styleHints().colorSchemeChanged.connect(update)
    update()


def apply(app: QApplication, chosen: Theme) -> None:
    """Switch to a theme."""
    global _current
    _current = chosen
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), chosen.text),
        ((role.Base, role.AlternateBase, role.ToolTipBase), chosen.card),
        ((role.Highlight, role.Link, role.Accent), chosen.accent),
        ((role.HighlightedText,), chosen.on_accent),
        ((role.PlaceholderText,), chosen.quiet),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(chosen.quiet))
    app.setPalette(palette)
    problem = chosen.verdict(Verdict.NEITHER).name()
    app.setStyleSheet(_SHEET.format(**asdict(chosen), problem=problem))
