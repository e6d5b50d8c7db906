"""What a cloner needs: the reference as one WAV, its transcript and the sentences."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.study import sentences
from voicecheck.study.folder import REFERENCE, StudyFolder, transcript_of
from voicecheck.support.errors import BadAudio, VoicecheckError
from voicecheck.support.files import write_bytes

_PAUSE_SECONDS = 0.3
_FILES = ("reference.wav", "reference.txt", "sentences.txt", "sentences.csv", "meta.lst")
NO_TRANSCRIPT = (
    "The reference has no transcript, which many cloners need. Type it on the Record page, or "
    "save it as NAME.txt beside each reference file."
)


@dataclass(frozen=True)
class Reference:
    clip: Clip
    transcript: str  # Empty unless every part has one: half a transcript misleads a cloner.


def reference(study: StudyFolder) -> Reference:
    """All the reference files, joined with short pauses."""
    entries = study.contents().of(REFERENCE)
    if not entries:
        raise VoicecheckError("the study has no reference; record one, or put one in reference/")
    clips = []
    for entry in entries:
        try:
            clips.append(decode(entry.path))
        except BadAudio as error:
            raise VoicecheckError(f"{entry.file}: {error}") from error
    rate = max(clip.rate for clip in clips)
    pause = np.zeros(round(_PAUSE_SECONDS * rate), np.float32)
    parts = [part for clip in clips for part in (pause, clip.at_rate(rate).samples)][1:]
    texts = [transcript_of(entry.path) for entry in entries]
    return Reference(Clip(np.concatenate(parts), rate), " ".join(texts) if all(texts) else "")


def write_kit(study: StudyFolder, folder: Path) -> str:
    """Returns what to tell the user."""
    found = reference(study)
    texts = {sentence: text for sentence, text in study.sentences().items() if text}
    if not texts:
        raise VoicecheckError("the study has no sentences")
    earlier_kit = all((folder / name).exists() for name in _FILES)
    if not earlier_kit and (clash := [name for name in _FILES if (folder / name).exists()]):
        raise VoicecheckError(f"{folder} already has a {clash[0]}; choose another folder")
    rows = [(sentence, found.transcript, "reference.wav", text) for sentence, text in texts.items()]
    lines = {
        "reference.txt": [found.transcript],
        "sentences.txt": texts.values(),
        # The format has no quoting, so a bar in a text would start another field.
        "meta.lst": ["|".join(field.replace("|", " ") for field in row) for row in rows],
    }
    found.clip.save(folder / "reference.wav")
    sentences.write(folder / "sentences.csv", texts)
    for name, content in lines.items():
        write_bytes(folder / name, "".join(line + "\n" for line in content).encode())
    warning = "" if found.transcript else " " + NO_TRANSCRIPT
    return f"Wrote {', '.join(_FILES)} to {folder}.{warning}"
