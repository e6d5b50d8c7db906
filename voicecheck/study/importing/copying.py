"""Copying audio into a study.

Every file is copied, paired or not, so that a cloner's failures still count against it. All the
copies are finished before any is given its name, so a full disk or a cancel changes no clip.
"""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from functools import cache
from pathlib import Path

from voicecheck.audio.decode import check_size, decode
from voicecheck.core.details import Details, Method
from voicecheck.measure.meter import Meter
from voicecheck.study import edits
from voicecheck.study.edits import Doubt, Imported
from voicecheck.study.folder import (
    CLONES,
    MODEL,
    OTHERS,
    REFERENCE,
    TAKES,
    UNMATCHED,
    Entry,
    StudyFolder,
    transcript_path,
)
from voicecheck.study.importing.grouping import group
from voicecheck.study.importing.pairing import Incoming, pair_by_name, pair_by_sound
from voicecheck.study.importing.sources import Found, find_audio
from voicecheck.study.names import SentenceIds, safe_part
from voicecheck.support import limits
from voicecheck.support.errors import BadAudio, VoicecheckError, explain
from voicecheck.support.files import digest, replacing
from voicecheck.support.work import Control, in_parallel

_PAIRED_PARTS = (CLONES, TAKES, MODEL)
_NAMED_PARTS = (CLONES, OTHERS)
_Slot = tuple[str, str | None]  # A group and a sentence: what a new file replaces the old ones of.


def import_audio(
    study: StudyFolder,
    sources: Sequence[Path],
    meter: Meter,
    control: Control,
    *,
    part: str = CLONES,
    name: str = "",
    replace: bool = False,
    method: Method | None = None,
) -> Imported:
    """Copy the audio in `sources` into one part of the study, paired and grouped."""
    study.check_writable()
    if part not in (*_PAIRED_PARTS, OTHERS, REFERENCE):
        raise VoicecheckError(f"a study has no part called “{part}”")
    if method and part != CLONES:
        raise VoicecheckError("only clones have a method")
    name = study.group_name(part, name) if part in _NAMED_PARTS else ""
    outcome = Imported()
    with tempfile.TemporaryDirectory(prefix="voicecheck-") as scratch, study.drafts() as drafts:
        found, outcome.refused = find_audio(sources, Path(scratch), control)
        files = _paired(study, list(_openable(found, outcome)), part, name, meter, control)
        if part == CLONES:
            _group(study, files, name)
        new, older = _sort_out(study, files, part)
        if replace:
            unfit = _unfit_to_replace(new, older, control, outcome)
            files, new = ([file for file in some if file not in unfit] for some in (files, new))
        copies = _copy(new, drafts, part, control)
        with study.locked():
            _add(study, files, copies, part, replace, outcome)
    if method:
        known = study.database.details()
        for group_ in {file.group for file in files}:
            study.database.set_details(group_, changed(known.get(group_, Details()), method=method))
    return outcome


def _openable(found: list[Found], outcome: Imported) -> Iterator[Found]:
    for one in found:
        try:
            check_size(one.path.stat().st_size)
            digest(one.path)
        except (BadAudio, OSError) as error:
            outcome.refused.append(f"Left out {one.label}: {explain(error)}.")
        else:
            yield one


def _paired(
    study: StudyFolder, found: list[Found], part: str, name: str, meter: Meter, control: Control
) -> list[Incoming]:
    existing = study.contents().entries
    if len(existing) + len(found) > limits.CLIPS_IN_STUDY:
        raise VoicecheckError(f"a study takes at most {limits.CLIPS_IN_STUDY:,} clips")
    if part not in _PAIRED_PARTS:
        return [Incoming(one, None, name) for one in found]
    files = pair_by_name(study, found)
    if not all(file.sentence for file in files):
        folder = study.folder(part, name)
        here = (e for e in existing if e.path.is_relative_to(folder) and e.path.exists())
        known = {digest(entry.path): entry.sentence for entry in here if entry.sentence}
        pair_by_sound(study, files, known, part, meter, control)
    return files


def _group(study: StudyFolder, files: list[Incoming], name: str) -> None:
    @cache
    def candidate(steps: tuple[str, ...]) -> str:
        return study.group_name(CLONES, "/".join([name, *steps]))

    existing = {entry.group for entry in study.contents().of(CLONES)}
    clips = [(file.found, file.sentence) for file in files]
    labels = group(clips, study.sentences(), lambda steps: candidate(steps) in existing)
    for file, steps in zip(files, labels, strict=True):
        file.group = candidate(steps)


def _sort_out(
    study: StudyFolder, files: list[Incoming], part: str
) -> tuple[list[Incoming], dict[_Slot, list[Path]]]:
    """The files that are new to the study, and the study's own that they could replace."""
    folders = {study.folder(part, group_): group_ for group_ in {file.group for file in files}}
    there: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in study.contents().of(part):
        group_ = folders.get(entry.path.parent) if part in _NAMED_PARTS else ""
        if group_ is not None and entry.path.exists():
            there[group_, digest(entry.path)].append(entry)
    new, matched, coming = [], set(), set()
    for file in files:
        key = file.group, digest(file.found.path)
        # One silent file under two ids is two failures, so the sentence is part of what is known.
        same = [entry for entry in there.get(key, ()) if file.sentence in (None, entry.sentence)]
        matched.update(same)
        if not same and not (file.sentence and (key, file.sentence) in coming):
            new.append(file)
            coming.add((key, file.sentence))
    older: dict[_Slot, list[Path]] = defaultdict(list)
    for (group_, _), entries in there.items():
        for entry in entries:
            if entry in matched or entry.path.parent not in folders:
                continue
            if part == REFERENCE:  # A new reference stands in for all the old.
                older[group_, None].append(entry.path)
            elif entry.sentence:
                older[group_, entry.sentence].append(entry.path)
    return new, dict(older)


def _unfit_to_replace(
    new: list[Incoming], older: dict[_Slot, list[Path]], control: Control, outcome: Imported
) -> set[Incoming]:
    """The unreadable files that would leave no readable one in place of the old."""

    def problem(file: Incoming) -> str | None:
        try:
            decode(file.found.path)
        except BadAudio as error:
            return str(error)
        return None

    contenders = [file for file in new if file.slot in older]
    found = in_parallel(problem, contenders, control, "Checking")
    problems = dict(zip(contenders, found, strict=True))
    readable = {file.slot for file in contenders if not problems[file]}
    unfit = [file for file in contenders if file.slot not in readable]
    outcome.refused += [
        f"Left out {file.found.label}, and kept the older one: {problems[file]}." for file in unfit
    ]
    return set(unfit)


def _copy(files: list[Incoming], drafts: Path, part: str, control: Control) -> dict[Incoming, Path]:
    copies = {file: drafts / f"{number}{file.found.suffix}" for number, file in enumerate(files)}

    def copy(file: Incoming) -> None:
        wanted = {copies[file]: file.found.path}
        if part == REFERENCE and (transcript := transcript_path(file.found.path)).exists():
            wanted[copies[file].with_suffix(".txt")] = transcript
        for target, source in wanted.items():
            with replacing(target) as draft:
                shutil.copyfile(source, draft)

    list(in_parallel(copy, files, control, "Copying"))  # Most of the time is waiting for the disk.
    return copies


def _add(
    study: StudyFolder,
    files: list[Incoming],
    copies: dict[Incoming, Path],
    part: str,
    replace: bool,
    outcome: Imported,
) -> None:
    """Move the copies in. Another import may have landed meanwhile, so it looks again."""
    new, older = _sort_out(study, files, part)
    new = [file for file in new if file in copies]
    outcome.already_there = len(files) - len(new)
    if not replace:
        outcome.beside_older = sum(bool(file.sentence) and file.slot in older for file in new)
    slots = dict.fromkeys(file.slot for file in new if replace)
    ids = SentenceIds(study.sentences())
    moves = [(copies[f], study.folder(part, f.group) / _file_name(f, part, ids)) for f in new]
    paths, outcome.trashed = edits.add(study, moves, [p for s in slots for p in older.get(s, ())])
    for file, path in zip(new, paths, strict=True):
        if part == REFERENCE:
            _add_transcript(study, copies[file].with_suffix(".txt"), path, outcome)
        outcome.added.append(place := path.relative_to(study.root).as_posix())
        if part == CLONES:
            outcome.groups.setdefault(file.group, []).append(file.found.label)
        if file.doubt:
            outcome.doubts.append(Doubt(place, *file.doubt))


def _file_name(file: Incoming, part: str, ids: SentenceIds) -> str:
    stem = file.sentence or safe_part(file.found.stem)
    if file.unmatched:
        stem = UNMATCHED + stem
    elif not file.sentence and part in _PAIRED_PARTS and ids.exact(stem):
        stem = "unpaired_" + stem
    return stem + file.found.suffix


def _add_transcript(study: StudyFolder, copy: Path, audio: Path, outcome: Imported) -> None:
    if copy.exists():
        if (target := transcript_path(audio)).exists():
            outcome.trashed.append((target, study.trash(target)))
        shutil.move(copy, target)
