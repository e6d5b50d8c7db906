"""The pronunciation baseline, from the user's own reading up to a model voice's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from voicecheck.core.candidate import BEING_SCORED, ClipScores, commonest_reason, sentence_means
from voicecheck.core.ruler import Axis, Baseline, Level
from voicecheck.core.wording import count, listed
from voicecheck.measure.scorers import PronunciationScorer

ALREADY_FLUENT = (
    "Your reading is already at the model's level, so the pronunciation floor is a typical "
    "learner's reading instead of yours."
)
# From a typical learner to the built-in model voices: how far up a clip in model/ must be, and
# then all of them on average.
_NATIVE_CLIP, _NATIVE = 0.6, 0.8


@dataclass(frozen=True)
class Readings:
    """The clips that a pronunciation baseline is made from."""

    takes: Sequence[ClipScores]
    own_model: Sequence[ClipScores]
    model_voices: Sequence[ClipScores]
    synthetic_learner: Sequence[ClipScores]


def pronunciation_baseline(scorer: PronunciationScorer, readings: Readings) -> Baseline:
    name, gap = scorer.name, scorer.minimum_gap
    floor = _level(readings.takes, "your reading of {}")
    voices = listed(scorer.model_voices)
    built_in = _level(readings.model_voices, f"Piper's {voices} reading the same {{}}")
    if not (floor and built_in) and any(
        c.waiting for c in (*readings.takes, *readings.model_voices)
    ):
        return Baseline(floor, built_in, name, gap, BEING_SCORED)
    if floor is None:
        why = _why_not(readings.takes)
        missing = f"no take could be measured ({why})" if why else "there is no take; record one"
        return Baseline(None, built_in, name, gap, missing)
    if built_in is None:
        missing = f"no model reading could be measured ({_why_not(readings.model_voices)})"
        return Baseline(floor, None, name, gap, missing)
    typical = Level.exact(scorer.typical_learner, "the median adult learner in speechocean762")
    typical = typical or _level(readings.synthetic_learner, "a synthetic learner reading {}")
    general = Baseline(typical, built_in, name, gap)
    fluent = Baseline(floor, built_in, name, gap).gap is None and general.gap is not None
    floor = typical if fluent else floor
    own, notes = _own_ceiling(
        readings.own_model, general if general.gap else Baseline(floor, built_in, name)
    )
    if own and Baseline(floor, own, name, gap).gap is None:
        own, notes = None, [_not_used("it is no better than your own reading")]
    notes += [ALREADY_FLUENT] * fluent
    return Baseline(floor, own or built_in, name, gap, None, tuple(notes), floor_is_typical=fluent)


def _own_ceiling(clips: Sequence[ClipScores], scale: Baseline) -> tuple[Level | None, list[str]]:
    """The level of the native readings in model/, and what to say of the others."""
    ratios = {clip.file: scale.ratio(clip.scores[Axis.PRONUNCIATION].raw) for clip in clips}
    accented = [
        file for file, ratio in ratios.items() if ratio is not None and ratio < _NATIVE_CLIP
    ]
    native = [clip for clip in clips if ratios[clip.file] is not None and clip.file not in accented]
    level = _level(native, "your own model voice (model/) reading {}")
    if level and len(native) > len(accented) and (scale.ratio(level.mean) or 0) >= _NATIVE:
        left_out = f"Left out of the ceiling, as not at a native level: {listed(accented)}."
        return level, [left_out] if accented else []
    why = "its readings are not at a native level" if level or accented else _why_not(clips)
    return None, [_not_used(why)] if why else []


def _not_used(why: str) -> str:
    return f"Nothing in model/ could be used ({why}), so Piper sets the ceiling."


def _level(clips: Sequence[ClipScores], source: str) -> Level | None:
    means: Mapping[str, float] = sentence_means(clips, Axis.PRONUNCIATION)
    return Level(means, source.format(count(len(means), "sentence"))) if means else None


def _why_not(clips: Sequence[ClipScores]) -> str | None:
    return commonest_reason(clip.scores[Axis.PRONUNCIATION] for clip in clips)
