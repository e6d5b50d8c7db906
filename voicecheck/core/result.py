"""Everything known about a study, or a table of scores, at one moment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from voicecheck.core import settings
from voicecheck.core.candidate import Candidate, ClipScores
from voicecheck.core.details import Details
from voicecheck.core.headline import Answer, answer, leader
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis, Baselines, Thresholds
from voicecheck.core.verdict import Judgement, Verdict, clip_verdict, judge


def extent(ratios: Iterable[float]) -> tuple[float, float]:
    """The range that a chart needs for these ratios, the floor and the ceiling, with a margin."""
    shown = [0.0, 1.0, *ratios]
    margin = 0.1 * (max(shown) - min(shown))
    return min(shown) - margin, max(shown) + 1.5 * margin


@dataclass(frozen=True)
class Result:
    """The baselines, every clip's scores, and the verdicts that the thresholds give them."""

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
        """The same scores, judged at other thresholds."""
        moved = replace(self, thresholds=thresholds)
        if "identical" in vars(self):  # Slow to find, and a dragged threshold asks on every frame.
            vars(moved)["identical"] = self.identical
        return moved

    def details_of(self, name: str) -> Details:
        """What has been noted about a candidate, which may be nothing."""
        return self.details.get(name) or Details()

    @cached_property
    def judgements(self) -> dict[str, Judgement]:
        """Each candidate's verdict, by name."""
        return {
            c.name: judge(c, self.baselines, self.thresholds, self.details_of(c.name))
            for c in self.candidates
        }

    @property
    def clips(self) -> list[ClipScores]:
        """Every file of the study."""
        clones = (clip for candidate in self.candidates for clip in candidate.clips)
        return [*self.references, *self.takes, *self.others, *self.model_clips, *clones]

    def ratios(self, clip: ClipScores) -> dict[Axis, float | None]:
        """Where one clip sits on each axis."""
        return {axis: self.baselines[axis].ratio(clip.scores[axis].raw) for axis in Axis}

    def clip_verdict(self, clip: ClipScores) -> Verdict:
        """One clip's verdict."""
        return clip_verdict(clip, self.baselines, self.thresholds)

    @cached_property
    def points(self) -> dict[str, tuple[float, float]]:
        """Voice and pronunciation ratios of the candidates that have both."""
        pairs = {c.name: [c.axes[axis].ratio for axis in Axis] for c in self.candidates}
        return {name: (v, p) for name, (v, p) in pairs.items() if v is not None and p is not None}

    def extent(self, axis: Axis, clips: Iterable[ClipScores] = ()) -> tuple[float, float]:
        """The range of ratios that a chart must show on `axis`, with a margin."""
        shown = [self.thresholds[axis]]
        shown += [point[list(Axis).index(axis)] for point in self.points.values()]
        shown += [ratio for clip in clips if (ratio := self.ratios(clip)[axis]) is not None]
        return extent(shown)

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
        """Best first: by verdict, then by the axis that fails, or by voice once both pass."""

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
    def ready(self) -> list[str]:
        """The candidates that are confidently ready, best first."""
        return [judged.candidate.name for judged in self.ranked if judged.confidently_ready]

    @cached_property
    def leader(self) -> str | None:
        """The candidate that the headline is about: the cheapest that is ready, else the best."""
        return leader(self)

    @property
    def answer(self) -> Answer:
        """The headline, in its two parts."""
        return answer(self)

    @property
    def headline(self) -> str:
        """The answer in a sentence or two."""
        return str(self.answer)

    @cached_property
    def systems(self) -> dict[str, str]:
        """By candidate, the system that it is a setting of."""
        return settings.systems([candidate.name for candidate in self.candidates])

    @cached_property
    def identical(self) -> dict[str, list[str]]:
        """By candidate, the others whose audio is the same."""
        return settings.identical(self.candidates)

    def worst_first(self, candidate: Candidate) -> list[ClipScores]:
        """Faulty clips, then by the weaker axis. The unmeasured have no rank and come last."""

        def order(clip: ClipScores) -> tuple[bool, float]:
            ratios = self.ratios(clip).items()
            margins = [r - self.thresholds[axis] for axis, r in ratios if r is not None]
            return not clip.faults, min(margins, default=float("inf"))

        return sorted(candidate.clips, key=order)
