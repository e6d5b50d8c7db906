"""The user's own recordings, and finding which of them another clip overlaps."""

from collections.abc import Collection, Mapping

import numpy as np

from voicecheck.measure.parameters import unit
from voicecheck.measure.voice.overlap import shared_steps
from voicecheck.measure.voice.voiceprint import Voiceprint

# Fingerprints are compared only where some stretch of two clips has nearly the same embedding.
_NEARLY_THE_SAME, _MOST_COMPARED = 0.72, 3
_MOSTLY = 0.7


class Recordings:
    def __init__(self, by_file: Mapping[str, Voiceprint]) -> None:
        self._by_file = by_file
        windows = [heard.windows for heard in by_file.values()]
        self._windows = unit(np.vstack(windows)) if windows else None
        self._starts = np.cumsum([0, *map(len, windows)])[:-1]

    def overlapping(
        self, clip: Voiceprint, among: Collection[str], always: Collection[str]
    ) -> str | None:
        """A recording that shares any part with `clip`: one of `always`, or else of `among`."""
        files = [*always, *self._nearest(clip, among)]
        return next((file for file in files if self._shared(clip, file)), None)

    def original_of(self, clip: Voiceprint) -> str | None:
        """The recording of which `clip` is mostly a copy."""
        for file in self._nearest(clip, self._by_file):
            if self._shared(clip, file) > _MOSTLY * len(clip.fingerprint):
                return file
        return None

    def _shared(self, clip: Voiceprint, file: str) -> int:
        return shared_steps(clip.fingerprint, self._by_file[file].fingerprint)

    def _nearest(self, clip: Voiceprint, among: Collection[str]) -> list[str]:
        if self._windows is None:
            return []
        by_window = (self._windows @ unit(clip.windows).T).max(axis=1)
        alike, files = np.maximum.reduceat(by_window, self._starts), list(self._by_file)
        near = [files[i] for i in np.argsort(-alike) if alike[i] > _NEARLY_THE_SAME]
        return [file for file in near if file in among][:_MOST_COMPARED]
