"""Planning a blind test: balanced random trials, and the audio that each plays."""

import json
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, cycle, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis
from voicecheck.core.wording import count, listed
from voicecheck.listening import contestants
from voicecheck.listening.blind import BlindTest, Kind, Trial
from voicecheck.listening.contestants import MODEL, TAKES, Clips, title
from voicecheck.listening.rows import Source
from voicecheck.study.database.listening import StoredTest
from voicecheck.support.errors import VoicecheckError

T = TypeVar("T")
FEWEST_RATINGS = 12  # Four of each anchor, to tell a listener from a guesser.
Sentences = Mapping[str, Collection[str]]  # Of each contestant.


class Design(NamedTuple):
    """What the user asks for, before it is checked against the study."""

    kind: Kind
    question: Axis | None
    names: Sequence[str]
    trials: int

    def planned(self, result: Result, root: Path) -> tuple[BlindTest, list[Trial]]:
        """The test and new random trials for it, or an error that says what the study lacks."""
        test, chance = self._test(result), random.SystemRandom()
        anchors = {Kind.SAME_PERSON: contestants.strangers(result, root), Kind.NATIVE: [MODEL]}
        needed = [*test.contestants, *anchors.get(self.kind, [])]
        if self.kind.rated_axis or test.question is Axis.VOICE:
            needed.append(TAKES)
        clips = {name: contestants.playable(result, name) for name in needed}
        for name in needed:
            if not clips[name]:
                raise VoicecheckError(
                    f"this test needs a clip of {title(name)} that is scored and has no fault"
                    + ("; record one first" if name == TAKES else "")
                )
        hides_takes = self.kind is Kind.SAME_PERSON or TAKES in test.contestants
        if test.question is Axis.VOICE and hides_takes and len(clips[TAKES]) < 2:
            raise VoicecheckError(
                "this test compares your takes with each other, so it needs takes of two sentences"
            )
        if self.kind.rated_axis:
            return test, plan_ratings(test, clips, self.trials, chance)
        compared = {name: clips[name] for name in test.contestants}
        return test, plan_comparisons(self.kind, compared, self.trials, chance)

    def _test(self, result: Result) -> BlindTest:
        names = tuple(sorted(set(self.names)))
        known = [*result.judgements, TAKES, MODEL]
        if unknown := [name for name in names if name not in known]:
            raise VoicecheckError(
                f"there is no candidate “{unknown[0]}”; there are: {listed(known, 30)}"
            )
        if axis := self.kind.rated_axis:
            if len(names) != 1 or names[0] not in result.judgements:
                raise VoicecheckError("this test is for one candidate, and adds its own anchors")
            if self.question not in (None, axis):
                raise VoicecheckError(f"the {self.kind} test asks about {axis} only")
            return BlindTest(self.kind, axis, names)
        if self.kind is not Kind.ABX and self.question is None:
            raise VoicecheckError(f"a {self.kind} test needs a question: {' or '.join(Axis)}")
        return BlindTest(self.kind, None if self.kind is Kind.ABX else self.question, names)


def plan_comparisons(
    kind: Kind, sentences: Sentences, trials: int, chance: random.Random
) -> list[Trial]:
    """Trials in which pairs, sides, X and sentences all rotate."""
    tournament = kind is Kind.TOURNAMENT
    if len(sentences) < 3 if tournament else len(sentences) != 2:
        raise VoicecheckError(
            f"this test needs {'three or more' if tournament else 'two'} contestants"
        )
    decks = {}
    for a, b in combinations(sentences, 2):
        shared = sorted(set(sentences[a]) & set(sentences[b]))
        if not shared:
            raise VoicecheckError(f"{title(a)} and {title(b)} have no playable sentence in common")
        # Dealt in opposite twos, so that sides and answers stay even at any number of trials.
        sides: list[list[tuple[str, str, str | None]]] = [[(a, b, None), (b, a, None)]]
        if kind is Kind.ABX:
            sides = [[(a, b, a), (b, a, b)], [(a, b, b), (b, a, a)]]
        layouts = (one for two in _deal(sides, chance) for one in chance.sample(two, 2))
        decks[a, b] = _deal(shared, chance), layouts
    if trials < len(decks):
        raise VoicecheckError(f"this test needs at least {count(len(decks), 'trial')}, one a pair")
    pairs = islice(_deal(list(decks), chance), trials)
    planned = [Trial(next(decks[pair][0]), *next(decks[pair][1])) for pair in pairs]
    chance.shuffle(planned)
    return planned


def plan_ratings(
    test: BlindTest, sentences: Sentences, trials: int, chance: random.Random
) -> list[Trial]:
    """Trials that are a third each of the candidate, the takes, and the rest of `sentences`.

    The anchors say the candidate's sentences wherever they can, so that the words tell nothing.
    """
    if trials < FEWEST_RATINGS:
        raise VoicecheckError(f"this test needs at least {FEWEST_RATINGS} trials")
    (candidate,), each = test.contestants, trials // 3
    order = chance.sample(sorted(sentences[candidate]), len(sentences[candidate]))
    order.sort(key=lambda sentence: sentence not in sentences[TAKES])
    said = list(islice(cycle(order), trials - 2 * each))
    planned = [Trial(sentence, candidate) for sentence in said]
    spares = {name: _deal(sorted(own), chance) for name, own in sentences.items()}
    for names in ([TAKES], [name for name in sentences if name not in (candidate, TAKES)]):
        for name, sentence in zip(_deal(names, chance), said[:each], strict=False):
            own = sentence if sentence in sentences[name] else next(spares[name])
            planned.append(Trial(own, name))
    chance.shuffle(planned)
    if test.kind is Kind.SAME_PERSON:
        planned = [
            trial._replace(
                b=TAKES, b_sentence=next(s for s in spares[TAKES] if s != trial.sentence)
            )
            for trial in planned
        ]
    return planned


def _deal(cards: Sequence[T], chance: random.Random) -> Iterator[T]:
    while True:
        yield from chance.sample(cards, len(cards))


class TrialAudio:
    """Finds the audio of a test's trials in the study as it now is."""

    def __init__(self, test: BlindTest, result: Result) -> None:
        self._test, self._result = test, result
        self._found: dict[str, Clips] = {}

    def sources(self, trial: Trial, number: int) -> list[Source]:
        """One source for each of the test's players. Several seeds of a sentence take turns."""
        wanted = trial.judged
        if len(self._test.players) > len(wanted):
            wanted.append(self._third(trial, number))
        seeds = [self._clips(name).get(sentence) for name, sentence in wanted]
        if not all(seeds):
            raise VoicecheckError(
                "a clip that this test needs is gone from the study; put it back to go on"
            )
        return [own[number % len(own)] for own in seeds if own]

    def _third(self, trial: Trial, number: int) -> tuple[str, str]:
        if self._test.question is not Axis.VOICE:
            return trial.x or MODEL, trial.sentence
        takes = list(contestants.playable(self._result, TAKES))
        if TAKES in self._test.contestants:  # The reference must not be a clip of the trial.
            takes = [sentence for sentence in takes if sentence != trial.sentence]
        if trial.sentence in takes or not takes:
            return TAKES, trial.sentence
        return TAKES, takes[number % len(takes)]

    def _clips(self, name: str) -> Clips:
        if name not in self._found:
            # A fault that was found after the planning does not strand a half-finished sitting.
            everything = contestants.present(self._result, name)
            self._found[name] = everything | contestants.playable(self._result, name)
        return self._found[name]


def to_stored(test: BlindTest, plan: Sequence[Trial]) -> StoredTest:
    """A test and its trials as the database keeps them."""
    return StoredTest(test.kind, test.question, json.dumps(test.contestants), json.dumps(plan))


def from_stored(stored: StoredTest) -> tuple[BlindTest, list[Trial]]:
    """The reverse of `to_stored`. Raises ValueError or TypeError where the row is damaged."""
    names, plan = json.loads(stored.candidates), [Trial(*one) for one in json.loads(stored.plan)]
    question = Axis(stored.question) if stored.question else None
    test = BlindTest(Kind(stored.kind), question, tuple(names))
    texts = [*names, *(part for trial in plan for pair in trial.judged for part in pair)]
    if not (plan and names and all(isinstance(text, str) for text in texts)):
        raise ValueError("it lists no trials or no names")
    compared = {name for trial in plan for name in (trial.a, trial.b)}
    if not test.kind.rated_axis and (len(names) < 2 or compared != set(names)):
        raise ValueError("its trials are not of its candidates")
    return test, plan
