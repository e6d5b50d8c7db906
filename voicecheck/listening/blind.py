"""The kinds of blind test, and what each asks of a listener."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from voicecheck.core.ruler import Axis
from voicecheck.listening.contestants import MODEL

QUESTIONS = {
    Axis.VOICE: "Which sounds more like this person?",
    Axis.PRONUNCIATION: "Which is better model English?",
}
HEARD_SECONDS = 1.0  # Of each clip, before a vote is taken.
# In a rating test, where a stranger's long recording would stand out by its length.
_LONGEST_RATED_SECONDS = 12.0


class Kind(StrEnum):
    """The tests. The first two rate one candidate, and the rest compare contestants."""

    SAME_PERSON = "same-person"
    NATIVE = "native"
    PREFERENCE = "preference"
    ABX = "abx"
    TOURNAMENT = "tournament"

    @property
    def rated_axis(self) -> Axis | None:
        """The axis on which it rates one candidate between anchors. The others compare clips."""
        return {Kind.SAME_PERSON: Axis.VOICE, Kind.NATIVE: Axis.PRONUNCIATION}.get(self)

    @property
    def fewest_contestants(self) -> int:
        """How many contestants it takes. Only a tournament takes more."""
        return 1 if self.rated_axis else 3 if self is Kind.TOURNAMENT else 2

    @property
    def usual_trials(self) -> int:
        """How many trials it has unless the user says."""
        return 24 if self.rated_axis else 20


class Answer(StrEnum):
    """A side, a tie, or a point on a rating scale."""

    A = "a"
    B = "b"
    TIE = "tie"
    ONE = "1"
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"


def _scale(*words: str) -> dict[Answer, str]:
    return {Answer(str(point)): text for point, text in enumerate(words, start=1)}


_CHOICES = {
    Kind.SAME_PERSON: _scale(
        "Surely different",
        "Probably different",
        "Cannot tell",
        "Probably the same",
        "Surely the same",
    ),
    Kind.NATIVE: _scale(
        "Very strong accent", "Strong accent", "Some accent", "Slight accent", "Native speaker"
    ),
    Kind.ABX: {Answer.A: "X is A", Answer.B: "X is B"},
}
_PROMPTS = {
    Kind.SAME_PERSON: "Is this the same person?",
    Kind.NATIVE: "How native does this sound?",
    Kind.ABX: "Is X the same as A or as B?",
}
_ADVICE = {
    Axis.VOICE: "Judge the voice alone. Ignore the accent, the words and the recording.",
    Axis.PRONUNCIATION: (
        "Judge only how foreign the accent is. American, British, Canadian and Australian English "
        "are all native."
    ),
    None: "X is one of the other two, played again.",
}


class Trial(NamedTuple):
    """What one trial plays. In a rating test, A is the clip that is rated."""

    sentence: str
    a: str  # Contestants' names.
    b: str = ""
    x: str | None = None  # ABX: the one played again as X.
    b_sentence: str | None = None  # Where B says another sentence than A.

    @property
    def judged(self) -> list[tuple[str, str]]:
        """The contestant and sentence of A, and of B if there is one."""
        both = (self.a, self.sentence), (self.b, self.b_sentence or self.sentence)
        return [(name, sentence) for name, sentence in both if name]

    def chosen(self, choice: Answer) -> str | None:
        """The contestant that a vote is for."""
        return {Answer.A: self.a, Answer.B: self.b}.get(choice)


@dataclass(frozen=True)
class BlindTest:
    """A question about some contestants. Sittings of equal tests are pooled."""

    kind: Kind
    question: Axis | None  # ABX has none.
    contestants: tuple[str, ...]  # Without the anchors.

    @property
    def prompt(self) -> str:
        """The question in words."""
        return _PROMPTS.get(self.kind) or QUESTIONS[self.question or Axis.VOICE]

    @property
    def advice(self) -> str:
        """What to listen for."""
        return _ADVICE[self.question]

    @property
    def choices(self) -> dict[Answer, str]:
        """The answers that can be given, in the order shown."""
        return _CHOICES.get(self.kind, {Answer.A: "A", Answer.TIE: "Tie", Answer.B: "B"})

    @property
    def players(self) -> tuple[str, ...]:
        """The label of each clip of a trial."""
        if self.kind.rated_axis:
            return ("A", "B") if self.kind is Kind.SAME_PERSON else ("Play",)
        if self.question is Axis.PRONUNCIATION and MODEL in self.contestants:
            return "A", "B"  # The model as a reference would show which of the two it is.
        third = {None: "X", Axis.VOICE: "This person", Axis.PRONUNCIATION: "The model"}
        return "A", "B", third[self.question]

    @property
    def must_hear(self) -> int:
        """How many of the clips are heard before a vote. A reference may be skipped."""
        return 3 if self.kind is Kind.ABX else min(2, len(self.players))

    @property
    def longest_seconds(self) -> float:
        """How much of a clip is played."""
        return _LONGEST_RATED_SECONDS if self.kind.rated_axis else float("inf")

    @property
    def shows_text(self) -> bool:
        """Whether the sentence is shown. An anchor may say one that the candidate does not."""
        return not self.kind.rated_axis
