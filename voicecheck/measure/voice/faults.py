"""The faults that only the user's ruler can show: a copy, another voice, or the wrong rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.ruler import DEFAULT_THRESHOLD, Score
from voicecheck.measure.voice.baseline import VoiceRuler
from voicecheck.measure.voice.voiceprint import MISTAKEN_RATES, Voiceprint

# As a share of the candidate's usual ratio: a clip this low is somebody else. Part of a clip
# varies more, and so has to be lower for one window, two, or three and more.
_STRANGER, _STRANGER_IN_PART = 0.35, (0.15, 0.22, 0.3)
_REST_IS_THE_USER = 0.8
_FEWEST_CLIPS = 3
_GAIN_AT_THE_RIGHT_RATE, _SURE_FROM_ONE_CLIP = 0.25, 0.85


@dataclass(frozen=True, eq=False)
class Voiced:
    """A clone on the voice ruler, before it is compared with the rest of its candidate."""

    heard: Voiceprint
    score: Score
    original: str | None  # The user's recording that it is a copy of.
    by_window: Floats | None  # Ratios, where there is a scale.
    relabelled: float | None


def place(ruler: VoiceRuler, heard: Voiceprint) -> Voiced:
    ratios = ruler.ratios(np.vstack([heard.windows, heard.relabelled]))
    by_window, relabelled = (None, ()) if ratios is None else np.split(ratios, [len(heard.windows)])
    return Voiced(
        heard,
        ruler.score(heard.embedding),
        ruler.recordings.original_of(heard),
        by_window,
        float(np.mean(relabelled)) if len(relabelled) else None,
    )


def judge_voices(ruler: VoiceRuler, clips: Sequence[Voiced]) -> list[tuple[Score, Fault | None]]:
    """For each clip of one candidate: its score on what is the user's, and its fault."""
    ratios = [ruler.baseline.ratio(clip.score.raw) for clip in clips]
    known = [
        r for r, clip in zip(ratios, clips, strict=True) if r is not None and not clip.original
    ]
    usual = median(known) if len(known) >= _FEWEST_CLIPS else None
    wrong_rate = bool(known) and median(known) < DEFAULT_THRESHOLD and _is_better_relabelled(clips)

    def judged(clip: Voiced, ratio: float | None) -> tuple[Score, Fault | None]:
        if clip.original:
            return _unmeasured(FaultKind.COPY, f"it is a copy of {clip.original}, and not a clone")
        if wrong_rate and clip.relabelled is not None:
            stated, right = (
                f"{r / 1000:g} kHz" for r in (clip.heard.rate, MISTAKEN_RATES[clip.heard.rate])
            )
            return _unmeasured(
                FaultKind.PACE, f"it is marked {stated}, and is your voice at {right}"
            )
        if ratio is None or clip.by_window is None or (usual or 1) < DEFAULT_THRESHOLD:
            return clip.score, None
        level = min(usual or 1, 1.15)
        if span := _somebody_else(clip.by_window / level):
            return _without(ruler, clip.heard, span)
        if usual and ratio < _STRANGER * level:
            return _unmeasured(FaultKind.OTHER_VOICE, "it is somebody else's voice")
        return clip.score, None

    return [judged(clip, ratio) for clip, ratio in zip(clips, ratios, strict=True)]


def _is_better_relabelled(clips: Sequence[Voiced]) -> bool:
    pairs = [
        (clip.relabelled, float(clip.by_window[0]))
        for clip in clips
        if clip.relabelled is not None and clip.by_window is not None
    ]
    if not pairs:
        return False
    relabelled, as_stated = map(fmean, zip(*pairs, strict=True))
    enough = DEFAULT_THRESHOLD if len(pairs) >= _FEWEST_CLIPS else _SURE_FROM_ONE_CLIP
    return relabelled >= max(enough, as_stated + _GAIN_AT_THE_RIGHT_RATE)


def _somebody_else(shares: Floats) -> tuple[int, int] | None:
    """The run of windows that is a stranger's while the rest are the user's."""
    if len(shares) < 2 or shares[worst := int(shares.argmin())] > _STRANGER_IN_PART[-1]:
        return None
    own = np.flatnonzero(shares > 0.5)
    start = int(own[own < worst].max(initial=-1)) + 1
    end = int(own[own > worst].min(initial=len(shares)))
    rest = np.delete(shares, slice(start, end))
    if not len(rest) or np.percentile(rest, 75) < _REST_IS_THE_USER:
        return None
    limit = _STRANGER_IN_PART[min(end - start, len(_STRANGER_IN_PART)) - 1]
    return (start, end) if shares[start:end].mean() < limit else None


def _without(ruler: VoiceRuler, heard: Voiceprint, span: tuple[int, int]) -> tuple[Score, Fault]:
    start, end = (round(float(heard.edges[edge]), 2) for edge in span)
    fault = Fault(FaultKind.OTHER_VOICE, "part of it is somebody else's voice", start, end)
    # Windows overlap, so those next to the stranger's may hear them too.
    clear = np.delete(heard.windows, slice(max(span[0] - 1, 0), span[1] + 1), axis=0)
    rest = clear if len(clear) else np.delete(heard.windows, slice(*span), axis=0)
    return ruler.score(rest.mean(axis=0)), fault


def _unmeasured(kind: FaultKind, detail: str) -> tuple[Score, Fault]:
    return Score(reason=detail), Fault(kind, detail)
