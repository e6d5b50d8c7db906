"""Blind tests in a study: each listener's sitting, and the result of all of them."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.core.wording import count, listed
from voicecheck.listening import contestants, findings
from voicecheck.listening.blind import Answer, BlindTest, Kind, Trial
from voicecheck.listening.findings import Finding
from voicecheck.listening.plans import Design, TrialAudio, from_stored, to_stored
from voicecheck.listening.rows import Source
from voicecheck.study.database import listening as stored
from voicecheck.study.database.connection import Database, now
from voicecheck.study.folder import StudyFolder
from voicecheck.study.names import fold
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import write_table

log = logging.getLogger(__name__)


class Vote(NamedTuple):
    """An answer, with the digests of the clips that it was about."""

    at: str
    choice: Answer
    audio_a: str
    audio_b: str


@dataclass
class Sitting:
    """One listener's run through one test."""

    id: int
    listener: str
    test: BlindTest
    plan: list[Trial]
    votes: list[Vote]
    damage: str = ""  # Why it cannot be read. It then has no trials.

    @property
    def finished(self) -> bool:
        """Whether every trial has its vote."""
        return len(self.votes) == len(self.plan)

    def clips(self, result: Result) -> list[Source]:
        """The audio of the next trial, one source for each of the test's players."""
        number = len(self.votes)
        return TrialAudio(self.test, result).sources(self.plan[number], number)

    def coming_clips(self, result: Result, trials: int) -> Iterator[list[Source]]:
        """The audio of some trials after the next, as far as the study still has it."""
        audio, first = TrialAudio(self.test, result), len(self.votes) + 1
        with suppress(VoicecheckError):
            for number, trial in enumerate(self.plan[first : first + trials], start=first):
                yield audio.sources(trial, number)

    def vote(self, database: Database, choice: Answer, heard: Sequence[Source]) -> None:
        """Store the answer to the next trial, whose `clips` were `heard`."""
        vote = Vote(now(), choice, *digests(heard))
        stored.add_vote(database, self.id, len(self.votes), stored.StoredVote(*vote))
        self.votes.append(vote)

    def undo(self, database: Database) -> None:
        """Take back the last vote."""
        if self.votes:
            stored.remove_vote(database, self.id, len(self.votes) - 1)
            self.votes.pop()


def digests(heard: Sequence[Source]) -> tuple[str, str]:
    """What a vote keeps of a trial's audio: the digests of A, and of B if there is one."""
    return heard[0].digest, heard[1].digest if len(heard) > 1 else ""


def start(
    database: Database,
    result: Result,
    kind: Kind,
    question: Axis | None,
    names: Sequence[str],
    trials: int,
    listener: str,
) -> Sitting:
    """Plan a test, and store a sitting of it."""
    if not (listener := listener.strip()):
        raise VoicecheckError("give the listener's name")
    test, plan = Design(kind, question, names, trials).planned(result, database.path.parent)
    sitting = stored.add_sitting(database, listener, to_stored(test, plan))
    return Sitting(sitting, listener, test, plan, [])


def sittings(database: Database) -> list[Sitting]:
    """Every stored sitting. One that is damaged says so, and does not hide the others."""
    return [_read(row) for row in stored.read_sittings(database)]


def _read(row: stored.StoredSitting) -> Sitting:
    try:
        test, plan = from_stored(row.test)
        votes = [Vote(at, Answer(choice), *audio) for at, choice, *audio in row.votes]
        if len(votes) > len(plan) or not all(vote.choice in test.choices for vote in votes):
            raise ValueError("its votes do not fit its trials")
    except (ValueError, TypeError) as error:
        damage = (
            f"Row {row.id} of the sittings in study.db is damaged ({error}), so it is not counted. "
            f"It is kept as it is, with its {count(len(row.votes), 'vote')}."
        )
        return Sitting(row.id, row.listener, BlindTest(Kind.ABX, None, ()), [], [], damage)
    return Sitting(row.id, row.listener, test, plan, votes)


@dataclass(frozen=True)
class ListeningResult:
    """All finished sittings of one test, pooled and set beside the ruler."""

    test: BlindTest
    listeners: tuple[str, ...]
    title: str
    finding: Finding
    against_ruler: tuple[str, ...] = ()
    counted: tuple[tuple[int, int], ...] = ()  # Each sitting's id, and its votes that count.

    @property
    def candidates(self) -> tuple[str, ...]:
        """The contestants that it is about."""
        return self.test.contestants

    @property
    def question(self) -> Axis | None:
        """The axis that it is about."""
        return self.test.question

    @property
    def lines(self) -> list[str]:
        """All that is said under the title, with the comparison to the ruler first."""
        return [*self.against_ruler, *self.finding.text.split("\n")]

    def __str__(self) -> str:
        return "\n".join([self.title, *self.lines])


class _CurrentAudio:
    """Tells which votes were cast on audio that the study still has."""

    def __init__(self, result: Result, taken: Sequence[Sitting]) -> None:
        names = {name for one in taken for trial in one.plan for name, _ in trial.judged}
        self._clips = {
            (name, sentence, source.digest)
            for name in names
            for sentence, sources in contestants.present(result, name).items()
            for source in sources
        }

    def counts(self, trial: Trial, vote: Vote) -> bool:
        heard = zip(trial.judged, (vote.audio_a, vote.audio_b), strict=False)
        return all((*clip, digest) in self._clips for clip, digest in heard)


def results(taken: Sequence[Sitting], result: Result) -> list[ListeningResult]:
    """The result of each test that has a finished sitting.

    Unfinished sittings stay hidden, so that nobody can stop when the score suits them.
    """
    tests = defaultdict(list)
    for sitting in taken:
        if sitting.finished and not sitting.damage:
            tests[sitting.test].append(sitting)
    current = _CurrentAudio(result, taken)
    return [_pooled(same, current, result) for same in tests.values()] + [
        ListeningResult(s.test, (), f"A test by {s.listener} cannot be read", Finding(s.damage))
        for s in taken
        if s.damage
    ]


def _pooled(same: Sequence[Sitting], current: _CurrentAudio, result: Result) -> ListeningResult:
    test, spellings = same[0].test, dict[str, str]()
    ballots: dict[str, list[tuple[Trial, Answer]]] = defaultdict(list)
    by_sitting = {}
    for sitting in same:  # One person who sits twice is one listener.
        listener = spellings.setdefault(fold(sitting.listener), sitting.listener)
        votes = zip(sitting.plan, sitting.votes, strict=True)
        cast = [(t, vote.choice) for t, vote in votes if current.counts(t, vote)]
        ballots[listener] += cast
        by_sitting[sitting.id] = len(cast)
    listeners = tuple(sorted(ballots))
    title = f"{test.prompt} ({listed(listeners)})"
    counted = sum(by_sitting.values())
    if stale := sum(len(sitting.votes) for sitting in same) - counted:
        title += f" Not counted: {count(stale, 'vote')} on audio that has since been replaced."
    finding = findings.conclude(test, ballots)
    remarks = findings.against_ruler(test, finding, result) if counted else ()
    return ListeningResult(test, listeners, title, finding, remarks, tuple(by_sitting.items()))


def export_votes(study: StudyFolder, result: Result, path: Path) -> None:
    """Write the votes as CSV. Unfinished sittings are left out, which would show how they go."""
    study.check_export(path)
    taken = sittings(study.database)
    current = _CurrentAudio(result, taken)
    aside = {(r.test, fold(who)) for r in results(taken, result) for who in r.finding.set_aside}
    header = "listener test question trial time sentence a b x choice chosen audio_a audio_b counts"
    rows = [
        [
            *(sitting.listener, sitting.test.kind, sitting.test.question, number, vote.at),
            *(trial.sentence, trial.a, trial.b, trial.x, vote.choice, trial.chosen(vote.choice)),
            *(vote.audio_a, vote.audio_b),
            current.counts(trial, vote) and (sitting.test, fold(sitting.listener)) not in aside,
        ]
        for sitting in taken
        if sitting.finished
        for number, (trial, vote) in enumerate(zip(sitting.plan, sitting.votes, strict=True), 1)
    ]
    write_table(path, header.split(), rows)
    for damage in filter(None, (sitting.damage for sitting in taken)):
        log.warning("%s", damage)
