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

from voicecheck.core import limits
from voicecheck.core.errors import BadAudio, VoicecheckError, explain
from voicecheck.core.files import digest, replacing
from voicecheck.core.work import Control, in_parallel
from voicecheck.measure.meter import Meter, Request, Role, text_problem
from voicecheck.study import sentences
from voicecheck.study.edits import Doubt, Imported
from voicecheck.study.folder import CLONES, MODEL, OTHERS, TAKES, Entry, Study, free_path
from voicecheck.study.names import SentenceIds, check_candidate, fold, safe_part
from voicecheck.study.sentences import Sentences
from voicecheck.study.sources import Found, find_audio

_SEED = re.compile(r"[\W_]*(?:seed|take|try|copy)[\W_]*\d*[\W_]*$|^[\W_\d]*$")
_PAIRED_PARTS = (CLONES, TAKES, MODEL)


@dataclass
class _Item:
    found: Found
    group: str
    sentence: str | None = None
    doubt: tuple[str, str | None] | None = None  # The reason, and the nearest sentence.


def import_audio(
    study: Study,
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
        found = list(_within_limit(find_audio(sources, Path(scratch), control), outcome))
        existing = study.contents().entries
        if len(existing) + len(found) > limits.CLIPS_IN_STUDY:
            raise VoicecheckError(f"a study takes at most {limits.CLIPS_IN_STUDY:,} clips")
        items = _by_name(study, found, part, name) if part in _PAIRED_PARTS else None
        items = _new_only(items or [_Item(one, name) for one in found], existing, part, outcome)
        if part in _PAIRED_PARTS:
            texts = {id_: t for id_, t in study.sentences().items() if not text_problem(t)}
            listen = partial(_by_content, meter, texts, part)
            list(in_parallel(listen, [i for i in items if not i.sentence], control, "Listening"))
        _copy(
            study, items, [e for e in existing if e.part == part], part, replace, control, outcome
        )
    return outcome


def _within_limit(found: list[Found], outcome: Imported) -> Iterator[Found]:
    for one in found:
        if one.path.stat().st_size > limits.FILE_BYTES:
            outcome.refused.append(
                f"{one.label} is over the limit of {limits.FILE_BYTES >> 20} MB."
            )
        else:
            yield one


def _by_name(study: Study, found: list[Found], part: str, name: str) -> list[_Item]:
    by_text = _listed_sentences(study, found)
    ids = SentenceIds(study.sentences())
    parsed = [_parse(one, ids, by_text) for one in found]
    # s01_nfe16.wav beside s01_nfe32.wav are two settings, not two seeds of one.
    sentences_with = defaultdict(set)
    for folders, sentence, rest in parsed:
        sentences_with[folders, rest].add(sentence)
    settings = defaultdict(set)
    for (folders, rest), covered in sentences_with.items():
        if len(covered) > 1:
            settings[folders].add(rest)
    items = []
    for one, (folders, sentence, rest) in zip(found, parsed, strict=True):
        own = [rest] if rest and len(settings[folders]) > 1 and rest in settings[folders] else []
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


def _listed_sentences(study: Study, found: list[Found]) -> dict[str, str]:
    """Ids by text for what a meta.lst lists, after adding the texts that are new to the study."""
    if not (texts := [one.text for one in found if one.text]):
        return {}
    existing = study.sentences()
    listed = sentences.with_ids(texts, existing, study.used_ids())
    if not listed.keys() <= existing.keys():
        study.set_sentences(existing | {k: v for k, v in listed.items() if k not in existing})
    return {fold(text): sentence for sentence, text in listed.items()}


def _new_only(
    items: list[_Item], existing: Sequence[Entry], part: str, outcome: Imported
) -> list[_Item]:
    grouped = part in (CLONES, OTHERS)
    groups = {fold(item.group) for item in items}
    there: dict[tuple[str, str], set[str | None]] = defaultdict(set)
    for entry in existing:
        if entry.part == part and (group := fold(entry.group) if grouped else "") in groups:
            there[group, digest(entry.path)].add(entry.sentence)
    new = []
    for item in items:
        key = fold(item.group), digest(item.found.path)
        # One silent file under two ids is two failures, so the sentence is part of what is known.
        if key in there and (item.sentence is None or item.sentence in there[key]):
            outcome.already_there += 1
        else:
            new.append(item)
            if item.sentence:
                there[key].add(item.sentence)
    return new


def _by_content(meter: Meter, texts: Sentences, part: str, item: _Item) -> None:
    from voicecheck.audio.decode import decode
    from voicecheck.measure.identify import identify
    from voicecheck.measure.pronunciation import BuiltInPronunciation
    from voicecheck.measure.speech import find_speech

    assert isinstance(meter.pronunciation, BuiltInPronunciation), "importing never uploads"
    try:
        speech = find_speech(decode(item.found.path))
        found = identify(speech, texts, meter.pronunciation)
    except (VoicecheckError, OSError) as error:
        cause = explain(error)
        item.doubt = (cause if isinstance(error, BadAudio) else f"not listened to: {cause}"), None
        return
    if not (found.sure and found.nearest):
        item.doubt = f"it seems to say “{found.heard}”", found.nearest
        return
    item.sentence = found.nearest
    # Measured now, while the recogniser still holds this clip, so that it is heard only once.
    role, path = Role.TAKE if part == TAKES else Role.CLIP, item.found.path
    meter.measure(Request(role, digest(path), texts[found.nearest], path), speech)


def _copy(
    study: Study,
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
        older[entry.path.parent, entry.sentence].append(entry.path)
    for done, item in enumerate(items):
        control.step("Copying", done, len(items))
        folder = study.folder(part, item.group)
        if item.sentence and older[folder, item.sentence]:
            if replace:
                outcome.replaced += len(
                    [study.trash(p) for p in older.pop((folder, item.sentence))]
                )
            else:
                outcome.beside_older += 1
        stem = item.sentence or safe_part(item.found.stem)
        if not item.sentence and part in _PAIRED_PARTS and ids.exact(stem):
            stem = "unpaired_" + stem
        target = free_path(folder, stem, Path(item.found.name).suffix.lower())
        transcript = item.found.path.with_suffix(".txt")
        copies = [(transcript, target.with_suffix(".txt"))] if part not in _PAIRED_PARTS else []
        for source, copy in [*copies, (item.found.path, target)]:
            if source.exists() and not copy.exists():
                with replacing(copy) as draft:
                    shutil.copyfile(source, draft)
        file = target.relative_to(study.root).as_posix()
        outcome.added.append(file)
        if part == CLONES:
            outcome.groups.add(item.group)
        if item.doubt:
            outcome.doubts.append(Doubt(file, *item.doubt))
