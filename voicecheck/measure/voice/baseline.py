"""The voice baseline: which takes make the yardstick, and the one function that scores by it.

A clip's raw score is its mean similarity to each take, less its commonness. Unlike similarity to
a centroid, that does not rise with the number of takes, so a ceiling from two takes is on the
clones' scale.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.core.ruler import Baseline, Level, Score
from voicecheck.core.wording import count
from voicecheck.measure.scorers import VoiceScorer
from voicecheck.measure.voice.cohort import Cohort
from voicecheck.measure.voice.voiceprint import TAKE_ROOMS, Voiceprint

_ROOM_SHARE = 0.5  # Of a take's weight in the yardstick; the rest is the take as recorded.
_THIN_FLOOR = 10  # People.
# A take is somebody else's when, among the other takes, it is nearer strangers than the user.
_STRANGER_RATIO = 0.35
_TAKES_TO_OUTVOTE = 3


class VoiceRuler:
    def __init__(
        self,
        scorer: VoiceScorer,
        cohort: Cohort,
        takes: Mapping[str, Voiceprint],
        references: Sequence[Voiceprint],
        others: Sequence[tuple[str, Voiceprint]],
    ) -> None:
        self._scorer, self._cohort = scorer, cohort
        by_person = defaultdict(list)
        for person, heard in others:
            by_person[person].append(heard.embedding)
        self._others = [np.array(embeddings) for embeddings in by_person.values()]
        self.left_out: dict[str, str] = {}
        self._takes: dict[str, Voiceprint] = {}
        for file, take in takes.items():
            if any(take.is_copy_of(reference) for reference in references):
                self.left_out[file] = "it is a copy of the reference, which the cloner has heard"
            elif twin := next((f for f, t in self._takes.items() if take.is_copy_of(t)), None):
                self.left_out[file] = f"it is a copy of {twin}"
            else:
                self._takes[file] = take
        for file in self._strangers():
            self.left_out[file] = "it sounds like another person than the other takes"
            del self._takes[file]
        self._yardstick = self._yardstick_of(list(self._takes.values()))
        self.baseline = self._baseline()

    def score(self, clip: Voiceprint) -> Score:
        if not self._takes:
            return Score(reason=self.baseline.missing)
        by_take = self._against(self._yardstick, clip.embedding)
        usable = np.array([not clip.is_copy_of(take) for take in self._takes.values()])
        if not usable.any():
            return Score(reason="there is no other take to compare it with")
        raw = float(by_take[usable].mean())
        return Score(raw, by_take=tuple(np.where(usable, by_take, raw).tolist()))

    def raw(self, embedding: Floats) -> float | None:
        """For live speech, which cannot be a copy of a take."""
        return float(self._against(self._yardstick, embedding).mean()) if self._takes else None

    def _against(self, yardstick: Floats, embeddings: Floats) -> Floats:
        """The scoring function: each embedding against each take."""
        scores: Floats = embeddings @ yardstick.T - self._cohort.commonness(embeddings)[..., None]
        return scores

    @staticmethod
    def _yardstick_of(takes: Sequence[Voiceprint]) -> Floats:
        rows = [(1 - _ROOM_SHARE) * t.embedding + _ROOM_SHARE * t.in_rooms.mean(0) for t in takes]
        return np.array(rows, np.float32)

    def _strangers_against(self, yardstick: Floats) -> Floats:
        """For each take, the mean similarity of the people who make the floor."""
        nearest, commonness = self._cohort.nearest(yardstick.mean(axis=0))
        public = nearest @ yardstick.T - commonness[:, None]
        others = (self._against(yardstick, person).mean(axis=0) for person in self._others)
        means: Floats = np.vstack([public, *others]).mean(axis=0)
        return means

    def _strangers(self) -> list[str]:
        """The takes far from the one that is most like the rest, if they are the minority."""
        files, takes = list(self._takes), list(self._takes.values())
        if len(takes) < _TAKES_TO_OUTVOTE:
            return []
        # Heard in the same rooms, so that a take from another room is not taken for a stranger.
        heard = self._yardstick_of(takes)
        alike = self._against(heard, heard)
        np.fill_diagonal(alike, np.nan)
        centre = int(np.nanmean(alike, axis=1).argmax())
        near = np.argsort(-np.nan_to_num(alike[centre], nan=np.inf))[: len(takes) // 2 + 1]
        own = np.nanmean(alike[:, near], axis=1)
        floor, ceiling = self._strangers_against(heard[near]).mean(), own[near].mean()
        if ceiling - floor < self._scorer.minimum_gap:
            return []
        # Two takes say little about how much the user varies, so few takes need more proof.
        limit = _STRANGER_RATIO * (1 - 1 / len(near))
        return [
            f for f, o in zip(files, own, strict=True) if (o - floor) / (ceiling - floor) < limit
        ]

    def _baseline(self) -> Baseline:
        name, gap, takes = self._scorer.name, self._scorer.minimum_gap, len(self._takes)
        if not takes:
            return Baseline(None, None, name, gap, "there is no usable take; record two or more")
        people = self._cohort.description
        if self._others:
            people += f", and {len(self._others)} from others/"
        values = self._strangers_against(self._yardstick).tolist()
        floor = Level(
            dict(zip(self._takes, values, strict=True)), f"{people}, against {count(takes, 'take')}"
        )
        notes = []
        if (known := len(self._cohort.by_person) + len(self._others)) < _THIN_FLOOR:
            notes.append(
                f"The voice floor is thin: only {known} other voices. Record people of your sex "
                "and age into others/ to firm it up."
            )
        if takes < 2:
            missing = "the ceiling needs two usable takes; record one more"
            return Baseline(floor, None, name, gap, missing, tuple(notes))
        elsewhere = np.array([take.in_rooms for take in self._takes.values()])
        pairs = self._against(self._yardstick, elsewhere).mean(axis=1, dtype=float)
        pairs = (pairs + pairs.T) / 2
        values = ((pairs.sum(axis=1) - pairs.diagonal()) / (takes - 1)).tolist()
        source = (
            f"each of your {takes} takes against the others, heard in {len(TAKE_ROOMS)} simulated "
            f"rooms ({'; '.join(map(str, TAKE_ROOMS))})"
        )
        ceiling = Level(dict(zip(self._takes, values, strict=True)), source, pairwise=True)
        advice = "check that every take is you, and record more"
        return Baseline(floor, ceiling, name, gap, advice, tuple(notes))
