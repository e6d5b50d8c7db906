"""Reading one person's folder of an app's export: which audio is what, and its sentences."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from voicecheck.study import sentences
from voicecheck.study.folder import (
    CLONES,
    MODEL,
    OTHERS,
    REFERENCE,
    TAKES,
    audio_files,
    is_audio,
    transcript_of,
)
from voicecheck.study.names import fold, natural_order, safe_part
from voicecheck.study.panel import subfolders
from voicecheck.study.sentences import Sentences
from voicecheck.support.errors import VoicecheckError

_PARTS_BY_FOLDER = {
    **dict.fromkeys((TAKES, "recordings"), TAKES),
    **dict.fromkeys((REFERENCE, "references"), REFERENCE),
    MODEL: MODEL,
}
_REFERENCE_FILE = re.compile(r"(reference|ref|prompt)(?![a-z])")


class Load(NamedTuple):
    """One import into a person's study."""

    part: str
    name: str
    sources: tuple[Path, ...]


def loads(folder: Path, *, name: str, into: str | None, takes: str | None) -> list[Load]:
    """What to import from a person's folder. With `into`, all of it goes to that one part."""
    if into not in (None, CLONES):
        return [Load(into or "", name, (folder,))]
    parts = _PARTS_BY_FOLDER | ({fold(takes): TAKES} if takes else {})
    files = _loose_audio(folder)
    references = tuple(file for file in files if _REFERENCE_FILE.match(fold(file.stem)))
    found = [Load(REFERENCE, "", references)] if references else []
    if loose := tuple(file for file in files if file not in references):
        if not name:
            raise VoicecheckError(
                f"it is not clear what {loose[0].name} is; give --name if the audio directly in "
                "each person's folder is clones, or --into takes"
            )
        found.append(Load(CLONES, name, loose))
    for inner in _with_audio(folder):
        if (kind := fold(inner.name)) in parts:
            found.append(Load(parts[kind], "", (inner,)))
        elif kind in (CLONES, OTHERS):
            found += _groups(inner, kind, name if kind == CLONES else "")
        else:
            found.append(Load(CLONES, _under(name, inner), (inner,)))
    return found


def sentences_for(folder: Path, planned: Sequence[Load], shared: Sentences) -> Sentences:
    """A person's own table of sentences, or else the shared one and any ID.txt beside a take."""
    if table := table_in(folder):
        return sentences.read(table)
    sources = [source for load in planned if load.part == TAKES for source in load.sources]
    takes = (take for source in sources for take in audio_files(source))
    beside = [(str(take), take.stem, text) for take in takes if (text := transcript_of(take))]
    return sentences.collect([*(("sentences", *row) for row in shared.items()), *beside])


def table_in(folder: Path) -> Path | None:
    """A folder's sentences.csv, in any letter case."""
    return next((path for path in folder.iterdir() if fold(path.name) == "sentences.csv"), None)


def _groups(folder: Path, part: str, name: str) -> Iterator[Load]:
    """The candidates in clones/, or the people in others/."""
    for inner in _with_audio(folder):
        yield Load(part, _under(name, inner), (inner,))
    loose = _loose_audio(folder)
    if part == OTHERS:
        yield from (Load(part, safe_part(file.stem), (file,)) for file in loose)
    elif loose:
        yield Load(part, name or CLONES, loose)


def _under(name: str, folder: Path) -> str:
    return "/".join(filter(None, [name, safe_part(folder.name)]))


def _with_audio(folder: Path) -> list[Path]:
    return [inner for inner in subfolders(folder) if any(audio_files(inner))]


def _loose_audio(folder: Path) -> tuple[Path, ...]:
    files = (path for path in folder.iterdir() if is_audio(path.name) and path.is_file())
    return tuple(sorted(files, key=lambda path: natural_order(path.name)))
