"""Which sentence each imported file says: by a list, by the id in its name, or by listening."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from voicecheck.measure.meter import Meter, text_problem
from voicecheck.study.folder import TAKES, StudyFolder
from voicecheck.study.importing.grouping import read_name
from voicecheck.study.importing.sources import Found
from voicecheck.study.names import SentenceIds, fold
from voicecheck.study.sentences import Sentences
from voicecheck.support.errors import BadAudio, VoicecheckError, explain
from voicecheck.support.files import digest
from voicecheck.support.work import Control, in_parallel


@dataclass(eq=False)
class Incoming:
    """A file on its way into the study."""

    found: Found
    sentence: str | None
    group: str = ""
    doubt: tuple[str, str | None] | None = None  # The reason, and the nearest sentence.
    unmatched: bool = False

    @property
    def slot(self) -> tuple[str, str | None]:
        return self.group, self.sentence


def pair_by_name(study: StudyFolder, found: Sequence[Found]) -> list[Incoming]:
    """Pair what a meta.lst lists, adding texts that are new, and what has an id in its name."""
    texts = [one.text for one in found if one.text]
    added = study.add_sentences(texts) if texts else {}
    listed = {fold(text): id_ for id_, text in added.items()}
    ids = SentenceIds(study.sentences())
    return [
        Incoming(one, listed[fold(one.text)] if one.text else read_name(one, ids).sentence)
        for one in found
    ]


def pair_by_sound(
    study: StudyFolder,
    files: Sequence[Incoming],
    known: Mapping[str, str],
    part: str,
    meter: Meter,
    control: Control,
) -> None:
    """Pair the rest by what they say. `known` has the sentence of audio heard before, by digest."""
    for file in files:
        file.sentence = file.sentence or known.get(digest(file.found.path))
    texts = {id_: text for id_, text in study.sentences().items() if not text_problem(text)}
    listen = partial(_listen, meter, texts, part)
    list(in_parallel(listen, [file for file in files if not file.sentence], control, "Listening"))


def _listen(meter: Meter, texts: Sentences, part: str, file: Incoming) -> None:
    try:
        found = meter.identify(file.found.path, texts, take=part == TAKES)
    except (VoicecheckError, OSError) as error:
        cause = explain(error)
        file.doubt = (cause if isinstance(error, BadAudio) else f"not listened to: {cause}"), None
        return
    if found.sure and found.nearest:
        file.sentence = found.nearest
    else:
        file.doubt = f"it seems to say “{found.heard}”", found.nearest
        file.unmatched = bool(texts)
