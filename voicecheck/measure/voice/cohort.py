"""The other people that the voice floor is made of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from voicecheck.audio.clip import Floats

_CROWD_SHARE, _CROWD_WEIGHT = 0.05, 0.6


@dataclass(frozen=True, eq=False)
class Cohort:
    by_person: Floats  # People, by conditions, by embedding.
    nearest_share: float  # Those most like the user, who make the floor.
    description: str

    @cached_property
    def _embeddings(self) -> Floats:
        return self.by_person.reshape(-1, self.by_person.shape[-1])

    def commonness(self, embeddings: Floats) -> Floats:
        """What to take off a clip's similarity because it sounds like many people.

        An ordinary voice, or any voice in a noisy room, is somewhat like everyone. This is one
        half of adaptive score normalisation. A small cohort has no crowd, and takes nothing off.
        """
        return self._of_crowd(embeddings @ self._embeddings.T)

    def nearest(self, user: Floats) -> tuple[Floats, Floats]:
        """The embeddings that make this user's floor, and their commonness."""
        scores = self._embeddings @ user - self._own_commonness
        chosen = np.argsort(-scores)[: round(self.nearest_share * len(scores))]
        return self._embeddings[chosen], self._own_commonness[chosen]

    @cached_property
    def _own_commonness(self) -> Floats:
        people, conditions, _ = self.by_person.shape
        person = np.repeat(np.arange(people), conditions)
        alike = self._embeddings @ self._embeddings.T
        alike[person[:, None] == person] = -1
        return self._of_crowd(alike)

    def _of_crowd(self, alike: Floats) -> Floats:
        crowd = int(_CROWD_SHARE * len(self._embeddings))
        if not crowd:
            return np.zeros(alike.shape[:-1], np.float32)
        return np.asarray(_CROWD_WEIGHT * np.partition(alike, -crowd)[..., -crowd:].mean(axis=-1))
