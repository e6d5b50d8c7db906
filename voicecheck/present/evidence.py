"""A result as history and decisions keep it, and what changed between two of those.

Evidence is what `score --json` prints without the clips, plus digests of the audio. Studies hold
evidence from earlier releases, so whatever format 1 lacked is optional here.
"""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from voicecheck.core.candidate import ClipScores
from voicecheck.core.details import Details
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import count, listed, percent
from voicecheck.present.export import Json, as_json
from voicecheck.present.summary import NOT_MEASURED, ratio_text

_LEAST_MOVE = 0.005  # Another processor gives slightly other numbers for the same audio.


def evidence_of(result: Result) -> Json:
    """What is kept of a result."""
    kept = as_json(result, clips=False)
    kept["own_audio"] = _digest([*result.references, *result.takes])
    for entry, candidate in zip(kept["candidates"], result.candidates, strict=True):
        entry["audio"] = audio_of(result, candidate.name)
        entry["own_audio"] = _digest(candidate.clips)
        if candidate.name in result.details:
            entry["details"] = asdict(result.details[candidate.name])
    return kept


def audio_of(result: Result, name: str) -> str:
    """A digest of the audio behind a candidate's ratios: its clips and the takes."""
    return _digest([*result.takes, *result.judgements[name].candidate.clips])


def describe(evidence: Json) -> list[str]:
    """The headline, then a line for each axis and each candidate."""
    lines = [str(evidence["headline"])]
    for axis in Axis:
        baseline = evidence["baselines"][axis]
        lines.append(
            f"{axis.title()}: floor {_level(baseline['floor'])}, ceiling "
            f"{_level(baseline['ceiling'])}, passes at "
            f"{percent(evidence['thresholds'][axis])}, scored by {baseline['scorer']}"
        )
    for entry in evidence["candidates"]:
        noted = _noted(entry)
        lines.append(f"{entry['name']}: {standing(entry)}" + (f" ({noted})" if noted else ""))
    return lines


def standing(entry: Json) -> str:
    """One candidate's verdict and ratios, and how many of its clips had faults."""
    ratios = ", ".join(f"{axis} {ratio_text(entry[axis]['ratio'])}" for axis in Axis)
    faulty = entry.get("faulty", entry.get("misspoken"))
    return f"{_verdict(entry)}; {ratios}" + (
        f"; faults in {count(faulty, 'clip')}" if faulty else ""
    )


def changes(old: Json, new: Json, *, notes: bool = True) -> list[str]:
    """What differs, a sentence for each. Ratios by different scorers are never compared."""
    one_scale = [a for a in Axis if old["baselines"][a]["scorer"] == new["baselines"][a]["scorer"]]
    found = list(_ruler_changes(old, new, one_scale))
    before, after = ({entry["name"]: entry for entry in e["candidates"]} for e in (old, new))
    if added := [f"{n} ({_verdict(entry)})" for n, entry in after.items() if n not in before]:
        found.append(f"Added: {listed(added)}.")
    if removed := [name for name in before if name not in after]:
        found.append(f"Removed: {listed(removed)}.")
    for name in filter(before.__contains__, after):
        if parts := list(_candidate_changes(before[name], after[name], one_scale, notes)):
            found.append(f"{name}: {'; '.join(parts)}.")
    return found


def _ruler_changes(old: Json, new: Json, one_scale: list[Axis]) -> Iterator[str]:
    if _differ(old, new, "own_audio"):
        yield "The takes or the reference changed."
    for axis in Axis:
        was, now = old["baselines"][axis], new["baselines"][axis]
        if axis not in one_scale:
            yield f"The {axis} scorer changed from {was['scorer']} to {now['scorer']}."
        for end in ("floor", "ceiling") if axis in one_scale else ():
            if _moved(was[end], now[end]) and _level(was[end]) != _level(now[end]):
                yield f"The {axis} {end} moved from {_level(was[end])} to {_level(now[end])}."
        was, now = old["thresholds"][axis], new["thresholds"][axis]
        if was != now:
            yield f"The {axis} threshold moved from {percent(was)} to {percent(now)}."


def _candidate_changes(old: Json, new: Json, one_scale: list[Axis], notes: bool) -> Iterator[str]:
    if _verdict(old) != _verdict(new):
        yield f"was “{_verdict(old)}”, now “{_verdict(new)}”"
    for axis in one_scale:
        was, now = old[axis]["ratio"], new[axis]["ratio"]
        if _moved(was, now) and ratio_text(was) != ratio_text(now):
            yield f"{axis} from {ratio_text(was)} to {ratio_text(now)}"
    if _differ(old, new, "faulty"):
        yield f"clips with faults from {old['faulty']} to {new['faulty']}"
    if _differ(old, new, "own_audio"):
        yield "its clips changed"
    elif "own_audio" not in old and _differ(old, new, "audio"):
        yield "its clips or the takes changed"
    if notes and _noted(old) != _noted(new):
        yield f"now noted as “{_noted(new)}”"
    elif not notes:
        was, now = (Details(**entry.get("details", {})) for entry in (old, new))
        if (was.method, was.cost) != (now.method, now.cost):
            yield f"now noted as “{Details(method=now.method, cost=now.cost)}”"


def _differ(old: Json, new: Json, key: str) -> bool:
    return key in old and key in new and old[key] != new[key]


def _moved(old: float | None, new: float | None) -> bool:
    return old != new if old is None or new is None else abs(new - old) >= _LEAST_MOVE


def _verdict(entry: Json) -> str:
    return ", ".join([Verdict(entry["verdict"]).label, *entry["labels"]])


def _noted(entry: Json) -> str:
    return str(Details(**entry.get("details", {})))


def _level(value: float | None) -> str:
    return NOT_MEASURED if value is None else f"{value:.2f}"


def _digest(clips: Iterable[ClipScores]) -> str:
    parts = sorted(f"{clip.sentence} {clip.digest}" for clip in clips)
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]
