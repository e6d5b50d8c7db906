"""A user's own speaker model of the WeSpeaker or 3D-Speaker kind: filterbanks in, a vector out.

The front end follows wespeaker/bin/infer_onnx.py and speakerlab/process/processor.py: Kaldi's
80 bands with no dither, less their mean over time. They differ in the window and the scale.
"""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from voicecheck.audio.clip import Floats
from voicecheck.measure.cache import Cache, pack, unpack
from voicecheck.measure.networks import piper
from voicecheck.measure.networks.runtime import hub_file, once, session
from voicecheck.measure.pronunciation.readings import model_reading
from voicecheck.measure.scorers import RECOMMENDED_VOICE_MODEL
from voicecheck.measure.sound.speech import RATE, Speech, find_speech
from voicecheck.measure.voice.cohort import Cohort
from voicecheck.support.errors import ScorerUnavailable, VoicecheckError
from voicecheck.support.files import digest

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

_BANDS = 80
_LONGEST_SECONDS = 30  # More tells a speaker model nothing new, and costs memory.
_CHECK_TEXTS = (
    "The morning train was late again, so we walked along the river.",
    "Bring a warm jacket, because the evening may turn cold and windy.",
    "Nobody expected such a quiet answer to such a difficult question.",
)


def filterbanks(samples: Floats, *, wespeaker: bool) -> Floats:
    import kaldi_native_fbank as kaldi

    options = kaldi.FbankOptions()
    options.frame_opts.dither = 0
    options.frame_opts.window_type = "hamming" if wespeaker else "povey"
    options.mel_opts.num_bins = _BANDS
    bank = kaldi.OnlineFbank(options)
    bank.accept_waveform(RATE, (samples * (2**15 if wespeaker else 1)).tolist())
    bank.input_finished()
    frames = np.array([bank.get_frame(i) for i in range(bank.num_frames_ready)], np.float32)
    centred: Floats = frames - frames.mean(axis=0)
    return centred


class OnnxVoice:
    minimum_gap = 0.1

    def __init__(self, model: str, cache: Cache) -> None:
        self._path = _locate(model, cache)
        self._identity = digest(self._path)
        self.name = f"{self._path.stem}-{self._identity[:8]}"
        key = ("model voices", 1, self.name)
        if (stored := cache.get(key)) is None:
            stored = pack(self._self_check(cache))
            cache.put(key, stored)
        self._model_voices = unpack(stored)

    def embed(self, speech: Speech) -> Floats:
        model = _load(self._path, self._identity)
        name = model.get_inputs()[0].name
        # Each project's export script names the input, and sherpa-onnx's copies say whose they are.
        framework = model.get_modelmeta().custom_metadata_map.get("framework")
        wespeaker = framework == "wespeaker" if framework else name == "feats"
        samples = speech.samples[speech.active][: _LONGEST_SECONDS * RATE]
        try:
            outputs = model.run(None, {name: filterbanks(samples, wespeaker=wespeaker)[None]})
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise ScorerUnavailable(
                f"{self._path.name} does not take [batch, frames, {_BANDS}] filterbanks: {error}"
            ) from error
        vector: Floats = outputs[-1].astype(np.float32).squeeze()
        if vector.ndim != 1 or not 0 < (length := float(np.linalg.norm(vector))) < np.inf:
            raise ScorerUnavailable(f"{self._path.name} does not give one embedding for a clip")
        return vector[None] / length

    def cohort(self) -> Cohort:
        voices = len(self._model_voices)
        return Cohort(self._model_voices[:, None], 1, f"{voices} synthetic model voices")

    def _self_check(self, cache: Cache) -> Floats:
        """The wrong kind of model gives plausible nonsense, so it must tell two voices apart."""
        a, b = (
            np.array([self.embed(find_speech(model_reading(t, v, cache)))[0] for t in _CHECK_TEXTS])
            for v in piper.MODEL_VOICES
        )
        same, different = min((a @ a.T).min(), (b @ b.T).min()), (a @ b.T).max()
        if same - different < self.minimum_gap:
            raise VoicecheckError(
                f"{self._path.name} failed the self-check: it does not tell two synthetic voices "
                f"apart (same voice {same:.2f}, different voices {different:.2f})"
            )
        return np.array([a.mean(axis=0), b.mean(axis=0)])


@once
def _load(path: Path, _identity: str) -> "InferenceSession":
    try:
        return session(path)
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise ScorerUnavailable(f"{path} is not an ONNX model that can be loaded") from error


def _locate(model: str, cache: Cache) -> Path:
    path = Path(model).expanduser()
    if path.is_file():
        return path
    parts = re.fullmatch(r"(\w[\w.-]*/[\w.-]+)(?<!\.onnx)(?::(.+\.onnx))?", model)
    if not parts:
        raise VoicecheckError(
            f"{model} is neither a file nor a hub id such as {RECOMMENDED_VOICE_MODEL}"
        )
    return hub_file(parts[1], parts[2] or _only_onnx_file(parts[1], cache))


def _only_onnx_file(repository: str, cache: Cache) -> str:
    from huggingface_hub import list_repo_files

    if stored := cache.get(("hub model", repository)):
        return str(stored)
    try:
        names = [name for name in list_repo_files(repository) if name.endswith(".onnx")]
    except Exception as error:  # The hub passes on its HTTP client's errors, which share no base.
        raise ScorerUnavailable(
            f"the model {repository} could not be found on the hub ({type(error).__name__})"
        ) from error
    if len(names) != 1:
        raise VoicecheckError(f"{repository} has {len(names)} ONNX files; name one as ID:FILE.onnx")
    cache.put(("hub model", repository), names[0])
    return str(names[0])
