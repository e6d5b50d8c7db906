"""A candidate's clips, and their mean on each axis. Nothing here depends on a threshold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from voicecheck.core.faults import Fault
from voicecheck.core.intervals import Interval, ratio_interval
from voicecheck.core.ruler import Axis, Baseline, Baselines, Score

MINIMUM_MEASURED_PERCENT = 80
WAITING = Score(reason="waiting to be scored")
BEING_SCORED = "the takes are still being scored"
NOT_SCORED = Score(reason="not scored on this axis")  # As other people's pronunciation is not.
TOO_SHORT = Score(reason="too short to judge the voice")


@dataclass(frozen=True)
class ClipScores:
    """One file's score on each axis, and its faults."""

    file: str
    sentence: str | None
    scores: Mapping[Axis, Score]
    digest: str = ""  # Of the file's content.
    holds_speech: bool = False
    faults: tuple[Fault, ...] = ()

    @property
    def too_short(self) -> bool:
        """Whether it is a reply so brief that only its words and sound can be checked."""
        return self.scores[Axis.VOICE].reason == TOO_SHORT.reason

    @cached_property
    def misspoken(self) -> bool:
        return any(fault.kind.is_of_words for fault in self.faults)

    @cached_property
    def waiting(self) -> bool:
        return any(score.reason == WAITING.reason for score in self.scores.values())

    @cached_property
    def problem(self) -> str | None:
        """Why the clip is unmeasured on one axis or both."""
        reasons = (s.reason for s in self.scores.values() if s.reason and s != NOT_SCORED)
        return "; ".join(dict.fromkeys(reasons)) or None


@dataclass(frozen=True)
class AxisMean:
    raw: float | None
    ratio: float | None
    interval: Interval | None
    by_sentence: Mapping[str, float]
    measured: int
    clips: int
    reason: str | None


class Leak(NamedTuple):
    """A word that a candidate says the user's way."""

    word: str
    times: int
    sound: str = ""  # What goes wrong in it, such as "r and l", where the scorer can tell.


@dataclass(frozen=True)
class Candidate:
    name: str
    clips: tuple[ClipScores, ...]
    axes: Mapping[Axis, AxisMean]
    misspoken: tuple[ClipScores, ...]
    waiting: int
    leaks: tuple[Leak, ...] = ()

    @cached_property
    def faulty(self) -> tuple[ClipScores, ...]:
        return tuple(clip for clip in self.clips if clip.faults)


def summarise(
    name: str,
    clips: Sequence[ClipScores],
    baselines: Baselines,
    leaks: tuple[Leak, ...] = (),
) -> Candidate:
    return Candidate(
        name,
        tuple(clips),
        {axis: _axis_mean(clips, axis, baselines[axis]) for axis in Axis},
        misspoken=tuple(clip for clip in clips if clip.misspoken),
        waiting=sum(clip.waiting for clip in clips),
        leaks=leaks,
    )


def sentence_means(clips: Iterable[ClipScores], axis: Axis) -> dict[str, float]:
    """Several seeds or takes of one sentence count as one sentence."""
    raws = defaultdict(list)
    for clip in clips:
        if (raw := clip.scores[axis].raw) is not None:
            raws[clip.sentence or clip.file].append(raw)
    return {sentence: fmean(values) for sentence, values in raws.items()}


def commonest_reason(scores: Iterable[Score]) -> str | None:
    reasons = Counter(score.reason for score in scores if score.reason)
    return reasons.most_common(1)[0][0] if reasons else None


def _axis_mean(clips: Sequence[ClipScores], axis: Axis, baseline: Baseline) -> AxisMean:
    scores = [clip.scores[axis] for clip in clips]
    measured = [score for score in scores if score.raw is not None]
    counted = [clip.scores[axis] for clip in clips if not clip.too_short]
    if not measured or 100 * len(measured) < MINIMUM_MEASURED_PERCENT * len(counted):
        reason = commonest_reason(counted or scores) or "there are no clips"
        if measured:
            reason = (
                f"only {len(measured)} of {len(counted)} clips were measured, and "
                f"{MINIMUM_MEASURED_PERCENT}% are needed (most often: {reason})"
            )
        return AxisMean(None, None, None, {}, len(measured), len(clips), reason)
    by_sentence = sentence_means(clips, axis)
    raw = fmean(by_sentence.values())
    ratio = baseline.ratio(raw)
    columns = zip(*(score.by_take for score in measured if score.by_take), strict=True)
    interval = ratio_interval(by_sentence, baseline, [fmean(column) for column in columns])
    no_scale = None if ratio is not None else baseline.reason or "the ratio is too large to state"
    return AxisMean(raw, ratio, interval, by_sentence, len(measured), len(clips), no_scale)
