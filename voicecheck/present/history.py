"""Each changed result with its date, so that an old answer outlives the files behind it."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime

from voicecheck.core.candidate import ClipScores
from voicecheck.core.details import Details
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, passes
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import percent
from voicecheck.present.export import Json, as_json
from voicecheck.present.summary import NOT_MEASURED, ratio_text
from voicecheck.study.database.connection import Database, now


@dataclass(frozen=True)
class HistoryEntry:
    at: datetime
    result: Json  # As `score --json` prints it, without the clips.

    @property
    def when(self) -> str:
        return self.at.astimezone().strftime("%a %d %b %Y, %H:%M")

    def lines(self) -> list[str]:
        def number(value: float | None) -> str:
            return NOT_MEASURED if value is None else f"{value:.2f}"

        lines = [self.result["headline"]]
        for axis, baseline in self.result["baselines"].items():
            lines.append(
                f"{axis.title()}: floor {number(baseline['floor'])}, ceiling "
                f"{number(baseline['ceiling'])}, passes at "
                f"{percent(self.result['thresholds'][axis])}, scored by {baseline['scorer']}"
            )
        for entry in self.result["candidates"]:
            verdict = ", ".join([Verdict(entry["verdict"]).label, *entry["labels"]])
            ratios = ", ".join(f"{axis} {ratio_text(entry[axis]['ratio'])}" for axis in Axis)
            noted = str(Details(**entry.get("details", {})))
            lines.append(f"{entry['name']}: {verdict}; {ratios}" + (f" ({noted})" if noted else ""))
        return lines


def record(database: Database, result: Result) -> None:
    """Keep a finished result, unless it is the same as the last one."""
    if not result.candidates or any(c.waiting for c in result.candidates) or not database.writable:
        return
    summary, details = as_json(result, clips=False), database.details()
    for entry, candidate in zip(summary["candidates"], result.candidates, strict=True):
        entry["audio"] = _identity([*result.takes, *candidate.clips])
        if candidate.name in details:
            entry["details"] = asdict(details[candidate.name])
    text = json.dumps(summary)
    database.write(
        """INSERT INTO history (at, result) SELECT ?, ?
           WHERE ? IS NOT (SELECT result FROM history ORDER BY id DESC LIMIT 1)""",
        *(now(), text, text),
    )


def entries(database: Database, most: int = -1) -> list[HistoryEntry]:
    """Newest first."""
    rows = database.read("SELECT at, result FROM history ORDER BY id DESC LIMIT ?", most)
    return [HistoryEntry(datetime.fromisoformat(at), json.loads(result)) for at, result in rows]


def second_opinions(database: Database, result: Result) -> dict[str, list[str]]:
    """By candidate, what other scorers made of the very same audio, beside today's."""
    found: dict[str, list[str]] = {}
    audio = {c.name: _identity([*result.takes, *c.clips]) for c in result.candidates}
    for axis in Axis:
        scorer, threshold = result.baselines[axis].scorer, result.thresholds[axis]
        query = "SELECT result FROM history WHERE json_extract(result, ?) != ? ORDER BY id DESC"
        seen = set()
        for (text,) in database.read(query, f"$.baselines.{axis}.scorer", scorer):
            past = json.loads(text)
            other = past["baselines"][axis]["scorer"]
            for entry in past["candidates"]:
                name, theirs = entry["name"], entry[axis]["ratio"]
                if theirs is None or audio.get(name) != entry["audio"] or (name, other) in seen:
                    continue
                seen.add((name, other))
                ours = result.judgements[name].candidate.axes[axis].ratio
                if ours is not None:
                    agree = passes(ours, threshold) == passes(theirs, threshold)
                    found.setdefault(name, []).append(
                        f"The {axis} scorers {'agree' if agree else 'DISAGREE'}: "
                        f"{percent(ours)} by {scorer}, {percent(theirs)} by {other}."
                    )
    return found


def _identity(clips: Iterable[ClipScores]) -> str:
    parts = sorted(f"{clip.sentence} {clip.digest}" for clip in clips)
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
