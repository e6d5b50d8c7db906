"""A clip that stops in mid-word. Recognisers guess the rest, so its level has to tell."""

import numpy as np

from voicecheck.audio.clip import Clip
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.measure.inspection import Inspection

_LAST_SECONDS = 0.03
# The last moment's level as a share of the speech's: enough alone, and with the word in doubt.
_LOUD, _AUDIBLE = 0.38, 0.08
_ABOVE_THE_NOISE, _SOUNDS_LOST = 4, 2


def cut_short(clip: Clip, inspection: Inspection) -> Fault | None:
    speech, words = inspection.heard.speech, inspection.words
    if not words.sound[-1]:  # Its ending has a fault already.
        return None
    levels = clip.between(speech.start, clip.seconds).frame_levels(_LAST_SECONDS)
    last = clip.between(clip.seconds - _LAST_SECONDS, clip.seconds).samples.std()
    whole = clip.between(speech.start, speech.start + speech.clip.seconds).samples.std()
    tokens, doubts = words.aligned.tokens, words.aligned.doubts
    # An accent raises doubts all along, so this counts only where it is the only one.
    in_doubt = len(doubts) == 1 and doubts[0].tokens.stop == len(tokens)
    in_doubt = in_doubt and np.subtract(*words.aligned.counts(doubts[0])) >= _SOUNDS_LOST
    if last < max(
        whole * (_AUDIBLE if in_doubt else _LOUD), _ABOVE_THE_NOISE * np.percentile(levels, 5)
    ):
        return None
    detail = f"it stops in the middle of “{tokens[-1].written.strip(',.;:?!')}”"
    return Fault(
        FaultKind.MISSING_WORDS,
        detail,
        round(max(clip.seconds - 0.4, 0), 2),
        round(clip.seconds, 2),
    )
