"""Careful requests, for the servers that a user chooses to call."""

import http.client
import ipaddress
import json
import math
import socket
import ssl
import time
import urllib.request
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from threading import Thread
from typing import Any
from urllib.error import HTTPError
from urllib.parse import SplitResult, parse_qsl, urlsplit

from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

THROTTLED = 429
_LONGEST_WAIT = 30
_POLL_SECONDS = 0.05
_EXPLANATION_BYTES, _EXPLANATION_CHARACTERS = 2**16, 300
_SHORTEST_SECRET = 6


class Unreachable(VoicecheckError):
    """The server gave no answer, or none in time."""


class NotConnected(Unreachable):
    """No connection was made, so the server was sent nothing."""


class Refused(VoicecheckError):
    """The server answered with an error.

    `wait_asked` is its Retry-After in seconds, and `retry_after` is that, cut to a short wait.
    """

    def __init__(self, status: int, retry_after: str, explanation: str = "") -> None:
        cause = http.client.responses.get(status, "error")
        said = f": {explanation}" if explanation else ""
        hint = "; check the key" if status in (401, 403) else ""
        super().__init__(f"the server answered {status} ({cause}){said}{hint}")
        self.status = status
        self.wait_asked = _seconds_until(retry_after.strip())
        self.retry_after = min(self.wait_asked, _LONGEST_WAIT)


def _seconds_until(retry_after: str) -> int:
    if retry_after.isdecimal():
        return int(retry_after[:9])
    date = parsedate_tz(retry_after)
    return max(0, math.ceil(mktime_tz(date) - time.time())) if date else 0


def address(url: str) -> SplitResult:
    """The parts of a URL."""
    try:
        return urlsplit(url)
    except ValueError as error:
        raise VoicecheckError(f"{url} is not a web address") from error


def is_loopback(url: str) -> bool:
    """Whether a URL names this machine."""
    host = address(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def multipart(fields: Mapping[str, str | bytes]) -> tuple[bytes, str]:
    """A form's body and its content type. A value in bytes is sent as a WAV file."""
    boundary = uuid.uuid4().hex
    body = bytearray()
    for name, value in fields.items():
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"'
        if isinstance(value, bytes):
            head += '; filename="audio.wav"\r\nContent-Type: audio/wav'
        content = value if isinstance(value, bytes) else value.encode()
        body += f"{head}\r\n\r\n".encode() + content + b"\r\n"
    return bytes(body + f"--{boundary}--\r\n".encode()), f"multipart/form-data; boundary={boundary}"


def post(url: str, body: bytes, headers: Mapping[str, str], timeout: float) -> bytes:
    """The body of the reply to a POST."""
    return request("POST", url, body, headers, timeout, Control())


def request(
    method: str,
    url: str,
    body: bytes | None,
    headers: Mapping[str, str],
    timeout: float,
    control: Control,
) -> bytes:
    """The body of the reply. `timeout` is for the whole exchange, however slowly it drips."""
    exchange = _Exchange()
    reply: Future[bytes] = Future()

    def ask() -> None:
        try:
            reply.set_result(exchange.run(method, url, body, headers, timeout))
        except Exception as error:
            reply.set_exception(error)

    deadline = time.monotonic() + timeout
    # On a thread that nobody joins, because a socket's own timeout starts again with each byte.
    Thread(target=ask, daemon=True).start()
    try:
        while not wait([reply], _POLL_SECONDS).done:
            control.check()
            if time.monotonic() > deadline:
                raise _too_slow(timeout)
    finally:
        exchange.hang_up()
    return reply.result()


def _too_slow(timeout: float) -> Unreachable:
    return Unreachable(f"the server did not answer within {timeout:g} s")


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the key, or the voice, to a host that the user did not name."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class _Exchange(urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
    """One request and its reply, which another thread can break off."""

    _connection: http.client.HTTPConnection | None = None
    _hung_up = False

    def do_open(self, http_class: Callable[..., Any], req: Any, **options: Any) -> Any:
        def connect(host: str, **settings: Any) -> Any:
            self._connection = http_class(host, **settings)
            return self._connection

        return super().do_open(connect, req, **options)

    def hang_up(self) -> None:
        self._hung_up = True
        if self._connection and (open_socket := self._connection.sock):
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def run(
        self, method: str, url: str, body: bytes | None, headers: Mapping[str, str], timeout: float
    ) -> bytes:
        proxies = urllib.request.ProxyHandler({} if is_loopback(url) else None)
        opener = urllib.request.build_opener(self, _NoRedirects, proxies)
        reply = bytearray()
        try:
            asked = urllib.request.Request(url, body, dict(headers), method=method)
            with opener.open(asked, None, timeout) as answer:
                while not self._hung_up and (block := answer.read1(2**16)):
                    reply += block
                    if len(reply) > limits.FILE_BYTES:
                        raise VoicecheckError("the server's reply is too large")
                if answer.length:
                    raise http.client.IncompleteRead(b"")
        except HTTPError as error:
            with error:
                said = _explanation(error, url, headers)
            raise Refused(error.code, error.headers.get("Retry-After", ""), said) from None
        except http.client.IncompleteRead:
            raise VoicecheckError("the server's reply was cut short") from None
        except (ValueError, http.client.InvalidURL):  # Their messages may quote the key.
            raise VoicecheckError(
                "the address or the key holds a character that is not allowed"
            ) from None
        except (OSError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                raise _too_slow(timeout) from None
            unsent = isinstance(
                cause, ConnectionRefusedError | socket.gaierror | ssl.SSLCertVerificationError
            )
            raise (NotConnected if unsent else Unreachable)(
                f"the server could not be reached ({cause})"
            ) from None
        return bytes(reply)


def _explanation(error: HTTPError, url: str, headers: Mapping[str, str]) -> str:
    """What an error's body says, in one line, without any key that it quotes back."""
    try:
        text = error.read(_EXPLANATION_BYTES).decode(errors="replace")
    except (OSError, http.client.HTTPException):
        return ""
    with suppress(ValueError, RecursionError):
        text = "; ".join(_messages(json.loads(text))) or text
    keys = [v.split()[-1] for k, v in headers.items() if "key" in k.lower() or k == "Authorization"]
    for secret in [*keys, *(value for _, value in parse_qsl(address(url).query))]:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "…")
    return "" if text.lstrip().startswith("<") else " ".join(text.split())[:_EXPLANATION_CHARACTERS]


def _messages(reply: object) -> list[str]:
    """The prose in a JSON error, under the names that OpenAI, FastAPI and their like use."""
    if isinstance(reply, list):
        return [message for item in reply for message in _messages(item)]
    if isinstance(reply, dict):
        if isinstance(place := reply.get("loc"), list) and place:
            return [f"{place[-1]}: {reply.get('msg')}"]
        return _messages([reply.get(name) for name in ("error", "detail", "message", "Exception")])
    return [reply] if isinstance(reply, str) and reply else []
