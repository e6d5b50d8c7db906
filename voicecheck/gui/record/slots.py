"""The things that can be recorded, each with the recordings that it already has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from voicecheck.cloning import references
from voicecheck.core.candidate import ClipScores
from voicecheck.core.result import Result
from voicecheck.study.folder import OTHERS, REFERENCE, TAKES
from voicecheck.study.names import fold, safe_part


@dataclass(frozen=True)
class Slot:
    key: str
    label: str
    text: str
    target: str | None  # Where a recording goes, without its extension.
    clips: Sequence[ClipScores] = ()

    @property
    def problem(self) -> str | None:
        return next((c.problem for c in self.clips if c.problem and not c.waiting), None)


def take_slots(result: Result) -> list[Slot]:
    return _by_sentence(result, result.takes, TAKES)


def other_slots(result: Result, person: str) -> list[Slot]:
    folder = f"{OTHERS}/{safe_part(person)}"
    own = [clip for clip in result.others if fold(clip.file).startswith(fold(folder) + "/")]
    return _by_sentence(result, own, folder)


def people(result: Result) -> list[str]:
    return sorted({clip.file.split("/")[1] for clip in result.others if clip.file.count("/") > 1})


def reference_slots(result: Result) -> list[Slot]:
    """Each reference, then a script to record in each language."""
    slots = []
    names = references.names([clip.file for clip in result.references])
    for name, clip in zip(names, result.references, strict=True):
        path = PurePosixPath(clip.file)
        target = "/".join([REFERENCE, *path.parts[1:-1], path.stem])
        slots.append(Slot(target, name, "", target, [clip]))
    taken = {fold(PurePosixPath(clip.file).stem) for clip in result.references}
    for language, script in references.SCRIPTS.items():
        stem = language.lower() if slots else "reference"
        stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        target = f"{REFERENCE}/{next(one for one in stems if one not in taken)}"
        slots.append(Slot(target, f"Record one in {language}", script, target))
    return slots


def _by_sentence(result: Result, clips: Sequence[ClipScores], folder: str) -> list[Slot]:
    recorded = defaultdict(list)
    for clip in clips:
        recorded[clip.sentence].append(clip)
    slots = [
        Slot(sentence, text or sentence, text, f"{folder}/{sentence}", recorded[sentence])
        for sentence, text in result.sentences.items()
    ]
    unpaired = [Slot(c.file, PurePosixPath(c.file).name, "", None, [c]) for c in recorded[None]]
    return slots + unpaired
