"""Copying audio into a study and pairing it with sentences: by id, else by what is said.

Every file is copied, paired or not, so that a cloner's failures still count against it.
"""

import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from voicecheck.audio.decode import check_size
from voicecheck.measure.meter import Meter, text_problem
from voicecheck.study import sentences
from voicecheck.study.edits import Doubt, Imported, trash_with_transcript
from voicecheck.study.folder import (
    CLONES,
    MODEL,
    OTHERS,
    REFERENCE,
    TAKES,
    UNMATCHED,
    Entry,
    StudyFolder,
    free_path,
)
from voicecheck.study.importing.sources import Found, find_audio
from voicecheck.study.names import SentenceIds, check_candidate, fold, safe_part
from voicecheck.study.sentences import Sentences
from voicecheck.support import limits
from voicecheck.support.errors import BadAudio, VoicecheckError, explain
from voicecheck.support.files import digest, replacing
from voicecheck.support.work import Control, in_parallel

_SEED = re.compile(r"[\W_]*(?:seed|take|try|copy)[\W_]*\d*[\W_]*$|^[\W_\d]*$")
_PAIRED_PARTS = (CLONES, TAKES, MODEL)


@dataclass
class _Item:
    found: Found
    group: str
    sentence: str | None = None
    doubt: tuple[str, str | None] | None = None  # The reason, and the nearest sentence.
    unmatched: bool = False


def import_audio(
    study: StudyFolder,
    sources: Sequence[Path],
    meter: Meter,
    control: Control,
    *,
    part: str = CLONES,
    name: str = "",
    replace: bool = False,
) -> Imported:
    study.check_writable()
    name = check_candidate(name) if part in (CLONES, OTHERS) else ""
    outcome = Imported()
    with tempfile.TemporaryDirectory(prefix="voicecheck-") as scratch:
        found = list(_readable(find_audio(sources, Path(scratch), control), outcome))
        existing = study.contents().entries
        if len(existing) + len(found) > limits.CLIPS_IN_STUDY:
            raise VoicecheckError(f"a study takes at most {limits.CLIPS_IN_STUDY:,} clips")
        paired = part in _PAIRED_PARTS
        items = _by_name(study, found, part, name) if paired else [_Item(f, name) for f in found]
        items, older = _sort_out(items, [e for e in existing if e.part == part], outcome)
        if paired:
            texts = {id_: t for id_, t in study.sentences().items() if not text_problem(t)}
            listen = partial(_by_content, meter, texts, part)
            list(in_parallel(listen, [i for i in items if not i.sentence], control, "Listening"))
        _copy(study, items, older, part, replace, control, outcome)
    return outcome


def _readable(found: list[Found], outcome: Imported) -> Iterator[Found]:
    for one in found:
        try:
            check_size(one.path.stat().st_size)
            digest(one.path)
        except (BadAudio, OSError) as error:
            outcome.refused.append(f"Left out {one.label}: {explain(error)}.")
        else:
            yield one


def _by_name(study: StudyFolder, found: list[Found], part: str, name: str) -> list[_Item]:
    by_text = _listed_sentences(study, found)
    ids = SentenceIds(study.sentences())
    parsed = [_parse(one, ids, by_text) for one in found]
    # s01_nfe16.wav beside s01_nfe32.wav are two settings, not two seeds of one.
    sentences_with: dict[tuple[str, ...], dict[str, set[str]]] = defaultdict(dict)
    for folders, sentence, rest in parsed:
        if sentence:
            sentences_with[folders].setdefault(rest, set()).add(sentence)
    # Where no ending recurs, the endings are only time stamps or the like.
    split = {
        folders
        for folders, by_rest in sentences_with.items()
        if len(by_rest) > 1 and any(rest and len(covered) > 1 for rest, covered in by_rest.items())
    }
    items = []
    for one, (folders, sentence, rest) in zip(found, parsed, strict=True):
        own = [rest] if rest and folders in split else []
        group = "/".join([name, *map(safe_part, [*folders, *own])]) if part == CLONES else ""
        items.append(_Item(one, group, sentence))
    return items


def _parse(
    one: Found, ids: SentenceIds, by_text: dict[str, str]
) -> tuple[tuple[str, ...], str | None, str]:
    """The file's folders, its sentence, and what else its name says."""
    if one.text:
        return one.folders, by_text[fold(one.text)], ""
    if one.folders and not one.folders[-1].isdigit() and (sentence := ids.exact(one.folders[-1])):
        return one.folders[:-1], sentence, _SEED.sub("", fold(one.stem))
    if sentence := ids.exact(one.stem):
        return one.folders, sentence, ""
    if hit := ids.within(one.stem):
        return one.folders, hit[0], _SEED.sub("", hit[1])
    return one.folders, None, ""


def _listed_sentences(study: StudyFolder, found: list[Found]) -> dict[str, str]:
    """Ids by text for what a meta.lst lists, after adding the texts that are new to the study."""
    if not (texts := [one.text for one in found if one.text]):
        return {}
    existing = study.sentences()
    listed = sentences.with_ids(texts, existing, study.used_ids())
    if not listed.keys() <= existing.keys():
        study.set_sentences(existing | {k: v for k, v in listed.items() if k not in existing})
    return {fold(text): sentence for sentence, text in listed.items()}


def _sort_out(
    items: list[_Item], existing: Sequence[Entry], outcome: Imported
) -> tuple[list[_Item], list[Entry]]:
    """The items that are new to the study, and the study's files that are not among the items."""
    groups = {fold(item.group) for item in items}
    there: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in existing:
        group = fold(entry.group) if entry.part in (CLONES, OTHERS) else ""
        if group in groups and entry.path.exists():
            there[group, digest(entry.path)].append(entry)
    new, matched, coming = [], set(), set()
    for item in items:
        key = fold(item.group), digest(item.found.path)
        # One silent file under two ids is two failures, so the sentence is part of what is known.
        same = [e for e in there.get(key, ()) if item.sentence in (None, e.sentence)]
        matched.update(same)
        if same or (item.sentence and (key, item.sentence) in coming):
            outcome.already_there += 1
        else:
            new.append(item)
            coming.add((key, item.sentence))
    return new, [entry for entries in there.values() for entry in entries if entry not in matched]


def _by_content(meter: Meter, texts: Sentences, part: str, item: _Item) -> None:
    try:
        found = meter.identify(item.found.path, texts, take=part == TAKES)
    except (VoicecheckError, OSError) as error:
        cause = explain(error)
        item.doubt = (cause if isinstance(error, BadAudio) else f"not listened to: {cause}"), None
        return
    if not (found.sure and found.nearest):
        item.doubt = f"it seems to say “{found.heard}”", found.nearest
        item.unmatched = bool(texts)
        return
    item.sentence = found.nearest


def _copy(
    study: StudyFolder,
    items: list[_Item],
    existing: list[Entry],
    part: str,
    replace: bool,
    control: Control,
    outcome: Imported,
) -> None:
    ids = SentenceIds(study.sentences())
    older = defaultdict(list)
    for entry in existing:
        if entry.sentence or part == REFERENCE:  # A new reference stands in for all the old.
            older[entry.path.parent, entry.sentence if part != REFERENCE else None].append(
                entry.path
            )
    for done, item in enumerate(items):
        control.step("Copying", done, len(items))
        folder = study.folder(part, item.group)
        if replace:
            for path in older.pop((folder, item.sentence), ()):
                outcome.trashed += trash_with_transcript(study, path)
        elif item.sentence and (folder, item.sentence) in older:
            outcome.beside_older += 1
        stem = item.sentence or safe_part(item.found.stem)
        if item.unmatched:
            stem = UNMATCHED + stem
        elif not item.sentence and part in _PAIRED_PARTS and ids.exact(stem):
            stem = "unpaired_" + stem
        target = free_path(folder, stem, Path(item.found.name).suffix.lower())
        copies = {target: item.found.path}
        if part == REFERENCE and (transcript := item.found.path.with_suffix(".txt")).exists():
            if (orphan := target.with_suffix(".txt")).exists():
                outcome.trashed.append((orphan, study.trash(orphan)))
            copies = {orphan: transcript, **copies}
        for copy, source in copies.items():
            with replacing(copy) as draft:
                shutil.copyfile(source, draft)
        file = target.relative_to(study.root).as_posix()
        outcome.added.append(file)
        if part == CLONES:
            outcome.groups.add(item.group)
        if item.doubt:
            outcome.doubts.append(Doubt(file, *item.doubt))
