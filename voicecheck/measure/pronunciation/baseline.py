"""The pronunciation baseline, from the user's own reading up to a model voice's."""

from collections.abc import Mapping, Sequence

from voicecheck.core.candidate import BEING_SCORED, ClipScores, commonest_reason, sentence_means
from voicecheck.core.ruler import Axis, Baseline, Level
from voicecheck.core.wording import count, listed
from voicecheck.measure.scorers import PronunciationScorer

ALREADY_FLUENT = (
    "Your reading is already at the model's level, so the pronunciation floor is a typical "
    "learner's reading instead of yours."
)


def pronunciation_baseline(
    scorer: PronunciationScorer,
    takes: Sequence[ClipScores],
    own_model: Sequence[ClipScores],
    model_voices: Sequence[ClipScores],
    synthetic_learner: Sequence[ClipScores],
) -> Baseline:
    name, gap = scorer.name, scorer.minimum_gap
    floor = _level(takes, "your reading of {}")
    notes = []
    ceiling = _level(own_model, "your own model voice (model/) reading {}")
    if ceiling is None:
        voices = listed(scorer.model_voices)
        ceiling = _level(model_voices, f"Piper's {voices} reading the same {{}}")
        if why := _why_not(own_model):
            notes.append(f"Nothing in model/ could be used ({why}), so Piper sets the ceiling.")
    if not (floor and ceiling) and any(clip.waiting for clip in (*takes, *model_voices)):
        return Baseline(floor, ceiling, name, gap, BEING_SCORED)
    if floor is None:
        why = _why_not(takes)
        missing = f"no take could be measured ({why})" if why else "there is no take; record one"
        return Baseline(None, ceiling, name, gap, missing, tuple(notes))
    if ceiling is None:
        missing = f"no model reading could be measured ({_why_not(model_voices)})"
        return Baseline(floor, None, name, gap, missing, tuple(notes))
    if Baseline(floor, ceiling, name, gap).gap is None:
        typical = Level.exact(
            scorer.typical_learner, "the median adult learner in speechocean762"
        ) or _level(synthetic_learner, "a synthetic learner reading {}")
        if typical and Baseline(typical, ceiling, name, gap).gap:
            told = (*notes, ALREADY_FLUENT)
            return Baseline(typical, ceiling, name, gap, notes=told, floor_is_typical=True)
    advice = "the model voice must read better than you do" if own_model else None
    return Baseline(floor, ceiling, name, gap, advice, tuple(notes))


def _level(clips: Sequence[ClipScores], source: str) -> Level | None:
    means: Mapping[str, float] = sentence_means(clips, Axis.PRONUNCIATION)
    return Level(means, source.format(count(len(means), "sentence"))) if means else None


def _why_not(clips: Sequence[ClipScores]) -> str | None:
    return commonest_reason(clip.scores[Axis.PRONUNCIATION] for clip in clips)
