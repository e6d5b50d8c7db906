"""From measurements to a result. Nothing here reads a file or runs a model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from voicecheck.core.candidate import (
    BEING_SCORED,
    NOT_SCORED,
    TOO_SHORT,
    WAITING,
    ClipScores,
    summarise,
)
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.leaks import leaks, marked_words
from voicecheck.core.result import Result
from voicecheck.core.ruler import DEFAULT_THRESHOLD, Axis, Baseline, Score
from voicecheck.core.wording import listed
from voicecheck.measure.measurement import Measurement, Request, Role, Said
from voicecheck.measure.pronunciation.baseline import Readings, pronunciation_baseline
from voicecheck.measure.scorers import PronunciationScorer, VoiceScorer
from voicecheck.measure.voice.baseline import VoiceRuler
from voicecheck.measure.voice.faults import judge_voices, place
from voicecheck.measure.voice.voiceprint import Voiceprint
from voicecheck.study.folder import CLONES, MODEL, OTHERS, REFERENCE, TAKES, UNMATCHED, Entry
from voicecheck.study.plan import Plan

Measured = Mapping[Request, Measurement]
_NOT_YET = Measurement(WAITING, Said(WAITING))
_SAYS_NO_SENTENCE = Fault(
    FaultKind.WRONG_WORDS,
    "it says none of the study's sentences; if it is a good clip, pair it with its text",
)


def baseline_inputs(plan: Plan, measured: Measured) -> list[object]:
    """All that a `Ruler` depends on, to tell when one must be made again."""
    own = [(entry, request) for entry, request in plan.files.items() if entry.part != CLONES]
    return [(key, request, measured.get(request)) for key, request in (*own, *plan.synthetic)]


class Ruler:
    """A study's two baselines, and the judging of any clip against them."""

    def __init__(
        self, plan: Plan, measured: Measured, voice: VoiceScorer, pronunciation: PronunciationScorer
    ) -> None:
        def prints(part: str) -> list[tuple[Entry, Voiceprint]]:
            found = ((entry, measured.get(request, _NOT_YET)) for entry, request in plan.of(part))
            return [
                (entry, one.voice)
                for entry, one in found
                if isinstance(one.voice, Voiceprint) and _has_voice(one)
            ]

        self.voice = VoiceRuler(
            voice,
            voice.cohort(),
            {entry.file: heard for entry, heard in prints(TAKES)},
            {entry.file: heard for entry, heard in prints(REFERENCE)},
            [(entry.group, heard) for entry, heard in prints(OTHERS)],
        )
        self._place = cache(partial(place, self.voice))
        self.own = {
            part: tuple(
                _filed(self._own_clip(entry, measured.get(request, _NOT_YET)), entry, request)
                for entry, request in plan.of(part)
            )
            for part in (TAKES, OTHERS, MODEL, REFERENCE)
        }
        takes = self.own[TAKES]
        read = {take.sentence for take in takes if take.scores[Axis.PRONUNCIATION].raw is not None}
        synthetic: dict[Role, list[ClipScores]] = defaultdict(list)
        for sentence, request in plan.synthetic:
            said = measured.get(request, _NOT_YET).said
            if sentence in read and not (said.faults and request.role is Role.MODEL_VOICE):
                scores = {Axis.PRONUNCIATION: said.pronunciation}
                synthetic[request.role].append(ClipScores("", sentence, scores))
        readings = Readings(
            takes, self.own[MODEL], synthetic[Role.MODEL_VOICE], synthetic[Role.LEARNER_VOICE]
        )
        self.baselines = {
            Axis.VOICE: _naming_bad_takes(self.voice.baseline, takes),
            Axis.PRONUNCIATION: pronunciation_baseline(pronunciation, readings),
        }

    def clones(self, measured: Sequence[Measurement], *, alone: bool = False) -> list[ClipScores]:
        """The scores of one candidate's clips, which are as yet without their files."""
        place_one = partial(place, self.voice) if alone else self._place
        usable = [one.voice for one in measured if _has_voice(one)]
        prints = [heard for heard in usable if isinstance(heard, Voiceprint)]
        judged = iter(judge_voices(self.voice, [place_one(heard) for heard in prints]))
        return [
            self._clone(one, *next(judged))
            if _has_voice(one)
            else _clip(one, None, one.said.faults)
            for one in measured
        ]

    def _clone(self, measurement: Measurement, voice: Score, fault: Fault | None) -> ClipScores:
        said = measurement.said
        ratio = self.voice.baseline.ratio(voice.raw)
        suspect = said.suspect if ratio is not None and ratio < DEFAULT_THRESHOLD else None
        whole = fault if fault and fault.kind is not FaultKind.OTHER_VOICE else None
        if spoiler := whole or suspect or said.wrong_pace:
            return _spoiled(spoiler, said.faults)
        return _clip(measurement, voice, (*said.faults, *filter(None, [fault])))

    def _own_clip(self, entry: Entry, measurement: Measurement) -> ClipScores:
        heard = measurement.voice
        # A slow or hesitant take is a good take.
        faults = tuple(f for f in measurement.said.faults if f.kind is not FaultKind.SILENCE)
        if not isinstance(heard, Voiceprint) or not _has_voice(measurement):
            return _clip(measurement, None, faults)
        if entry.part == REFERENCE:  # The cloner heard it, so it is never scored.
            return _clip(measurement, NOT_SCORED, faults)
        fault = self.voice.left_out.get(entry.file)
        if entry.part == MODEL and (original := self.voice.recordings.original_of(heard)):
            fault = Fault(FaultKind.COPY, f"it is a copy of {original}")
        if fault:
            return _spoiled(fault, faults, "left out of the baselines: ")
        return _clip(measurement, self.voice.score(heard.embedding, entry.file), faults)


def judge_study(plan: Plan, measured: Measured, ruler: Ruler) -> Result:
    def measurement(entry: Entry, request: Request) -> Measurement:
        if reason := plan.stale.get(entry):
            return Measurement(Score(reason=reason), Said(Score(reason=reason)))
        return measured.get(request, _NOT_YET)

    by_candidate = defaultdict(list)
    for entry, request in plan.of(CLONES):
        by_candidate[entry.group].append((entry, request))
    habits, candidates = marked_words(ruler.own[TAKES]), []
    for name, files in by_candidate.items():
        scored = ruler.clones([measurement(*file) for file in files])
        clips = [_filed(clip, *file) for clip, file in zip(scored, files, strict=True)]
        candidates.append(summarise(name, clips, ruler.baselines, leaks(habits, clips)))
    return Result(
        ruler.baselines,
        tuple(candidates),
        takes=ruler.own[TAKES],
        others=ruler.own[OTHERS],
        model_clips=ruler.own[MODEL],
        references=ruler.own[REFERENCE],
        sentences=dict(plan.sentences),
    )


def _has_voice(measurement: Measurement) -> bool:
    said = measurement.said
    return isinstance(measurement.voice, Voiceprint) and not (said.spoiler or said.too_short)


def _clip(measurement: Measurement, voice: Score | None, faults: tuple[Fault, ...]) -> ClipScores:
    """Without a `voice`, that axis gets the measurement's own reason for having none."""
    said, heard = measurement.said, measurement.voice
    if said.spoiler:
        return _spoiled(said.spoiler, faults)
    if voice is None:
        voice = heard if isinstance(heard, Score) and not said.too_short else TOO_SHORT
    scores = {Axis.VOICE: voice, Axis.PRONUNCIATION: said.pronunciation}
    speech = isinstance(heard, Voiceprint) or said.too_short
    return ClipScores("", None, scores, holds_speech=speech, faults=faults)


def _spoiled(fault: Fault, faults: tuple[Fault, ...], prefix: str = "") -> ClipScores:
    """A fault of the whole clip is charged to neither axis, and would garble the words too."""
    scores = dict.fromkeys(Axis, Score(reason=prefix + fault.detail))
    kept = (other for other in faults if not other.kind.is_of_words)
    return ClipScores("", None, scores, holds_speech=True, faults=(fault, *kept))


def _filed(clip: ClipScores, entry: Entry, request: Request) -> ClipScores:
    if not entry.sentence and entry.path.name.startswith(UNMATCHED) and not clip.waiting:
        scores = {**clip.scores, Axis.PRONUNCIATION: Score(reason=_SAYS_NO_SENTENCE.detail)}
        clip = replace(clip, scores=scores, faults=clip.faults or (_SAYS_NO_SENTENCE,))
    return replace(clip, file=entry.file, sentence=entry.sentence, digest=request.identity)


def _naming_bad_takes(baseline: Baseline, takes: Sequence[ClipScores]) -> Baseline:
    unused = [take for take in takes if take.scores[Axis.VOICE].raw is None]
    if baseline.ceiling is None and any(take.waiting for take in unused):
        return replace(baseline, missing=BEING_SCORED)
    bad = [
        take for take in unused if take.faults or (not baseline.ceiling and not take.holds_speech)
    ]
    if not bad:
        return baseline
    named = f"{listed([take.file for take in bad], 3)}: {bad[0].scores[Axis.VOICE].reason}"
    if baseline.ceiling is None:
        return replace(baseline, missing=f"{baseline.missing} ({named})")
    return replace(baseline, notes=(*baseline.notes, f"Not used, {named}."))
