"""The voice ruler: which takes stand for the user, and the one function that scores by them.

A clip's raw score is its mean similarity to each take, less its commonness. Unlike similarity to
a centroid, that does not rise with the number of takes, so a ceiling from two takes is on the
clones' scale.

Each take is enrolled half as recorded and half as heard in simulated rooms, so that the takes'
own room earns a clip little. The ceiling scores those simulated versions against the other takes,
and so means "you, from another room". The floor scores the public speakers most like the user.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.ruler import Baseline, Level, Score
from voicecheck.core.wording import count
from voicecheck.measure.scorers import VoiceScorer
from voicecheck.measure.voice.cohort import Cohort
from voicecheck.measure.voice.recordings import Recordings
from voicecheck.measure.voice.voiceprint import TAKE_ROOMS, Voiceprint

_ROOM_SHARE = 0.5  # Of a take's weight when it is enrolled; the rest is the take as recorded.
_THIN_FLOOR = 10  # People.
# A take is somebody else's when, among the other takes, it is nearer strangers than the user.
_STRANGER_RATIO = 0.35
_TAKES_TO_OUTVOTE = 3


class VoiceRuler:
    """The voice baseline of one user, and the scoring of any voiceprint on it."""

    def __init__(
        self,
        scorer: VoiceScorer,
        cohort: Cohort,
        takes: Mapping[str, Voiceprint],
        references: Mapping[str, Voiceprint],
        others: Sequence[tuple[str, Voiceprint]],
    ) -> None:
        self._scorer, self._cohort = scorer, cohort
        self._others = defaultdict(list)
        for person, heard in others:
            self._others[person].append(heard.embedding)
        self.recordings = Recordings({**references, **takes})
        self.left_out: dict[str, Fault] = {}  # By the take's file.
        self._takes: dict[str, Voiceprint] = {}
        for file, take in takes.items():
            twin = self.recordings.overlapping(take, among=self._takes, always=references)
            if twin in references:
                detail = "it is a copy of the reference or part of it, which the cloner has heard"
                self.left_out[file] = Fault(FaultKind.COPY, detail)
            elif twin:
                self.left_out[file] = Fault(FaultKind.COPY, f"it is a copy of {twin} or part of it")
            else:
                self._takes[file] = take
        for file in self._strangers():
            detail = "it sounds like another person than the other takes"
            self.left_out[file] = Fault(FaultKind.OTHER_VOICE, detail)
            del self._takes[file]
        self._enrolled = _enrol(list(self._takes.values()))
        self.baseline = self._baseline()

    def score(self, embedding: Floats, own_file: str | None = None) -> Score:
        """A clip's raw score. A take gives its file, so that it is not compared with itself."""
        usable = np.array([file != own_file for file in self._takes])
        if not usable.any():
            alone = "there is no other take to compare it with"
            return Score(reason=alone if self._takes else self.baseline.missing)
        by_take = self._against(self._enrolled, embedding)
        raw = float(by_take[usable].mean())
        return Score(raw, by_take=tuple(np.where(usable, by_take, raw).tolist()))

    def ratios(self, embeddings: Floats) -> Floats | None:
        """Each embedding's ratio, or None where there is no scale."""
        floor, gap = self.baseline.floor, self.baseline.gap
        if floor is None or gap is None:
            return None
        found: Floats = (self._against(self._enrolled, embeddings).mean(axis=-1) - floor.mean) / gap
        return found

    def raw(self, embedding: Floats) -> float | None:
        """The mean raw score of some embeddings, as of live speech."""
        return float(self._against(self._enrolled, embedding).mean()) if self._takes else None

    def _against(self, enrolled: Floats, embeddings: Floats) -> Floats:
        """The scoring function: each embedding against each take."""
        scores: Floats = embeddings @ enrolled.T - self._cohort.commonness(embeddings)[..., None]
        return scores

    def _public_against(self, enrolled: Floats) -> Floats:
        """The public speakers most like the user, each against each take."""
        nearest, commonness = self._cohort.nearest(enrolled.mean(axis=0))
        found: Floats = nearest @ enrolled.T - commonness[:, None]
        return found

    def _strangers(self) -> list[str]:
        """The takes far from the one that is most like the rest, if they are the minority."""
        files, takes = list(self._takes), list(self._takes.values())
        if len(takes) < _TAKES_TO_OUTVOTE:
            return []
        # Heard in the same rooms, so that a take from another room is not taken for a stranger.
        heard = _enrol(takes)
        alike = self._against(heard, heard)
        np.fill_diagonal(alike, np.nan)
        centre = int(np.nanmean(alike, axis=1).argmax())
        near = np.argsort(-np.nan_to_num(alike[centre], nan=np.inf))[: len(takes) // 2 + 1]
        own = np.nanmean(alike[:, near], axis=1)
        floor, ceiling = self._public_against(heard[near]).mean(), own[near].mean()
        if ceiling - floor < self._scorer.minimum_gap:
            return []
        # Two takes say little about how much the user varies, so few takes need more proof.
        limit = _STRANGER_RATIO * (1 - 1 / len(near))
        return [
            f for f, o in zip(files, own, strict=True) if (o - floor) / (ceiling - floor) < limit
        ]

    def _baseline(self) -> Baseline:
        name, gap = self._scorer.name, self._scorer.minimum_gap
        if not self._takes:
            return Baseline(None, None, name, gap, "there is no usable take; record two or more")
        ceiling = self._ceiling()
        floor, notes = self._floor(ceiling)
        if (known := len(self._cohort.by_person) + len(self._others)) < _THIN_FLOOR:
            notes.append(
                f"The voice floor is thin: only {known} other voices. Record people of your sex "
                "and age into others/ to firm it up."
            )
        advice = "check that every take is you, and record more"
        missing = advice if ceiling else "the ceiling needs two usable takes; record one more"
        return Baseline(floor, ceiling, name, gap, missing, tuple(notes))

    def _ceiling(self) -> Level | None:
        if (takes := len(self._takes)) < 2:
            return None
        elsewhere = np.array([take.in_rooms for take in self._takes.values()])
        pairs = self._against(self._enrolled, elsewhere).mean(axis=1, dtype=float)
        pairs = (pairs + pairs.T) / 2
        values = ((pairs.sum(axis=1) - pairs.diagonal()) / (takes - 1)).tolist()
        source = (
            f"each of your {takes} takes against the others, heard in {len(TAKE_ROOMS)} simulated "
            f"rooms ({'; '.join(map(str, TAKE_ROOMS))})"
        )
        return Level(dict(zip(self._takes, values, strict=True)), source, pairwise=True)

    def _floor(self, ceiling: Level | None) -> tuple[Level, list[str]]:
        """The public floor, raised towards whoever in others/ is most like the user."""
        public = self._public_against(self._enrolled)
        values, source, notes = public.mean(axis=0), self._cohort.description, []
        others = {
            person: self._against(self._enrolled, np.array(clips)).mean(axis=0)
            for person, clips in self._others.items()
        }
        highest = ceiling.mean - self._scorer.minimum_gap if ceiling else np.inf
        for person in [person for person, scores in others.items() if scores.mean() >= highest]:
            notes.append(f"others/{person} cannot be told from you, and so is not in the floor.")
            del others[person]
        nearest = max(others, key=lambda person: others[person].mean(), default=None)
        if nearest and (lead := others[nearest].mean() - values.mean()) > 0:
            # At least half way to them, and far enough that they stay in the ruler's lower half.
            room = ceiling.mean - values.mean() if ceiling else np.inf
            values = values + max(0.5, 2 - room / lead) * (others[nearest] - values)
            source += f", raised towards {nearest}, the nearest of {len(self._others)} from others/"
        elif others:
            source += f", who are nearer to you than the {len(others)} from others/"
        by_take = dict(zip(self._takes, values.tolist(), strict=True))
        source += f", against {count(len(self._takes), 'take')}"
        return Level(by_take, source, deviation=float(public.mean(axis=1).std())), notes


def _enrol(takes: Sequence[Voiceprint]) -> Floats:
    rows = [(1 - _ROOM_SHARE) * t.embedding + _ROOM_SHARE * t.in_rooms.mean(0) for t in takes]
    return np.array(rows, np.float32)
