"""All that is said about a candidate, the same in the terminal, the window and the report."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from voicecheck.core.candidate import Candidate
from voicecheck.core.result import Result
from voicecheck.core.wording import listed
from voicecheck.present.summary import beyond_lines, mean_ratios

if TYPE_CHECKING:
    from voicecheck.listening.sittings import ListeningResult
    from voicecheck.present.decision import Decision
    from voicecheck.study.database.connection import Database

_WHY_IDENTICAL = "the cloner ignored the setting, or one output was imported twice"


@dataclass(frozen=True)
class Records:
    """What a study's database adds to its scores."""

    heard: Sequence["ListeningResult"] = ()
    second_opinions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    decision: "Decision | None" = None

    @classmethod
    def read(cls, database: "Database", result: Result) -> "Records":
        """The listening tests, second opinions and decision, each set beside `result`."""
        from voicecheck.listening import sittings
        from voicecheck.present import decision, history

        heard = sittings.results(sittings.sittings(database), result)
        decided = decision.in_force(database)
        opinions = history.second_opinions(database, result)
        return cls(heard, opinions, decided.beside(result, heard) if decided else None)


def remarks(result: Result, name: str, records: Records) -> list[str]:
    """A candidate's next step, then whatever else bears on choosing it."""
    judged = result.judgements[name]
    twins = result.identical.get(name)
    lines = [
        judged.next_step,
        *judged.to_settle,
        _leaks(judged.candidate),
        *beyond_lines(result, mean_ratios(judged.candidate)),
        twins and f"Its audio is identical to {listed(twins)}: {_WHY_IDENTICAL}.",
        *(line for test in records.heard if name in test.candidates for line in test.against_ruler),
        *records.second_opinions.get(name, ()),
        str(result.details_of(name)),
    ]
    return [str(line) for line in lines if line]


def _leaks(candidate: Candidate) -> str:
    """The words that leak, grouped by the sound that goes wrong in them."""
    by_sound = defaultdict(list)
    for leak in candidate.leaks:
        by_sound[leak.sound].append(leak.word)
    groups = [f"{sound}{sound and ': '}{', '.join(words)}" for sound, words in by_sound.items()]
    return f"Said your way, not the model's: {'; '.join(groups)}." if groups else ""
