"""A study's sentences, as a mapping from id to text."""

from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from voicecheck.study.names import check_part, fold
from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.places import DATA
from voicecheck.support.tables import read_table, read_text, write_column

Sentences = dict[str, str]


def starter() -> Sentences:
    """The sentences that a new study has."""
    return read(DATA / "sentences.csv")


def read(path: Path) -> Sentences:
    """Read a table with the columns id and text."""
    rows = read_table(path, ["id", "text"], free_text="text")
    return collect((f"{path}, line {line}", row["id"], row["text"]) for line, row in rows)


def collect(rows: Iterable[tuple[str, str, str]]) -> Sentences:
    """Check rows of (where it came from, id, text)."""
    found: dict[str, tuple[str, str]] = {}
    for where, sentence, text in rows:
        try:
            check_part(sentence, "sentence id")
        except VoicecheckError as error:
            raise VoicecheckError(f"{where}: {error}") from error
        tidy = " ".join(text.split())
        if found.setdefault(fold(sentence), (sentence, tidy))[1] != tidy:
            raise VoicecheckError(f"{where}: the id “{sentence}” already has another text")
        if len(found) > limits.SENTENCES:
            raise VoicecheckError(f"{where}: a study takes at most {limits.SENTENCES:,} sentences")
    return dict(found.values())


def write(path: Path, sentences: Mapping[str, str]) -> None:
    """Write a CSV of sentences. Columns of the user's own stay with their ids."""
    write_column(path, "id", "text", sentences)


def load(path: Path, existing: Mapping[str, str], used_ids: Iterable[str] = ()) -> Sentences:
    """A user's own list: a CSV with ids, or plain text with one sentence a line."""
    if path.suffix.lower() in (".csv", ".tsv"):
        return read(path)
    return with_ids(read_text(path).splitlines(), existing, used_ids)


def with_ids(
    lines: Iterable[str], existing: Mapping[str, str], used_ids: Iterable[str] = ()
) -> Sentences:
    """Known texts keep their ids. New ones never get an id that a recording is named by."""
    known = {fold(text): sentence for sentence, text in reversed(list(existing.items()))}
    taken = {fold(sentence) for sentence in (*existing, *used_ids)}
    fresh = (name for number in count(1) if (name := f"s{number:02}") not in taken)
    found: Sentences = {}
    for line in lines:
        if text := " ".join(line.split()):
            check_length(text)
            if fold(text) not in known:
                known[fold(text)] = next(fresh)
            found.setdefault(known[fold(text)], text)
    return found


def as_lines(sentences: Mapping[str, str]) -> str:
    """One "id: text" a line, for editing."""
    return "\n".join(f"{sentence}: {text}" for sentence, text in sentences.items())


def from_lines(typed: str, existing: Mapping[str, str], used_ids: Iterable[str]) -> Sentences:
    """The reverse of `as_lines`. Only a known id counts as one: "Note: it rains" is all text."""
    lines = [line.strip() for line in typed.splitlines() if line.strip()]
    split = [(line, *line.partition(":")[::2]) for line in lines]
    new = with_ids((line for line, head, _ in split if head not in existing), existing, used_ids)
    ids = {fold(text): sentence for sentence, text in new.items()}
    rows = [
        (head, rest) if head in existing else (ids[fold(" ".join(line.split()))], line)
        for line, head, rest in split
    ]
    for _, text in rows:
        check_length(text)
    return collect((f"line {number}", *row) for number, row in enumerate(rows, start=1))


def check_length(text: str) -> None:
    """Refuse a sentence that is over the limit."""
    if len(text) > limits.SENTENCE_CHARACTERS:
        raise VoicecheckError(
            f"“{text[:40]}…” is over the limit of {limits.SENTENCE_CHARACTERS:,} characters"
        )
