"""A result in words and table cells, the same for the terminal, the window and the report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from voicecheck.core import settings
from voicecheck.core.candidate import AxisMean, Candidate, ClipScores
from voicecheck.core.checked import Checked
from voicecheck.core.details import Details
from voicecheck.core.faults import Fault
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baseline, Level
from voicecheck.core.verdict import Verdict
from voicecheck.core.wording import count, listed, percent, sentence
from voicecheck.present.palette import SHAPES

NOT_MEASURED = "not measured"
_MOST_SETTING_COLUMNS = 6
_STAR = "★"
STAR_LEGEND = f"{_STAR} Ready, and unbeaten on both axes."
LEGEND = f"0% is the floor and 100% the ceiling. Brackets hold 95% intervals. {STAR_LEGEND}"
_ABOVE_THE_CEILING = {
    Axis.VOICE: "closer than your own takes",
    Axis.PRONUNCIATION: "above the model readings",
}
_BELOW_THE_FLOOR = {
    Axis.VOICE: "less like you than strangers",
    Axis.PRONUNCIATION: "more accented than you",
}


def ratio_text(ratio: float | None) -> str:
    """A ratio as a percentage, if there is one."""
    return NOT_MEASURED if ratio is None else percent(ratio)


def axis_text(mean: AxisMean) -> str:
    """A candidate's ratio, with its interval in brackets."""
    spread = (
        mean.interval and f" ({percent(mean.interval.low)[:-1]} to {percent(mean.interval.high)})"
    )
    return ratio_text(mean.ratio) + (spread or "")


def beyond(result: Result, axis: Axis, ratio: float | None) -> str:
    """What a ratio below 0% or above 100% means, in a few words. Any other gives nothing."""
    if ratio is None or 0 <= ratio <= 1 or percent(ratio) in ("0%", "100%"):
        return ""
    if ratio > 1:
        return _ABOVE_THE_CEILING[axis]
    typical = result.baselines[axis].floor_is_typical
    return "below a typical learner" if typical else _BELOW_THE_FLOOR[axis]


def beyond_lines(result: Result, ratios: Mapping[Axis, float | None]) -> list[str]:
    """A sentence for each ratio that is past an end of its ruler."""
    return [
        f"{axis.title()} {percent(ratio)} means {meaning}. "
        f"The {'ceiling' if ratio > 1 else 'floor'} is an average, not a limit."
        for axis, ratio in ratios.items()
        if ratio is not None and (meaning := beyond(result, axis, ratio))
    ]


def mean_ratios(candidate: Candidate) -> dict[Axis, float | None]:
    """A candidate's ratio on each axis."""
    return {axis: mean.ratio for axis, mean in candidate.axes.items()}


def verdict_text(verdict: Verdict, *, confident: bool = True) -> str:
    """A verdict with its shape, and a question mark if it is in doubt."""
    doubt = not confident and verdict is not Verdict.NOT_MEASURED
    return f"{SHAPES[verdict]} {verdict.label}{' ?' * doubt}"


def fault_counts(candidate: Candidate) -> str:
    """Each kind of fault in a candidate and how many clips have it, the commonest first."""
    kinds = Counter(
        kind for clip in candidate.faulty for kind in dict.fromkeys(f.kind for f in clip.faults)
    )
    return ", ".join(f"{kind.label} in {count(n, 'clip')}" for kind, n in kinds.most_common())


def coverage(candidate: Candidate) -> str:
    """How many of a candidate's clips were measured, out of how many."""
    return f"{min(mean.measured for mean in candidate.axes.values())}/{len(candidate.clips)}"


def setting_columns(result: Result) -> list[str]:
    """The settings that get a column each. With very many, names are clearer."""
    varied = settings.varied(result)
    return varied if len(varied) <= _MOST_SETTING_COLUMNS else []


def name_cells(result: Result, name: str, columns: Sequence[str]) -> list[str]:
    """A candidate's name less the settings that the columns hold, and then those settings."""
    own = settings.settings_of(result, name)
    in_name = settings.settings_in_name(name)
    spelt_out = in_name.keys() & columns and in_name.items() <= own.items()
    return [
        (result.systems[name] or name) if spelt_out else name,
        *(own.get(c, "") for c in columns),
    ]


def star(result: Result, name: str) -> str:
    """What follows the name of a ready candidate that no other beats on both axes."""
    ready = result.judgements[name].verdict is Verdict.READY
    return f" {_STAR}" if ready and name in result.unbeaten and len(result.points) > 1 else ""


def money_columns(noted: Sequence[Details]) -> dict[str, list[str]]:
    """The columns of methods and of costs, by heading, unless they would be empty."""
    columns = {"Method": [d.method or "" for d in noted], "Cost": [d.cost for d in noted]}
    return {heading: cells for heading, cells in columns.items() if any(cells)}


def table(result: Result) -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each candidate, best first."""
    columns = setting_columns(result)
    extras = money_columns([result.details_of(judged.candidate.name) for judged in result.ranked])
    rows = []
    for row, judged in enumerate(result.ranked):
        candidate = judged.candidate
        name, *values = name_cells(result, candidate.name, columns)
        rows.append(
            [
                name + star(result, candidate.name),
                *values,
                judged.title,
                *(axis_text(candidate.axes[axis]) for axis in Axis),
                coverage(candidate),
                *(cells[row] for cells in extras.values()),
            ]
        )
    return ["Candidate", *columns, "Verdict", *map(str.title, Axis), "Measured", *extras], rows


def axis_title(result: Result, axis: Axis) -> str:
    """An axis with its threshold and its scorer."""
    threshold = percent(result.thresholds[axis])
    return f"{axis.title()} passes at {threshold} ({result.baselines[axis].scorer})"


def level_text(level: Level | None) -> str:
    """A floor or a ceiling, with one standard deviation."""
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


def fault_labels(clip: ClipScores) -> str:
    """The kinds of fault that a clip has, in words."""
    return ", ".join(dict.fromkeys(fault.kind.label for fault in clip.faults))


def fault_text(fault: Fault) -> str:
    """A fault's kind, its place in the clip, and its detail."""
    where = "" if fault.start is None else f" at {fault.start:.1f} s"
    return f"{fault.kind.label}{where}: {fault.detail}"


def fault_lines(clips: Iterable[ClipScores]) -> list[str]:
    """Each fault, with its file."""
    return [f"{clip.file}: {fault_text(fault)}" for clip in clips for fault in clip.faults]


def checked_lines(checked: Checked) -> list[str]:
    """Whether one clip passes, its ratios, and its faults with their cures."""
    causes = [*dict.fromkeys(fault.kind.label for fault in checked.faults), *checked.labels]
    if not causes or checked.verdict not in (Verdict.FAULTY, Verdict.NOT_MEASURED):
        causes.insert(0, checked.verdict.label.lower())
    lines = [f"{'Passes' if checked.passed else 'Fails'}: {'; '.join(causes)}."]
    for axis, placed in zip(Axis, (checked.voice, checked.pronunciation), strict=True):
        why = f" ({placed.reason})" if placed.ratio is None else ""
        lines.append(f"{axis.title()}: {ratio_text(placed.ratio)}{why}")
    lines += [sentence(fault_text(fault)) for fault in checked.faults]
    return [*lines, *dict.fromkeys(fault.kind.cure for fault in checked.faults)]


def clip_text(result: Result, clip: ClipScores) -> str:
    """A clip's ratios, with its faults and any reason why it is unmeasured."""
    ratios = ", ".join(f"{axis} {ratio_text(r)}" for axis, r in result.ratios(clip).items())
    problems = dict.fromkeys(filter(None, [*(fault.detail for fault in clip.faults), clip.problem]))
    return f"{ratios} ({'; '.join(problems)})" if problems else ratios


def effect_lines(result: Result) -> list[str]:
    """What each setting of a grid does, a paragraph for each value."""
    lines = []
    for effect in settings.effects(result):
        system = f"{effect.system}: " if effect.system else ""
        change = f"{system}{effect.setting}={effect.value} against {effect.baseline}"
        axes = "".join(f"\n{axis.title()}: {found}" for axis, found in effect.axes.items())
        ignored = "\nThe audio is the same, so the cloner ignored this setting."
        lines.append(change + (ignored if effect.ignored else axes))
    return lines


def unmeasured(clips: Iterable[ClipScores]) -> list[str]:
    """Each reason, with the files that it applies to."""
    files = defaultdict(list)
    for clip in clips:
        if clip.problem and not clip.waiting:
            files[clip.problem + (" (misspoken)" if clip.misspoken else "")].append(clip.file)
    return [f"{listed(names)}: {reason}" for reason, names in files.items()]
