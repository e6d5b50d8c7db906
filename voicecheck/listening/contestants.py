"""Who can be heard in a blind test, and which of their clips.

A contestant is a candidate, or one of the speakers below. Their names end in a slash, which no
candidate's does.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from voicecheck.core.candidate import ClipScores
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, passes
from voicecheck.core.verdict import Verdict
from voicecheck.listening.rows import Source

TAKES, MODEL, OTHERS = "takes/", "model/", "others/"
PIPER = "piper/"  # Followed by a voice and a slash. These stand in where there are no others.
TITLES = {TAKES: "your takes", MODEL: "the model"}
Clips = dict[str, list[Source]]  # By sentence, or by file where there is none.


def title(name: str) -> str:
    """A contestant's name as a sentence has it."""
    return TITLES.get(name, name)


def is_piper(name: str) -> bool:
    """Whether it is a model voice that stands in for a stranger."""
    return name.startswith(PIPER) and name.endswith("/")


def playable(result: Result, name: str) -> Clips:
    """The clips that a new test may use. A broken or faulty one would give its speaker away."""
    found = _by_sentence(name, [clip for clip in _files(result, name) if _fit(result, name, clip)])
    if name == MODEL or is_piper(name):
        # A text that was scored is one that a model voice can read.
        scored = {c.sentence for c in result.clips if c.scores[Axis.PRONUNCIATION].raw is not None}
        return {s: clips for s, clips in _readings(result, name).items() if s in scored} | found
    return found


def present(result: Result, name: str) -> Clips:
    """All that the study now has by this contestant, faulty or not."""
    found = _by_sentence(name, _files(result, name))
    for sentence, readings in _readings(result, name).items():
        found.setdefault(sentence, []).extend(readings)
    return found


def strangers(result: Result, root: Path) -> list[str]:
    """The people in others/, or without any the model voices."""
    from voicecheck.measure.networks.piper import MODEL_VOICES
    from voicecheck.study import demo

    if playable(result, OTHERS):
        return [OTHERS]
    # The demo's user is one of those voices, and so no stranger.
    users = {voice for voice, _, verdict in demo.CANDIDATES.values() if verdict is Verdict.READY}
    return [f"{PIPER}{v}/" for v in MODEL_VOICES if not (v in users and demo.is_demo(root))]


def best(result: Result, number: int) -> list[str]:
    """The leading candidates that have a playable sentence in common, or none."""
    covered = {j.candidate.name: playable(result, j.candidate.name) for j in result.ranked[:12]}
    for names in combinations(covered, number):
        if set(covered[names[0]]).intersection(*(covered[name] for name in names)):
            return list(names)
    return []


def _files(result: Result, name: str) -> Sequence[ClipScores]:
    if judged := result.judgements.get(name):
        return judged.candidate.clips
    return {TAKES: result.takes, MODEL: result.model_clips, OTHERS: result.others}.get(name, ())


def _fit(result: Result, name: str, clip: ClipScores) -> bool:
    if clip.faults or not clip.holds_speech:
        return False
    if name == MODEL:  # A learner's reading in model/ would be no ceiling.
        ratio = result.ratios(clip)[Axis.PRONUNCIATION]
        return ratio is not None and passes(ratio, result.thresholds[Axis.PRONUNCIATION])
    if name == TAKES:  # The ruler scores no take that repeats another, or is somebody else.
        no_ruler = result.baselines[Axis.VOICE].gap is None
        return no_ruler or clip.scores[Axis.VOICE].raw is not None
    return name == OTHERS or clip.sentence is not None


def _by_sentence(name: str, clips: Sequence[ClipScores]) -> Clips:
    found = defaultdict(list)
    for clip in clips:
        found[clip.file if name == OTHERS else clip.sentence or clip.file].append(Source.of(clip))
    return dict(found)


def _readings(result: Result, name: str) -> Clips:
    if name != MODEL and not is_piper(name):
        return {}
    voice = "" if name == MODEL else name.split("/")[1]
    return {s: [Source.reading(text, voice)] for s, text in result.sentences.items() if text}
