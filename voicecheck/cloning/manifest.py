"""A folder of produced audio: the good files, the record of each sentence, and the manifest.

Each sentence's record is a file of its own, written after every try, so a killed run loses at most
the clips that it was checking.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from voicecheck.core.checked import Checked
from voicecheck.study.folder import free_path
from voicecheck.study.names import check_part, fold, natural_order
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.files import digest, replacing, write_bytes

FORMAT = 1
MANIFEST = "manifest.json"
Json = dict[str, Any]


@dataclass
class Record:
    """What has been tried for one sentence."""

    id: str
    text: str
    inputs: str  # A digest of the recipe and the reference.
    tries: list[Json] = field(default_factory=list)
    kept: int | None = None  # Which of the tries is in the folder.
    digest: str = ""  # Of that file.
    seconds: float | None = None
    reason: str | None = None  # Why there is no file.

    def as_json(self) -> Json:
        """Its entry in the manifest."""
        scores = {} if self.kept is None else self.tries[self.kept]
        return {
            "id": self.id,
            "text": self.text,
            "passed": bool(scores),
            "file": f"{self.id}.wav" if scores else None,
            "seconds": self.seconds,
            "reason": self.reason,
            **{key: scores.get(key) for key in ("seed", "voice", "pronunciation", "labels")},
            "tries": len(self.tries),
            "attempts": self.tries,
        }


def describe_try(seed: str, checked: Checked) -> Json:
    """One try, as the manifest gives it."""
    return {
        "seed": int(seed) if seed.isdecimal() else seed,
        "passed": checked.passed,
        "verdict": checked.verdict,
        "voice": asdict(checked.voice),
        "pronunciation": asdict(checked.pronunciation),
        "faults": [asdict(fault) for fault in checked.faults],
        "labels": list(checked.labels),
    }


class OutputFolder:
    """The output folder. Only audio that passed is ever inside it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        if self.folder.is_file() or not self.folder.name:
            raise VoicecheckError(f"{folder} cannot be the folder for the audio")
        self.rejected = self.folder.with_name(f"{self.folder.name}.rejected")
        self._notes = self.folder / ".tries"
        self.records = {fold(r.id): r for r in map(_read, sorted(self._notes.glob("*.json")))}

    def path(self, sentence: str) -> Path:
        """Where a sentence's audio goes."""
        return self.folder / f"{sentence}.wav"

    def holds(self, record: Record) -> bool:
        """Whether the record's file is there, as it was written."""
        path = self.path(record.id)
        return record.kept is not None and path.is_file() and digest(path) == record.digest

    def check_ours(self, sentences: Iterable[str]) -> None:
        """Refuse to write over anything that no earlier run put here."""
        foreign = [self.path(s) for s in sentences if fold(s) not in self.records]
        foreign += [] if self._notes.is_dir() else [self.folder / MANIFEST]
        if clash := next(filter(Path.exists, foreign), None):
            raise VoicecheckError(f"{clash} was not made by produce; choose another folder")

    def set_aside(self, sentence: str) -> None:
        """Move a sentence's file, which is out of date or was altered, out of the folder."""
        if (path := self.path(sentence)).exists():
            write_bytes(free_path(self.rejected, f"{sentence}.old", ".wav"), path.read_bytes())
            path.unlink()

    def save(self, record: Record) -> None:
        """Write a sentence's record."""
        write_bytes(self._notes / f"{fold(record.id)}.json", json.dumps(asdict(record)).encode())

    def keep(self, record: Record, place: int, wav: bytes, seconds: float) -> None:
        """Put the audio of one of a record's tries among the good files."""
        with replacing(self.path(record.id)) as draft:
            draft.write_bytes(wav)
            record.digest, record.seconds, record.reason = digest(draft), round(seconds, 3), None
            # Before the file lands, since one without a record would pass for somebody else's.
            self.save(replace(record, kept=place))
        record.kept = place

    def write_manifest(self, heading: Json, records: list[Record]) -> Path:
        """Write the manifest of these sentences, and of any good files from earlier lists."""
        listed = {fold(record.id) for record in records}
        earlier = [r for key, r in self.records.items() if key not in listed and self.holds(r)]
        earlier.sort(key=lambda record: natural_order(record.id))
        content = {
            "format": FORMAT,
            **heading,
            "missing": [record.id for record in records if record.kept is None],
            "sentences": [record.as_json() for record in records],
            "earlier": [record.as_json() for record in earlier],
        }
        self._notes.mkdir(parents=True, exist_ok=True)
        path = self.folder / MANIFEST
        write_bytes(
            path, json.dumps(content, indent=1, ensure_ascii=False).encode(errors="replace")
        )
        return path


def _read(path: Path) -> Record:
    try:
        record = Record(**json.loads(path.read_bytes()))
        check_part(record.id, "sentence id")
        record.as_json()
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise VoicecheckError(
            f"{path} is damaged; delete it and that sentence's audio to have it made again"
        ) from error
    return record
