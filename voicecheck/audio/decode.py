"""Any audio file to a clip, by its content and never by its name."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer

from voicecheck.audio.clip import Clip, Floats
from voicecheck.support import limits
from voicecheck.support.errors import BadAudio, NoSpeech

# FFmpeg also reads playlists, which would let a "clip" open other files or the network.
_CONTAINERS = "wav,w64,flac,mp3,mov,aac,ogg,matroska,aiff,caf,au,asf,amr,wv"
# Before version 19, which needs Python 3.12, PyAV refuses a tag that is not UTF-8 unless told.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.partition(".")[0]) < 19 else {}
)
_LOWEST_RATE, _HIGHEST_RATE = 4_000, 384_000
# Programs that stream a WAV write a size near 2**31 or 2**32 to mean "unknown".
_UNKNOWN_SIZE = 0x7000_0000
_ENDS_EARLY = "the file ends early: it is still being written, or a copy was cut short"


def decode(path: Path) -> Clip:
    """Of several channels the loudest is kept: a mix would cancel or dilute one-sided speech."""
    kept: list[Floats] = []
    energy: Floats | float = 0.0
    for block, rate in _blocks(path):  # noqa: B007 - the rate is used after the loop.
        energy = energy + np.einsum("ct,ct->c", block, block)
        if len(block) == 1:
            kept.append(block[0])
    if not np.isfinite(energy).all():
        raise BadAudio("the file holds samples that are not numbers (NaN or infinity)")
    # Several channels are decoded again, so that only one is ever held.
    kept = kept or [block[np.argmax(energy)].copy() for block, _ in _blocks(path)]
    return Clip(np.concatenate(kept), rate)


def _blocks(path: Path) -> Iterator[tuple[Floats, int]]:
    """Channels by samples, with their rate. There is at least one block, or an error."""
    try:
        with path.open("rb") as file:
            _check_header(file, path.stat().st_size)
            options = {"format_whitelist": _CONTAINERS}
            source = _Nameless(file)
            with av.open(source, "r", options=options, **_LENIENT_TAGS) as container:
                yield from _read(container)
    except av.FFmpegError as error:
        raise BadAudio("the file is not audio in a known format, or is damaged") from error


class _Nameless:
    """Hides the file's name, from which FFmpeg would guess a format."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise BadAudio(f"the file is larger than the limit of {limits.FILE_BYTES >> 20} MB")


def _check_header(file: BinaryIO, size: int) -> None:
    check_size(size)
    head = file.read(64)
    file.seek(0)
    if not head:
        raise BadAudio("the file is empty")
    if head.lstrip()[:1] in (b"<", b"{"):
        raise BadAudio("the file holds text, such as a server's error message, not audio")
    promised = int.from_bytes(head[4:8], "little")
    if head.startswith(b"RIFF") and size / 0.9 < promised < _UNKNOWN_SIZE:
        raise BadAudio(_ENDS_EARLY)


def _read(container: InputContainer) -> Iterator[tuple[Floats, int]]:
    if not container.streams.audio:
        raise BadAudio("the file has no audio track")
    stream = container.streams.audio[0]
    length = 0
    resampler = av.AudioResampler(format="fltp")
    try:
        for frame in container.decode(stream):
            rate, length = frame.sample_rate, length + frame.samples
            if not _LOWEST_RATE <= rate <= _HIGHEST_RATE:
                raise BadAudio(f"the file's sample rate, {rate} Hz, is not one used for speech")
            if length > limits.CLIP_SECONDS * rate:
                raise BadAudio(f"the clip is longer than the limit of {limits.CLIP_SECONDS} s")
            for planar in resampler.resample(frame):
                yield np.asarray(planar.to_ndarray(), np.float32), rate
    except av.FFmpegError:
        # Recorders often stop in mid-frame. Only damage with more of the file after it is an error.
        if not length or any(packet.size for packet in container.demux(stream)):
            raise
    except ValueError as error:
        raise BadAudio("the file changes its sample rate or channels part-way") from error
    if not length:
        raise NoSpeech("the file holds no samples")
    if container.format.name == "flac" and length < 0.9 * (stream.duration or 0):
        raise BadAudio(_ENDS_EARLY)
