"""A panel on disk: a folder of ordinary studies, one for each person."""

from pathlib import Path

from voicecheck.study.folder import CLONES, REFERENCE, TAKES, is_clutter
from voicecheck.study.names import fold, natural_order

_SIGNS_OF_A_STUDY = {REFERENCE, TAKES, CLONES, "sentences.csv", "study.db"}


def is_study(folder: Path) -> bool:
    return folder.is_dir() and any(fold(p.name) in _SIGNS_OF_A_STUDY for p in folder.iterdir())


def people(folder: Path) -> list[Path]:
    """The studies in a panel, in order. A study, or any other folder, has none."""
    if not folder.is_dir() or is_study(folder):
        return []
    found = (p for p in folder.iterdir() if not is_clutter(p.name) and is_study(p))
    return sorted(found, key=lambda path: natural_order(path.name))
