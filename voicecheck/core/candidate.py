"""A candidate's clips, and their mean on each axis. Nothing here depends on a threshold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from voicecheck.core.intervals import Interval, ratio_interval
from voicecheck.core.ruler import Axis, Baseline, Baselines, Score

MINIMUM_MEASURED_PERCENT = 80
WAITING = Score(reason="waiting to be scored")
BEING_SCORED = "the takes are still being scored"
NOT_SCORED = Score(reason="not scored on this axis")  # As other people's pronunciation is not.


@dataclass(frozen=True)
class ClipScores:
    file: str
    sentence: str | None
    scores: Mapping[Axis, Score]
    digest: str = ""  # Of the file's content.
    holds_speech: bool = False

    @cached_property
    def misspoken(self) -> bool:
        return any(score.misspoken for score in self.scores.values())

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


@dataclass(frozen=True)
class Candidate:
    name: str
    clips: tuple[ClipScores, ...]
    axes: Mapping[Axis, AxisMean]
    misspoken: tuple[ClipScores, ...]
    waiting: int
    leaks: tuple[tuple[str, int], ...] = ()  # Words said the user's way, and how often.


def summarise(
    name: str,
    clips: Sequence[ClipScores],
    baselines: Baselines,
    leaks: tuple[tuple[str, int], ...] = (),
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
    if not measured or 100 * len(measured) < MINIMUM_MEASURED_PERCENT * len(clips):
        reason = commonest_reason(scores) or "there are no clips"
        if measured:
            reason = (
                f"only {len(measured)} of {len(clips)} clips were measured, and "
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
