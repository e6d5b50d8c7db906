"""From two ratios and two thresholds to a quadrant and a next step."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from voicecheck.core.candidate import AxisMean, Candidate, ClipScores
from voicecheck.core.details import Details, Method
from voicecheck.core.faults import FaultKind
from voicecheck.core.ruler import Axis, Baseline, Baselines, Thresholds, passes
from voicecheck.core.wording import count, listed, sentence

PROVISIONAL = "provisional"
TOO_CLOSE = "too close to call"
_MOST_WORTH_ADDING = 200
# Of a candidate's clips: faults in more cost a ready verdict its confidence, and then itself.
_DOUBTFUL_PERCENT, _FAULTY_PERCENT = 5, 20


class Verdict(StrEnum):
    """What a candidate or a clip is, best first."""

    READY = "ready"
    FAULTY = "faulty"
    ACCENT_LEAKAGE = "accent_leakage"
    NOT_YOUR_VOICE = "not_your_voice"
    NEITHER = "neither"
    NOT_MEASURED = "not_measured"

    @property
    def label(self) -> str:
        """The verdict as a heading."""
        return self.replace("_", " ").capitalize()


# Keyed by whether voice and pronunciation pass.
QUADRANTS = {
    (True, True): Verdict.READY,
    (True, False): Verdict.ACCENT_LEAKAGE,
    (False, True): Verdict.NOT_YOUR_VOICE,
    (False, False): Verdict.NEITHER,
}
_NEXT_STEPS = {
    Verdict.READY: (
        "Confirm by blind listening. If it is zero-shot, you need not pay for training; note its "
        "method for a firm answer."
    ),
    Verdict.FAULTY: "Voice and pronunciation pass, so mend the faults before you pay for anything.",
    Verdict.ACCENT_LEAKAGE: (
        "Try a cross-lingual mode, a reference in your own language, or converting a native "
        "reading to your voice. Do not train on your own accented English."
    ),
    Verdict.NOT_YOUR_VOICE: (
        "Try a cleaner or longer reference. If that fails, training or voice conversion is worth "
        "pricing."
    ),
    Verdict.NEITHER: "Check the reference and its transcript, then try another system.",
}
_NEXT_STEPS_BY_METHOD: dict[tuple[Verdict, Method | None], str] = {
    (Verdict.READY, Method.ZERO_SHOT): (
        "Zero-shot is enough. Confirm by blind listening; do not pay for training."
    ),
    (Verdict.READY, Method.TRAINED): (
        "Confirm by blind listening, against your best zero-shot candidate."
    ),
    (Verdict.ACCENT_LEAKAGE, Method.TRAINED): (
        "Training on your own English teaches it your accent. Train on recordings in your own "
        "language, or convert a native reading to your voice."
    ),
    (Verdict.NOT_YOUR_VOICE, Method.TRAINED): (
        "Training has not caught your voice. Try more or cleaner recordings, or another checkpoint."
    ),
    (Verdict.NEITHER, Method.TRAINED): (
        "Check the training recordings and their transcripts, then try another system."
    ),
}


def quadrant(ratios: Mapping[Axis, float | None], thresholds: Thresholds) -> Verdict:
    """The verdict of two ratios, before faults are counted."""
    voice, pronunciation = ratios[Axis.VOICE], ratios[Axis.PRONUNCIATION]
    if voice is None or pronunciation is None:
        return Verdict.NOT_MEASURED
    return QUADRANTS[
        passes(voice, thresholds[Axis.VOICE]), passes(pronunciation, thresholds[Axis.PRONUNCIATION])
    ]


def clip_verdict(clip: ClipScores, baselines: Baselines, thresholds: Thresholds) -> Verdict:
    """One clip's quadrant. With a fault it is never ready."""
    found = quadrant({a: baselines[a].ratio(clip.scores[a].raw) for a in Axis}, thresholds)
    return Verdict.FAULTY if found is Verdict.READY and clip.faults else found


def commonest_fault(candidate: Candidate) -> tuple[FaultKind, list[ClipScores]] | None:
    """The kind of fault that most of a candidate's clips have, and those clips."""
    clips = defaultdict(list)
    for clip in candidate.faulty:
        for kind in dict.fromkeys(fault.kind for fault in clip.faults):
            clips[kind].append(clip)
    return max(clips.items(), key=lambda item: len(item[1]), default=None)


@dataclass(frozen=True)
class Judgement:
    """A candidate's verdict at given thresholds."""

    candidate: Candidate
    verdict: Verdict
    labels: tuple[str, ...]
    confident: bool
    next_step: str
    to_settle: tuple[str, ...]

    @property
    def confidently_ready(self) -> bool:
        """Whether it is ready, with no label or fault to doubt it."""
        return self.verdict is Verdict.READY and self.confident

    @property
    def title(self) -> str:
        """The verdict in words, with its labels and its counts of faults."""
        misspoken = len(self.candidate.misspoken)
        counts = {"misspoken": misspoken, "faulty": len(self.candidate.faulty) - misspoken}
        remarks = [*self.labels, *(f"{n} {what}" for what, n in counts.items() if n)]
        return self.verdict.label + (f" ({', '.join(remarks)})" if remarks else "")


def judge(
    candidate: Candidate, baselines: Baselines, thresholds: Thresholds, details: Details
) -> Judgement:
    """A candidate's verdict, how sure it is, and what to do next."""
    axes = candidate.axes
    verdict = quadrant({axis: mean.ratio for axis, mean in axes.items()}, thresholds)
    if verdict is Verdict.NOT_MEASURED:
        steps = [_fault_step(candidate), _what_is_missing(candidate)]
        return Judgement(candidate, verdict, (), False, " ".join(filter(None, steps)), ())
    labels, to_settle = [], []
    if any(mean.interval is None for mean in axes.values()):
        labels.append(PROVISIONAL)
        to_settle.append("Add clones of at least three sentences to get an interval.")
    close = [a for a, m in axes.items() if m.interval and m.interval.crosses(thresholds[a])]
    if close:
        labels.append(TOO_CLOSE)
        to_settle += [_how_to_settle(a, axes[a], baselines[a], thresholds[a]) for a in close]
    faulty, clips = len(candidate.faulty), len(candidate.clips)
    if verdict is Verdict.READY and faulty >= 2 and 100 * faulty > _FAULTY_PERCENT * clips:
        verdict = Verdict.FAULTY
    unreliable = verdict is Verdict.READY and (
        bool(candidate.misspoken) or 100 * faulty > _DOUBTFUL_PERCENT * clips
    )
    cure = details.accent_cure if verdict is Verdict.ACCENT_LEAKAGE else ""
    usual = _NEXT_STEPS_BY_METHOD.get((verdict, details.method), _NEXT_STEPS[verdict])
    steps = [cure and sentence(cure), usual]
    steps.insert(0 if unreliable else len(steps), _fault_step(candidate))
    step = " ".join(filter(None, steps))
    confident = not labels and not unreliable
    return Judgement(candidate, verdict, tuple(labels), confident, step, tuple(to_settle))


def _fault_step(candidate: Candidate) -> str:
    if not (found := commonest_fault(candidate)):
        return ""
    kind, clips = found
    files = listed([clip.file.rpartition("/")[2] for clip in clips])
    return f"Found {kind.label} in {count(len(clips), 'clip')}: {files}. {kind.cure}"


def _what_is_missing(candidate: Candidate) -> str:
    axes_by_reason: dict[str, list[str]] = {}
    for axis, mean in candidate.axes.items():
        if mean.reason:
            axes_by_reason.setdefault(mean.reason, []).append(axis)
    return " ".join(
        sentence(f"{listed(axes)} not measured: {reason}")
        for reason, axes in axes_by_reason.items()
    )


def _how_to_settle(axis: Axis, mean: AxisMean, baseline: Baseline, threshold: float) -> str:
    """Variance falls with the number of sentences, so solve for a margin that just clears."""
    assert mean.interval and baseline.ceiling
    interval = mean.interval
    wanted = max(((interval.centre - threshold) / interval.margin) ** 2, 1e-6)
    parts = {
        "cloned sentence": (1 - interval.baseline_share, len(mean.by_sentence)),
        "take": (interval.baseline_share, len(baseline.ceiling.values)),
    }
    plans = [{noun: have * (1 / wanted - 1) for noun, (share, have) in parts.items() if share}]
    for noun, (share, have) in parts.items():
        if (room := wanted - (1 - share)) > 0:
            plans.append({noun: have * (share / room - 1)})
    plan = min(plans, key=lambda more: sum(more.values()))
    if sum(plan.values()) > _MOST_WORTH_ADDING:
        return sentence(f"{axis} sits on the threshold, so more clips will not settle it: listen")
    more = listed([count(max(1, math.ceil(n)), f"more {noun}") for noun, n in plan.items()])
    return f"About {more} should settle {axis}."
