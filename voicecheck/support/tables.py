"""CSV as spreadsheets and people write it, and as spreadsheets safely read it."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.files import write_bytes

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 20
_SENTENCE_END = re.compile(r"[.?!…][\"'’”)]*\s*$")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def read_text(path: Path) -> str:
    """A UTF-8 file's text, or an error that names the cause."""
    try:
        if path.stat().st_size > limits.TABLE_BYTES:
            raise VoicecheckError(f"{path} is over the limit of {limits.TABLE_BYTES >> 20} MB")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise VoicecheckError(
            f"{path} is not UTF-8 text; save it again as UTF-8 (in Excel, “CSV UTF-8”)"
        ) from error
    except OSError as error:
        raise VoicecheckError(f"{path} cannot be read: {error.strerror}") from error
    if "\0" in text:
        raise VoicecheckError(f"{path} is not UTF-8 text; save it again as UTF-8")
    return text


@dataclass(frozen=True)
class _Table:
    delimiter: str
    header: list[str]
    rows: list[tuple[int, list[str]]]  # The line number, and a cell for each heading.


def read_table(
    path: Path, columns: Sequence[str], *, free_text: str | None = None
) -> list[tuple[int, dict[str, str]]]:
    """The line number and the named cells of each row.

    Where `free_text` is the file's last column, it may hold unquoted delimiters.
    """
    table = _parse(path, columns, free_text)
    places = {column: _names(table.header).index(column) for column in columns}
    rows = (
        (line, {column: _unguard(cells[place].strip()) for column, place in places.items()})
        for line, cells in table.rows
    )
    return [(line, row) for line, row in rows if any(row.values())]


def _parse(path: Path, columns: Sequence[str], free_text: str | None) -> _Table:
    lines = read_text(path).split("\n")
    if not any(line.strip() for line in lines):
        return _Table(",", list(columns), [])
    skipped, delimiter, header = _find_header(path, lines, columns)
    names = _names(header)
    width = max(index for index, name in enumerate(names) if name) + 1
    body = (line.rstrip(" ") + "\n" for line in lines[skipped:])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=False)
    rows = []
    line = skipped + 1
    try:
        for cells in reader:
            start, line = line, skipped + reader.line_num + 1
            source = "\n".join(lines[start - 1 : line - 1])
            if line - start > 1 and source.count('"') % 2:
                raise VoicecheckError(f"{path}, line {start}: a quotation mark is never closed")
            # A table pasted from a chat ends in its code fence.
            if _names(cells) in (names, ["```"]):
                continue
            if any(cell.strip() for cell in cells[width:]):
                if names[width - 1] != free_text:
                    raise VoicecheckError(
                        f"{path}, line {start}: {len(cells)} cells under {width} headings; "
                        f"put quotes round any cell that holds “{delimiter}”"
                    )
                cells[width - 1] = source.split(delimiter, width - 1)[-1].rstrip(delimiter + " ")
            cells = (cells + [""] * width)[:width]
            if free_text and _runs_on(cells[names.index(free_text) :], source, delimiter):
                raise VoicecheckError(
                    f"{path}, line {start}: the {free_text} “{cells[names.index(free_text)]}” "
                    f"seems to run on into the next column; put quotes round the whole {free_text}"
                )
            rows.append((start, cells))
    except csv.Error as error:
        raise VoicecheckError(f"{path}, line {line}: {error}") from error
    return _Table(delimiter, header[:width], rows)


def _runs_on(cells: Sequence[str], source: str, delimiter: str) -> bool:
    """Whether the first cell is an unquoted sentence, cut short at its own punctuation."""
    text, rest = cells[0], [cell.strip() for cell in cells[1:] if cell.strip()]
    if delimiter not in ",;" or not (text and rest) or text + delimiter not in source:
        return False
    if _SENTENCE_END.search(text):
        return False
    ends_later = any(map(_SENTENCE_END.search, rest))
    # Programs write no space after a delimiter, and people who do so write one after each.
    if f"{text}{delimiter} " in source:
        return ends_later or f"{delimiter} {text}" not in source
    return ends_later and text[-1].isdigit() and rest[0][:3].isdigit()  # 1,084 chairs.


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]


def _find_header(
    path: Path, lines: Sequence[str], columns: Sequence[str]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_MOST_TITLE_LINES], start=1):
        for delimiter in _DELIMITERS:
            reader = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            header = _names(cells := next(reader, []))
            if set(columns) <= set(header):
                if twice := [column for column in columns if header.count(column) > 1]:
                    raise VoicecheckError(f"{path}, line {number}: two columns are “{twice[0]}”")
                return number, delimiter, cells
    raise VoicecheckError(f"{path} needs a header row with the columns {', '.join(columns)}")


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a CSV file that a spreadsheet opens as it is meant."""
    _write(path, [header, *([_guard(cell) for cell in row] for row in rows)])


def write_column(path: Path, key: str, column: str, values: Mapping[str, str]) -> None:
    """Write a row for each key with its value, keeping any other columns that the file has."""
    old = _parse(path, [key, column], column) if path.exists() else _Table(",", [key, column], [])
    at_key, at_column = map(_names(old.header).index, (key, column))
    kept = {_unguard(cells[at_key].strip()): cells for _, cells in reversed(old.rows)}
    rows: list[Sequence[object]] = [old.header]
    for name, value in values.items():
        row: list[object] = list(kept.get(name, [""] * len(old.header)))
        row[at_key], row[at_column] = _guard(name), _guard(value)
        rows.append(row)
    # Quotes show where the text ends, when columns follow it.
    _write(path, rows, old.delimiter, quote_all=at_column < len(old.header) - 1)


def _write(
    path: Path, rows: Iterable[Sequence[object]], delimiter: str = ",", *, quote_all: bool = False
) -> None:
    text = io.StringIO()
    quoting: Literal[0, 1] = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    # Without the byte-order mark Excel reads UTF-8 as the local code page.
    write_bytes(path, text.getvalue().encode("utf-8-sig", "replace"))


def _guard(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
