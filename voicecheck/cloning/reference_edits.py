"""Renaming and cutting a reference, in ways that can be undone."""

from pathlib import Path

from voicecheck.cloning import references
from voicecheck.study.edits import Change
from voicecheck.study.folder import StudyFolder, transcript_path
from voicecheck.study.names import check_part, fold
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.files import write_bytes

_SHORTEST_SECONDS = 0.5


def check_new_name(name: str, taken: list[str]) -> str:
    """A name that suits both a file and a grid, and that no other reference has."""
    name = check_part(name.strip(), "reference's name")
    if "," in name:
        raise VoicecheckError("a reference's name cannot hold a comma, which parts names in a grid")
    if fold(name) in map(fold, taken):
        raise VoicecheckError(f"there is already a reference “{name}”")
    return name


def rename(study: StudyFolder, path: Path, name: str) -> Change:
    """Rename a reference, and its transcript with it."""
    with study.locked():
        taken = [other.stem for other in references.paths(study).values() if other != path]
        name = check_new_name(name, taken)
        moves = []
        stray = transcript_path(path.with_stem(name))  # It would pass for this one's transcript.
        if stray.exists() and fold(name) != fold(path.stem):
            moves.append((stray, study.trash(stray)))
        for old in filter(Path.exists, (path, transcript_path(path))):
            moves.append((old, old.rename(old.with_stem(name))))
    return Change(f"Renamed {path.stem} to {name}", moved=tuple(moves))


def check_span(start: float, end: float, seconds: float) -> None:
    """Refuse times that leave too little of a reference of this length."""
    if not 0 <= start <= min(end, seconds) - _SHORTEST_SECONDS:
        raise VoicecheckError(
            f"{start:g} to {end:g} s leaves next to nothing of a {seconds:.1f} s reference"
        )


def cut(study: StudyFolder, path: Path, start: float, end: float, transcript: str | None) -> Change:
    """Keep the part between two times, with a new transcript if one is given."""
    from voicecheck.audio.decode import decode

    study.check_writable()
    whole = decode(path)
    check_span(start, end, whole.seconds)
    target = path.with_suffix(".flac")
    files = {target: whole.between(start, min(end, whole.seconds)).encoded("flac")}
    with study.locked():
        if target != path and target.exists():
            raise VoicecheckError(f"{target.name} is in the way; rename one of the two")
        if transcript is not None:
            files[transcript_path(path)] = f"{' '.join(transcript.split())}\n".encode()
        replaced = filter(Path.exists, dict.fromkeys([path, *files]))
        moved = tuple((old, study.trash(old)) for old in replaced)
        for new, content in files.items():
            write_bytes(new, content)
    return Change(f"Trimmed {path.stem}", tuple(files), moved)
