"""Everything known about a study, or a table of scores, at one moment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from voicecheck.core.candidate import Candidate, ClipScores
from voicecheck.core.details import Details
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis, Baselines, Thresholds
from voicecheck.core.verdict import Judgement, Verdict, clip_verdict, commonest_fault, judge
from voicecheck.core.wording import count, listed


@dataclass(frozen=True)
class Result:
    baselines: Baselines
    candidates: tuple[Candidate, ...]
    thresholds: Thresholds = field(default_factory=lambda: DEFAULT_THRESHOLDS)
    takes: tuple[ClipScores, ...] = ()
    others: tuple[ClipScores, ...] = ()
    model_clips: tuple[ClipScores, ...] = ()
    references: tuple[ClipScores, ...] = ()
    sentences: Mapping[str, str] = field(default_factory=dict)
    details: Mapping[str, Details] = field(default_factory=dict)

    def at(self, thresholds: Thresholds) -> "Result":
        return replace(self, thresholds=thresholds)

    @cached_property
    def judgements(self) -> dict[str, Judgement]:
        return {
            c.name: judge(c, self.baselines, self.thresholds, self.details.get(c.name, Details()))
            for c in self.candidates
        }

    @property
    def clips(self) -> list[ClipScores]:
        clones = (clip for candidate in self.candidates for clip in candidate.clips)
        return [*self.references, *self.takes, *self.others, *self.model_clips, *clones]

    def ratios(self, clip: ClipScores) -> dict[Axis, float | None]:
        return {axis: self.baselines[axis].ratio(clip.scores[axis].raw) for axis in Axis}

    def clip_verdict(self, clip: ClipScores) -> Verdict:
        return clip_verdict(clip, self.baselines, self.thresholds)

    @cached_property
    def points(self) -> dict[str, tuple[float, float]]:
        """Voice and pronunciation ratios of the candidates that have both."""
        pairs = {c.name: [c.axes[axis].ratio for axis in Axis] for c in self.candidates}
        return {name: (v, p) for name, (v, p) in pairs.items() if v is not None and p is not None}

    def extent(self, axis: Axis, clips: Iterable[ClipScores] = ()) -> tuple[float, float]:
        """The range of ratios that a chart must show on `axis`, with a margin."""
        shown = [0.0, 1.0, self.thresholds[axis]]
        shown += [point[list(Axis).index(axis)] for point in self.points.values()]
        shown += [ratio for clip in clips if (ratio := self.ratios(clip)[axis]) is not None]
        margin = 0.1 * (max(shown) - min(shown))
        return min(shown) - margin, max(shown) + 1.5 * margin

    @cached_property
    def unbeaten(self) -> frozenset[str]:
        """The candidates that no other beats on both axes."""
        found, best = set(), float("-inf")
        for name, (_, pronunciation) in sorted(
            self.points.items(), key=lambda item: (-item[1][0], item[1][1])
        ):
            if pronunciation >= best:
                found.add(name)
                best = pronunciation
        return frozenset(found)

    @cached_property
    def ranked(self) -> list[Judgement]:
        """By verdict. Within one, by the axis that fails, or by voice once both pass."""

        def order(judgement: Judgement) -> tuple[object, ...]:
            name, verdict = judgement.candidate.name, judgement.verdict
            voice, pronunciation = self.points.get(name, (0.0, 0.0))
            return (
                list(Verdict).index(verdict),
                verdict is Verdict.READY and not judgement.confident,
                -(pronunciation if verdict is Verdict.ACCENT_LEAKAGE else voice),
                -pronunciation,
                name,
            )

        return sorted(self.judgements.values(), key=order)

    @property
    def headline(self) -> str:
        """The answer in one sentence."""
        if not self.candidates:
            return "There are no clones to judge yet."
        best = self.ranked[0]
        name = best.candidate.name
        fault = commonest_fault(best.candidate)
        has_fault = fault and f"has {fault[0].label} in {count(len(fault[1]), 'clip')}"
        if best.verdict is Verdict.NOT_MEASURED:
            return "No candidate could be measured" + (
                f": {name} {has_fault}." if fault else " yet."
            )
        if best.verdict is Verdict.FAULTY:
            return f"No candidate is ready: {name} passes on both axes, but {has_fault}."
        if best.verdict is not Verdict.READY:
            return "No candidate is ready: " + _NOT_READY[best.verdict].format(name)
        if best.confident:
            return f"{name} is ready: zero-shot is enough."
        doubts = [f"the verdict is {label}" for label in best.labels]
        if has_fault:
            doubts.append(f"it {has_fault}")
        return f"{name} looks ready, but {listed(doubts)}."

    def worst_first(self, candidate: Candidate) -> list[ClipScores]:
        """Faulty clips, then by the weaker axis. The unmeasured have no rank and come last."""

        def order(clip: ClipScores) -> tuple[bool, float]:
            ratios = self.ratios(clip).items()
            margins = [r - self.thresholds[axis] for axis, r in ratios if r is not None]
            return not clip.faults, min(margins, default=float("inf"))

        return sorted(candidate.clips, key=order)


_NOT_READY = {
    Verdict.ACCENT_LEAKAGE: (
        "{} has your voice but not model English, so try a cross-lingual mode before any training."
    ),
    Verdict.NOT_YOUR_VOICE: (
        "{} has model English but not your voice, so try a better reference, then price training."
    ),
    Verdict.NEITHER: "check the reference and its transcript, then try another system.",
}
