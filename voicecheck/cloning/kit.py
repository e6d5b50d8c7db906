"""What a cloner needs: the reference as one WAV, its transcript and the sentences."""

from pathlib import Path

from voicecheck.cloning import references
from voicecheck.core.wording import sentence as as_sentence
from voicecheck.study import sentences
from voicecheck.study.folder import StudyFolder
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.files import write_bytes

_FILES = ("reference.wav", "reference.txt", "sentences.txt", "sentences.csv", "meta.lst")


def write_kit(study: StudyFolder, folder: Path, reference: str | None = None) -> str:
    """Write the kit for the named reference, or the only one. Returns what to tell the user."""
    paths = references.paths(study)
    name = references.choose(paths, reference, "--reference NAME")
    found = references.load(name, paths[name])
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
    write_bytes(folder / "reference.wav", found.wav)
    sentences.write(folder / "sentences.csv", texts)
    for file, content in lines.items():
        write_bytes(folder / file, "".join(line + "\n" for line in content).encode())
    warning = "" if found.transcript else " " + as_sentence(found.no_transcript)
    return f"Wrote {', '.join(_FILES)} to {folder}. The reference is {found.length}.{warning}"
