"""A blind test as one HTML file that works offline.

The page holds numbered clips and the wording of the question. Who speaks in each trial stays in
study.db. So that the source tells nothing either, the clips of a trial are equally long in bytes,
and a clip that plays two parts, such as A and X, is encoded twice with different lead-ins.
"""

import base64
import io
import json
import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from voicecheck.audio.clip import Clip
from voicecheck.audio.sound import Sound, matched_gains, prepare
from voicecheck.core.result import Result
from voicecheck.core.wording import listed
from voicecheck.listening import rows, sittings
from voicecheck.listening.blind import HEARD_SECONDS, BlindTest, Trial
from voicecheck.listening.contestants import OTHERS, title
from voicecheck.listening.plans import Design, TrialAudio, to_stored
from voicecheck.listening.remote import answers
from voicecheck.listening.rows import Source
from voicecheck.study.database import listening as stored
from voicecheck.study.folder import StudyFolder
from voicecheck.support.errors import VoicecheckError, explain
from voicecheck.support.files import replacing
from voicecheck.support.work import Control, in_parallel

if TYPE_CHECKING:
    from voicecheck.measure.meter import Meter

MOST_TRIALS = 200
MOST_MINUTES = 60
CARRIES_VOICE = "The page carries your voice, and whoever has the file can copy it."
_RATE = 32_000
_BIT_RATE = 96_000
_LAME = {"compression_level": "5"}  # Its "good" quality: three times as quick as libsndfile's.
_LEAD_IN = _RATE // 20  # The most samples of silence before a clip.


@dataclass(frozen=True)
class ExportedTest:
    """A page that was written."""

    path: Path
    contestants: tuple[str, ...]
    trials: int
    size: int  # In bytes.
    carries_others: bool  # Whether people from others/ are heard in it.

    def __str__(self) -> str:
        others = " It also carries the people in others/, so ask them." * self.carries_others
        about = f"{self.trials} trials of {listed([title(name) for name in self.contestants])}"
        return f"Wrote {self.path}: {about}, {self.size / 1e6:.1f} MB. {CARRIES_VOICE}{others}"


class _Copy(NamedTuple):
    """One encoding of a source. Equal copies are stored once."""

    source: Source
    part: str  # What it serves as. No listener learns anything from two uses in one part.
    samples: int


def export(
    study: StudyFolder,
    result: Result,
    design: Design,
    path: Path,
    meter: "Meter",
    control: Control,
) -> ExportedTest:
    """Plan a test, write it as a page, and keep its plan for when the answers come."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise VoicecheckError(f"{path} must end in .html, or a browser will not open it")
    test, plan = plan_page(study, result, design)
    audio = TrialAudio(test, result)
    heard = [audio.sources(trial, number) for number, trial in enumerate(plan)]
    clips = _equally_loud(study.root, heard, test.longest_seconds, meter, control)
    trials = _copies(test, heard, clips)
    copies = list(dict.fromkeys(copy for trial in trials for copy in trial))
    _check_length(sum(copy.samples for copy in copies) / _RATE)
    encoded = in_parallel(
        lambda copy: _mp3(clips[copy.source], copy.samples), copies, control, "Encoding the page"
    )
    page, numbers = secrets.token_hex(6), {copy: number for number, copy in enumerate(copies)}
    played = [[numbers[copy] for copy in trial] for trial in trials]
    html = _render(page, test, _texts(test, plan, result), played, list(encoded))
    with replacing(path) as draft:  # No page is left whose answers could not be imported.
        size = draft.write_bytes(html.encode())
        digests = json.dumps([sittings.digests(sources) for sources in heard])
        stored.add_page(study.database, page, to_stored(test, plan), digests)
    return ExportedTest(path, test.contestants, len(plan), size, any(t.a == OTHERS for t in plan))


def plan_page(study: StudyFolder, result: Result, design: Design) -> tuple[BlindTest, list[Trial]]:
    """Plan a test that is to be sent, or say why it cannot be."""
    if design.trials > MOST_TRIALS:
        raise VoicecheckError(f"a page is limited to {MOST_TRIALS} trials")
    if not study.database.writable:
        raise VoicecheckError("the study is read-only, so it could not take the page's answers")
    return design.planned(result, study.root)


def _check_length(seconds: float) -> None:
    if seconds > 60 * MOST_MINUTES:
        raise VoicecheckError(
            f"a page is limited to {MOST_MINUTES} minutes of audio; ask for fewer trials"
        )


def _equally_loud(
    root: Path, heard: Sequence[Sequence[Source]], longest: float, meter: "Meter", control: Control
) -> dict[Source, Clip]:
    """Each source without its padding, at one loudness for the whole page."""

    def load(source: Source) -> Sound:
        try:
            sound = prepare(rows.read(root, source, meter))
        except (VoicecheckError, OSError) as error:
            name = source.file or f"the model reading of “{source.text[:40]}”"
            raise VoicecheckError(f"{name} cannot be played: {explain(error)}") from error
        cut = sound.start + longest < sound.end
        return prepare(sound.clip.between(sound.start, sound.start + longest)) if cut else sound

    sources = list(dict.fromkeys(source for trial in heard for source in trial))
    sounds, seconds = [], 0.0
    for sound in in_parallel(load, sources, control, "Loading clips"):
        sounds.append(sound)
        _check_length(seconds := seconds + sound.clip.seconds)
    clips = {}
    for source, sound, gain in zip(sources, sounds, matched_gains(sounds), strict=True):
        spoken = sound.clip.between(sound.start, sound.end).at_rate(_RATE)
        clips[source] = Clip(spoken.samples * gain, _RATE)
    return clips


def _copies(
    test: BlindTest, heard: Sequence[Sequence[Source]], clips: dict[Source, Clip]
) -> list[list[_Copy]]:
    """Each trial's clips, padded to the longest that they could be mistaken for."""

    def padded(sources: Sequence[Source]) -> int:
        return max(len(clips[source].samples) for source in sources) + _LEAD_IN

    if test.kind.rated_axis:  # An anchor would show by being used again, so none is.
        samples = padded([rated for rated, *_ in heard])
        return [
            [
                _Copy(rated, f"trial {number}", samples),
                *(_Copy(take, "reference", padded([take])) for take in references),
            ]
            for number, (rated, *references) in enumerate(heard)
        ]
    return [
        [
            *(_Copy(source, "choice", padded([a, b])) for source in (a, b)),
            *(_Copy(source, "third", padded([a, b, source])) for source in third),
        ]
        for a, b, *third in heard
    ]


def _mp3(clip: Clip, samples: int) -> str:
    """As base64. Every browser decodes MP3, and at a constant bit rate size follows length."""
    import av

    lead = random.SystemRandom().randrange(_LEAD_IN)
    padded = np.pad(clip.samples, (lead, samples - lead - len(clip.samples)))
    frame = av.AudioFrame.from_ndarray(padded[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate = _RATE
    data = io.BytesIO()
    with av.open(data, "w", format="mp3") as container:
        stream = container.add_stream("libmp3lame", _RATE, _LAME, layout="mono", bit_rate=_BIT_RATE)
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(frame), *stream.encode()])
    return base64.b64encode(data.getvalue()).decode()


def _texts(test: BlindTest, plan: Sequence[Trial], result: Result) -> list[str]:
    return [result.sentences.get(t.sentence, "") if test.shows_text else "" for t in plan]


def _render(
    page: str,
    test: BlindTest,
    texts: Sequence[str],
    played: Sequence[Sequence[int]],
    clips: Sequence[str],
) -> str:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    data = {
        "prefix": answers.PREFIX,
        "id": page,
        "mustHear": test.must_hear,
        "heardSeconds": HEARD_SECONDS,
        "trials": [{"text": t, "clips": own} for t, own in zip(texts, played, strict=True)],
        "clips": clips,
    }
    return templates.get_template("page.html").render(
        test=test, data=data, letters=answers.LETTERS, longest_name=answers.LONGEST_NAME
    )
