"""Identifying files, and writing them so that a crash leaves the old one or the new one."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write to. It becomes `path` once the block ends without error."""
    if path.is_dir():
        raise VoicecheckError(f"{path} is a folder; give a file's name")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    """Write a whole file, or leave the old one."""
    with replacing(path) as draft:
        draft.write_bytes(data)


def digest(path: Path) -> str:
    """The identity of a file's content. Only a file that has changed is read again."""
    status = path.stat()
    return _digest(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=2 * limits.CLIPS_IN_STUDY)
def _digest(path: Path, _inode: int, size: int, *_times: int) -> str:
    if size > limits.FILE_BYTES:
        return f"oversize-{size}"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
