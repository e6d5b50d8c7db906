"""Calling a cloner over HTTP: its address, its key, and waiting when it is busy."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from voicecheck.cloning.cloners.base import Cloner
from voicecheck.cloning.cloners.kinds import as_text
from voicecheck.cloning.settings import Settings
from voicecheck.support import web
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

_UNAVAILABLE = 503
_WAITS = (1, 2, 4, 8)  # Seconds before each retry, where a busy server asks for no longer.
_LONGEST_WAIT = 300


class Server(Cloner):
    """A cloner behind a web address."""

    @property
    def key(self) -> str:
        """The key from the environment, if there is one."""
        return os.environ.get(self.kind.key_variable, "").strip()

    def key_headers(self) -> dict[str, str]:
        """The headers that carry the key."""
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def uploads_voice(self, settings: Settings) -> bool:
        return self.uses_reference(settings) and not web.is_loopback(self.address)

    def describe(self, settings: Settings) -> str:
        parts = web.address(self.address)
        sent = ["the sentences"]
        sent += ["your reference"] * self.uses_reference(settings)
        sent += [f"the key in {self.kind.key_variable}"] * bool(self.key)
        what = " and ".join(filter(None, [", ".join(sent[:-1]), sent[-1]]))
        if web.is_loopback(self.address):
            where = "on this machine"
        else:
            where = "on another machine" + (", unencrypted" if parts.scheme == "http" else "")
        return f"Sends {what} to {parts._replace(query='', fragment='').geturl()}, {where}."

    def check(self, settings: Settings) -> None:
        parts = web.address(self.address)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise VoicecheckError(
                "the server must be an http:// or https:// address, with no login"
            )
        if self.key and parts.scheme == "http" and not web.is_loopback(self.address):
            raise VoicecheckError(
                f"{self.kind.key_variable} is set, and is only sent over https://"
            )
        super().check(settings)

    def url(self, route: str, **query: str) -> str:
        """The address with `route` added, less any start of the route that it already ends in."""
        parts = web.address(self.address)
        base = parts.path.rstrip("/")
        starts = [route[:end] for end, c in enumerate(route + "/") if c == "/"]
        given = max((start for start in starts if base.endswith(start)), key=len, default="")
        joined = "&".join(filter(None, [parts.query, urlencode(query)]))
        path = base.removesuffix(given) + route if route else parts.path
        return parts._replace(path=path, query=joined, fragment="").geturl()

    def post_json(self, url: str, fields: Mapping[str, Any], control: Control) -> bytes:
        """The reply to a POST of JSON."""
        return self.ask("POST", url, control, json.dumps(fields).encode(), "application/json")

    def post_form(self, url: str, fields: Mapping[str, Any], control: Control) -> bytes:
        """The reply to a POST of a form, in which bytes are WAV files."""
        form = {k: v if isinstance(v, bytes) else as_text(v) for k, v in fields.items()}
        return self.ask("POST", url, control, *web.multipart(form))

    def ask(
        self, method: str, url: str, control: Control, body: bytes | None = None, kind: str = ""
    ) -> bytes:
        """The reply to a request, which is sent again while the server says that it is busy."""
        headers = self.key_headers() | ({"Content-Type": kind} if kind else {})
        waits = iter(_WAITS)
        while True:
            try:
                return web.request(method, url, body, headers, self.timeout, control)
            except web.Refused as refusal:
                asked = refusal.wait_asked
                busy = refusal.status == web.THROTTLED or (refusal.status == _UNAVAILABLE and asked)
                if busy and asked > _LONGEST_WAIT:
                    raise web.Unreachable(f"{refusal}; it asks you to wait {asked} s") from None
                if not busy or (wait := next(waits, None)) is None:
                    raise
                control.cancel.wait(max(wait, asked))
                control.check()

    @contextmanager
    def reading_reply(self) -> Iterator[None]:
        """Turn a reply of the wrong shape into an error for the user."""
        try:
            yield
        except (ValueError, LookupError, TypeError) as error:
            raise VoicecheckError(
                f"the server's reply is not what {self.kind.title} gives; check the address"
            ) from error
