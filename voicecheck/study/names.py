"""Names that become paths: sentence ids, candidates and people."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PureWindowsPath

from voicecheck.support.errors import VoicecheckError

_FORBIDDEN = re.compile(r"[/\\\x00-\x1f]")
_FORBIDDEN_ON_WINDOWS = re.compile(r'[<>:"|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[1-9¹²³]|conin\$|conout\$) *(\.|$)", re.I)
_LONGEST_BYTES = 180


def fold(name: str) -> str:
    """Letter case and Unicode form do not matter: macOS stores é as two characters."""
    return unicodedata.normalize("NFC", name).casefold()


def check_part(name: str, what: str) -> str:
    """A name that stays one visible entry inside its folder."""
    if not name.strip():
        raise VoicecheckError(f"the {what} is empty")
    if name.startswith(".") or _FORBIDDEN.search(name) or PureWindowsPath(name).drive:
        raise VoicecheckError(
            f"the {what} “{name}” cannot name a file: it must not start with a dot or a drive "
            "letter, or hold a slash"
        )
    if len(name.encode(errors="replace")) > _LONGEST_BYTES:
        raise VoicecheckError(f"the {what} “{name[:30]}…” is too long to name a file")
    return name


def check_new_part(name: str, what: str) -> str:
    """A name that Windows takes too, since studies travel. Names already in use need not be."""
    check_part(name, what)
    if _FORBIDDEN_ON_WINDOWS.search(name) or name.endswith(".") or _WINDOWS_DEVICE.match(name):
        raise VoicecheckError(
            f"the {what} “{name}” cannot name a file on Windows: it must not hold any of "
            '< > : " | ? *, end with a dot, or be a device such as nul or con'
        )
    return name


def check_candidate(name: str) -> str:
    """A candidate's name is its folder under clones/, and may have parts: f5/nfe32."""
    return "/".join(check_new_part(part.strip(), "candidate name") for part in name.split("/"))


def safe_part(text: str) -> str:
    """Any text as a usable name."""
    short = text.strip(". ").encode(errors="replace")[:120].decode(errors="ignore").rstrip(". ")
    plain = _FORBIDDEN_ON_WINDOWS.sub("_", _FORBIDDEN.sub("_", short))
    return f"_{plain}" if not plain or _WINDOWS_DEVICE.match(plain) else plain


def natural_order(name: str) -> list[str | int]:
    """s2 before s10."""
    parts = re.split(r"(\d{1,18})", fold(name))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


class SentenceIds:
    """Finds the sentence that a file's name stands for."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = {fold(sentence): sentence for sentence in ids}
        # Excel saves the id 007 as 7.
        self._numbers = {key.lstrip("0"): id_ for key, id_ in self._ids.items() if key.isdigit()}

    def exact(self, stem: str) -> str | None:
        """ID, or ID.2 for a repeat."""
        for name in (fold(stem), re.sub(r"\.\d+$", "", fold(stem))):
            found = self._ids.get(name) or (name.isdigit() and self._numbers.get(name.lstrip("0")))
            if found:
                return found
        return None

    def within(self, stem: str) -> tuple[str, str] | None:
        """The one id inside a longer name, and the rest of that name.

        A bare number is not taken for an id here: in zero_shot_1.wav it is only a counter.
        """
        name = unicodedata.normalize("NFC", stem)
        words = list(re.finditer(r"[^\W_]+", name))
        spans = [(a.start(), b.end()) for i, a in enumerate(words) for b in words[i:]]
        hits = [
            (a, b) for a, b in spans if fold(name[a:b]) in self._ids and not name[a:b].isdigit()
        ]
        if not hits:
            return None
        start, end = max(hits, key=lambda span: span[1] - span[0])
        if any(a < start or b > end for a, b in hits):
            return None
        rest = "_".join(filter(None, (name[: max(start - 1, 0)], name[end + 1 :])))
        return self._ids[fold(name[start:end])], rest
