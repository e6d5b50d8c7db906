"""Changes to a study's files, and the accounts of them that the user gets."""

from dataclasses import dataclass, field
from pathlib import Path

from voicecheck.core.wording import count
from voicecheck.study.folder import REFERENCE, StudyFolder, free_path, is_audio
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.files import write_bytes


@dataclass(frozen=True)
class Change:
    description: str
    added: tuple[Path, ...] = ()
    moved: tuple[tuple[Path, Path], ...] = ()  # From, to.

    def undo(self, study: StudyFolder) -> None:
        study.check_writable()
        for path in self.added:
            if path.exists():
                study.trash(path)
        for origin, now in reversed(self.moved):
            origin.parent.mkdir(parents=True, exist_ok=True)
            taken = origin.exists()
            now.rename(free_path(origin.parent, origin.stem, origin.suffix) if taken else origin)


@dataclass(frozen=True)
class Doubt:
    file: str  # In the study.
    reason: str
    nearest: str | None = None


@dataclass
class Imported:
    added: list[str] = field(default_factory=list)
    groups: set[str] = field(default_factory=set)
    already_there: int = 0
    beside_older: int = 0
    trashed: list[tuple[Path, Path]] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)

    def as_change(self, study: StudyFolder) -> Change:
        return Change(
            str(self), tuple(study.root / file for file in self.added), tuple(self.trashed)
        )

    def __str__(self) -> str:
        into = f" to {count(len(self.groups), 'candidate')}" if self.groups else ""
        remarks = {
            "already there": self.already_there,
            "kept beside an older clip of the same sentence": self.beside_older,
            "older moved to .trash": len(self.trashed),
            "not paired with a sentence": len(self.doubts),
        }
        extras = "".join(f"; {number} {what}" for what, number in remarks.items() if number)
        return " ".join([f"Added {count(len(self.added), 'file')}{into}{extras}.", *self.refused])


def delete(study: StudyFolder, files: list[str], description: str) -> Change:
    paths = [_inside(study, file) for file in files]
    moves = (move for path in paths for move in trash_with_transcript(study, path))
    return Change(description, moved=tuple(moves))


def trash_with_transcript(study: StudyFolder, path: Path) -> list[tuple[Path, Path]]:
    """A transcript left behind would be taken for the next reference's."""
    is_reference = path.is_relative_to(study.folder(REFERENCE))
    paths = [path, *filter(Path.exists, [path.with_suffix(".txt")] if is_reference else [])]
    return [(one, study.trash(one)) for one in paths]


def pair(study: StudyFolder, file: str, sentence: str | None, text: str = "") -> Change:
    """Name a file after its sentence: the one with this id, or else with this text."""
    study.check_writable()
    path = _inside(study, file)
    if not is_audio(path.name) or path.is_relative_to(study.folder(REFERENCE)):
        raise VoicecheckError(f"{file} is not a clip of a sentence")
    sentence = sentence or study.add_sentence(text)
    if sentence not in study.sentences():
        raise VoicecheckError(f"the study has no sentence with the id “{sentence}”")
    target = path.rename(free_path(path.parent, sentence, path.suffix))
    return Change(f"Paired {path.name} with {sentence}", moved=((path, target),))


def set_transcript(study: StudyFolder, target: str, text: str) -> None:
    """`target` is a reference's place in the study, without its extension."""
    study.check_writable()
    part, _, name = target.partition("/")
    write_bytes(study.folder(part, f"{name}.txt"), f"{' '.join(text.split())}\n".encode())


def _inside(study: StudyFolder, file: str) -> Path:
    path = study.root / file
    if ".." in path.parts[len(study.root.parts) :] or not path.is_relative_to(study.root):
        raise VoicecheckError(f"{file} is not inside the study")
    if not path.is_file():
        raise VoicecheckError(f"the study has no file {file}")
    return path
