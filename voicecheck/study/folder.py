"""A study on disk, and the audio files in it."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from voicecheck.study import sentences
from voicecheck.study.database.connection import Database, is_writable
from voicecheck.study.names import SentenceIds, check_candidate, check_new_part, fold, natural_order
from voicecheck.study.sentences import Sentences
from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import read_text

AUDIO_EXTENSIONS = frozenset(
    ".wav .wave .bwf .w64 .rf64 .flac .mp3 .m4a .mp4 .aac .ogg .oga .opus .webm .weba .mka "  # noqa: SIM905
    ".aif .aiff .aifc .caf .au .wma .amr .3gp .wv".split()
)
TRANSCRIPT_SUFFIXES = (".txt", ".TXT", ".Txt")
REFERENCE, TAKES, OTHERS, MODEL, CLONES = "reference", "takes", "others", "model", "clones"
# Import starts a file's name with this when it heard none of the study's sentences in it.
UNMATCHED = "unmatched_"
_TRASH = ".trash"
_PARTS = (REFERENCE, TAKES, OTHERS, MODEL, CLONES)


def audio_files(folder: Path) -> Iterator[Path]:
    """Every audio file below `folder`, without the hidden clutter that systems leave."""
    return files_below(folder, is_audio)


def files_below(folder: Path, wanted: Callable[[str], bool]) -> Iterator[Path]:
    """The files with a wanted name below `folder`, in natural order, outside hidden folders."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        if here.is_symlink() and here != folder and _loops(here):
            folders.clear()
            continue
        folders[:] = sorted((f for f in folders if not is_clutter(f)), key=natural_order)
        paths = [Path(parent, name) for name in files if wanted(name)]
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
        """The text of each sentence, by id."""
        path = self._top("sentences.csv")
        return sentences.read(path) if path.exists() else {}

    def set_sentences(self, texts: Sentences) -> None:
        """Replace the list of sentences. The old list goes to the trash."""
        checked = sentences.collect(("sentences", *row) for row in texts.items())
        with self.locked():
            for sentence in checked.keys() - self.sentences().keys():
                check_new_part(sentence, "sentence id")
            path = self._top("sentences.csv")
            if path.exists():
                self._trash_folder().joinpath(path.name).write_bytes(path.read_bytes())
            sentences.write(path, checked)

    def add_sentences(self, texts: Iterable[str]) -> Sentences:
        """The sentences with these texts, by id. Those that are new are added."""
        with self.locked():
            existing = self.sentences()
            found = sentences.with_ids(texts, existing, self.used_ids())
            if new := {id_: text for id_, text in found.items() if id_ not in existing}:
                self.set_sentences(existing | new)
        return found

    def add_sentence(self, text: str) -> str:
        """The id of the sentence with this text, which is added if it is new."""
        if not (found := self.add_sentences([text])):
            raise VoicecheckError("the sentence has no text")
        return next(iter(found))

    def used_ids(self) -> set[str]:
        """The ids that the study's files are named by, whether or not they have a sentence."""
        return {entry.path.name.partition(".")[0] for entry in self.contents().entries}

    def contents(self) -> Contents:
        """List the sentences and every audio file."""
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

    def group_name(self, part: str, name: str) -> str:
        """A candidate's or person's name as the study already spells it, or else checked as new.

        f5 is F5, as it would be on Windows and macOS.
        """
        steps: list[str] = []
        for step in name.split("/"):
            parent = self.folder(part, "/".join(steps))
            there = [p.name for p in parent.glob("*") if p.is_dir() and not is_clutter(p.name)]
            same = sorted(known for known in there if fold(known.strip()) == fold(step.strip()))
            steps.append(step if step in same else same[0] if same else check_candidate(step))
        return "/".join(steps)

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

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other threads and processes from naming or moving files. It may be nested."""
        self.check_writable()
        with FileLock(self.root / ".lock", is_singleton=True):
            yield

    @contextmanager
    def drafts(self) -> Iterator[Path]:
        """Yield a folder on the study's own disk, to finish files in before they are claimed."""
        self.check_writable()
        (self.root / _TRASH).mkdir(exist_ok=True)  # What a crash leaves there is plainly waste.
        with TemporaryDirectory(prefix="unfinished-", dir=self.root / _TRASH) as folder:
            yield Path(folder)

    def claim(self, moves: Iterable[tuple[Path, Path]]) -> list[Path]:
        """Move each file to the path wanted for it, and return where each went.

        Nothing is overwritten: where audio already has that stem, it gets STEM.2, STEM.3 and so on.
        If one cannot be moved, none is.
        """
        taken: dict[Path, set[str]] = {}
        claimed = []
        with self.locked(), ExitStack() as on_error:
            for file, wanted in moves:
                folder = wanted.parent
                if folder not in taken:
                    folder.mkdir(parents=True, exist_ok=True)
                    taken[folder] = _stems_in(folder)
                if file.parent == folder:
                    taken[folder].discard(fold(file.stem))
                free = _free_paths(wanted, taken[folder])
                path = next(p for p in free if p == file or not os.path.lexists(p))
                shutil.move(file, path)
                on_error.callback(shutil.move, path, file)
                taken[folder].add(fold(path.stem))
                claimed.append(path)
            on_error.pop_all()
        return claimed

    def _trash_folder(self) -> Path:
        folder = self.root / _TRASH / datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def trash(self, path: Path) -> Path:
        """Nothing in a study is ever deleted: it moves to .trash/. Returns where."""
        self.check_writable()
        aside = self._trash_folder() / path.relative_to(self.root)
        aside.parent.mkdir(parents=True, exist_ok=True)
        return path.rename(aside)


def free_path(folder: Path, stem: str, suffix: str) -> Path:
    """The first name that no audio file has yet. Inside a study, use `StudyFolder.claim`."""
    return next(_free_paths(folder / (stem + suffix), _stems_in(folder)))


def _stems_in(folder: Path) -> set[str]:
    return {fold(path.stem) for path in folder.glob("*") if is_audio(path.name)}


def _free_paths(wanted: Path, taken: set[str]) -> Iterator[Path]:
    stems = (wanted.stem + (f".{number}" if number > 1 else "") for number in count(1))
    return (wanted.with_stem(stem) for stem in stems if fold(stem) not in taken)


def transcript_path(audio: Path) -> Path:
    """Where an audio file's transcript is, or else would go."""
    spellings = [audio.with_suffix(suffix) for suffix in TRANSCRIPT_SUFFIXES]
    return next(filter(Path.exists, spellings), spellings[0])


def transcript_of(audio: Path) -> str:
    """What a reference says, or nothing if no text file lies beside it."""
    path = transcript_path(audio)
    return " ".join(read_text(path).split()) if path.exists() else ""
