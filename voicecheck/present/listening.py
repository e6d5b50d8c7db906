"""The results of blind tests as JSON."""

from collections.abc import Iterable

from voicecheck.core.ratings import Rated
from voicecheck.listening.sittings import ListeningResult


def listening_json(results: Iterable[ListeningResult]) -> dict[str, object]:
    """What `voicecheck listeners --json` prints."""
    tests = [
        {
            "test": one.test.kind if one.listeners else None,  # A damaged sitting is of no test.
            "question": one.question,
            "contestants": one.candidates,
            "listeners": one.listeners,
            "set_aside": one.finding.set_aside,
            "preferences": one.finding.preferences,
            "ratings": one.finding.rated and _ratings(one.finding.rated),
            "text": str(one),
        }
        for one in results
    ]
    return {"format": 1, "tests": tests}


def _ratings(rated: Rated) -> dict[str, float | None]:
    return {
        "floor": rated.floor,
        "candidate": rated.candidate,
        "ceiling": rated.ceiling,
        "ratio": rated.ratio,
        "low": rated.interval.low if rated.interval else None,
        "high": rated.interval.high if rated.interval else None,
    }
