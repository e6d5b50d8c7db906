"""Each candidate across many people, every one of whom is judged on their own ruler."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from voicecheck.core.compare import Difference, Outcome
from voicecheck.core.details import Details, Method
from voicecheck.core.headline import Answer, cheapest, money_answer
from voicecheck.core.result import Result
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis, Thresholds, passes
from voicecheck.core.shares import MOST_WORTH_ADDING, more_to_settle, share_interval
from voicecheck.core.verdict import Judgement, Verdict, commonest_fault
from voicecheck.core.votes import SIGNIFICANCE, p_text, sign_test
from voicecheck.core.wording import count, listed, percent

DEFAULT_TARGET = 0.9


@dataclass(frozen=True)
class PersonVerdict:
    """One candidate's verdict for one person. Unless it is ready, there is a reason."""

    verdict: Verdict
    confident: bool = False
    voice: float | None = None
    pronunciation: float | None = None
    reason: str | None = None
    faulty: int = 0  # How many clips have a fault. A few do not stop it being ready.

    @property
    def measured(self) -> bool:
        """Whether it counts towards the candidate's share."""
        return self.verdict is not Verdict.NOT_MEASURED

    def ratio(self, axis: Axis) -> float | None:
        """The ratio on one axis."""
        return self.voice if axis is Axis.VOICE else self.pronunciation


@dataclass(frozen=True)
class Person:
    """What a panel keeps of one study: no clips, so that its memory does not grow with them."""

    name: str
    verdicts: Mapping[str, PersonVerdict] = field(default_factory=dict)
    details: Mapping[str, Details] = field(default_factory=dict)
    thresholds: Thresholds = field(default_factory=lambda: DEFAULT_THRESHOLDS)
    problem: str | None = None  # Why the study could not be read.

    @classmethod
    def of(cls, name: str, result: Result) -> "Person":
        """Summarise a study's result."""
        verdicts, details = {}, {}
        for candidate, judged in result.judgements.items():
            matched = unicodedata.normalize("NFC", candidate)  # Studies come from any system.
            voice, pronunciation = (judged.candidate.axes[axis].ratio for axis in Axis)
            reason, faulty = _reason(judged, result.thresholds), len(judged.candidate.faulty)
            verdicts[matched] = PersonVerdict(
                judged.verdict, judged.confident, voice, pronunciation, reason, faulty
            )
            details[matched] = result.details_of(candidate)
        return cls(name, verdicts, details, result.thresholds)

    def verdict(self, candidate: str) -> PersonVerdict:
        """A candidate's verdict, which is "not measured" where this person has none."""
        return self.verdicts.get(candidate) or PersonVerdict(
            Verdict.NOT_MEASURED, reason=self.problem or "the study has no clips of this candidate"
        )


class Standing(StrEnum):
    """Where a candidate's interval lies against the target share."""

    MEETS = "meets"
    UNSETTLED = "unsettled"
    MISSES = "misses"
    NOT_MEASURED = "not_measured"


@dataclass(frozen=True)
class PanelCandidate:
    """One candidate across the panel. `people` counts only those who were measured."""

    name: str
    people: int
    ready: int
    low: float | None
    high: float | None
    standing: Standing
    more_people: int | None  # Who would settle the target. None if too many, or nobody measured.
    verdicts: Mapping[str, Verdict]
    failures: Mapping[str, str]  # By person, why.
    unmeasured: Mapping[str, str]
    details: Details

    @property
    def share(self) -> float | None:
        """The share of measured people for whom it is ready."""
        return self.ready / self.people if self.people else None

    @property
    def interval_text(self) -> str:
        """The interval in percent, rounded outwards, or nothing if nobody was measured."""
        if self.low is None or self.high is None:
            return ""
        return f"{math.floor(100 * self.low)} to {math.ceil(100 * self.high)}%"

    @property
    def ready_for(self) -> str:
        """The share in words, with its interval."""
        if not self.people:
            return "nobody who could be measured"
        apart = f"; {len(self.unmeasured)} not measured" if self.unmeasured else ""
        people = count(self.people, "person")
        return f"{self.ready} of {people} (95% interval {self.interval_text}{apart})"


@dataclass(frozen=True)
class Comparison:
    """Two candidates on the people for whom both were measured."""

    first: str
    second: str
    people: int
    only_first: tuple[str, ...]  # The people for whom the first is ready and the second is not.
    only_second: tuple[str, ...]
    axes: Mapping[Axis, Difference]

    @property
    def p(self) -> float:
        """McNemar's exact test: the sign test on the people for whom only one is ready."""
        return sign_test(len(self.only_first), len(self.only_second))

    @property
    def outcome(self) -> Outcome:
        """Whether the first is ready for more people than the second."""
        if not self.people:
            return Outcome.NOT_MEASURED
        if self.p >= SIGNIFICANCE:
            return Outcome.UNCLEAR
        return Outcome.BETTER if len(self.only_first) > len(self.only_second) else Outcome.WORSE

    def __str__(self) -> str:
        if not self.people:
            return f"{self.outcome}: nobody was measured on both"
        return (
            f"{self.outcome}: of {count(self.people, 'person')}, only {self.first} is ready for "
            f"{len(self.only_first)} and only {self.second} for {len(self.only_second)} "
            f"({p_text(self.p)})"
        )


@dataclass(frozen=True, repr=False)
class Tally:
    """Everybody's verdicts, counted against the share of people that a candidate must serve."""

    studies: tuple[Person, ...]
    target: float = DEFAULT_TARGET

    @property
    def people(self) -> list[str]:
        """Everybody's name, measured or not."""
        return [person.name for person in self.studies]

    @property
    def problems(self) -> dict[str, str]:
        """By person, why their study could not be read."""
        return {person.name: person.problem for person in self.studies if person.problem}

    @cached_property
    def candidates(self) -> list[PanelCandidate]:
        """Best first: by the lower end of the interval, so that a lucky few do not lead."""
        names = dict.fromkeys(name for person in self.studies for name in person.verdicts)
        return sorted(
            map(self._count, names), key=lambda c: (not c.people, -(c.low or 0), -c.people, c.name)
        )

    @cached_property
    def thresholds(self) -> Thresholds:
        """The thresholds that most people are judged at, for drawing one chart of them all."""
        used = Counter(tuple(p.thresholds.items()) for p in self.studies if not p.problem)
        return dict(used.most_common(1)[0][0]) if used else DEFAULT_THRESHOLDS

    @property
    def target_text(self) -> str:
        """The target as a percentage."""
        return f"{100 * self.target:g}%"

    @property
    def leader(self) -> PanelCandidate | None:
        """The cheapest candidate that meets the target, or else the best."""
        if meeting := self._meeting:
            return meeting[cheapest(list(meeting), self._details)[0]]
        return next(iter(self.candidates), None)

    @property
    def answer(self) -> Answer:
        """The answer for everybody, and what it means for training."""
        best, target = self.leader, self.target_text
        if best is None:
            return Answer("There are no clones to judge yet.")
        if not best.people:
            return Answer("No candidate could be measured for anybody yet.")
        if best.standing is Standing.UNSETTLED:
            how = ", with training" if best.details.method is Method.TRAINED else ""
            return Answer(f"{best.name} is ready for {best.ready_for}{how}.", self.to_settle(best))
        if best.standing is Standing.MISSES:
            return Answer(
                f"No candidate is known to be ready for {target} of people.",
                f"The best, {best.name}, is ready for {best.ready_for}.",
            )
        is_cheapest = cheapest(list(self._meeting), self._details)[1]
        money = money_answer(best.details, is_cheapest, f" for at least {target} of people")
        grounds = f"It is ready for {best.ready_for}.{self._on_training(best)}"
        return Answer(f"{best.name} {money}", grounds)

    @property
    def headline(self) -> str:
        """The answer as one paragraph."""
        return str(self.answer)

    def to_settle(self, candidate: PanelCandidate) -> str:
        """How a candidate stands against the target, and what would settle it."""
        if candidate.standing is Standing.NOT_MEASURED:
            return "Nobody could be measured."
        if candidate.standing is not Standing.UNSETTLED:
            return f"It {candidate.standing} the target of {self.target_text}."
        if candidate.more_people is None:
            return (
                f"Its share is so near {self.target_text} that {MOST_WORTH_ADDING:,} more people "
                "would not settle it."
            )
        side = "meets" if candidate.ready > self.target * candidate.people else "misses"
        return (
            f"At this rate, about {count(candidate.more_people, 'more person')} would show that it "
            f"{side} the target of {self.target_text}."
        )

    def points(self, candidate: str) -> Iterator[tuple[str, PersonVerdict, tuple[float, float]]]:
        """Each person who has both ratios for a candidate, with their verdict and those ratios."""
        for person in self.studies:
            found = person.verdict(candidate)
            if found.voice is not None and found.pronunciation is not None:
                yield person.name, found, (found.voice, found.pronunciation)

    def compare(self, first: str, second: str) -> Comparison:
        """Compare two candidates, paired by person."""
        pairs = {p.name: (p.verdict(first), p.verdict(second)) for p in self.studies}
        both = {name: (a, b) for name, (a, b) in pairs.items() if a.measured and b.measured}
        ready = {name: [v.verdict is Verdict.READY for v in pair] for name, pair in both.items()}
        differences: dict[Axis, dict[str, float]] = {axis: {} for axis in Axis}
        for axis, by_person in differences.items():
            for name, (a, b) in pairs.items():
                if (ours := a.ratio(axis)) is not None and (theirs := b.ratio(axis)) is not None:
                    by_person[name] = ours - theirs
        return Comparison(
            first,
            second,
            len(both),
            tuple(name for name, (a, b) in ready.items() if a and not b),
            tuple(name for name, (a, b) in ready.items() if b and not a),
            {axis: Difference.of(found, "person") for axis, found in differences.items()},
        )

    @property
    def _meeting(self) -> dict[str, PanelCandidate]:
        return {c.name: c for c in self.candidates if c.standing is Standing.MEETS}

    @property
    def _details(self) -> dict[str, Details]:
        return {candidate.name: candidate.details for candidate in self.candidates}

    def _on_training(self, best: PanelCandidate) -> str:
        if best.details.method is not Method.TRAINED:
            return ""
        rivals = [c for c in self.candidates if c.people and c.details.method is not Method.TRAINED]
        if not rivals:
            return " Measure a zero-shot candidate to see whether training is needed."
        hopeful = next((c for c in rivals if c.standing is not Standing.MISSES), None)
        if hopeful is None:
            return (
                f" Only training reached it: {rivals[0].name} is ready for {rivals[0].ready_for}."
            )
        if hopeful.standing is Standing.MEETS:
            return ""
        return f" Before you pay, settle {hopeful.name}, which is ready for {hopeful.ready_for}."

    def _count(self, name: str) -> PanelCandidate:
        found = {person.name: person.verdict(name) for person in self.studies}
        people = sum(one.measured for one in found.values())
        ready = sum(one.verdict is Verdict.READY for one in found.values())
        low = high = more = None
        standing = Standing.NOT_MEASURED
        if people:
            low, high = share_interval(ready, people)
            more = more_to_settle(ready, people, self.target)
            settled = Standing.MEETS if ready > self.target * people else Standing.MISSES
            standing = settled if more == 0 else Standing.UNSETTLED
        reasons = {person: one.reason for person, one in found.items() if one.reason}
        return PanelCandidate(
            *(name, people, ready, low, high, standing, more),
            verdicts={person: one.verdict for person, one in found.items()},
            failures={person: why for person, why in reasons.items() if found[person].measured},
            unmeasured={p: why for p, why in reasons.items() if not found[p].measured},
            details=_agreed([p.details[name] for p in self.studies if name in p.details]),
        )

    def __repr__(self) -> str:
        return f"<{self.headline}>"


def _agreed(noted: list[Details]) -> Details:
    """The method and the cost, where all the studies that give one give the same."""
    methods, costs = {d.method for d in noted if d.method}, {d.cost for d in noted if d.cost}
    return Details(
        method=methods.pop() if len(methods) == 1 else None,
        cost=costs.pop() if len(costs) == 1 else "",
    )


def _reason(judged: Judgement, thresholds: Thresholds) -> str | None:
    """Why a candidate is not ready for one person."""
    if judged.verdict is Verdict.READY:
        return None
    axes = judged.candidate.axes
    if judged.verdict is Verdict.NOT_MEASURED:
        causes = list(dict.fromkeys(mean.reason for mean in axes.values() if mean.reason))
    else:
        causes = [
            f"{axis} {percent(mean.ratio)}"
            for axis, mean in axes.items()
            if mean.ratio is not None and not passes(mean.ratio, thresholds[axis])
        ]
    if fault := commonest_fault(judged.candidate):
        causes.append(f"{fault[0].label} in {count(len(fault[1]), 'clip')}")
    return "; ".join([*causes, *filter(None, [listed(judged.labels)])])
