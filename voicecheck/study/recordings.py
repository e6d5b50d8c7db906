"""A recording's way into the study: onto disk as it is spoken, then into its place."""

import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from voicecheck.audio.clip import Clip, Floats
from voicecheck.study.edits import Change, add_audio
from voicecheck.study.folder import StudyFolder
from voicecheck.support.errors import VoicecheckError

_UNFINISHED = ".recording"
# A float WAV whose sizes say "unknown", so it plays as it stands whenever writing stops.
_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")
_UNKNOWN = 0xFFFF_FFFF


class Recording:
    """`target` is the file's place in the study without its extension, such as takes/s01."""

    def __init__(self, study: StudyFolder, target: str, rate: int) -> None:
        study.check_writable()
        self._study, self._target, self._rate = study, target, rate
        self._path = study.root / _UNFINISHED / f"{target}.wav"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = _lock_for(self._path)
        try:
            self._lock.acquire()
        except Timeout as error:
            raise VoicecheckError("another window is recording this sentence") from error
        if self._path.exists():
            _recover(study, self._path)
        self._file = self._path.open("wb", buffering=0)
        format_ = 16, 3, 1, rate, 4 * rate, 4, 32
        self._file.write(
            _HEADER.pack(b"RIFF", _UNKNOWN, b"WAVE", b"fmt ", *format_, b"data", _UNKNOWN)
        )

    def write(self, samples: Floats) -> None:
        self._file.write(samples.astype("<f4").tobytes())

    def finish(self, clip: Clip, replaces: list[Path]) -> Change | None:
        """Store `clip`, unless it is digital silence. Only then do the files it replaces go."""
        self._file.close()
        try:
            change = _store(self._study, self._target, clip, replaces) if clip.peak else None
            self._path.unlink(missing_ok=True)
            return change
        finally:
            self._lock.release()


def recover(study: StudyFolder) -> list[Path]:
    """Store the recordings that a crash interrupted. They never replace a finished one."""
    found: list[Path] = []
    for path in sorted((study.root / _UNFINISHED).rglob("*.wav")):
        try:
            with _lock_for(path):
                found += _recover(study, path)
        except Timeout:  # Another window is still recording it.
            continue
    return found


def _lock_for(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)


def _recover(study: StudyFolder, path: Path) -> tuple[Path, ...]:
    data = path.read_bytes()
    added: tuple[Path, ...] = ()
    if (length := (len(data) - _HEADER.size) // 4) > 0:
        samples = np.frombuffer(data, "<f4", length, _HEADER.size)
        clip = Clip(samples, _HEADER.unpack_from(data)[7])
        target = path.relative_to(study.root / _UNFINISHED).with_suffix("").as_posix()
        added = _store(study, target, clip, []).added if clip.peak else ()
    path.unlink()
    return added


def _store(study: StudyFolder, target: str, clip: Clip, replaces: list[Path]) -> Change:
    part, _, rest = target.partition("/")
    person, _, name = rest.rpartition("/")
    folder = study.folder(part, person and study.group_name(part, person))
    change = add_audio(study, clip.encoded("flac"), folder / f"{name}.flac", replaces)
    again = " again" if change.moved else ""
    return replace(change, description=f"Recorded {change.added[0].name}{again}")
