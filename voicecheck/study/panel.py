"""A panel on disk: a folder of ordinary studies, one for each person."""

from pathlib import Path

from voicecheck.study.folder import CLONES, REFERENCE, TAKES, is_clutter
from voicecheck.study.names import fold, natural_order

PARTS_OF_A_STUDY = {REFERENCE, TAKES, CLONES, "study.db"}
_SIGNS_OF_A_STUDY = {*PARTS_OF_A_STUDY, "sentences.csv"}


def is_study(folder: Path) -> bool:
    """Whether a folder holds any of the parts that only a study has."""
    return folder.is_dir() and bool(_names(folder) & PARTS_OF_A_STUDY)


def people(folder: Path) -> list[Path]:
    """The studies in a panel, in order. A study, or any other folder, has none."""
    if not folder.is_dir() or is_study(folder):
        return []
    # A panel may keep everybody's sentences.csv, but so does a new study with a kit inside it.
    signs = PARTS_OF_A_STUDY if _names(folder) & _SIGNS_OF_A_STUDY else _SIGNS_OF_A_STUDY
    return [path for path in subfolders(folder) if _may_hold(path, signs)]


def subfolders(folder: Path) -> list[Path]:
    """The visible folders in a folder, in order."""
    found = (path for path in folder.iterdir() if not is_clutter(path.name) and path.is_dir())
    return sorted(found, key=lambda path: natural_order(path.name))


def _may_hold(folder: Path, signs: set[str]) -> bool:
    try:
        return bool(_names(folder) & signs)
    except OSError:  # It is then listed with its reason, and not left out without a word.
        return True


def _names(folder: Path) -> set[str]:
    return {fold(path.name) for path in folder.iterdir()}
