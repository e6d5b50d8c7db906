"""The judgement of one clip."""

from dataclasses import dataclass

from voicecheck.core.candidate import TOO_SHORT, ClipScores
from voicecheck.core.faults import Fault
from voicecheck.core.ruler import Axis, Baselines, Thresholds, Word
from voicecheck.core.verdict import Verdict, clip_verdict


@dataclass(frozen=True)
class Placed:
    """Where a clip sits on one axis. Without a ratio, there is a reason."""

    raw: float | None
    ratio: float | None
    reason: str | None


@dataclass(frozen=True)
class Checked:
    """Whether one clip can be shipped, and why."""

    passed: bool
    verdict: Verdict
    faults: tuple[Fault, ...]
    voice: Placed
    pronunciation: Placed
    labels: tuple[str, ...]
    words: tuple[Word, ...]


def place(clip: ClipScores, axis: Axis, baselines: Baselines) -> Placed:
    score, baseline = clip.scores[axis], baselines[axis]
    return Placed(score.raw, baseline.ratio(score.raw), score.reason or baseline.reason)


def judge_clip(clip: ClipScores, baselines: Baselines, thresholds: Thresholds) -> Checked:
    """A clip passes if it is ready, or is a short reply with no fault."""
    verdict = clip_verdict(clip, baselines, thresholds)
    return Checked(
        passed=verdict is Verdict.READY or (clip.too_short and not clip.faults),
        verdict=verdict,
        faults=clip.faults,
        voice=place(clip, Axis.VOICE, baselines),
        pronunciation=place(clip, Axis.PRONUNCIATION, baselines),
        labels=(str(TOO_SHORT.reason),) if clip.too_short else (),
        words=clip.scores[Axis.PRONUNCIATION].words,
    )
