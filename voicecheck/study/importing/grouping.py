"""Which imported clips are one candidate.

Two clips are one candidate when their paths are the same but for what marks a single clip: its
sentence, a labelled seed, or a stamp (a time, a counter or a random id). A stamp is ignored only
while that joins no two clips of one sentence, since those may be two systems' and their mean would
be a verdict on neither.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from voicecheck.study.importing.sources import Found
from voicecheck.study.names import SentenceIds, fold, safe_part

_SEED = re.compile(r"[\W_]?(?<![^\W_])(?:seed|take|try)[ _=-]?\d+(?![^\W_]|\.\d)", re.I)
_DATE = r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_ T]?[0-2]\d(?:[-_.:]?[0-5]\d){1,2})?"
_UUID = r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}"
_GENERATED = re.compile(rf"{_UUID}|{_DATE}|tmp[a-z\d_]{{8}}")
_WORD = re.compile(rf"(?:{_GENERATED.pattern})(?![^\W_])|[^\W_]+(?:(?<=\d)\.\d+)?")
_STAMP = "\0"
_STAMPS = re.compile(rf"{_STAMP}[\W_]*")
_FEWEST_FOR_A_PATTERN = 3


@dataclass(frozen=True)
class Name:
    """A clip's path, with its sentence id taken out and its seed dropped."""

    folders: tuple[str, ...]
    stem: str
    suffix: str
    sentence: str | None

    @property
    def steps(self) -> tuple[str, ...]:
        return (*self.folders, self.stem)


def read_name(found: Found, ids: SentenceIds) -> Name:
    """Find the sentence id in a file's name or its folder's."""
    folders, stem, sentence = found.folders, found.stem, None
    if found.text:
        pass  # A meta.lst says what it says, whatever its name.
    elif folders and not folders[-1].isdigit() and (sentence := ids.exact(folders[-1])):
        folders, stem = folders[:-1], (ids.within(stem) or ("", stem))[1]
    elif sentence := ids.exact(stem):
        stem = ""
    elif hit := ids.within(stem):
        sentence, stem = hit
    stem = _SEED.sub("", stem).strip("_ .")
    return Name(folders, stem, found.suffix, sentence)


@dataclass(frozen=True, eq=False)
class _Clip:
    name: Name
    sentence: Hashable


_IsStamp = Callable[[str], bool]


def group(
    clips: Sequence[tuple[Found, str | None]],
    texts: Mapping[str, str],
    exists: Callable[[tuple[str, ...]], bool],
) -> list[tuple[str, ...]]:
    """For each file with its sentence, the steps that follow NAME in its candidate's name.

    `exists` says whether the study has such a candidate already.
    """
    ids = SentenceIds(texts)
    # A clip with no known sentence is taken to say one of its own.
    all_ = [_Clip(read_name(one, ids), said or n) for n, (one, said) in enumerate(clips)]
    is_stamp = _stamps(all_, texts).__contains__
    groups = [
        part for alike in _split(all_, partial(_pattern, is_stamp)) for part in _separate(alike)
    ]
    labels = _label(groups, exists)
    by_clip = {clip: label for part, label in zip(groups, labels, strict=True) for clip in part}
    return [by_clip[clip] for clip in all_]


def _words(steps: Iterable[str]) -> list[str]:
    return [word for step in steps for word in _WORD.findall(step)]


def _looks_generated(word: str) -> bool:
    """Round thousands are more often a rate or a training step than a time."""
    long_number = sum(map(str.isdigit, word)) >= 4 and not word.endswith("000") and "." not in word
    return long_number or bool(_GENERATED.fullmatch(word))


def _stamps(clips: Sequence[_Clip], texts: Mapping[str, str]) -> set[str]:
    """The words that look generated, go with only one sentence, or quote their own sentence."""
    spoken = {sentence: set(_words([fold(text)])) for sentence, text in texts.items()}
    sentences: dict[str, set[Hashable]] = defaultdict(set)
    for clip in clips:
        for word in _words(clip.name.steps):
            sentences[word].add(clip.sentence)
    return {
        word
        for word, found in sentences.items()
        if len(found) == 1
        or _looks_generated(word)
        or all(fold(word) in spoken.get(str(sentence), ()) for sentence in found)
    }


def _masked(text: str, is_stamp: _IsStamp) -> str:
    """`text` with a mark for each run of stamps."""
    marked = _WORD.sub(lambda word: _STAMP if is_stamp(word[0]) else word[0], text)
    return _STAMPS.sub(_STAMP, marked)


def _pattern(is_stamp: _IsStamp, clip: _Clip) -> tuple[str, ...]:
    """A file name with no id in it is all stamp, since it stands for the sentence."""
    steps = *clip.name.folders, clip.name.stem if clip.name.sentence else ""
    return tuple(_masked(step, is_stamp) for step in steps)


def _split(clips: Iterable[_Clip], key: Callable[[_Clip], Hashable]) -> list[list[_Clip]]:
    parts = defaultdict(list)
    for clip in clips:
        parts[key(clip)].append(clip)
    return list(parts.values())


def _whole(clip: _Clip) -> Hashable:
    return clip.name.steps, clip.name.suffix


def _clashes(clips: Sequence[_Clip]) -> Counter[Hashable]:
    """By sentence, how many names it has beyond the first. Seeds share a name."""
    sentences = [sentence for sentence, _ in {(clip.sentence, _whole(clip)) for clip in clips}]
    return Counter(sentences) - Counter(set(sentences))


def _separate(clips: list[_Clip]) -> Iterator[list[_Clip]]:
    """Split clips of one pattern until no sentence is in a part under two names."""
    if not (clashes := _clashes(clips)):
        few = len(_split(clips, _whole)) < _FEWEST_FOR_A_PATTERN
        yield from _split(clips, partial(_pattern, _looks_generated)) if few else [clips]
        return
    words = {clip: [clip.name.suffix, *_words(clip.name.steps)] for clip in clips}

    def word_at(place: int, clip: _Clip) -> Hashable:
        return tuple(words[clip][place : place + 1])

    def is_telling(parts: list[list[_Clip]]) -> bool:
        recurs = sum(len({clip.sentence for clip in part}) > 1 for part in parts)
        left = sum(_clashes(part).total() for part in parts)
        return 2 * recurs >= len(parts) and left < clashes.total()

    splits = (_split(clips, partial(word_at, n)) for n in range(max(map(len, words.values()))))
    if parts := min(filter(is_telling, splits), key=len, default=None):
        for part in parts:
            yield from _separate(part)
        return
    # Nothing says which clip of a repeated sentence belongs with the rest, so neither does.
    yield from _split((clip for clip in clips if clip.sentence in clashes), _whole)
    if rest := [clip for clip in clips if clip.sentence not in clashes]:
        yield from _separate(rest)


def _shared(steps: Sequence[str]) -> str:
    """What these folder or file names have in common."""
    if len(set(steps)) == 1:
        return steps[0]
    common = set.intersection(*(set(_words([step])) for step in steps))
    return "_".join(word for word in _words(steps[:1]) if word in common)


def _label(
    groups: Sequence[Sequence[_Clip]], exists: Callable[[tuple[str, ...]], bool]
) -> list[tuple[str, ...]]:
    """Name each group by its folders, then by as much more as tells it from its neighbours."""
    options = []
    for clips in groups:
        *folders, stem = map(_shared, zip(*(clip.name.steps for clip in clips), strict=True))
        suffix = _shared([clip.name.suffix for clip in clips])
        ways = folders, [*folders, stem], [*folders, stem, suffix]
        options.append([tuple(safe_part(step) for step in way if step) for way in ways])
    uses = [Counter(ways[n] for ways in options) for n in range(3)]
    labels, twins = [], Counter[str]()
    for short, longer, longest in options:
        alone = uses[0][short] == 1 and not exists(longer)
        label = short if alone else longest if uses[2][longest] < uses[1][longer] else longer
        twins[key := fold("/".join(label))] += 1
        if twins[key] > 1:
            label = (*label[:-1], f"{''.join(label[-1:])}~{twins[key]}")
        labels.append(label)
    return labels
