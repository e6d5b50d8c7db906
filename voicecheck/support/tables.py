"""CSV as spreadsheets and people write it, and as spreadsheets safely read it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.files import write_bytes

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 20
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def read_text(path: Path) -> str:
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


def read_table(
    path: Path, columns: Sequence[str], *, free_text: str | None = None
) -> list[tuple[int, dict[str, str]]]:
    """The line number and the named cells of each row.

    Where `free_text` is the file's last column, it may hold unquoted delimiters.
    """
    lines = read_text(path).split("\n")
    if not any(line.strip() for line in lines):
        return []
    skipped, delimiter, header = _find_header(path, lines, columns)
    width = max(index for index, name in enumerate(header) if name) + 1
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
            if any(cell.strip() for cell in cells[width:]):
                if header[width - 1] != free_text:
                    raise VoicecheckError(
                        f"{path}, line {start}: {len(cells)} cells under {width} headings; "
                        f"put quotes round any cell that holds “{delimiter}”"
                    )
                cells[width - 1] = source.split(delimiter, width - 1)[-1].rstrip(delimiter + " ")
            named = dict(zip(header, cells, strict=False))
            row = {column: _unguard(named.get(column, "").strip()) for column in columns}
            # A table pasted from a chat ends in its code fence.
            if any(row.values()) and _names(cells) not in (header, ["```"]):
                rows.append((start, row))
    except csv.Error as error:
        raise VoicecheckError(f"{path}, line {line}: {error}") from error
    return rows


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]


def _find_header(
    path: Path, lines: Sequence[str], columns: Sequence[str]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_MOST_TITLE_LINES], start=1):
        for delimiter in _DELIMITERS:
            cells = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            header = _names(next(cells, []))
            if set(columns) <= set(header):
                if twice := [column for column in columns if header.count(column) > 1]:
                    raise VoicecheckError(f"{path}, line {number}: two columns are “{twice[0]}”")
                return number, delimiter, header
    raise VoicecheckError(f"{path} needs a header row with the columns {', '.join(columns)}")


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([_guard(cell) for cell in row] for row in rows)
    # Without the byte-order mark Excel reads UTF-8 as the local code page.
    write_bytes(path, text.getvalue().encode("utf-8-sig", "replace"))


def _guard(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
