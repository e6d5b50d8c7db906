"""Renaming, merging and splitting candidates, with what is known of them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from voicecheck.core.details import Details
from voicecheck.core.wording import count, listed
from voicecheck.study.database import renaming
from voicecheck.study.edits import Change
from voicecheck.study.folder import CLONES, Entry, StudyFolder
from voicecheck.support.errors import VoicecheckError


def rename(study: StudyFolder, old: str, new: str) -> Change:
    """Rename a candidate. Its notes, recipe, votes and any decision go with it."""
    with study.locked():
        clips = _clips(study, [old])
        new = _unused(study, new)
        wanted = [(clip, clip.path.name) for clip in clips]
        records = partial(renaming.rename, study.database, old, new)
        return _move(study, wanted, new, records, f"Renamed {old} to {new}")


def merge(study: StudyFolder, names: Sequence[str], into: str) -> Change:
    """Make one candidate of several. Their clips of one sentence become its seeds."""
    with study.locked():
        clips = _clips(study, names)
        merged = list(dict.fromkeys(clip.group for clip in clips))
        if len(merged) < 2:
            raise VoicecheckError("merging takes two candidates or more")
        into = _unused(study, into, allowed=merged)
        known = study.database.details()
        details = merged_details({name: known.get(name, Details()) for name in merged})
        records = partial(renaming.derive, study.database, into, details, merged)
        wanted = _by_sentence(clip for clip in clips if clip.group != into)
        return _move(study, wanted, into, records, f"Merged {listed(merged)} into {into}")


def split(study: StudyFolder, name: str, new: str, files: Sequence[str] = ()) -> Change:
    """Move some of a candidate's files to a new one, which gets a copy of its notes.

    With no `files`, it moves the last clip of each sentence that has several.
    """
    with study.locked():
        clips = _clips(study, [name])
        new = _unused(study, new)
        own = {key: clip for clip in clips for key in (clip.file, clip.path.name)}
        if unknown := [file for file in files if file not in own]:
            raise VoicecheckError(f"{name} has no file {unknown[0]}")
        files = files or last_repeats((clip.file, clip.sentence) for clip in clips)
        if not (moving := list(dict.fromkeys(own[file] for file in files))):
            raise VoicecheckError(f"{name} has no sentence twice, so say which clips to move")
        if len(moving) == len(clips):
            raise VoicecheckError(f"that is every clip of {name}; rename it instead")
        details = study.database.details().get(name, Details())
        records = partial(renaming.derive, study.database, new, details)
        description = f"Moved {count(len(moving), 'clip')} from {name} to {new}"
        return _move(study, _by_sentence(moving), new, records, description)


def check_unused(name: str, candidates: Collection[str]) -> None:
    """Refuse a name that another candidate has."""
    if name in candidates:
        raise VoicecheckError(f"there is already a candidate “{name}”; choose another name")


def last_repeats(clips: Iterable[tuple[str, str | None]]) -> list[str]:
    """Of files with their sentences, the last for each sentence that has several."""
    seen, last = set(), {}
    for file, sentence in clips:
        if sentence and sentence in seen:
            last[sentence] = file
        seen.add(sentence)
    return list(last.values())


def merged_details(parts: Mapping[str, Details]) -> Details:
    """What the candidates agree on. All else goes into the notes, under their names."""
    first, *others = parts.values()
    settings = {
        k: v for k, v in first.settings.items() if all(o.settings.get(k) == v for o in others)
    }
    same = {k: v for k, v in vars(first).items() if all(vars(o)[k] == v for o in others)}
    agreed = replace(Details(**same), settings=settings)
    own = [f"{name}: {part}" for name, part in parts.items() if str(part) not in ("", str(agreed))]
    return replace(agreed, notes="\n".join(filter(None, [agreed.notes, *own])))


def _clips(study: StudyFolder, names: Sequence[str]) -> list[Entry]:
    """The clips of these candidates, in the order of `names`."""
    by_name: dict[str, list[Entry]] = {}
    for clip in study.contents().of(CLONES):
        by_name.setdefault(clip.group, []).append(clip)
    if unknown := [name for name in names if name not in by_name]:
        raise VoicecheckError(f"there is no candidate “{unknown[0]}”")
    return [clip for name in dict.fromkeys(names) for clip in by_name[name]]


def _unused(study: StudyFolder, name: str, allowed: Sequence[str] = ()) -> str:
    name = study.group_name(CLONES, name)
    check_unused(name, {clip.group for clip in study.contents().of(CLONES)} - set(allowed))
    return name


def _by_sentence(clips: Iterable[Entry]) -> list[tuple[Entry, str]]:
    return [(clip, (clip.sentence or clip.path.stem) + clip.path.suffix) for clip in clips]


def _move(
    study: StudyFolder,
    clips: Sequence[tuple[Entry, str]],
    candidate: str,
    move_records: Callable[[], renaming.Undo],
    description: str,
) -> Change:
    """Move clips, each with its wanted file name, and their records. On an error, move neither."""
    top = study.folder(CLONES)
    for clip, _ in clips:
        # Moving it would break the link, or take the file out of somebody else's folder.
        if clip.path.resolve() != top.resolve() / clip.path.relative_to(top):
            raise VoicecheckError(f"{clip.file} is reached through a link; move it by hand")
    change = Change(description, after_undo=(move_records(),))
    origins = [clip.path for clip, _ in clips]
    try:
        paths = study.claim((clip.path, top / candidate / name) for clip, name in clips)
    except OSError:
        change.undo(study)
        raise
    for folder in {path.parent for path in origins}:
        with suppress(OSError):  # Only what is empty goes.
            while folder != top:
                folder.rmdir()
                folder = folder.parent
    return replace(change, moved=tuple(zip(origins, paths, strict=True)))
