"""WAV files as streaming servers send them: with a header on each chunk, or a made-up length."""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

from voicecheck.support import limits
from voicecheck.support.errors import BadAudio

_HEADER = re.compile(rb"RIFF.{4}WAVE", re.DOTALL)
_CHUNK = struct.Struct("<4sI")
_MOST_CHUNKS_BEFORE_SAMPLES = 32


class _Piece(NamedTuple):
    format: bytes
    promised: int | None  # Bytes of samples, unless the header's figure is a placeholder.
    samples: bytes


def mend_stream(data: bytes) -> bytes | None:
    """One ordinary WAV with all the samples, or None if `data` is no such stream."""
    pieces = list(_pieces(data))
    if not pieces or (len(pieces) == 1 and pieces[0].promised is not None):
        return None
    if any(piece.format != pieces[0].format for piece in pieces):
        raise BadAudio("the file changes its sample rate or channels part-way")
    format_, samples = pieces[0].format, b"".join(piece.samples for piece in pieces)
    return _chunk(b"RIFF", b"WAVE" + _chunk(b"fmt ", format_) + _chunk(b"data", samples))


def is_cut_short(data: bytes) -> bool:
    """Whether a WAV holds much less than its header promises."""
    return len(data) / 0.9 < int.from_bytes(data[4:8], "little") <= limits.FILE_BYTES


def _chunk(name: bytes, body: bytes) -> bytes:
    return _CHUNK.pack(name, len(body)) + body + bytes(len(body) % 2)


def _pieces(data: bytes) -> Iterator[_Piece]:
    starts = [header.end() for header in _HEADER.finditer(data)]
    ends = [start - len(b"RIFF....WAVE") for start in starts[1:]] + [len(data)]
    for start, end in zip(starts, ends, strict=False):
        if piece := _piece(data[start:end]):
            yield piece


def _piece(chunks: bytes) -> _Piece | None:
    format_, at = b"", 0
    for _ in range(_MOST_CHUNKS_BEFORE_SAMPLES):
        if at + _CHUNK.size > len(chunks):
            break
        name, size = _CHUNK.unpack_from(chunks, at)
        at += _CHUNK.size
        if name == b"fmt ":
            format_ = chunks[at : at + size]
        elif name == b"data" and format_:
            # No clip is as long as a placeholder says, so such a file was not cut short.
            longest = limits.CLIP_SECONDS * int.from_bytes(format_[8:12], "little")
            if 0 < size <= min(longest, limits.FILE_BYTES):
                return _Piece(format_, size, chunks[at : at + size])
            return _Piece(format_, None, chunks[at:])
        at += size + size % 2
    return None
