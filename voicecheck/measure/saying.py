"""Three questions in turn: is the sound usable, are these the words, how native is the accent?"""

from collections.abc import Callable
from dataclasses import replace

from voicecheck.audio.clip import Clip
from voicecheck.core.candidate import NOT_SCORED, TOO_SHORT
from voicecheck.core.ruler import Score
from voicecheck.measure.inspection import Heard, Inspection, inspect
from voicecheck.measure.measurement import Said
from voicecheck.measure.networks.prepared import FRAME_SECONDS
from voicecheck.measure.sound import pace, quality
from voicecheck.measure.sound.speech import MINIMUM_SECONDS, Speech
from voicecheck.measure.words import spoken
from voicecheck.measure.words.ending import cut_short

# A reply of so few words says little of a voice or an accent, even where it lasts over a second.
_REPLY_WORDS, _REPLY_SECONDS = 3, 1.6
_LONGEST_REPLY_WORDS = 6
_SOUND_SHARE = 0.4  # Of the speech, that must be clear of faults for the accent to be measured.


def judge_saying(
    clip: Clip, heard: Heard, text: str | None, score: Callable[[Inspection], Score]
) -> Said:
    """Check a clip's sound and words, and `score` its pronunciation on what is sound."""
    speech = heard.speech
    faults = tuple(quality.dead_air(clip, speech))
    if spoiler := quality.spoiler(speech, heard.quality):
        return Said(Score(reason=spoiler.detail), faults, spoiler)
    if text is None:
        return Said(NOT_SCORED, faults)
    inspection = inspect(heard, text)
    mistakes = inspection.words.faults
    said = Said(TOO_SHORT, (*mistakes, *filter(None, [cut_short(clip, inspection)]), *faults))
    if _is_short_reply(speech, text):
        return replace(said, too_short=True)
    said = replace(
        said, wrong_pace=pace.wrong_pace(inspection), suspect=quality.suspect(speech, heard.quality)
    )
    usable = inspection.usable.sum() * FRAME_SECONDS
    if mistakes and usable < max(MINIMUM_SECONDS, _SOUND_SHARE * speech.seconds):
        return replace(said, pronunciation=Score(reason=mistakes[0].detail))
    return replace(said, pronunciation=score(inspection))


def _is_short_reply(speech: Speech, text: str) -> bool:
    words = len(spoken.words(text))
    if words <= _REPLY_WORDS:
        return speech.seconds < _REPLY_SECONDS
    return words <= _LONGEST_REPLY_WORDS and speech.seconds < MINIMUM_SECONDS
