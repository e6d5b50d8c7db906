"""Short labels for candidates that keep what differs between them.

A name is folders and settings, as in `chatterbox/exaggeration=0.3,cfg_weight=0.0`. Siblings are cut
alike: first the settings that all of them share go, then the ends of long words, and last the
folders and keys. The places where one name parts from another always stay.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os.path import commonprefix
from typing import NamedTuple

_CUT = "…"
_HEADS = (24, 20, 16, 13, 10, 8, 6, 5, 4, 3, 2, 1)  # How many first letters each word may keep.
_WHOLE_VALUE = 6
# What is read as one thing, and so is kept whole: a number, a short word, or a Japanese letter.
_UNIT = re.compile(r"[0-9.]{1,8}|[A-Za-z]{1,6}|.", re.DOTALL)


class _Field(NamedTuple):
    """A folder or a setting."""

    folder: str  # All that comes before its own folder.
    key: str  # Empty unless it is a setting.
    value: str
    separator: str  # What leads it.


Rivals = Mapping[tuple[str, str], set[str]]  # The values that each folder and key has in any name.


def columns(text: str) -> int:
    """The width of `text` in a terminal, where a Japanese letter takes two columns."""
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def short_labels(
    names: Iterable[str], room: float, width: Callable[[str], float] = columns
) -> dict[str, str]:
    """A different label for each name, no wider than `room` as `width` measures it.

    Names that fit, as their siblings do, stay whole. Pass every name that is shown together.
    """
    fields = {name: _fields(name) for name in names}
    rivals, systems = defaultdict(set), defaultdict(list)
    for name, own in fields.items():
        systems[name.partition("/")[0]].append(name)
        for field in own:
            rivals[field.folder, field.key].add(field.value)
    labels: dict[str, str] = {}
    for siblings in systems.values():
        for wording in _ever_shorter([fields[name] for name in siblings], rivals):
            if all(width(label) <= room for label in wording):
                break
        labels.update(zip(siblings, wording, strict=True))
    return _made_to_fit({name: labels[name] for name in fields}, room, width)


def _fields(name: str) -> list[_Field]:
    found, folder = [], ""
    for step in name.split("/"):
        for number, part in enumerate(step.split(",") if "=" in step else [step]):
            key, equals, value = part.rpartition("=")
            found.append(_Field(folder, key + equals, value, "," if number else "/"))
        folder += step + "/"
    return found


def _ever_shorter(siblings: Sequence[list[_Field]], rivals: Rivals) -> Iterator[list[str]]:
    yield ["".join(f.separator + f.key + f.value for f in own)[1:] for own in siblings]
    shared = set(siblings[0]).intersection(*siblings) if len(siblings) > 1 else set()
    for head in _HEADS:
        yield [_joined(own, shared, rivals, head) for own in siblings]
    yield [
        ",".join(_value(field, rivals, 1) for field in own if field not in shared)
        or _value(own[0], rivals, 1)
        for own in siblings
    ]


def _joined(own: Sequence[_Field], shared: set[_Field], rivals: Rivals, head: int) -> str:
    label, separator = "", ""
    for number, field in enumerate(own):
        separator = separator if separator == "/" else field.separator
        if not (number and field.key and field in shared):
            key = field.key and _shortened(field.key[:-1], head, ()) + "="
            label, separator = label + separator + key + _value(field, rivals, head), ""
    return label[1:]


def _value(field: _Field, rivals: Rivals, head: int) -> str:
    head = max(head, _WHOLE_VALUE) if field.key else head
    return _shortened(field.value, head, rivals[field.folder, field.key])


def _shortened(word: str, head: int, others: Iterable[str]) -> str:
    """The first letters of `word`, and each place where it parts from one of `others`."""
    if len(word) <= head + 1:
        return word
    starts = (commonprefix([word, other]) for other in others if other != word)  # noqa: RUF071
    partings = {min(len(start), len(word) - 1) for start in starts}
    kept = set(range(head))
    for unit in _UNIT.finditer(word):
        if any(place >= head and unit.start() <= place < unit.end() for place in partings):
            lone = len(unit[0]) == 1  # One letter says little without its neighbours.
            kept.update(range(unit.start() - lone, unit.end() + lone))
    letters = (letter if place in kept else _CUT for place, letter in enumerate(word))
    return re.sub(f"{_CUT}+", _CUT, "".join(letters))


def _made_to_fit(
    labels: Mapping[str, str], room: float, width: Callable[[str], float]
) -> dict[str, str]:
    """Cut what is still too wide, and number the labels that have come out the same."""

    def cut(label: str, ending: str = "") -> str:
        tries = (label[:end] + _CUT * (end < len(label)) for end in range(len(label), 0, -1))
        return next((one for one in tries if width(one + ending) <= room), "") + ending

    fitted = {name: cut(label) for name, label in labels.items()}
    uses = Counter(fitted.values())
    return {
        name: label if uses[label] == 1 or label == name else cut(labels[name], f" #{number}")
        for number, (name, label) in enumerate(fitted.items(), start=1)
    }
