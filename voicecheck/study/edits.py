"""Changes to a study's files, and the accounts of them that the user gets."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from voicecheck.core.wording import count, listed
from voicecheck.study.folder import REFERENCE, StudyFolder, is_audio, transcript_path
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.files import write_bytes


@dataclass(frozen=True)
class Change:
    """Something done to a study, with what it takes to undo it."""

    description: str
    added: tuple[Path, ...] = ()
    moved: tuple[tuple[Path, Path], ...] = ()  # From, to.
    after_undo: tuple[Callable[[], None], ...] = ()  # Such as taking back what study.db was told.

    def undo(self, study: StudyFolder) -> None:
        """Trash what was added, and put back what was moved, beside whatever is there by now."""
        with study.locked():
            if gone := [now for _, now in self.moved if not os.path.lexists(now)]:
                raise VoicecheckError(f"{gone[0]} is gone, so this cannot be undone")
            for path in self.added:
                if path.exists():
                    study.trash(path)
            for origin, now in reversed(self.moved):
                if origin.exists():
                    study.claim([(now, origin)])
                else:
                    origin.parent.mkdir(parents=True, exist_ok=True)
                    now.rename(origin)
            for step in self.after_undo:
                step()


@dataclass(frozen=True)
class Doubt:
    """An imported file that was not paired with a sentence."""

    file: str  # In the study.
    reason: str
    nearest: str | None = None


@dataclass
class Imported:
    """What an import did."""

    added: list[str] = field(default_factory=list)
    groups: dict[str, list[str]] = field(default_factory=dict)  # Each candidate's source files.
    already_there: int = 0
    beside_older: int = 0
    trashed: list[tuple[Path, Path]] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)

    def as_change(self, study: StudyFolder) -> Change:
        return Change(
            str(self), tuple(study.root / file for file in self.added), tuple(self.trashed)
        )

    def grouping(self) -> list[str]:
        """A line for each candidate, with the files that went into it."""
        return [
            f"{name}: {count(len(files), 'clip')} from {listed(files, 3)}"
            for name, files in sorted(self.groups.items())
        ]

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


def add(
    study: StudyFolder, drafts: Sequence[tuple[Path, Path]], replaces: Iterable[Path] = ()
) -> tuple[list[Path], list[tuple[Path, Path]]]:
    """Move finished files to the paths wanted for them, and only then trash those they replace.

    Returns where the new files are, and the moves to the trash.
    """
    with study.locked():
        old = [path for path in replaces if path.exists()]
        paths = study.claim(drafts)
        trashed = [move for path in old for move in trash_with_transcript(study, path)]
        if trashed:
            paths = study.claim(zip(paths, (wanted for _, wanted in drafts), strict=True))
    return paths, trashed


def add_audio(
    study: StudyFolder, audio: bytes, wanted: Path, replaces: Iterable[Path] = ()
) -> Change:
    """Store one audio file, as `add` does."""
    with study.drafts() as folder:
        write_bytes(draft := folder / wanted.name, audio)
        (path,), trashed = add(study, [(draft, wanted)], replaces)
    return Change(f"Added {path.name}", (path,), tuple(trashed))


def delete(study: StudyFolder, files: list[str], description: str) -> Change:
    """Move files, given by their place in the study, to the trash."""
    paths = [inside(study, file) for file in files]
    moves = (move for path in paths for move in trash_with_transcript(study, path))
    return Change(description, moved=tuple(moves))


def trash_with_transcript(study: StudyFolder, path: Path) -> list[tuple[Path, Path]]:
    """A transcript left behind would be taken for the next reference's."""
    is_reference = path.is_relative_to(study.folder(REFERENCE))
    paths = [path, *filter(Path.exists, [transcript_path(path)] if is_reference else [])]
    return [(one, study.trash(one)) for one in paths]


def pair(study: StudyFolder, file: str, sentence: str | None, text: str = "") -> Change:
    """Name a file after its sentence: the one with this id, or else with this text."""
    study.check_writable()
    path = inside(study, file)
    if not is_audio(path.name) or path.is_relative_to(study.folder(REFERENCE)):
        raise VoicecheckError(f"{file} is not a clip of a sentence")
    sentence = sentence or study.add_sentence(text)
    if sentence not in study.sentences():
        raise VoicecheckError(f"the study has no sentence with the id “{sentence}”")
    (target,) = study.claim([(path, path.with_stem(sentence))])
    return Change(f"Paired {path.name} with {sentence}", moved=((path, target),))


def set_transcript(study: StudyFolder, target: str, text: str) -> None:
    """`target` is a reference's place in the study, without its extension."""
    study.check_writable()
    part, _, name = target.partition("/")
    path = transcript_path(study.folder(part, f"{name}.txt"))
    write_bytes(path, f"{' '.join(text.split())}\n".encode())


def inside(study: StudyFolder, file: str) -> Path:
    """The path of one of the study's files, from its place there."""
    path = study.root / file
    if ".." in path.parts[len(study.root.parts) :] or not path.is_relative_to(study.root):
        raise VoicecheckError(f"{file} is not inside the study")
    if not path.is_file():
        raise VoicecheckError(f"the study has no file {file}")
    return path
