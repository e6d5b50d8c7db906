"""What `score --json` prints, as typed objects.

Each adds the JSON's fields to the core's own type, so it also serves wherever that one does.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from voicecheck.api.arguments import known_candidate
from voicecheck.core.candidate import AxisMean, Candidate, ClipScores
from voicecheck.core.checked import Placed, place
from voicecheck.core.compare import Difference, compare
from voicecheck.core.cost import Cost
from voicecheck.core.details import Method
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Word
from voicecheck.core.settings import Effect, effects, settings_of
from voicecheck.core.verdict import Judgement, Verdict
from voicecheck.present.export import Json, as_json, write_csv
from voicecheck.present.remarks import Records
from voicecheck.present.summary import axis_text

if TYPE_CHECKING:
    from voicecheck.present.decision import Decision


@dataclass(frozen=True, repr=False)
class AxisResult(AxisMean):
    """A candidate's mean on one axis. Without a `ratio`, there is a `reason`."""

    @property
    def low(self) -> float | None:
        """The lower end of the ratio's 95% interval."""
        return self.interval.low if self.interval else None

    @property
    def high(self) -> float | None:
        """The upper end of the ratio's 95% interval."""
        return self.interval.high if self.interval else None

    def __repr__(self) -> str:
        return f"<{axis_text(self)}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class ClipResult(ClipScores):
    """One file, with its place on each axis."""

    verdict: Verdict
    voice: Placed
    pronunciation: Placed
    words: tuple[Word, ...]

    def __repr__(self) -> str:
        return f"<{self.file}: {self.verdict.label}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class CandidateResult(Candidate):
    """One candidate, with its verdict."""

    clips: tuple[ClipResult, ...]
    verdict: Verdict
    confident: bool
    labels: tuple[str, ...]
    next_step: str
    to_settle: tuple[str, ...]
    unbeaten: bool
    voice: AxisResult
    pronunciation: AxisResult
    method: Method | None
    cost: Cost | None
    settings: Mapping[str, str]
    identical_to: tuple[str, ...]

    def __repr__(self) -> str:
        ratios = f"voice {axis_text(self.voice)}, pronunciation {axis_text(self.pronunciation)}"
        return f"<{self.name}: {self.verdict.label}; {ratios}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class StudyResult(Result):
    """The verdicts of a study, or of a table of scores. `result[name]` is one candidate."""

    candidates: tuple[CandidateResult, ...]
    takes: tuple[ClipResult, ...]
    records: Records

    @classmethod
    def of(cls, result: Result, records: Records) -> "StudyResult":
        """Spell out a result's verdicts at its thresholds."""
        spelt: dict[str, Any] = {
            "candidates": tuple(_candidate(result, one) for one in result.judgements.values()),
            "takes": tuple(_clip(result, take) for take in result.takes),
        }
        return cls(**_fields(result, Result) | spelt, records=records)

    def at(self, thresholds: Mapping[Axis, float]) -> "StudyResult":
        """The same scores, judged at other thresholds."""
        return self.of(super().at({**self.thresholds, **thresholds}), self.records)

    @property
    def decision(self) -> "Decision | None":
        """The choice that was last recorded, with what has changed since."""
        return self.records.decision

    @property
    def effects(self) -> list[Effect]:
        """What each setting of a grid does on each axis."""
        return effects(self)

    def compare(self, first: str, second: str) -> dict[str, Difference]:
        """How far the first candidate is ahead of the second on each axis, paired by sentence."""
        return {axis: compare(self, self[first].name, self[second].name, axis) for axis in Axis}

    def to_json(self) -> Json:
        """Exactly what `score --json` prints, ready for `json.dumps`."""
        return as_json(self) | {"decision": self.decision.as_json() if self.decision else None}

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write one row for each candidate."""
        write_csv(self, Path(path))

    def __getitem__(self, name: str) -> CandidateResult:
        by_name = {candidate.name: candidate for candidate in self.candidates}
        return by_name[known_candidate(name, by_name)]

    def __iter__(self) -> Iterator[CandidateResult]:
        return iter(self.candidates)

    def __repr__(self) -> str:
        return f"<{self.headline}>"


def _candidate(result: Result, judged: Judgement) -> CandidateResult:
    candidate, name = judged.candidate, judged.candidate.name
    voice, pronunciation = (AxisResult(**_fields(candidate.axes[a], AxisMean)) for a in Axis)
    clips = tuple(_clip(result, clip) for clip in candidate.clips)
    spelt: dict[str, Any] = {"clips": clips, "misspoken": tuple(c for c in clips if c.misspoken)}
    return CandidateResult(
        **_fields(candidate, Candidate) | spelt,
        verdict=judged.verdict,
        confident=judged.confident,
        labels=judged.labels,
        next_step=judged.next_step,
        to_settle=judged.to_settle,
        unbeaten=name in result.unbeaten,
        voice=voice,
        pronunciation=pronunciation,
        method=result.details_of(name).method,
        cost=result.details_of(name).price,
        settings=settings_of(result, name),
        identical_to=tuple(result.identical.get(name, ())),
    )


def _clip(result: Result, clip: ClipScores) -> ClipResult:
    return ClipResult(
        **_fields(clip, ClipScores),
        verdict=result.clip_verdict(clip),
        voice=place(clip, Axis.VOICE, result.baselines),
        pronunciation=place(clip, Axis.PRONUNCIATION, result.baselines),
        words=clip.scores[Axis.PRONUNCIATION].words,
    )


def _fields(instance: object, kind: type[Any]) -> dict[str, Any]:
    return {field.name: getattr(instance, field.name) for field in fields(kind)}
