"""What each setting of a grid does, and which settings the cloner ignored.

A setting's effect compares candidates of one system that differ in that setting alone. Each
sentence's differences are averaged over those pairs first, so a sentence counts once.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import TYPE_CHECKING

from voicecheck.core.candidate import Candidate, ClipScores
from voicecheck.core.compare import Difference, paired
from voicecheck.core.details import parse_settings
from voicecheck.core.ruler import Axis

if TYPE_CHECKING:
    from voicecheck.core.result import Result

Settings = Mapping[str, str]


@dataclass(frozen=True)
class Effect:
    """What changing one setting from `baseline` to `value` does on each axis."""

    system: str
    setting: str
    baseline: str
    value: str
    axes: Mapping[Axis, Difference]
    ignored: bool  # The audio is the same with either value.


def systems(names: Collection[str]) -> dict[str, str]:
    """By candidate, the system that it is a setting of: "f5" for "f5/nfe=32" and for "f5" too."""
    parents = {name: name.rpartition("/")[0] for name in names}
    with_settings = set(parents.values())
    return {name: name if name in with_settings else parent for name, parent in parents.items()}


def settings_in_name(name: str) -> Settings:
    """The settings that a name such as "f5/nfe=32,cfg=2" spells out."""
    last = name.rpartition("/")[2]
    return parse_settings(last) if "=" in last else {}


def settings_of(result: "Result", name: str) -> Settings:
    """A candidate's noted settings, or else those in its name."""
    return result.details_of(name).settings or settings_in_name(name)


def varied(result: "Result") -> list[str]:
    """The settings that differ between the candidates of some system."""
    by_system = defaultdict(list)
    for name, system in result.systems.items():
        by_system[system].append(settings_of(result, name))
    found: dict[str, None] = {}
    for system, all_settings in by_system.items():
        for setting in dict.fromkeys(key for own in all_settings for key in own):
            # Left at its default is a value too, except among unrelated candidates.
            if len({own.get(setting) for own in all_settings if system or setting in own}) > 1:
                found[setting] = None
    return list(found)


def effects(result: "Result") -> list[Effect]:
    """Each value of each setting, against the lowest value of that setting."""
    # By system and setting, then by value, then by all the other settings.
    grid: dict[tuple[str, str], dict[str, dict[object, list[str]]]] = defaultdict(dict)
    for candidate in result.candidates:
        settings = settings_of(result, candidate.name)
        for setting, value in settings.items():
            rest = frozenset(settings.items() - {(setting, value)})
            by_rest = grid[result.systems[candidate.name], setting].setdefault(value, {})
            by_rest.setdefault(rest, []).append(candidate.name)
    return [
        effect
        for (system, setting), by_value in grid.items()
        for effect in _effects_of(result, system, setting, by_value)
    ]


def _effects_of(
    result: "Result", system: str, setting: str, by_value: dict[str, dict[object, list[str]]]
) -> Iterator[Effect]:
    values = sorted(by_value, key=_numbers_first)
    for index, value in enumerate(values):
        # In a grid with gaps, the lowest value may have no partner that differs in this alone.
        for baseline in values[:index]:
            pairs = [
                pair
                for rest, names in by_value[value].items()
                for pair in product(names, by_value[baseline].get(rest, ()))
            ]
            if pairs:
                axes = {axis: _pooled(result, pairs, axis) for axis in Axis}
                ignored = all(b in result.identical.get(a, ()) for a, b in pairs)
                yield Effect(system, setting, baseline, value, axes, ignored)
                break


def _pooled(result: "Result", pairs: list[tuple[str, str]], axis: Axis) -> Difference:
    found = defaultdict(list)
    for pair in pairs:
        for sentence, difference in paired(result, *pair, axis).items():
            found[sentence].append(difference)
    return Difference.of({sentence: fmean(values) for sentence, values in found.items()})


def _numbers_first(value: str) -> tuple[float, str]:
    try:
        return float(value), value
    except ValueError:
        return float("inf"), value


def identical(candidates: tuple[Candidate, ...]) -> dict[str, list[str]]:
    """By candidate, the others whose audio is the same for every sentence that they share."""
    audio: dict[str, dict[str, set[object]]] = {c.name: defaultdict(set) for c in candidates}
    holders = defaultdict(list)
    for candidate in candidates:
        for clip in candidate.clips:
            if clip.digest and clip.holds_speech:
                sentence, sound = clip.sentence or clip.file.rpartition("/")[2], _fingerprint(clip)
                audio[candidate.name][sentence].add(sound)
                holders[sentence, sound].append(candidate.name)
    found = {}
    for name, own in audio.items():
        suspects = {o for s, sounds in own.items() for sound in sounds for o in holders[s, sound]}
        if same := [
            other
            for other in sorted(suspects - {name})
            if all(own[s] == audio[other][s] for s in own.keys() & audio[other].keys())
        ]:
            found[name] = same
    return found


def _fingerprint(clip: ClipScores) -> object:
    """Files with a time stamp in their header differ, but the same samples score the same."""
    raws = tuple(clip.scores[axis].raw for axis in Axis)
    return clip.digest if None in raws else raws
