"""Scoring a study. The window and the commands both come through here."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from voicecheck.audio.clip import Clip
from voicecheck.core.candidate import BEING_SCORED, WAITING, Candidate, ClipScores, summarise
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.leaks import leaks
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baseline, Score
from voicecheck.measure.meter import Measurement, Meter, Request, Role, text_problem
from voicecheck.measure.pronunciation.baseline import pronunciation_baseline
from voicecheck.measure.voice.baseline import VoiceRuler
from voicecheck.measure.voice.cohort import Cohort
from voicecheck.measure.voice.voiceprint import Voiceprint
from voicecheck.study.folder import (
    CLONES,
    MODEL,
    OTHERS,
    REFERENCE,
    TAKES,
    UNMATCHED,
    Entry,
    StudyFolder,
)
from voicecheck.support.errors import VoicecheckError, explain
from voicecheck.support.files import digest
from voicecheck.support.work import Control, in_parallel

# In the order of measuring: baselines first, so that each clone lands on a finished ruler.
_ROLES = {
    TAKES: Role.TAKE,
    REFERENCE: Role.VOICE_ONLY,
    OTHERS: Role.VOICE_ONLY,
    MODEL: Role.CLIP,
    CLONES: Role.CLIP,
}
_SYNTHETIC_LEARNER_SENTENCES = 5
_SAYS_NO_SENTENCE = Score(
    reason="it says none of the study's sentences; if it is a good clip, pair it with its text",
    misspoken=True,
)
_NOT_YET = Measurement(WAITING, WAITING)


def score_study(study: StudyFolder, meter: Meter, control: Control | None = None) -> Result:
    """Measure whatever is new, and judge it by the study's thresholds."""
    return Scoring(study, meter).finish(control or Control())


class Scoring:
    """A study's measurements so far. A result can be drawn from it at any moment."""

    def __init__(self, study: StudyFolder, meter: Meter, *, clones: bool = True) -> None:
        self._parts = [part for part in _ROLES if clones or part != CLONES]
        self.study, self.meter = study, meter
        self.voice_ruler: VoiceRuler | None = None
        self._sentences: dict[str, str] = {}
        self._files: dict[Entry, Request] = {}
        self._synthetic: list[tuple[str, Request]] = []
        self._measured: dict[Request, Measurement] = {}
        self._overtaken = False  # A file moved while it was being measured.
        self._ruler_inputs: object = None
        self._voice_scores: dict[Voiceprint, Score] = {}

    def finish(self, control: Control) -> Result:
        """Measure everything that is left."""
        self.refresh()
        for _ in self.measure(self.pending(), control):
            pass
        database = self.study.database
        return replace(self.result(), thresholds=database.thresholds(), details=database.details())

    def refresh(self) -> bool:
        """Look at the folder again. True if anything in it has changed."""
        contents = self.study.contents()
        files = {
            e: self._request(e, contents.sentences) for p in self._parts for e in contents.of(p)
        }
        if (
            not self._overtaken
            and files == self._files
            and list(contents.sentences.items()) == list(self._sentences.items())
        ):
            return False
        self._files, self._sentences = files, contents.sentences
        self._synthetic = self._synthetic_readings()
        # Requests are equal by content, but a failure may have been about the old path.
        earlier, self._overtaken = {(r, r.path): m for r, m in self._measured.items()}, False
        known = {r: earlier.get((r, r.path)) or self.meter.stored(r) for r in self._requests()}
        self._measured = {request: found for request, found in known.items() if found}
        return True

    def pending(self) -> list[Request]:
        return [request for request in self._requests() if request not in self._measured]

    def measure(self, requests: list[Request], control: Control) -> Iterator[None]:
        """Yields after each one."""
        found = in_parallel(self.meter.measure, requests, control, "Scoring")
        for request, measurement in zip(requests, found, strict=True):
            self.add(request, measurement)
            yield

    def add(self, request: Request, measurement: Measurement) -> None:
        self._measured[request] = measurement
        self._overtaken |= bool(request.path and not request.path.exists())

    def _request(self, entry: Entry, sentences: dict[str, str]) -> Request:
        role = _ROLES[entry.part]
        text = sentences[entry.sentence] if entry.sentence and role is not Role.VOICE_ONLY else None
        try:
            return Request(role, digest(entry.path), text, entry.path)
        except OSError as error:
            request = Request(role, f"unreadable {entry.file}", text, entry.path)
            failure = Score(reason=f"the file cannot be read ({error.strerror})")
            self._measured.setdefault(request, Measurement(failure, failure))
            return request

    def _synthetic_readings(self) -> list[tuple[str, Request]]:
        """Model voices read the sentences that the user read, so clones never move the ruler."""
        scorer = self.meter.pronunciation
        read = {
            entry.sentence: request.text
            for entry, request in self._files.items()
            if entry.part == TAKES and entry.sentence and not text_problem(request.text)
        }
        readings = [
            (sentence, Request(Role.MODEL_VOICE, voice, text))
            for sentence, text in read.items()
            for voice in scorer.model_voices
        ]
        if scorer.typical_learner is None:
            readings += [
                (sentence, Request(Role.LEARNER_VOICE, scorer.model_voices[0], text))
                for sentence, text in list(read.items())[:_SYNTHETIC_LEARNER_SENTENCES]
            ]
        return readings

    def _requests(self) -> list[Request]:
        by_sentence = defaultdict(list)
        for sentence, request in self._synthetic:
            by_sentence[sentence].append(request)
        ordered = []
        for entry, request in self._files.items():
            ordered += [request, *by_sentence.pop(entry.sentence or "", [])]
        return list(dict.fromkeys(ordered))

    def result(self) -> Result:
        voice = self._voice_baseline()
        clips: dict[str, list[tuple[Entry, ClipScores]]] = defaultdict(list)
        for entry, request in self._files.items():
            clips[entry.part].append((entry, self._clip(entry, request, voice)))
        takes, others, model, references = (
            tuple(clip for _, clip in clips[part]) for part in (TAKES, OTHERS, MODEL, REFERENCE)
        )
        read = {t.sentence for t in takes if t.scores[Axis.PRONUNCIATION].raw is not None}
        synthetic: dict[Role, list[ClipScores]] = defaultdict(list)
        for sentence, request in self._synthetic:
            if sentence in read:
                score = self._measured.get(request, _NOT_YET).pronunciation
                synthetic[request.role].append(
                    ClipScores("", sentence, {Axis.PRONUNCIATION: score})
                )
        pronunciation = pronunciation_baseline(
            self.meter.pronunciation,
            takes,
            model,
            synthetic[Role.MODEL_VOICE],
            synthetic[Role.LEARNER_VOICE],
        )
        baselines = {Axis.VOICE: voice, Axis.PRONUNCIATION: pronunciation}
        by_candidate = defaultdict(list)
        for entry, clip in clips[CLONES]:
            by_candidate[entry.group].append(clip)
        candidates: tuple[Candidate, ...] = tuple(
            summarise(name, clones, baselines, leaks(takes, clones))
            for name, clones in by_candidate.items()
        )
        return Result(
            baselines,
            candidates,
            takes=takes,
            others=others,
            model_clips=model,
            references=references,
            sentences=self._sentences,
        )

    @cached_property
    def _cohort(self) -> Cohort | str:
        try:
            return self.meter.voice.cohort()
        except VoicecheckError as error:
            return explain(error)

    def _voice_baseline(self) -> Baseline:
        if isinstance(self._cohort, str):
            return Baseline(None, None, self.meter.voice.name, missing=self._cohort)
        prints: dict[str, list[tuple[Entry, Voiceprint]]] = defaultdict(list)
        failures = []
        for entry, request in self._files.items():
            if entry.part in (TAKES, REFERENCE, OTHERS):
                heard = self._measured.get(request, _NOT_YET).voice
                if isinstance(heard, Voiceprint):
                    prints[entry.part].append((entry, heard))
                elif entry.part == TAKES:
                    failures.append(heard.reason)
        if self.voice_ruler is None or prints != self._ruler_inputs:
            self._ruler_inputs, self._voice_scores = dict(prints), {}
            self.voice_ruler = VoiceRuler(
                self.meter.voice,
                self._cohort,
                {entry.file: heard for entry, heard in prints.get(TAKES, [])},
                [heard for _, heard in prints.get(REFERENCE, [])],
                [(entry.group, heard) for entry, heard in prints.get(OTHERS, [])],
            )
        baseline = self.voice_ruler.baseline
        if baseline.ceiling is None and failures:
            unusable = f"{baseline.missing} (a take was not measured: {failures[0]})"
            return replace(
                baseline, missing=BEING_SCORED if WAITING.reason in failures else unusable
            )
        return baseline

    def _clip(self, entry: Entry, request: Request, baseline: Baseline) -> ClipScores:
        measurement = self._measured.get(request, _NOT_YET)
        heard, pronunciation = measurement.voice, measurement.pronunciation
        ruler = self.voice_ruler
        if isinstance(heard, Score):
            voice = heard
        elif ruler is None or baseline.floor is None:
            voice = Score(reason=baseline.missing)
        elif why := ruler.left_out.get(entry.file):
            voice = pronunciation = Score(reason=f"left out of the baselines: {why}")
        else:
            if heard not in self._voice_scores:
                self._voice_scores[heard] = ruler.score(heard)
            voice = self._voice_scores[heard]
        if not entry.sentence and entry.path.name.startswith(UNMATCHED) and voice is not WAITING:
            pronunciation = _SAYS_NO_SENTENCE
        scores = {Axis.VOICE: voice, Axis.PRONUNCIATION: pronunciation}
        if entry.part == REFERENCE and isinstance(heard, Voiceprint):
            scores[Axis.VOICE] = pronunciation  # The cloner heard it, so it is never scored.
        holds_speech = isinstance(heard, Voiceprint)
        wrong = Fault(FaultKind.WRONG_WORDS, pronunciation.reason or "")
        faults = (wrong,) if pronunciation.misspoken else ()
        return ClipScores(
            entry.file, entry.sentence, scores, request.identity, holds_speech, faults
        )

    def check(self, clip: Clip, text: str) -> ClipScores:
        """Score a clip that is not in the study, by the ruler as it stands."""
        assert self.voice_ruler
        heard = self.meter.measure_clip(clip, text)
        voice = (
            heard.voice if isinstance(heard.voice, Score) else self.voice_ruler.score(heard.voice)
        )
        wrong = Fault(FaultKind.WRONG_WORDS, heard.pronunciation.reason or "")
        faults = (wrong,) if heard.pronunciation.misspoken else ()
        scores = {Axis.VOICE: voice, Axis.PRONUNCIATION: heard.pronunciation}
        return ClipScores("", None, scores, faults=faults)
