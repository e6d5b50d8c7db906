"""Importing the codes that a page ends with.

A code is `voicecheck1-PAGE-RUN-NAME-ANSWERS-CHECK`. RUN tells one browser's sitting from another,
NAME is UTF-8 in hexadecimal, ANSWERS has a letter for each trial, and CHECK is the CRC-32 of the
rest. It has only letters, digits and hyphens, so that mail and chat leave it as it is.
"""

import json
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from voicecheck.core.wording import listed
from voicecheck.listening.blind import Answer, BlindTest
from voicecheck.listening.plans import from_stored
from voicecheck.study.database import listening as stored
from voicecheck.study.database.connection import Database, now
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import read_text

PREFIX = "voicecheck1"
LETTERS = {answer: answer[0] for answer in Answer}
LONGEST_NAME = 40
_ANSWERS = {letter: answer for answer, letter in LETTERS.items()}
_CODE = re.compile(
    rf"({PREFIX}-([0-9a-f]{{12}})-([0-9a-f]{{8}})-((?:[0-9a-f]{{2}})+)-(\w+))-([0-9a-f]{{8}})"
)
_WRAPPING = re.compile(r"[\s>=\u00ad\u200b]")  # What mail adds to a long line, and to a quoted one.


@dataclass(frozen=True)
class ImportedAnswers:
    """Whose answers an import found."""

    added: tuple[str, ...]
    repeated: tuple[str, ...]  # These were in the study already.
    tests: frozenset[BlindTest]

    def __str__(self) -> str:
        said = {"Imported the answers of": self.added, "Already imported:": self.repeated}
        return " ".join(f"{words} {listed(names)}." for words, names in said.items() if names)


def import_answers(database: Database, sources: Iterable[Path | str]) -> ImportedAnswers:
    """Import every code in these files and texts, or none if one is refused."""
    runs = [run for source in sources for run in _runs(database, source)]
    if not runs:
        raise VoicecheckError("give an answers file, or the code that a listener sent")
    new = list(zip(runs, stored.add_page_sittings(database, runs), strict=True))
    return ImportedAnswers(
        tuple(run.listener for run, is_new in new if is_new),
        tuple(run.listener for run, is_new in new if not is_new),
        frozenset(from_stored(run.test)[0] for run in runs),
    )


def holds_code(text: str) -> bool:
    """Whether `text` is a message with a code in it, and so no file's name."""
    return f"{PREFIX}-" in _unwrapped(text)


def _unwrapped(text: str) -> str:
    # Japanese keyboards and mailers can turn letters into their full-width forms.
    return _WRAPPING.sub("", unicodedata.normalize("NFKC", text)).lower()


def _runs(database: Database, source: Path | str) -> Iterator[stored.PageSitting]:
    where = str(source) if isinstance(source, Path) else "the text"
    if isinstance(source, Path) and source.suffix.lower() in (".html", ".htm"):
        raise VoicecheckError(
            f"{where} looks like the test's page itself, which never holds answers; ask the "
            "listener for the code that it ends with"
        )
    text = _unwrapped(read_text(source) if isinstance(source, Path) else source)
    pieces = text.split(f"{PREFIX}-")[1:]
    if not pieces:
        raise VoicecheckError(f"{where} holds no answers: their code starts with “{PREFIX}-”")
    for piece in pieces:
        code = _CODE.match(f"{PREFIX}-{piece}")
        if not code or zlib.crc32(code[1].encode()) != int(code[6], 16):
            raise VoicecheckError(
                f"a code in {where} was cut short or changed on its way; ask for it again, whole"
            )
        yield _run(database, code[2], code[3], _name(code[4]), code[5])


def _name(digits: str) -> str:
    """A listener's name as one short line, without control or direction marks."""
    text = " ".join(bytes.fromhex(digits).decode(errors="replace").split())
    return "".join(filter(str.isprintable, text))[:LONGEST_NAME].strip() or "Unnamed"


def _run(database: Database, page: str, run: str, name: str, letters: str) -> stored.PageSitting:
    found = stored.read_page(database, page)
    if found is None:
        raise VoicecheckError(
            f"the answers of {name} are to another test: this study did not export page {page}"
        )
    try:
        test, plan = from_stored(found[0])
        audio = [(str(a), str(b)) for _, (a, b) in zip(plan, json.loads(found[1]), strict=True)]
    except (ValueError, TypeError) as error:
        raise VoicecheckError(
            f"the plan of page {page} in study.db is damaged ({error}); nothing was changed"
        ) from error
    if len(letters) != len(plan) or any(_ANSWERS.get(one) not in test.choices for one in letters):
        raise VoicecheckError(f"the answers of {name} do not fit the trials of page {page}")
    votes = [
        stored.StoredVote(now(), _ANSWERS[letter], *digests)
        for letter, digests in zip(letters, audio, strict=True)
    ]
    return stored.PageSitting(page, run, name, found[0], votes)
