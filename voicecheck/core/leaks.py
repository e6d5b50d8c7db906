"""The sounds that a candidate says the user's way instead of the model's."""

import string
from collections import Counter
from collections.abc import Iterable

from voicecheck.core.candidate import ClipScores, Leak
from voicecheck.core.ruler import Axis, Grade

_MOST_SOUNDS, _MOST_WORDS = 3, 3
_LITTLE_WORD = 3  # Letters.
_A_HABIT = 2  # Marked words with one sound. A single one may be a slip, or our own mistake.


def marked_words(clips: Iterable[ClipScores]) -> Counter[tuple[str, str]]:
    """How often each word is marked, by its sound and its spelling."""
    return Counter(
        (word.sound, word.text.strip(string.punctuation + "“”‘’…").casefold())
        for clip in clips
        for word in clip.scores[Axis.PRONUNCIATION].words
        if word.grade != Grade.LIKE_THE_MODEL
    )


def leaks(habits: Counter[tuple[str, str]], clones: Iterable[ClipScores]) -> tuple[Leak, ...]:
    """The commonest sounds that are marked in the takes and the clones alike, with their words.

    `habits` is `marked_words` of the takes. A scorer that names no sounds is matched by word.
    """
    own, by_sound = marked_words(clones), Counter[str]()
    habitual = {sound for sound, _ in habits if sound}
    # "The" and "a" are the commonest words, and the poorest examples of a sound.
    telling = sorted(own.most_common(), key=lambda item: len(item[0][1]) <= _LITTLE_WORD)
    shared = [
        Leak(word, times, sound)
        for (sound, word), times in telling
        if sound in habitual or (sound, word) in habits
    ]
    for leak in shared:
        by_sound[leak.sound] += leak.times
    return tuple(
        leak
        for sound, times in by_sound.most_common(_MOST_SOUNDS)
        if times >= _A_HABIT
        for leak in [one for one in shared if one.sound == sound][
            : _MOST_WORDS * (1 if sound else 3)
        ]
    )
