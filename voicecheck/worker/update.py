"""What live scoring tells the window. Apart from `live`, so that reading it loads no scorer."""

from dataclasses import dataclass, field

from voicecheck.core.result import Result


@dataclass(frozen=True)
class Update:
    result: Result | None = None
    left: int = 0
    paused: bool = False
    uploads_to_allow: frozenset[int] = frozenset()  # One ticket for each request.
    second_opinions: dict[str, list[str]] = field(default_factory=dict)
    problem: str | None = None
