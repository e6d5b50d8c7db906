"""The manual, read from the Markdown pages that are installed with the package."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from voicecheck.gui.widgets.builders import column, row, shortcut
from voicecheck.gui.widgets.fitting import resize_within_screen
from voicecheck.gui.widgets.theme import faded

FIRST_PAGE = "first-study.md"
_READING_ORDER = (
    FIRST_PAGE,
    "keys.md",
    "importing.md",
    "cloning.md",
    "listening.md",
    "deciding.md",
    "panels.md",
)
_PICTURE = re.compile(r"^!\[.*", re.MULTILINE)  # The only ones are of the window itself.
_GREY = "#808890"  # Faded, it suits either theme.
_PACKAGE = Path(__file__).parents[2]
# A wheel carries docs/ and the README inside the package. A checkout has them beside it.
_ROOT = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parent


def pages() -> list[Path]:
    """The manual's files: those for a first study, then the rest by name, then the README."""
    docs = _ROOT / "docs"
    first = [docs / name for name in _READING_ORDER]
    return [*dict.fromkeys([*first, *sorted(docs.glob("*.md"))]), _ROOT / "README.md"]


class Manual(QDialog):
    """The pages by title, beside the one that is open. It leaves the window usable."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("voicecheck manual")
        self._texts = {path.name: path.read_text(encoding="utf-8") for path in pages()}
        self.contents = QListWidget()
        self.contents.ensurePolished()  # Or its rows are measured before the theme pads them.
        self.contents.setAccessibleName("Pages of the manual")
        self.contents.addItems(
            [text.partition("\n")[0].lstrip("# ") for text in self._texts.values()]
        )
        self.search = QLineEdit(placeholderText="Find (Ctrl+F)")
        self.search.setAccessibleName("Find in the manual; Enter goes to the next")
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName("The page")
        for narrow in (self.contents, self.search):
            narrow.setFixedWidth(190)
        self.setLayout(row(column(self.search, self.contents), self.text, margin=12))
        self.contents.currentRowChanged.connect(self._show_page)
        self.text.anchorClicked.connect(self._follow)
        self.search.returnPressed.connect(self._find_next)
        shortcut(self, "Ctrl+F", self.search.setFocus)
        resize_within_screen(self, 940, 640)
        self.text.setFocus()

    def go_to(self, page: str, anchor: str = "") -> None:
        """Open a page by its file's name, at the heading that a link's anchor names."""
        self.contents.setCurrentRow(list(self._texts).index(page))
        document = self.text.document()
        headings = (block for block in _blocks(document) if block.blockFormat().headingLevel())
        found = next((block for block in headings if _anchor(block.text()) == anchor), None)
        self.text.setTextCursor(QTextCursor(found or document.firstBlock()))
        top = document.documentLayout().blockBoundingRect(found).top() if found else 0
        self.text.verticalScrollBar().setValue(round(top))

    def _show_page(self, number: int) -> None:
        document = QTextDocument(
            self.text
        )  # Styled before it is shown, so that it is laid out once.
        document.setMarkdown(_PICTURE.sub("", list(self._texts.values())[number]))
        _style(document)
        self.text.setDocument(document)

    def _follow(self, link: QUrl) -> None:
        page = link.fileName() or list(self._texts)[self.contents.currentRow()]
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif page in self._texts:
            self.go_to(page, link.fragment())

    def _find_next(self) -> None:
        """Go on through the pages from here, and round to this one's start."""
        words, here, names = self.search.text(), self.contents.currentRow(), list(self._texts)
        if words and not self.text.find(words):
            for page in [*names[here + 1 :], *names[: here + 1]]:
                if words.lower() in self._texts[page].lower():
                    self.go_to(page)
                    if self.text.find(words):
                        return


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _style(document: QTextDocument) -> None:
    """Qt's Markdown takes no style sheet, and is cramped without these."""
    for block in _blocks(document):
        style = block.blockFormat()
        if style.headingLevel():
            style.setTopMargin(18)
            style.setBottomMargin(6)
        elif style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            style.setBackground(faded(_GREY, 0.12))
            style.setNonBreakableLines(False)
        elif not QTextCursor(block).currentTable():
            style.setTopMargin(8)
            style.setBottomMargin(8)
        QTextCursor(block).setBlockFormat(style)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            ruled = table.format()
            ruled.setCellPadding(5)
            ruled.setBorderCollapse(True)
            ruled.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            ruled.setBorderBrush(faded(_GREY, 0.35))
            ruled.setBottomMargin(8)
            table.setFormat(ruled)
