"""PortAudio, kept away from every thread that must not wait.

Threads:
- The caller's never blocks: it only queues work here, and reads what callbacks have left.
- The device thread opens streams and lists devices, one call at a time, as PortAudio requires.
- A closing thread is made for each stream. With a frozen sound server even `abort` hangs, so
  the device thread waits for it only briefly.
- PortAudio's own threads run the callbacks, which only copy.
"""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from voicecheck.support.errors import VoicecheckError

T = TypeVar("T")
_CLOSE_SECONDS = 2.0
_OPEN_SECONDS = 8.0
_STALL_SECONDS = 2.0
_closing: list[threading.Thread] = []
_open_streams: set[Any] = set()


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise VoicecheckError("PortAudio is not installed (on Debian: libportaudio2)") from error
    return sounddevice


@cache
def _calls() -> "queue.SimpleQueue[Callable[[], None]]":
    calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()

    def serve() -> None:
        while True:
            calls.get()()

    threading.Thread(target=serve, name="audio devices", daemon=True).start()
    return calls


def _submit(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    _calls().put(run)
    return future


@dataclass(frozen=True)
class DeviceNames:
    inputs: list[str]
    outputs: list[str]


def scan() -> Future[DeviceNames]:
    """PortAudio sees new devices only when restarted, which it can be with no stream open."""

    def list_names() -> DeviceNames:
        portaudio = _portaudio()
        if not _open_streams and not any(thread.is_alive() for thread in _closing):
            portaudio._terminate()
            portaudio._initialize()
        return DeviceNames(*(list(_by_name(portaudio, kind)) for kind in ("input", "output")))

    return _submit(list_names)


def _by_name(portaudio: Any, kind: str) -> dict[str, Any]:
    """Indices shift as devices come and go. Windows lists a name once per API; the first wins."""
    found: dict[str, Any] = {}
    for device in portaudio.query_devices():
        if device[f"max_{kind}_channels"]:
            found.setdefault(device["name"], device)
    return found


class Stream:
    """One input or output stream, from asking for it until it is closed or lost."""

    def __init__(
        self, kind: str, name: str | None, on_block: Callable[[Any, int], None], wanted_rate: int
    ) -> None:
        """`on_block` gets each block, to read or to fill, and the stream's rate."""
        self._kind, self._on_block = kind, on_block
        self._noun = "microphone" if kind == "input" else "speaker"
        self._deadline = time.monotonic() + _OPEN_SECONDS
        self._ended = False
        self.rate = 0
        self.glitches = 0
        self._opening = _submit(lambda: self._open(name, wanted_rate))

    @property
    def problem(self) -> str | None:
        """The watchdog: a suspended device simply stops calling back."""
        if self._opening.done() and (error := self._opening.exception()):
            return f"The {self._noun} could not be opened: {error}."
        if self._ended or time.monotonic() > self._deadline:
            return f"The {self._noun} has stopped responding."
        return None

    def close(self) -> None:
        _submit(self._close)

    def _open(self, name: str | None, wanted_rate: int) -> Any:
        portaudio = _portaudio()
        devices = _by_name(portaudio, self._kind)
        if not devices:
            raise VoicecheckError("this computer has none, or no sound card")
        if name and name not in devices:
            raise VoicecheckError(f"“{name}” is not connected")
        device = devices[name] if name else portaudio.query_devices(kind=self._kind)
        recording = self._kind == "input"

        def stream_at(rate: int) -> Any:
            return (portaudio.InputStream if recording else portaudio.OutputStream)(
                device=device["index"],
                channels=min(2, device[f"max_{self._kind}_channels"]),
                samplerate=rate,
                dtype="float32",
                # A take must never drop a block, and a key must sound at once.
                latency=0.1 if recording else 0.03,
                callback=self._callback,
                finished_callback=self._finished,
            )

        try:
            stream = stream_at(wanted_rate)
        except portaudio.PortAudioError:  # Bluetooth headsets accept only their own rate.
            stream = stream_at(round(device["default_samplerate"]))
        self.rate = round(stream.samplerate)
        try:
            stream.start()
        except portaudio.PortAudioError:
            stream.close()
            raise
        _open_streams.add(stream)
        return stream

    def _callback(self, block: Any, _frames: int, _time: object, status: Any) -> None:
        self._deadline = time.monotonic() + _STALL_SECONDS
        self.glitches += bool(status)
        self._on_block(block, self.rate)

    def _finished(self) -> None:
        self._ended = True

    def _close(self) -> None:
        if self._opening.exception():
            return
        stream = self._opening.result()
        closer = threading.Thread(target=stream.close, name="closing a stream", daemon=True)
        closer.start()
        closer.join(_CLOSE_SECONDS)
        _open_streams.discard(stream)
        if closer.is_alive():
            _closing.append(closer)
