"""A result as the documented JSON and CSV."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from voicecheck.core import settings
from voicecheck.core.candidate import AxisMean, ClipScores
from voicecheck.core.checked import Checked, place
from voicecheck.core.compare import Difference
from voicecheck.core.details import Details
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baseline, Grade, Word
from voicecheck.core.verdict import Judgement
from voicecheck.support.tables import write_table

FORMAT = 1
Json = dict[str, Any]


def as_json(result: Result, *, clips: bool = True) -> Json:
    """A result as JSON. Without `clips`, it is the summary that history keeps."""
    candidates = [_candidate(result, judgement) for judgement in result.judgements.values()]
    whole: Json = {
        "format": FORMAT,
        "headline": result.headline,
        "thresholds": dict(result.thresholds),
        "baselines": {axis: _baseline(result.baselines[axis]) for axis in Axis},
        "candidates": candidates,
    }
    if clips:
        whole["effects"] = [_effect(effect) for effect in settings.effects(result)]
        whole["takes"] = [_clip(result, take) for take in result.takes]
        for entry, candidate in zip(candidates, result.candidates, strict=True):
            entry["clips"] = [
                _clip(result, clip) | {"verdict": result.clip_verdict(clip)}
                for clip in candidate.clips
            ]
    return whole


def checked_json(checked: Checked) -> Json:
    """What `check --json` prints."""
    words = list(map(_word, checked.words))
    return {"format": FORMAT, **asdict(replace(checked, words=())), "words": words}


def cost_json(details: Details) -> Json | None:
    """A cost as it was typed, with its amount and unit where those could be read."""
    read = asdict(details.price) if details.price else {"amount": None, "unit": None}
    return {"text": details.cost, **read} if details.cost else None


def difference_json(difference: Difference) -> Json:
    """A paired difference, in ratios."""
    return {
        "outcome": difference.outcome,
        "mean": difference.mean,
        "low": difference.interval and difference.interval.low,
        "high": difference.interval and difference.interval.high,
        "pairs": len(difference.by_pair),
        "reason": difference.reason,
    }


def money_cells(details: Details) -> Json:
    """A candidate's method and cost, by their CSV headings."""
    cost = cost_json(details) or {}
    return {
        "method": details.method,
        "cost": details.cost,
        "cost_amount": cost.get("amount"),
        "cost_unit": cost.get("unit"),
    }


def write_csv(result: Result, path: Path) -> None:
    """Write one row per candidate. An unmeasured value is an empty cell beside its reason."""
    plain = ["name", "verdict", "confident", "misspoken"]
    per_axis = ["raw", "ratio", "low", "high", "measured", "clips", "reason"]
    entries = as_json(result, clips=False)["candidates"]
    named = list(dict.fromkeys(setting for entry in entries for setting in entry["settings"]))
    header = [
        *plain,
        *(f"{axis}_{key}" for axis in Axis for key in per_axis),
        *("labels", "next_step", "not_measured", "faulty", "faults", "identical_to"),
        *money_cells(Details()),
        *(f"setting_{setting}" for setting in named),
    ]
    rows = [
        [
            *(entry[key] for key in plain),
            *(entry[axis][key] for axis in Axis for key in per_axis),
            "; ".join(entry["labels"]),
            entry["next_step"],
            "; ".join(f"{c.file}: {c.problem}" for c in candidate.clips if c.problem),
            entry["faulty"],
            "; ".join(f"{c.file}: {f.detail}" for c in candidate.faulty for f in c.faults),
            "; ".join(entry["identical_to"]),
            *money_cells(result.details_of(candidate.name)).values(),
            *map(entry["settings"].get, named),
        ]
        for entry, candidate in zip(entries, result.candidates, strict=True)
    ]
    write_table(path, header, rows)


def _baseline(baseline: Baseline) -> Json:
    entry: Json = {"scorer": baseline.scorer, "reason": baseline.reason}
    for name, level in (("floor", baseline.floor), ("ceiling", baseline.ceiling)):
        entry[name] = level and level.mean
        entry[f"{name}_spread"] = level and level.spread
        entry[f"{name}_source"] = level and level.source
    return entry | {"notes": list(baseline.notes)}


def _candidate(result: Result, judgement: Judgement) -> Json:
    candidate, details = judgement.candidate, result.details_of(judgement.candidate.name)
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
        "method": details.method,
        "cost": cost_json(details),
        "settings": dict(settings.settings_of(result, candidate.name)),
        "identical_to": result.identical.get(candidate.name, []),
        **{axis: _axis(candidate.axes[axis]) for axis in Axis},
    }


def _effect(effect: settings.Effect) -> Json:
    plain = ("system", "setting", "baseline", "value", "ignored")
    axes = {axis.value: difference_json(difference) for axis, difference in effect.axes.items()}
    return {key: getattr(effect, key) for key in plain} | axes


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
    return entry | {"words": list(map(_word, clip.scores[Axis.PRONUNCIATION].words))}


def _word(word: Word) -> Json:
    plain = {"text": word.text, "start": word.start, "end": word.end, "score": word.score}
    return plain | {"grade": Grade(word.grade).name.lower()}
