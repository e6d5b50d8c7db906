"""Each changed result with its date, so that an old answer outlives the files behind it."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import pairwise

from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, passes
from voicecheck.core.wording import percent
from voicecheck.measure.scorers import Scorers
from voicecheck.present import evidence
from voicecheck.present.export import Json
from voicecheck.study.database import history as rows
from voicecheck.study.database.connection import Database


@dataclass(frozen=True)
class HistoryEntry:
    """One earlier result."""

    number: int
    at: datetime
    result: Json  # As `score --json` prints it, without the clips.
    changes: tuple[str, ...] = ()  # Since the entry before it.

    @property
    def title(self) -> str:
        """Its number, and its time in the reader's zone."""
        return f"{self.number}. {self.at.astimezone():%a %d %b %Y, %H:%M}"

    def lines(self) -> list[str]:
        """The result in words, and then what had changed."""
        changed = [f"Changed: {change}" for change in self.changes]
        return [*evidence.describe(self.result), *changed]

    def changes_since(self, earlier: "HistoryEntry") -> list[str]:
        """What differs from another entry, a sentence for each."""
        return evidence.changes(earlier.result, self.result)


def record(database: Database, result: Result) -> None:
    """Keep a finished result, unless it is the same as the last one."""
    if not result.candidates or any(c.waiting for c in result.candidates) or not database.writable:
        return
    kept = evidence.evidence_of(result)
    for axis, baseline in kept["baselines"].items():
        baseline["built_in"] = baseline["scorer"] == _built_in_names()[axis]
    rows.add_result(database, json.dumps(kept))


def entries(database: Database, most: int | None = None) -> list[HistoryEntry]:
    """The study's results, newest first."""
    found = []
    for number, at, result in rows.results(database, -1 if most is None else most + 1):
        with database.skipping_damage(f"history entry {number}"):
            entry = HistoryEntry(number, datetime.fromisoformat(at), json.loads(result))
            entry.lines()  # It reads every field that is needed, and so finds any damage.
            found.append(entry)
    compared = [replace(new, changes=tuple(new.changes_since(old))) for new, old in pairwise(found)]
    return [*compared, *found[-1:]][:most]


def second_opinions(database: Database, result: Result) -> dict[str, list[str]]:
    """By candidate, what other scorers made of the very same audio, beside today's."""
    found: dict[str, list[str]] = {}
    for axis in Axis:
        scorer, threshold = result.baselines[axis].scorer, result.thresholds[axis]
        for (name, other), theirs in _other_ratios(database, result, axis).items():
            if (ours := result.judgements[name].candidate.axes[axis].ratio) is not None:
                agree = passes(ours, threshold) == passes(theirs, threshold)
                found.setdefault(name, []).append(
                    f"The {axis} scorers {'agree' if agree else 'DISAGREE'}: "
                    f"{percent(ours)} by {scorer}, {percent(theirs)} by {other}."
                )
    return found


def _other_ratios(database: Database, result: Result, axis: Axis) -> dict[tuple[str, str], float]:
    """The newest ratio for today's audio, by candidate and scorer."""
    others = rows.results_of_other_scorers(database, axis, result.baselines[axis].scorer)
    audio = {name: evidence.audio_of(result, name) for name in result.judgements if others}
    ratios: dict[tuple[str, str], float] = {}
    for number, text in others:
        with database.skipping_damage(f"history entry {number}"):
            past = json.loads(text)
            baseline = past["baselines"][axis]
            # An older built-in scorer has been replaced, so it is no second opinion. Format 1
            # does not say which kind a scorer was.
            if baseline.get("built_in", True) and baseline["scorer"] != _built_in_names()[axis]:
                continue
            for entry in past["candidates"]:
                name, ratio = entry["name"], entry[axis]["ratio"]
                if ratio is not None and audio.get(name) == entry["audio"]:
                    ratios.setdefault((name, baseline["scorer"]), float(ratio))
    return ratios


@cache
def _built_in_names() -> dict[Axis, str]:
    from voicecheck.measure.meter import Meter

    meter = Meter(Scorers())
    return {Axis.VOICE: meter.voice.name, Axis.PRONUNCIATION: meter.pronunciation.name}
