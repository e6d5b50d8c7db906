"""A result in words and table cells, the same for the terminal, the window and the report."""

from collections import defaultdict
from collections.abc import Iterable

from voicecheck.core.candidate import AxisMean, Candidate, ClipScores
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baseline, Level
from voicecheck.core.wording import listed, percent, sentence

NOT_MEASURED = "not measured"
UNBEATEN_MARK = "★"
UNBEATEN_LEGEND = f"{UNBEATEN_MARK} No other candidate beats it on both axes."
COLUMNS = ("Candidate", "Verdict", "Voice", "Pronunciation", "Measured")


def ratio_text(ratio: float | None) -> str:
    return NOT_MEASURED if ratio is None else percent(ratio)


def axis_text(mean: AxisMean) -> str:
    spread = (
        mean.interval and f" ({percent(mean.interval.low)[:-1]} to {percent(mean.interval.high)})"
    )
    return ratio_text(mean.ratio) + (spread or "")


def coverage(candidate: Candidate) -> str:
    return f"{min(mean.measured for mean in candidate.axes.values())}/{len(candidate.clips)}"


def marked_name(result: Result, name: str) -> str:
    stands_out = name in result.unbeaten and len(result.points) > 1
    return f"{name} {UNBEATEN_MARK}" if stands_out else name


def table_rows(result: Result) -> list[tuple[str, ...]]:
    return [
        (
            marked_name(result, judged.candidate.name),
            judged.title,
            *(axis_text(judged.candidate.axes[axis]) for axis in Axis),
            coverage(judged.candidate),
        )
        for judged in result.ranked
    ]


def level_text(level: Level | None) -> str:
    if level is None:
        return NOT_MEASURED
    return f"{level.mean:.2f}" + ("" if level.spread is None else f" ± {level.spread:.2f}")


def baseline_lines(baseline: Baseline) -> list[str]:
    """What the floor and the ceiling are, and what each was measured from."""
    lines = [
        f"{name} {level_text(level)}" + (f": {level.source}" if level and level.source else "")
        for name, level in (("Floor", baseline.floor), ("Ceiling", baseline.ceiling))
    ]
    if baseline.reason:
        lines.append(sentence(f"No scale: {baseline.reason}"))
    return [*lines, *baseline.notes]


def leak_text(candidate: Candidate) -> str | None:
    """The words that leak, grouped by the sound that goes wrong in them."""
    by_sound = defaultdict(list)
    for leak in candidate.leaks:
        by_sound[leak.sound].append(leak.word)
    groups = [f"{sound}{sound and ': '}{', '.join(words)}" for sound, words in by_sound.items()]
    return f"Said your way, not the model's: {'; '.join(groups)}." if groups else None


def fault_lines(clips: Iterable[ClipScores]) -> list[str]:
    """Each fault, with its file and its place in it."""
    return [
        f"{clip.file}{'' if f.start is None else f' at {f.start:.1f} s'}: {f.detail}"
        for clip in clips
        for f in clip.faults
    ]


def advice(result: Result, name: str) -> list[str]:
    judged = result.judgements[name]
    return [judged.next_step, *judged.to_settle, *filter(None, [leak_text(judged.candidate)])]


def clip_text(result: Result, clip: ClipScores) -> str:
    ratios = ", ".join(f"{axis} {ratio_text(r)}" for axis, r in result.ratios(clip).items())
    return f"{ratios} ({clip.problem})" if clip.problem else ratios


def unmeasured(clips: Iterable[ClipScores]) -> list[str]:
    """Each reason, with the files that it applies to."""
    files = defaultdict(list)
    for clip in clips:
        if clip.problem and not clip.waiting:
            files[clip.problem + (" (misspoken)" if clip.misspoken else "")].append(clip.file)
    return [f"{listed(names)}: {reason}" for reason, names in files.items()]
