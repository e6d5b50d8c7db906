"""The candidate that the user chose, why, and whether the evidence still stands."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from voicecheck.core.result import Result
from voicecheck.core.wording import sentence
from voicecheck.listening.sittings import ListeningResult
from voicecheck.present import evidence
from voicecheck.present.export import Json
from voicecheck.study.database import history as rows
from voicecheck.study.database.connection import Database

_CHANGES_SHOWN = 8


@dataclass(frozen=True)
class Decision:
    """A choice, with the evidence of its day."""

    name: str
    why: str
    at: datetime
    evidence: Json
    changes: tuple[str, ...] = ()  # In the evidence since then.

    @property
    def title(self) -> str:
        """The choice and its date, with a warning if the evidence has changed."""
        warning = " The evidence has changed since." if self.changes else ""
        return f"Decided on {self.at.astimezone():%d %b %Y}: {self.name}.{warning}"

    def lines(self) -> list[str]:
        """The reason, that day's verdict, and what has changed."""
        entry = {entry["name"]: entry for entry in self.evidence["candidates"]}[self.name]
        unshown = len(self.changes) - _CHANGES_SHOWN
        return [
            *([sentence(f"Why: {self.why}")] if self.why else []),
            f"That day: {evidence.standing(entry)}.",
            *(f"Since then: {change}" for change in self.changes[:_CHANGES_SHOWN]),
            *([f"And {unshown} more."] if unshown > 0 else []),
        ]

    def beside(self, result: Result, heard: Sequence[ListeningResult]) -> "Decision":
        """The decision, with how today's result and listening tests differ from its own."""
        changes = evidence.changes(self.evidence, evidence.evidence_of(result), notes=False)
        if self.evidence.get("listening") != _votes(heard):
            changes.append("The results of the listening tests changed.")
        # What became of the chosen candidate matters most.
        changes.sort(key=lambda change: not change.startswith(f"{self.name}: "))
        return replace(self, changes=tuple(changes))

    def as_json(self) -> Json:
        """The decision as `score --json` prints it."""
        plain = {"name": self.name, "why": self.why, "at": self.at.isoformat()}
        return plain | {"changes": list(self.changes)}


def decide(
    database: Database, result: Result, heard: Sequence[ListeningResult], name: str, why: str
) -> Decision:
    """Store the choice of a candidate, with today's evidence."""
    kept = evidence.evidence_of(result) | {"listening": _votes(heard)}
    rows.add_decision(database, name, why.strip(), json.dumps(kept))
    return decisions(database, 1)[0]


def decisions(database: Database, most: int = -1) -> list[Decision]:
    """The study's decisions, newest first. The first is the one in force."""
    found = []
    for number, at, name, why, kept in rows.decisions(database, most):
        with database.skipping_damage(f"decision {number}, for “{name}”,"):
            decision = Decision(name, why, datetime.fromisoformat(at), json.loads(kept))
            # These read every field that is needed, and so find any damage.
            evidence.describe(decision.evidence)
            decision.lines()
            found.append(decision)
    return found


def in_force(database: Database) -> Decision | None:
    """The latest decision, if one has been made."""
    return next(iter(decisions(database, 1)), None)


def _votes(heard: Sequence[ListeningResult]) -> dict[str, int]:
    """The votes that count, by sitting. A finding's text would change with a candidate's name."""
    return {str(sitting): votes for test in heard for sitting, votes in test.counted}
