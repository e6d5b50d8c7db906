"""What counts as a number, and how alike two vectors are."""

import math
from collections.abc import Sequence
from numbers import Real


def as_number(value: object) -> float | None:
    """A finite real number as a float, and anything else as None. Never 0 for "missing"."""
    if isinstance(value, bool) or not isinstance(value, Real):
        return None
    try:
        return float(value) if math.isfinite(value) else None
    except OverflowError:
        return None


def cosine(a: Sequence[float], b: Sequence[float]) -> float | None:
    """Cosine similarity, or None where it has no meaning, as for a vector of zeros."""
    if len(a) != len(b):
        raise ValueError(f"vectors of {len(a)} and {len(b)} values cannot be compared")
    length_a, length_b = math.hypot(*a), math.hypot(*b)
    if not (0 < length_a < math.inf and 0 < length_b < math.inf):
        return None
    total = math.fsum(x / length_a * (y / length_b) for x, y in zip(a, b, strict=True))
    return max(-1.0, min(1.0, total))
