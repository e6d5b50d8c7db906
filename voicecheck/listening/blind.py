"""Blind tests: a balanced random plan, and what its votes say in plain words."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, islice
from typing import NamedTuple, TypeVar

from voicecheck.core import votes
from voicecheck.core.ruler import Axis
from voicecheck.core.wording import count
from voicecheck.support.errors import VoicecheckError

T = TypeVar("T")
QUESTIONS = {
    Axis.VOICE: "Which sounds more like this person?",
    Axis.PRONUNCIATION: "Which is better model English?",
}
ABX_QUESTION = "Is X the same as A or as B?"


class Kind(StrEnum):
    PREFERENCE = "preference"
    ABX = "abx"
    TOURNAMENT = "tournament"


class Answer(StrEnum):
    A = "a"
    B = "b"
    TIE = "tie"


class Trial(NamedTuple):
    sentence: str
    a: str  # Candidates' names.
    b: str
    x: str | None = None  # ABX: the one played again as X.

    def chosen(self, choice: Answer) -> str | None:
        return {Answer.A: self.a, Answer.B: self.b}.get(choice)


def plan(
    kind: Kind, sentences: Mapping[str, Sequence[str]], trials: int, chance: random.Random
) -> list[Trial]:
    """`sentences` has each candidate's sentences. Pairs, sides, X and sentences all rotate."""
    tournament = kind is Kind.TOURNAMENT
    if len(sentences) < 3 if tournament else len(sentences) != 2:
        raise VoicecheckError(
            f"this test needs {'three or more' if tournament else 'two'} candidates"
        )
    decks = {}
    for a, b in combinations(sentences, 2):
        shared = sorted(set(sentences[a]) & set(sentences[b]))
        if not shared:
            raise VoicecheckError(f"{a} and {b} have no playable sentence in common")
        # Dealt in opposite twos, so that sides and answers stay even at any number of trials.
        sides: list[list[tuple[str, str, str | None]]] = [[(a, b, None), (b, a, None)]]
        if kind is Kind.ABX:
            sides = [[(a, b, a), (b, a, b)], [(a, b, b), (b, a, a)]]
        layouts = (one for two in _deal(sides, chance) for one in chance.sample(two, 2))
        decks[a, b] = _deal(shared, chance), layouts
    if trials < len(decks):
        raise VoicecheckError(f"{len(decks)} pairs need at least {len(decks)} trials")
    pairs = islice(_deal(list(decks), chance), trials)
    planned = [Trial(next(decks[pair][0]), *next(decks[pair][1])) for pair in pairs]
    chance.shuffle(planned)
    return planned


def _deal(cards: Sequence[T], chance: random.Random) -> Iterator[T]:
    while True:
        yield from chance.sample(cards, len(cards))


@dataclass(frozen=True)
class Finding:
    text: str
    # Clear preferences, as (preferred, other).
    preferences: tuple[tuple[str, str], ...] = ()


def conclude(kind: Kind, names: Sequence[str], cast: Sequence[tuple[Trial, Answer]]) -> Finding:
    if not cast:
        return Finding("No votes count.")
    if kind is Kind.ABX:
        right = sum(trial.chosen(choice) == trial.x for trial, choice in cast)
        p = votes.at_least(right, len(cast))
        heard = "can be told apart" if p < votes.SIGNIFICANCE else "were not clearly told apart"
        score = f"{right} of {len(cast)} right, {votes.p_text(p)}"
        return Finding(f"{names[0]} and {names[1]} {heard}: {score}.")
    wins: Counter[tuple[str, str]] = Counter()
    ties: Counter[tuple[str, str]] = Counter()
    for trial, choice in cast:
        if choice is Answer.TIE:
            ties.update([(trial.a, trial.b), (trial.b, trial.a)])
        else:
            wins[(trial.a, trial.b) if choice is Answer.A else (trial.b, trial.a)] += 1
    return (_preference if kind is Kind.PREFERENCE else _tournament)(names, wins, ties)


def _preference(
    names: Sequence[str], wins: Counter[tuple[str, str]], ties: Counter[tuple[str, str]]
) -> Finding:
    a, b = names if wins[names[0], names[1]] >= wins[names[1], names[0]] else names[::-1]
    p = votes.sign_test(wins[a, b], wins[b, a])
    tied = f" (and {count(ties[a, b], 'tie')})" if ties[a, b] else ""
    if p < votes.SIGNIFICANCE:
        tally = f"{wins[a, b]} of {wins[a, b] + wins[b, a]}{tied}"
        return Finding(f"{a} preferred to {b} in {tally}, {votes.p_text(p)}.", ((a, b),))
    tally = f"{a} {wins[a, b]}, {b} {wins[b, a]}{tied}"
    return Finding(f"No clear preference: {tally}, {votes.p_text(p)}.")


def _tournament(
    names: Sequence[str], wins: Counter[tuple[str, str]], ties: Counter[tuple[str, str]]
) -> Finding:
    points = {pair: wins[pair] + ties[pair] / 2 for pair in wins | ties}
    ranking = votes.bradley_terry(names, points)
    lines = [
        f"{place}. {s.name}: {votes.chance(s.value):.0%} "
        f"({votes.chance(s.low):.0%} to {votes.chance(s.high):.0%})"
        for place, s in enumerate(ranking, start=1)
    ]
    clear = tuple((a.name, b.name) for a, b in combinations(ranking, 2) if a.low > b.high)
    top = ranking[0].name
    lead = f"{top} is clearly first." if (top, ranking[1].name) in clear else "No clear winner."
    legend = "Chance of being preferred to an average candidate, with its 95% interval:"
    return Finding("\n".join([f"{lead} {legend}", *lines]), clear)
