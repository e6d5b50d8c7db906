"""One careful POST, for the servers that a user chooses to call."""

import http.client
import ipaddress
import time
import urllib.request
from collections.abc import Mapping
from urllib.error import HTTPError
from urllib.parse import SplitResult, urlsplit

from voicecheck.support import limits
from voicecheck.support.errors import VoicecheckError

THROTTLED = 429
_LONGEST_WAIT = 30


class Refused(VoicecheckError):
    def __init__(self, status: int, retry_after: str) -> None:
        cause = http.client.responses.get(status, "error")
        hint = "; check the key" if status in (401, 403) else ""
        super().__init__(f"the server answered {status} ({cause}){hint}")
        self.status = status
        self.retry_after = min(int(retry_after), _LONGEST_WAIT) if retry_after.isdecimal() else 0


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the key, or the voice, to a host that the user did not name."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def address(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError as error:
        raise VoicecheckError(f"{url} is not a web address") from error


def is_loopback(url: str) -> bool:
    host = address(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def post(url: str, body: bytes, headers: Mapping[str, str], timeout: float) -> bytes:
    proxies = urllib.request.ProxyHandler({} if is_loopback(url) else None)
    opener = urllib.request.build_opener(_NoRedirects, proxies)
    deadline = time.monotonic() + timeout
    reply = bytearray()
    try:
        with opener.open(urllib.request.Request(url, body, dict(headers)), None, timeout) as answer:
            while block := answer.read1(2**16):
                reply += block
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(reply) > limits.FILE_BYTES:
                    raise VoicecheckError("the server's reply is too large")
            if answer.length:
                raise VoicecheckError("the server's reply was cut short")
    except HTTPError as error:
        raise Refused(error.code, error.headers.get("Retry-After", "")) from None
    except ValueError:  # Its own message would quote the header, which may be the key.
        raise VoicecheckError(
            "the address or the key holds a character that is not allowed"
        ) from None
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        if isinstance(cause, TimeoutError):
            raise VoicecheckError(f"the server did not answer within {timeout:g} s") from None
        raise VoicecheckError(f"the server could not be reached ({cause})") from None
    return bytes(reply)
