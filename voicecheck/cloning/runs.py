"""What a run leaves outside the study: scratch files, processes, and voices at a service.

Each is noted in the run's own folder, which is locked while the run lives. So whatever a killed
run left is found, and cleared, by the next start.
"""

import hashlib
import json
import logging
import shutil
import threading
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from voicecheck.support.errors import VoicecheckError, explain
from voicecheck.support.files import write_bytes

log = logging.getLogger(__name__)
_LOCK_SECONDS = 1  # Others hold a lock for a moment, to see whether it is held.
_DELETING_SECONDS = 15


def fingerprint(*parts: object) -> str:
    """A short digest of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


class Run:
    """The scratch space of one run of a cloner. Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._scratch = folder, folder / "scratch"
        self._scratch.mkdir(parents=True, exist_ok=True)
        self._writing = threading.Lock()

    def new_path(self) -> Path:
        """A name for a WAV file that does not exist yet."""
        return self._scratch / f"{uuid.uuid4().hex}.wav"

    def file(self, wav: bytes) -> Path:
        """A file with this audio, named by its content: GPT-SoVITS caches a reference by path."""
        path = self._scratch / f"{hashlib.sha256(wav).hexdigest()[:16]}.wav"
        with self._writing:
            if not path.exists():
                path.write_bytes(wav)
        return path

    @contextmanager
    def owning(self, process: psutil.Process) -> Iterator[None]:
        """End the process and its children with the block, or else at the next start."""
        note = self._folder / f"{process.pid}.process"
        try:
            with suppress(psutil.Error):  # It may have ended already.
                note.write_text(str(process.create_time()))
            yield
        finally:
            _kill_tree(process)
            note.unlink(missing_ok=True)

    def note_voice(self, note: Mapping[str, str]) -> None:
        """Have a voice at a service deleted when the run ends."""
        write_bytes(self._folder / f"{note['name']}.voice", json.dumps(note).encode())

    def forget_voice(self, note: Mapping[str, str]) -> None:
        """Take back the note of a voice that was never made."""
        (self._folder / f"{note['name']}.voice").unlink()


@contextmanager
def running(target: Path, name: str) -> Iterator[Run]:
    """Start the only run that may write `name` into the folder `target`."""
    clear_leftovers()
    _runs().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = _runs() / f"{fingerprint(str(target.resolve()))}-{fingerprint(name)}"
    try:
        held = _lock(folder).acquire(_LOCK_SECONDS)
    except Timeout as error:
        raise VoicecheckError(f"another run is making {name} in {target}") from error
    with held:
        try:
            yield Run(folder)
        finally:
            _clear(folder)


def is_running(target: Path) -> bool:
    """Whether any process on this machine is running a cloner into the folder `target`."""
    try:
        for folder in _runs().glob(f"{fingerprint(str(target.resolve()))}-*/"):
            with _lock(folder).acquire(0):
                pass
    except Timeout:
        return True
    return False


def clear_leftovers(*, offline: bool = False) -> None:
    """Clear up after every run that was killed. `offline` leaves voices at a service for later."""
    for folder in _runs().glob("*/"):
        with suppress(OSError), _lock(folder).acquire(0):  # A live run's lock raises Timeout.
            _clear(folder, offline=offline)


def _runs() -> Path:
    return user_data_path("voicecheck", False) / "runs"


def _lock(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"))


def _clear(folder: Path, *, offline: bool = False) -> None:
    for note in folder.glob("*.process"):
        with suppress(psutil.Error, ValueError):
            process = psutil.Process(int(note.stem))
            # The system gives a process's id to another in time.
            if abs(process.create_time() - float(note.read_text())) < 1:
                _kill_tree(process)
        note.unlink()
    shutil.rmtree(folder / "scratch", ignore_errors=True)
    for note in () if offline else folder.glob("*.voice"):
        _delete_voice(note)
    with suppress(OSError):  # It stays while it holds the note of a voice.
        folder.rmdir()


def _kill_tree(process: psutil.Process) -> None:
    """A cloner is often a script around the program that holds the GPU."""
    with suppress(psutil.Error):
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                member.kill()
        process.wait(1)


def _delete_voice(path: Path) -> None:
    from voicecheck.cloning.cloners import kinds
    from voicecheck.cloning.cloners.elevenlabs import ElevenLabs

    note = json.loads(path.read_bytes())
    try:
        service = ElevenLabs(kinds.named(note["cloner"]), note["address"], _DELETING_SECONDS)
        service.delete_voice(note)
    except VoicecheckError as error:
        log.warning(
            "Your voice %s may still be at %s: %s. The next run will try again to delete it.",
            *(note["name"], note["address"], explain(error)),
        )
    else:
        path.unlink()
