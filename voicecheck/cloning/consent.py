"""Telling the user what a run will do, and having it agreed to before anything is run or sent."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from voicecheck.support.errors import VoicecheckError


@dataclass(frozen=True)
class Notice:
    """What a run is about to do."""

    lines: tuple[str, ...]
    advice: tuple[str, ...]
    stored: bool  # It comes from the study, which may be somebody else's.
    uploads: bool  # The user's voice goes to another machine.

    @classmethod
    def of(
        cls, lines: Iterable[str], advice: Iterable[str], *, stored: bool, uploads: bool
    ) -> "Notice":
        """A notice without repeats, in which no character can hide another."""
        shown = (tuple(dict.fromkeys(map(_visible, part))) for part in (lines, advice))
        return cls(next(shown), next(shown), stored, uploads)

    def __str__(self) -> str:
        return "\n".join([*self.lines, *self.advice])


Agree = bool | Callable[[Notice], bool]


class NotAgreed(VoicecheckError):
    """Nothing was run, because `notice` was not agreed to."""

    def __init__(self, notice: Notice) -> None:
        super().__init__(f"nothing was run, because this was not agreed to:\n{notice}")
        self.notice = notice


def require(notice: Notice, agree: Agree) -> None:
    """Raise NotAgreed unless the run may go ahead. Naming a cloner is agreeing to it."""
    if not (agree(notice) if callable(agree) else agree or not notice.stored):
        raise NotAgreed(notice)


def _visible(line: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)
