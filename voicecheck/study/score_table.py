"""Verdicts for a table of numbers from any scorer."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from voicecheck.core.candidate import ClipScores, summarise
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baselines, Score, Thresholds
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import read_table

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_LARGEST = 1e100  # Sums and squares of anything larger would overflow.


def judge_table(path: Path, baselines: Baselines, thresholds: Thresholds) -> Result:
    clips = defaultdict(list)
    for line, row in read_table(path, ["name", *Axis]):
        where = f"{path}, line {line}"
        if not row["name"]:
            raise VoicecheckError(f"{where}: the row has scores but no name")
        scores = {axis: _score(row[axis], where) for axis in Axis}
        name = unicodedata.normalize("NFC", row["name"])
        clips[name].append(ClipScores(f"{path.name}:{line}", None, scores))
    candidates = tuple(summarise(name, rows, baselines) for name, rows in clips.items())
    return Result(baselines, candidates, thresholds)


def _score(cell: str, where: str) -> Score:
    cell = cell.replace("\N{MINUS SIGN}", "-")
    if _THOUSANDS_OR_DECIMAL.fullmatch(cell):
        raise VoicecheckError(
            f"{where}: “{cell}” could be thousands or a decimal; write it with a point or without"
        )
    if _NUMBER.fullmatch(cell) and abs(number := float(cell.replace(",", "."))) < _LARGEST:
        return Score(number)
    if re.match(r"\W*\d", cell) and not _NUMBER.fullmatch(cell):
        raise VoicecheckError(f"{where}: “{cell}” is not a plain number, such as 0.62")
    return Score(reason=f"“{cell}” is not a number" if cell else "the cell is blank")
