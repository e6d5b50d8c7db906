"""Finding what there is to measure in a study."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from voicecheck.measure.measurement import Request, Role
from voicecheck.measure.meter import text_problem
from voicecheck.measure.scorers import PronunciationScorer
from voicecheck.study.folder import CLONES, MODEL, OTHERS, REFERENCE, TAKES, Entry, StudyFolder
from voicecheck.study.staleness import stale_clips
from voicecheck.support.files import digest

# In the order of measuring: baselines first, so that each clone lands on a finished ruler.
_ROLES = {
    TAKES: Role.TAKE,
    REFERENCE: Role.VOICE_ONLY,
    OTHERS: Role.VOICE_ONLY,
    MODEL: Role.CLIP,
    CLONES: Role.CLIP,
}
_SYNTHETIC_LEARNER_SENTENCES = 5


@dataclass(frozen=True)
class Plan:
    """A study's files, and the synthetic readings that its ceiling needs."""

    sentences: Sequence[tuple[str, str]] = ()
    files: dict[Entry, Request] = field(default_factory=dict)
    synthetic: Sequence[tuple[str, Request]] = ()  # By sentence.
    stale: dict[Entry, str] = field(default_factory=dict)  # Files not to measure, and why.

    def of(self, part: str) -> list[tuple[Entry, Request]]:
        return [(entry, request) for entry, request in self.files.items() if entry.part == part]

    def requests(self) -> list[Request]:
        """Each once, with a take's model readings straight after it."""
        by_sentence = defaultdict(list)
        for sentence, request in self.synthetic:
            by_sentence[sentence].append(request)
        ordered = []
        for entry, request in self.files.items():
            if entry not in self.stale:
                ordered += [request, *by_sentence.pop(entry.sentence or "", [])]
        return list(dict.fromkeys(ordered))


def plan(study: StudyFolder, scorer: PronunciationScorer, *, clones: bool = True) -> Plan:
    contents = study.contents()
    parts = [part for part in _ROLES if clones or part != CLONES]
    files = {e: _request(e, contents.sentences) for part in parts for e in contents.of(part)}
    # Model voices read the sentences that the user read, so clones never move the ruler.
    read = {e.sentence: r.text for e, r in files.items() if e.part == TAKES and e.sentence}
    texts = [(sentence, text) for sentence, text in read.items() if not text_problem(text)]
    synthetic = [
        (sentence, Request(Role.MODEL_VOICE, voice, text))
        for sentence, text in texts
        for voice in scorer.model_voices
    ]
    if scorer.typical_learner is None:
        synthetic += [
            (sentence, Request(Role.LEARNER_VOICE, scorer.model_voices[0], text))
            for sentence, text in texts[:_SYNTHETIC_LEARNER_SENTENCES]
        ]
    stale = stale_clips(study, contents) if clones else {}
    return Plan(list(contents.sentences.items()), files, synthetic, stale)


def _request(entry: Entry, sentences: dict[str, str]) -> Request:
    role = _ROLES[entry.part]
    text = sentences[entry.sentence] if entry.sentence and role is not Role.VOICE_ONLY else None
    try:
        return Request(role, digest(entry.path), text, entry.path)
    except OSError:  # Measuring it fails in the same way, and gives the reason.
        return Request(role, f"unreadable {entry.file}", text, entry.path)
