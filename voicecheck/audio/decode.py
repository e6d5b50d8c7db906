"""Any audio file to a clip, by its content and never by its name."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer

from voicecheck.audio.clip import Clip, Floats
from voicecheck.audio.streamed_wav import is_cut_short, mend_stream
from voicecheck.support import limits
from voicecheck.support.errors import BadAudio, NoSpeech

# FFmpeg also reads playlists, which would let a "clip" open other files or the network.
_CONTAINERS = "wav,w64,flac,mp3,mov,aac,ogg,matroska,aiff,caf,au,asf,amr,wv"
# Before version 19, PyAV refuses a tag that is not UTF-8 unless told.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.partition(".")[0]) < 19 else {}
)
_LOWEST_RATE, _HIGHEST_RATE = 4_000, 384_000
_ENDS_EARLY = "the file ends early: it is still being written, or a copy was cut short"
_NOT_AUDIO = (
    "the file is not audio in a known format, or is damaged; if it is raw PCM with no header, "
    "have the cloner write WAV instead"
)
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*[<{\[][^\x00-\x08\x0e-\x1f\xf5-\xff]*")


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
            options = {"format_whitelist": _CONTAINERS}
            source = _Nameless(_checked(file, path.stat().st_size))
            with av.open(source, "r", options=options, **_LENIENT_TAGS) as container:
                yield from _read(container)
    except av.FFmpegError as error:
        raise BadAudio(_NOT_AUDIO) from error


class _Nameless:
    """Hides the file's name, from which FFmpeg would guess a format."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell


def check_size(size: int) -> None:
    """Refuse a file that is over the limit."""
    if size > limits.FILE_BYTES:
        raise BadAudio(f"the file is larger than the limit of {limits.FILE_BYTES >> 20} MB")


def _checked(file: BinaryIO, size: int) -> BinaryIO:
    """The file as FFmpeg should see it, or an error for what its first bytes give away."""
    check_size(size)
    head = file.read(256)
    file.seek(0)
    if not head:
        raise BadAudio("the file is empty")
    if _MARKUP.fullmatch(head):
        raise BadAudio("the file holds text, such as a server's error message, not audio")
    if head.startswith(b"RIFF") and int.from_bytes(head[4:8], "little") + 8 != size:
        data = file.read()
        if mended := mend_stream(data):
            return io.BytesIO(mended)
        if is_cut_short(data):
            raise BadAudio(_ENDS_EARLY)
        file.seek(0)
    return file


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
