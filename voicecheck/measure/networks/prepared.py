"""Networks that are built once from published weights, and kept in the cache folder."""

import logging
import math
import zipfile
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.support.files import replacing
from voicecheck.support.places import cache_folder

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

log = logging.getLogger(__name__)

FRAME_SECONDS = 0.02
# Attention costs the square of its length, so long clips are heard in overlapping parts.
_PART_FRAMES, _CONTEXT_FRAMES = 350, 25


def prepared(name: str, build: Callable[[], Iterable[tuple[str, bytes]]]) -> dict[str, bytes]:
    """A network's named parts. They are built if they are missing or fail their checksums."""
    bundle = cache_folder() / "models" / f"{name}.zip"
    try:
        with zipfile.ZipFile(bundle) as stored:
            return {part: stored.read(part) for part in stored.namelist()}
    except (OSError, zipfile.BadZipFile):
        parts = dict(build())
    try:
        with replacing(bundle) as draft, zipfile.ZipFile(draft, "w") as stored:
            for part, content in parts.items():
                stored.writestr(part, content)
    except OSError as error:
        log.warning("The model cannot be cached in %s: %s", bundle.parent, error)
    return parts


def run_in_parts(layers: "InferenceSession", frames: Floats) -> Floats:
    """Run a transformer over any number of frames, in time and memory that grow linearly."""
    edges = np.linspace(0, len(frames), math.ceil(len(frames) / _PART_FRAMES) + 1).astype(int)
    whole = None
    for start, end in pairwise(edges):
        first = max(0, start - _CONTEXT_FRAMES)
        (heard,) = layers.run(None, {"frames": frames[None, first : end + _CONTEXT_FRAMES].copy()})
        if whole is None:
            whole = np.empty((len(frames), heard.shape[2]), np.float32)
        whole[start:end] = heard[0, start - first : end - first]
    assert whole is not None
    return whole
