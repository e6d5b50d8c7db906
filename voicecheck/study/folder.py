"""A study on disk, and the audio files in it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import count, islice
from pathlib import Path

from voicecheck.study import sentences
from voicecheck.study.database.connection import Database, is_writable
from voicecheck.study.names import SentenceIds, fold, natural_order
from voicecheck.study.sentences import Sentences
from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import read_text

AUDIO_EXTENSIONS = frozenset(
    ".wav .wave .bwf .w64 .rf64 .flac .mp3 .m4a .mp4 .aac .ogg .oga .opus .webm .weba .mka "  # noqa: SIM905
    ".aif .aiff .aifc .caf .au .wma .amr .3gp .wv".split()
)
REFERENCE, TAKES, OTHERS, MODEL, CLONES = "reference", "takes", "others", "model", "clones"
# Import starts a file's name with this when it heard none of the study's sentences in it.
UNMATCHED = "unmatched_"
_PARTS = (REFERENCE, TAKES, OTHERS, MODEL, CLONES)


def audio_files(folder: Path) -> Iterator[Path]:
    """Every audio file below `folder`, without the hidden clutter that systems leave."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        if here.is_symlink() and here != folder and _loops(here):
            folders.clear()
            continue
        folders[:] = sorted((f for f in folders if not is_clutter(f)), key=natural_order)
        paths = [Path(parent, name) for name in files if is_audio(name)]
        yield from sorted(paths, key=lambda path: natural_order(path.stem))


def _loops(link: Path) -> bool:
    target = link.resolve()
    return any(above.resolve().is_relative_to(target) for above in link.parents)


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def is_audio(name: str) -> bool:
    return not is_clutter(name) and os.path.splitext(name)[1].lower() in AUDIO_EXTENSIONS  # noqa: PTH122


@dataclass(frozen=True)
class Entry:
    path: Path
    file: str  # Relative to the study, with forward slashes.
    part: str  # One of the study's top folders.
    group: str  # The candidate or the person.
    sentence: str | None


@dataclass(frozen=True)
class Contents:
    sentences: Sentences
    entries: tuple[Entry, ...]

    def of(self, part: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.part == part]


@dataclass(frozen=True)
class StudyFolder:
    root: Path
    database: Database
    notice: str | None = None  # Something that opening it had to mend.

    @classmethod
    def open(cls, root: Path, *, create: bool = False) -> "StudyFolder":
        """With `create`, a folder that is no study yet gets the starter sentences."""
        root = root.absolute()
        if create and not root.exists():
            root.mkdir(parents=True)
        if not root.is_dir():
            raise VoicecheckError(f"there is no study folder at {root}")
        database = Database(root / "study.db")
        study = cls(root, database, database.check())
        parts = {fold(child.name) for child in root.iterdir()}
        if create and not parts & {*_PARTS, "sentences.csv", "study.db"}:
            study.set_sentences(sentences.starter())
            for part in (REFERENCE, TAKES, CLONES):
                (root / part).mkdir()
        study.sentences()
        return study

    def sentences(self) -> Sentences:
        path = self._top("sentences.csv")
        return sentences.read(path) if path.exists() else {}

    def set_sentences(self, texts: Sentences) -> None:
        self.check_writable()
        path = self._top("sentences.csv")
        checked = sentences.collect(("sentences", *row) for row in texts.items())
        if path.exists():  # It may hold columns of the user's own, which are not written back.
            self._trash_folder().joinpath(path.name).write_bytes(path.read_bytes())
        sentences.write(path, checked)

    def add_sentence(self, text: str) -> str:
        """The id of the sentence with this text, which is added if it is new."""
        existing = self.sentences()
        found = sentences.with_ids([text], existing, self.used_ids())
        if not found:
            raise VoicecheckError("the sentence has no text")
        if not found.keys() <= existing.keys():
            self.set_sentences(existing | found)
        return next(iter(found))

    def used_ids(self) -> set[str]:
        return {entry.path.name.partition(".")[0] for entry in self.contents().entries}

    def contents(self) -> Contents:
        self._check_present()
        texts = self.sentences()
        ids = SentenceIds(texts)
        found = (self._entry(p, part, ids) for part in _PARTS for p in audio_files(self._top(part)))
        entries = tuple(islice(found, limits.CLIPS_IN_STUDY + 1))
        if len(entries) > limits.CLIPS_IN_STUDY:
            raise VoicecheckError(
                f"{self.root} has more than the limit of {limits.CLIPS_IN_STUDY:,} clips"
            )
        return Contents(texts, entries)

    def _entry(self, path: Path, part: str, ids: SentenceIds) -> Entry:
        steps = path.parts[len(self.root.parts) :]
        group = "/".join(steps[1:-1]) or (path.stem if part == OTHERS else part)
        readable = os.fsencode(group).decode(errors="replace")
        return Entry(path, "/".join(steps), part, readable, ids.exact(path.stem))

    def has_files(self, part: str) -> bool:
        return any(audio_files(self._top(part)))

    def folder(self, part: str, group: str = "") -> Path:
        return self._top(part) / group

    def _top(self, name: str) -> Path:
        """Takes/ and Sentences.csv count too, as they would on Windows and macOS."""
        exact = self.root / name
        if exact.exists() or not self.root.is_dir():
            return exact
        return next((path for path in self.root.iterdir() if fold(path.name) == name), exact)

    def _check_present(self) -> None:
        if not self.root.is_dir():
            raise VoicecheckError(f"{self.root} has been moved or deleted; open it where it is now")

    def check_writable(self) -> None:
        self._check_present()
        if not is_writable(self.root):
            raise VoicecheckError(f"{self.root} is read-only; copy it somewhere else to change it")

    def check_export(self, path: Path) -> None:
        """An export must not land on a file that the study is made of."""
        own = (self._top(name).resolve() for name in ("sentences.csv", "study.db"))
        if is_audio(path.name) or path.resolve() in own:
            raise VoicecheckError(f"{path} is part of a study; choose another name")

    def _trash_folder(self) -> Path:
        folder = self.root / ".trash" / datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def trash(self, path: Path) -> Path:
        """Nothing in a study is ever deleted: it moves to .trash/. Returns where."""
        self.check_writable()
        aside = self._trash_folder() / path.relative_to(self.root)
        aside.parent.mkdir(parents=True, exist_ok=True)
        return path.rename(aside)


def free_path(folder: Path, stem: str, suffix: str) -> Path:
    """STEM, or else STEM.2, STEM.3 and so on: the first that no audio file has."""
    taken = {fold(p.stem) for p in folder.iterdir() if is_audio(p.name)} if folder.is_dir() else ()
    stems = (stem if number == 1 else f"{stem}.{number}" for number in count(1))
    return folder / (next(name for name in stems if fold(name) not in taken) + suffix)


def transcript_of(audio: Path) -> str:
    path = audio.with_suffix(".txt")
    return " ".join(read_text(path).split()) if path.exists() else ""
