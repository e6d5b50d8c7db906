"""The two ways to call a user's own cloner: a command, or an OpenAI-compatible server."""

import json
import os
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Protocol

import psutil

from voicecheck.support import web
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

KEY_VARIABLE = "VOICECHECK_API_KEY"
BUILT_IN_NAMES = ("text", "id", "output", "reference", "reference_text")
_PLACEHOLDER = re.compile(r"\{([A-Za-z_][\w-]*)\}")
_POLL_SECONDS = 0.02


class Cloner(Protocol):
    def names(self) -> set[str]:
        """The placeholders that it uses."""

    def check(self, grid_names: set[str]) -> None: ...

    def speak(
        self, values: Mapping[str, str], settings: Mapping[str, str], control: Control
    ) -> None:
        """Write the audio to `values["output"]`."""


@dataclass(frozen=True)
class Command:
    """Split into words before anything is filled in, so a sentence is never run as a command."""

    template: str
    timeout: float

    def _words(self) -> list[str]:
        splitter = shlex.shlex(self.template, posix=True)
        splitter.whitespace_split, splitter.commenters = True, ""
        if os.name == "nt":
            splitter.escape = ""  # A backslash is a path there.
        try:
            return list(splitter)
        except ValueError as error:
            raise VoicecheckError(f"the command cannot be read: {error}") from error

    def names(self) -> set[str]:
        return set(_PLACEHOLDER.findall(self.template))

    def check(self, grid_names: set[str]) -> None:
        used = self.names()
        if unknown := sorted(used - grid_names - {*BUILT_IN_NAMES}):
            raise VoicecheckError(f"the command uses {{{unknown[0]}}}, which has no values")
        if unused := sorted((grid_names | {"output"}) - used):
            raise VoicecheckError(f"the command must use {{{unused[0]}}}")
        if shell := {"|", ">", "<", "&&", ";"} & set(self._words()):
            raise VoicecheckError(f"“{shell.pop()}” needs a shell, and none is used; call a script")

    def speak(
        self, values: Mapping[str, str], settings: Mapping[str, str], control: Control
    ) -> None:
        filled = {**settings, **values}
        words = [_PLACEHOLDER.sub(lambda m: filled[m[1]], word) for word in self._words()]
        # A sentence that starts with a dash would be read as an option.
        words = [f" {w}" if w == values["text"] and w.startswith("-") else w for w in words]
        with tempfile.TemporaryFile() as said, tempfile.TemporaryFile() as text:
            if "text" not in self.names():
                text.write(values["text"].encode() + b"\n")
                text.seek(0)
            process = psutil.Popen(words, stdin=text, stdout=said, stderr=subprocess.STDOUT)
            deadline = time.monotonic() + self.timeout
            try:
                while process.poll() is None:
                    control.check()
                    if time.monotonic() > deadline:
                        raise VoicecheckError(f"the command took more than {self.timeout:g} s")
                    time.sleep(_POLL_SECONDS)
            finally:
                kill_tree(process)
            if process.returncode:
                said.seek(max(0, said.tell() - 400))
                last = said.read().decode(errors="replace").strip().splitlines()[-1:]
                status = f"the command ended with status {process.returncode}"
                raise VoicecheckError(": ".join([status, *last]))


def kill_tree(process: psutil.Process) -> None:
    """A cloner is often a script around the program that holds the GPU."""
    with suppress(psutil.Error):
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                member.kill()
        process.wait(1)


@dataclass(frozen=True)
class Server:
    url: str
    timeout: float

    def names(self) -> set[str]:
        return {"text", "output"}

    def check(self, grid_names: set[str]) -> None:
        parts = web.address(self.url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise VoicecheckError(
                "the server must be an http:// or https:// address, with no login"
            )
        if (
            os.environ.get(KEY_VARIABLE)
            and parts.scheme == "http"
            and not web.is_loopback(self.url)
        ):
            raise VoicecheckError(f"{KEY_VARIABLE} is set, and is only sent over https://")

    def speak(
        self, values: Mapping[str, str], settings: Mapping[str, str], control: Control
    ) -> None:
        fields = {name: _typed(name, value) for name, value in settings.items()}
        body = json.dumps({"response_format": "wav", **fields, "input": values["text"]}).encode()
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            headers["Authorization"] = f"Bearer {key}"
        url = re.sub(r"(/v1(/audio/speech)?)?/?$", "/v1/audio/speech", self.url, count=1)
        reply: Future[bytes] = Future()

        def ask() -> None:
            try:
                reply.set_result(web.post(url, body, headers, self.timeout))
            except Exception as error:
                reply.set_exception(error)

        # On a thread that nobody waits for, so that cancelling does not wait for the server.
        Thread(target=ask, daemon=True).start()
        while not reply.done():
            control.check()
            time.sleep(_POLL_SECONDS)
        Path(values["output"]).write_bytes(reply.result())


def _typed(name: str, value: str) -> object:
    """Numbers and true or false go as such, except where the API always wants text."""
    plain = re.fullmatch(r"true|false|-?(0|[1-9]\d*)(\.\d+)?", value)
    return json.loads(value) if plain and name not in ("model", "voice", "instructions") else value
