"""Whether a clip is far too fast or slow for a model reading."""

import numpy as np

from voicecheck.core.faults import Fault, FaultKind
from voicecheck.measure.inspection import Inspection
from voicecheck.measure.networks.prepared import FRAME_SECONDS

# Phones a second, without pauses. Natives read at about 13.
_FASTEST, _SLOWEST = 20.0, 7.5
# Learners read slowly too, and an accent is never a fault, so only native speech can be too slow.
_NATIVE = 0.55
_WITHOUT_MARGINS = 1.25  # What leaving out short pauses and the clip's ends adds to a rate.
_FEWEST_PHONES = 12


def phones_a_second(inspection: Inspection) -> float | None:
    """Counted from the text, between phones that no pause parts, since haste swallows sounds."""
    aligned = inspection.words.aligned
    labels = inspection.words.path.labels
    listed = (labels > 0) & (np.diff(labels, prepend=0) != 0)
    steps = np.diff(
        np.flatnonzero(inspection.usable & np.where(labels < 0, aligned.heard, listed).astype(bool))
    )
    if len(steps) < _FEWEST_PHONES:
        return None
    unbroken = steps[steps <= 3.5 * np.median(steps)]
    # An accent can bunch the marks up, so the rate over all the speech has to agree.
    overall = (len(steps) + 1) / inspection.usable.sum()
    return float(min(1 / unbroken.mean(), _WITHOUT_MARGINS * overall) / FRAME_SECONDS)


def wrong_pace(inspection: Inspection) -> Fault | None:
    if (rate := phones_a_second(inspection)) is None:
        return None
    if rate > _FASTEST or (rate < _SLOWEST and inspection.heard.mean_nativeness > _NATIVE):
        how = "fast" if rate > _FASTEST else "slow"
        return Fault(FaultKind.PACE, f"it is far too {how}, at {rate:.0f} sounds a second")
    return None
