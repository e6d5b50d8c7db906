"""Blind tests in a study: sittings, their votes, and the ears' answer beside the ruler's."""

import json
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from voicecheck.core.candidate import Candidate, ClipScores
from voicecheck.core.compare import Outcome, compare
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.core.wording import count, listed
from voicecheck.listening import blind
from voicecheck.listening.blind import Answer, Finding, Kind, Trial
from voicecheck.study.database.connection import Database, now
from voicecheck.study.folder import StudyFolder
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.tables import write_table


class Vote(NamedTuple):
    at: str
    choice: Answer
    audio_a: str
    audio_b: str


@dataclass
class Sitting:
    """One listener's run through one test."""

    id: int
    listener: str
    kind: Kind
    question: Axis | None  # ABX has none.
    candidates: tuple[str, ...]
    plan: list[Trial]
    votes: list[Vote]

    @property
    def finished(self) -> bool:
        return len(self.votes) == len(self.plan)

    @property
    def test(self) -> tuple[Kind, Axis | None, tuple[str, ...]]:
        return self.kind, self.question, self.candidates

    @property
    def prompt(self) -> str:
        return blind.QUESTIONS[self.question] if self.question else blind.ABX_QUESTION

    def clips(self, result: Result) -> tuple[ClipScores, ClipScores]:
        """The audio for the next trial. Where a sentence has several seeds, they take turns."""
        number = len(self.votes)
        trial = self.plan[number]
        found = []
        for name in (trial.a, trial.b):
            judged = result.judgements.get(name)
            seeds = playable(judged.candidate).get(trial.sentence) if judged else None
            if not seeds:
                raise VoicecheckError(
                    "a clip that this test needs is gone from the study; put it back to go on"
                )
            found.append(seeds[number % len(seeds)])
        return found[0], found[1]

    def vote(self, database: Database, choice: Answer, heard: Sequence[ClipScores]) -> None:
        vote = Vote(now(), choice, heard[0].digest, heard[1].digest)
        database.write("INSERT INTO votes VALUES (?,?,?,?,?,?)", self.id, len(self.votes), *vote)
        self.votes.append(vote)

    def undo(self, database: Database) -> None:
        if self.votes:
            last = len(self.votes) - 1
            database.write("DELETE FROM votes WHERE sitting = ? AND trial = ?", self.id, last)
            self.votes.pop()


def playable(candidate: Candidate) -> dict[str, list[ClipScores]]:
    """By sentence. A broken or misspoken clip would give its candidate away."""
    found = defaultdict(list)
    for clip in candidate.clips:
        if clip.sentence and clip.holds_speech and not clip.misspoken:
            found[clip.sentence].append(clip)
    return found


def best_pair(result: Result) -> list[str]:
    """The two best candidates that have a sentence in common."""
    covered = {j.candidate.name: playable(j.candidate).keys() for j in result.ranked}
    return next(([a, b] for a, b in combinations(covered, 2) if covered[a] & covered[b]), [])


def start(
    database: Database,
    result: Result,
    kind: Kind,
    question: Axis | None,
    names: Sequence[str],
    trials: int,
    listener: str,
) -> Sitting:
    if not listener.strip():
        raise VoicecheckError("give the listener's name")
    names = tuple(sorted(names))
    question = None if kind is Kind.ABX else question
    if question is Axis.VOICE and not any(take.holds_speech for take in result.takes):
        raise VoicecheckError("this question needs a take to compare with; record one first")
    sentences = {name: list(playable(result.judgements[name].candidate)) for name in names}
    plan = blind.plan(kind, sentences, trials, random.SystemRandom())
    row = now(), listener.strip(), kind, question, json.dumps(names), json.dumps(plan)
    sitting = database.write("INSERT INTO sittings VALUES (NULL,?,?,?,?,?,?)", *row)
    return Sitting(sitting, listener.strip(), kind, question, names, plan, [])


def sittings(database: Database) -> list[Sitting]:
    votes = defaultdict(list)
    for sitting, _, at, choice, *audio in database.read("SELECT * FROM votes ORDER BY trial"):
        votes[sitting].append(Vote(at, Answer(choice), *audio))
    return [
        Sitting(
            id_,
            listener,
            Kind(kind),
            question and Axis(question),
            tuple(json.loads(names)),
            [Trial(*trial) for trial in json.loads(plan)],
            votes[id_],
        )
        for id_, _, listener, kind, question, names, plan in database.read("SELECT * FROM sittings")
    ]


@dataclass(frozen=True)
class Ears:
    """All finished sittings of one test, pooled."""

    question: Axis | None
    candidates: tuple[str, ...]
    title: str
    finding: Finding
    against_ruler: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join([self.title, self.finding.text, *self.against_ruler])


def _audio_in_use(result: Result) -> set[tuple[str, str | None, str]]:
    return {(c.name, clip.sentence, clip.digest) for c in result.candidates for clip in c.clips}


def _counts(trial: Trial, vote: Vote, in_use: set[tuple[str, str | None, str]]) -> bool:
    heard = {(trial.a, trial.sentence, vote.audio_a), (trial.b, trial.sentence, vote.audio_b)}
    return heard <= in_use


def ears(taken: Sequence[Sitting], result: Result) -> list[Ears]:
    """Unfinished sittings stay hidden, so that nobody can stop when the score suits them."""
    tests = defaultdict(list)
    for sitting in taken:
        if sitting.finished:
            tests[sitting.test].append(sitting)
    in_use = _audio_in_use(result) if tests else set()
    found = []
    for (kind, question, names), pooled in tests.items():
        votes = [pair for s in pooled for pair in zip(s.plan, s.votes, strict=True)]
        cast = [(trial, vote.choice) for trial, vote in votes if _counts(trial, vote, in_use)]
        title = f"{pooled[0].prompt} ({listed(sorted({s.listener for s in pooled}))})"
        if stale := len(votes) - len(cast):
            title += f" Not counted: {count(stale, 'vote')} on audio that has since been replaced."
        finding = blind.conclude(kind, names, cast)
        remarks = (
            _against_ruler(result, question, kind, names, finding) if question and cast else ()
        )
        found.append(Ears(question, names, title, finding, remarks))
    return found


def _against_ruler(
    result: Result, axis: Axis, kind: Kind, names: Sequence[str], finding: Finding
) -> tuple[str, ...]:
    remarks = []
    pairs = finding.preferences or ([(names[0], names[1])] if kind is Kind.PREFERENCE else [])
    for a, b in pairs:
        if not {a, b} <= result.judgements.keys():
            continue
        outcome = compare(result, a, b, axis).outcome
        ahead = {Outcome.BETTER: a, Outcome.WORSE: b}.get(outcome)
        ears_say = f"ears prefer {a} to {b}" if finding.preferences else "ears hear no clear winner"
        ruler_says = f"the ruler puts {ahead} ahead" if ahead else f"the ruler has {outcome}"
        if outcome is Outcome.NOT_MEASURED:
            remarks.append(f"On {axis}, {ears_say}; the ruler could not compare them.")
        else:
            agree = ahead == (a if finding.preferences else None)
            opening = "Ears and ruler agree" if agree else "Ears and ruler disagree"
            remarks.append(f"{opening} on {axis}: {ears_say}, and {ruler_says}.")
    return tuple(remarks)


def export_votes(study: StudyFolder, result: Result, path: Path) -> None:
    """Finished sittings only, since the rows would show how an unfinished one is going."""
    study.check_export(path)
    header = "listener test question trial time sentence a b x choice chosen audio_a audio_b counts"
    in_use = _audio_in_use(result)
    rows = [
        [
            *(sitting.listener, sitting.kind, sitting.question, number, vote.at, *trial),
            *(vote.choice, trial.chosen(vote.choice), vote.audio_a, vote.audio_b),
            _counts(trial, vote, in_use),
        ]
        for sitting in sittings(study.database)
        if sitting.finished
        for number, (trial, vote) in enumerate(zip(sitting.plan, sitting.votes, strict=True), 1)
    ]
    write_table(path, header.split(), rows)
