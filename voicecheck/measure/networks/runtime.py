"""Finding model files and running them."""

import logging
import os
import threading
from collections.abc import Callable
from functools import cache, wraps
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from voicecheck.support.errors import ScorerUnavailable

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")
# The fitted parameters hold for these very weights.
REVISIONS = {
    "facebook/wav2vec2-base-960h": "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
}


def once(load: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, but threads that ask together share one load."""
    lock = threading.Lock()
    cached: Callable[..., T] = cache(load)

    @wraps(load)
    def loaded(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return cached(*args, **kwargs)

    return loaded


def keep_off_the_network() -> None:
    """Turn ONNX Runtime's usage reporting off. Call it before anything imports that, Piper too."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def session(model: bytes | Path, *, keep_memory: bool = True) -> "InferenceSession":
    """One thread per run: clips side by side use the cores better than a split matrix does."""
    keep_off_the_network()
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # A memory plan per clip length only grows, since no two clips are equally long.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = keep_memory
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def packaged_file(package: str, name: str) -> Path:
    """A file inside an installed package, found without importing it (and torch with it)."""
    try:
        return Path(str(distribution(package).locate_file(name)))
    except PackageNotFoundError as error:
        raise ScorerUnavailable(f"the model package {package} is not installed") from error


def hub_file(repository: str, name: str) -> Path:
    """A file from the Hugging Face hub. Once it is on disk the network is never asked again."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    from voicecheck.measure.networks.download import LoggedProgress

    revision = REVISIONS.get(repository)
    stored = try_to_load_from_cache(repository, name, revision=revision)
    if isinstance(stored, str):
        return Path(stored)
    log.info("Downloading %s", Path(name).name)
    try:
        return Path(hf_hub_download(repository, name, revision=revision, tqdm_class=LoggedProgress))
    except Exception as error:  # The hub passes on its HTTP client's errors, which share no base.
        raise ScorerUnavailable(
            f"the model {repository} ({Path(name).name}) is missing and could not be downloaded "
            f"({type(error).__name__}); connect to the internet and score again"
        ) from error
