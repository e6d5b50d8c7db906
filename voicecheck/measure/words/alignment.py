"""Lining up two readings frame by frame, and a reading with its letters."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicecheck.audio.clip import Floats

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Warp:
    """The cheapest alignment of two readings, from both starts to both ends."""

    rows: Indices
    columns: Indices
    cost: float  # Mean along the path.
    # The mean cost had the path ended at each earlier column, or at each earlier row.
    cost_to_column: Floats
    cost_to_row: Floats


def warp(a: Floats, b: Floats) -> Warp:
    """Dynamic time warping of unit vectors, `a` by row and `b` by column, on cosine distance.

    A diagonal step counts twice, so that every path weighs rows + columns.
    """
    height, width = len(a), len(b)
    # One table, of costs that turn into totals row by row: it is most of a long clip's memory.
    total = a @ b.T
    np.subtract(1, total, out=total)
    total[0] = np.cumsum(total[0]) + total[0, 0]
    for row in range(1, height):
        here, above = total[row], total[row - 1]
        entered = above + here
        np.minimum(entered[1:], above[:-1] + 2 * here[1:], out=entered[1:])
        # Steps along the row depend on each other; a running minimum does them all at once.
        along = here.cumsum()
        total[row] = np.minimum.accumulate(entered - along) + along
    row, column = height - 1, width - 1
    path = [(row, column)]
    at = total.item
    while row and column:
        up, left = at(row - 1, column), at(row, column - 1)
        # Had the step been straight, this would be the cell's cost; the diagonal pays it twice.
        if at(row - 1, column - 1) + at(row, column) <= 2 * min(up, left):
            row, column = row - 1, column - 1
        elif up <= left:
            row -= 1
        else:
            column -= 1
        path.append((row, column))
    path += [(r, 0) for r in reversed(range(row))] + [(0, c) for c in reversed(range(column))]
    rows, columns = np.array(path[::-1]).T
    return Warp(
        rows,
        columns,
        float(total[-1, -1]) / (height + width),
        total[-1] / (height + 1 + np.arange(width, dtype=np.float32)),
        total[:, -1] / (width + 1 + np.arange(height, dtype=np.float32)),
    )


def force_letters(log_odds: Floats, letters: Indices) -> Indices | None:
    """The likeliest CTC path that spells `letters`, or None where there are too few frames.

    Gives each frame's state: 2k + 1 is letter k, and even states are the blanks between.
    """
    labels = np.zeros(2 * len(letters) + 1, np.intp)
    labels[1::2] = letters
    skip = np.where((labels[2:] != 0) & (labels[2:] != labels[:-2]), 0, -np.inf).astype(np.float32)
    best = log_odds[:, labels]
    best[0, 2:] = -np.inf
    for frame in range(1, len(best)):
        before = best[frame - 1]
        reached = before.copy()
        np.maximum(reached[1:], before[:-1], out=reached[1:])
        np.maximum(reached[2:], before[:-2] + skip, out=reached[2:])
        best[frame] += reached
    state = len(labels) - 2 + int(best[-1, -2:].argmax())
    if not np.isfinite(best[-1, state]):
        return None
    states = [state]
    for frame in range(len(best) - 2, -1, -1):
        lowest = state - 2 if state >= 2 and skip[state - 2] == 0 else max(state - 1, 0)
        state = lowest + int(best[frame, lowest : state + 1].argmax())
        states.append(state)
    return np.array(states[::-1])
