"""Checks on what callers pass to the API."""

import unicodedata
from collections.abc import Collection

from voicecheck.core.numbers import as_number
from voicecheck.core.ruler import Axis, Thresholds
from voicecheck.core.wording import listed
from voicecheck.support.errors import VoicecheckError


def known_candidate(name: str, known: Collection[str]) -> str:
    """The name as the study spells it. macOS stores é as two characters, and people type one."""
    spelt = {unicodedata.normalize("NFC", one): one for one in known}
    if (found := spelt.get(unicodedata.normalize("NFC", name))) is None:
        raise VoicecheckError(
            f"there is no candidate “{name}”; there are: {listed(list(known), 30) or 'none'}"
        )
    return found


def given_thresholds(voice: float | None, pronunciation: float | None) -> Thresholds:
    """The thresholds that were given, by axis."""
    found = {}
    for axis, value in zip(Axis, (voice, pronunciation), strict=True):
        if value is None:
            continue
        if (number := as_number(value)) is None:
            raise VoicecheckError(f"the {axis} threshold must be a finite number, such as 0.7")
        found[axis] = number
    return found
