"""Reading a CSV of numbers from any scorer."""

import re
import unicodedata
from pathlib import Path

from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baselines, Score, Thresholds
from voicecheck.core.score_table import Row, judge_rows
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import read_table

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def judge_table(path: Path, baselines: Baselines, thresholds: Thresholds) -> Result:
    """Judge a CSV with the columns name, voice and pronunciation."""
    rows = []
    for line, row in read_table(path, ["name", *Axis]):
        where = f"{path}, line {line}"
        if not row["name"]:
            raise VoicecheckError(f"{where}: the row has scores but no name")
        voice, pronunciation = (_score(row[axis], where) for axis in Axis)
        rows.append(Row(row["name"], voice, pronunciation, f"{path.name}:{line}"))
    return judge_rows(rows, baselines, thresholds)


def _score(cell: str, where: str) -> Score:
    cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    if _THOUSANDS_OR_DECIMAL.fullmatch(cell):
        raise VoicecheckError(
            f"{where}: “{cell}” could be thousands or a decimal; write it with a point or without"
        )
    if _NUMBER.fullmatch(cell):
        return Score(float(cell.replace(",", ".")))
    if re.match(r"\W*\d", cell):
        raise VoicecheckError(f"{where}: “{cell}” is not a plain number, such as 0.62")
    return Score(reason=f"“{cell}” is not a number" if cell else "the cell is blank")
