"""A study with known answers, synthesised on the spot. It holds no real person's voice."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from platformdirs import user_data_path

from voicecheck.audio.clip import Clip
from voicecheck.core.details import Details, Method
from voicecheck.core.verdict import Verdict
from voicecheck.measure.networks import piper
from voicecheck.measure.pronunciation.imposed_accent import read_with_accent
from voicecheck.measure.words import spoken
from voicecheck.study import sentences
from voicecheck.study.folder import StudyFolder
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.files import write_bytes
from voicecheck.support.work import Control, in_parallel

NOTICE = (
    "This study is synthetic. A text-to-speech voice with an imposed accent plays the user, and "
    "no real cloner made the clones."
)
_MARKER = "SYNTHETIC.txt"
_USER, _STRANGER = "john", "ljspeech"
_SENTENCES = 8
_REFERENCE_TEXT = "This is my voice, and I would like to hear it speak clear and natural English."
# The clones talk at another pace, or they would be copies of the takes and the model readings.
_CLONE_PACE = 1.12
BROKEN_CLIP = "clones/my-voice/my-accent/s03.wav"
# Candidate: its voice, whether it has the accent, and so its right verdict.
CANDIDATES = {
    "my-voice/model-english": (_USER, False, Verdict.READY),
    "my-voice/my-accent": (_USER, True, Verdict.ACCENT_LEAKAGE),
    "stranger/model-english": (_STRANGER, False, Verdict.NOT_YOUR_VOICE),
    "stranger/my-accent": (_STRANGER, True, Verdict.NEITHER),
}


def default_folder() -> Path:
    return user_data_path("voicecheck", False) / "demo"


def is_demo(root: Path) -> bool:
    return (root / _MARKER).exists()


def build_demo(root: Path, control: Control) -> StudyFolder:
    """Only what is missing is made, so a second run is quick and keeps the user's changes."""
    if (
        root.exists()
        and not is_demo(root)
        and any(not p.name.startswith(".") for p in root.iterdir())
    ):
        raise VoicecheckError(f"{root} is not empty; give the demo a folder of its own")
    texts = dict(list(sentences.starter().items())[:_SENTENCES])
    makers: dict[str, Callable[[], Clip]] = {
        "reference/reference.flac": partial(read_with_accent, _REFERENCE_TEXT, _USER)
    }
    for sentence, text in texts.items():
        makers[f"takes/{sentence}.flac"] = partial(read_with_accent, text, _USER)
        for name, (voice, accented, _) in CANDIDATES.items():
            makers[f"clones/{name}/{sentence}.wav"] = partial(_clone, text, voice, accented)
    written = {
        _MARKER: NOTICE,
        "reference/reference.txt": _REFERENCE_TEXT,
        BROKEN_CLIP: '{"error": "the cloning service is busy"}',
    }
    for file, content in written.items():
        if not (root / file).exists():
            write_bytes(root / file, f"{content}\n".encode())
    study = StudyFolder.open(root)
    if not study.sentences():
        study.set_sentences(texts)
    for name in CANDIDATES.keys() - study.database.details().keys():
        study.database.set_details(
            name, Details({"voice": CANDIDATES[name][0]}, "Synthetic", method=Method.ZERO_SHOT)
        )

    def make(file: str) -> None:
        makers[file]().save(root / file)

    missing = [file for file in makers if not (root / file).exists()]
    list(in_parallel(make, missing, control, "Synthesising the demo"))
    return study


def _clone(text: str, voice: str, accented: bool) -> Clip:
    if accented:
        return read_with_accent(text, voice, pace=_CLONE_PACE)
    return piper.speak(spoken.script(text), voice, pace=_CLONE_PACE)
