"""The words that a candidate says the user's way instead of the model's."""

import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from voicecheck.core.candidate import ClipScores, Leak
from voicecheck.core.numbers import cosine
from voicecheck.core.ruler import Axis, Grade, Word

# Both may be off for unrelated reasons. It is a leak when they are off in the same direction.
SAME_DIRECTION = 0.3


def leaks(takes: Iterable[ClipScores], clones: Iterable[ClipScores]) -> tuple[Leak, ...]:
    """Each shared word with the number of times it leaked, commonest first."""
    habits = defaultdict(list)
    for spelling, word in _off_words(takes):
        habits[spelling].append(word.deviation)
    found = Counter(
        spelling
        for spelling, word in _off_words(clones)
        if any(_same_way(word.deviation, habit) for habit in habits.get(spelling, ()))
    )
    return tuple(Leak(word, times) for word, times in found.most_common())


def _off_words(clips: Iterable[ClipScores]) -> Iterator[tuple[str, Word]]:
    for clip in clips:
        for word in clip.scores[Axis.PRONUNCIATION].words:
            if word.grade != Grade.LIKE_THE_MODEL:
                yield word.text.strip(string.punctuation + "“”‘’…").casefold(), word


@lru_cache(maxsize=2**16)
def _same_way(a: bytes, b: bytes) -> bool:
    if not (a and b):  # A scoring service gives grades but no direction.
        return True
    return (cosine(memoryview(a).cast("b"), memoryview(b).cast("b")) or 0.0) >= SAME_DIRECTION
