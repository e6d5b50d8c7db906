"""The public speech in the data folder, split once into fitting and held-out speakers."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HELD_OUT_PERCENT = 40


@dataclass(frozen=True)
class Utterance:
    path: Path
    speaker: str
    sex: str
    text: str | None
    age: int | None = None  # Learners only, as are the experts' scores.
    accuracy: float | None = None
    word_accuracy: tuple[float, ...] = ()
    synthetic: str | None = None  # "native", or with an accent that is "foreign" or "imposed".

    @property
    def learner(self) -> bool:
        return self.age is not None

    @property
    def native(self) -> bool:
        return not self.learner and self.synthetic in (None, "native")

    @property
    def adult(self) -> bool:
        return self.age is None or self.age >= 18

    @property
    def held_out(self) -> bool:
        # Readers with text have ten clips each, so they can play the user; the others cannot.
        if not self.learner:
            return self.text is not None and not self.synthetic
        return zlib.crc32(self.speaker.encode()) % 100 < HELD_OUT_PERCENT


def rows(data: Path, name: str) -> list[dict]:
    """The rows of NAME.jsonl, each with the `path` of its audio."""
    lines = (data / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [row | {"path": data / row["file"]} for row in map(json.loads, lines)]


def load(data: Path) -> list[Utterance]:
    learners = [
        Utterance(
            row["path"],
            "learner " + row["speaker"],
            row["sex"],
            row["text"],
            row["age"],
            median(row["accuracy"]),
            tuple(median(word["accuracy"]) for word in row["words"]),
        )
        for row in rows(data, "learners")
    ]
    readers = [
        Utterance(row["path"], "reader " + row["speaker"], row["sex"], row.get("text") or None)
        for row in rows(data, "readers")
    ]
    return learners + readers
