"""A result as the documented JSON and CSV."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from voicecheck.core.candidate import AxisMean, ClipScores
from voicecheck.core.checked import place
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baseline, Grade
from voicecheck.core.verdict import Judgement
from voicecheck.support.tables import write_table

FORMAT = 1
Json = dict[str, Any]


def as_json(result: Result, *, clips: bool = True) -> Json:
    candidates = [_candidate(result, judgement) for judgement in result.judgements.values()]
    whole: Json = {
        "format": FORMAT,
        "headline": result.headline,
        "thresholds": dict(result.thresholds),
        "baselines": {axis: _baseline(result.baselines[axis]) for axis in Axis},
        "candidates": candidates,
    }
    if clips:
        whole["takes"] = [_clip(result, take) for take in result.takes]
        for entry, candidate in zip(candidates, result.candidates, strict=True):
            entry["clips"] = [
                _clip(result, clip) | {"verdict": result.clip_verdict(clip)}
                for clip in candidate.clips
            ]
    return whole


def write_csv(result: Result, path: Path) -> None:
    """One row per candidate. An unmeasured value is an empty cell beside its reason."""
    plain = ["name", "verdict", "confident", "misspoken"]
    per_axis = ["raw", "ratio", "low", "high", "measured", "clips", "reason"]
    header = [*plain, *(f"{axis}_{key}" for axis in Axis for key in per_axis)]
    rows = [
        [
            *(entry[key] for key in plain),
            *(entry[axis][key] for axis in Axis for key in per_axis),
            "; ".join(entry["labels"]),
            entry["next_step"],
            "; ".join(f"{c.file}: {c.problem}" for c in candidate.clips if c.problem),
            entry["faulty"],
            "; ".join(f"{c.file}: {f.detail}" for c in candidate.faulty for f in c.faults),
        ]
        for entry, candidate in zip(
            as_json(result, clips=False)["candidates"], result.candidates, strict=True
        )
    ]
    write_table(path, [*header, "labels", "next_step", "not_measured", "faulty", "faults"], rows)


def _baseline(baseline: Baseline) -> Json:
    entry: Json = {"scorer": baseline.scorer, "reason": baseline.reason}
    for name, level in (("floor", baseline.floor), ("ceiling", baseline.ceiling)):
        entry[name] = level and level.mean
        entry[f"{name}_spread"] = level and level.spread
        entry[f"{name}_source"] = level and level.source
    return entry | {"notes": list(baseline.notes)}


def _candidate(result: Result, judgement: Judgement) -> Json:
    candidate = judgement.candidate
    return {
        "name": candidate.name,
        "verdict": judgement.verdict,
        "confident": judgement.confident,
        "labels": list(judgement.labels),
        "misspoken": len(candidate.misspoken),
        "faulty": len(candidate.faulty),
        "next_step": judgement.next_step,
        "to_settle": list(judgement.to_settle),
        "unbeaten": candidate.name in result.unbeaten,
        "leaks": [leak._asdict() for leak in candidate.leaks],
        **{axis: _axis(candidate.axes[axis]) for axis in Axis},
    }


def _axis(mean: AxisMean) -> Json:
    return {
        "raw": mean.raw,
        "ratio": mean.ratio,
        "low": mean.interval and mean.interval.low,
        "high": mean.interval and mean.interval.high,
        "measured": mean.measured,
        "clips": mean.clips,
        "reason": mean.reason,
    }


def _clip(result: Result, clip: ClipScores) -> Json:
    entry: Json = {"file": clip.file, "sentence": clip.sentence, "misspoken": clip.misspoken}
    entry["faults"] = [asdict(fault) for fault in clip.faults]
    for axis in Axis:
        entry[axis] = vars(place(clip, axis, result.baselines))
    entry["words"] = [
        {
            "text": word.text,
            "start": word.start,
            "end": word.end,
            "score": word.score,
            "grade": Grade(word.grade).name.lower(),
        }
        for word in clip.scores[Axis.PRONUNCIATION].words
    ]
    return entry
