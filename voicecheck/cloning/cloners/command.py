"""Calling a cloner by running a program for each clip."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import ClassVar

import psutil

from voicecheck.cloning.cloners.base import PLACEHOLDER, Cloner, Order
from voicecheck.cloning.runs import Run
from voicecheck.cloning.settings import REFERENCE, Settings
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

_POLL_SECONDS = 0.02
# Windows runs a batch file through cmd.exe, which has no safe way to quote these.
_SPECIAL_TO_CMD = re.compile(r'[&|<>^%!"\r\n]')


class Command(Cloner):
    """Split into words before anything is filled in, so a sentence is never run as a command."""

    filled_in: ClassVar = {
        *("text", "id", "seed", "output", "reference", "reference_text", "model_reading")
    }

    def placeholders(self, settings: Settings) -> set[str]:
        return set(PLACEHOLDER.findall(self.address))

    def describe(self, settings: Settings) -> str:
        return f"Runs this command on your machine: {self.address}"

    def check(self, settings: Settings) -> None:
        used = self.placeholders(settings)
        super().check(settings)
        if unused := sorted((settings.keys() - {REFERENCE} | {"output"}) - used):
            raise VoicecheckError(f"the command must use {{{unused[0]}}}")
        if shell := {"|", ">", "<", "&&", ";"} & set(self._words()):
            raise VoicecheckError(f"“{shell.pop()}” needs a shell, and none is used; call a script")
        if _is_batch_file(self._words()[0]) and (prose := used & {"text", "reference_text"}):
            raise VoicecheckError(
                f"Windows would pass {{{prose.pop()}}} to a batch file through a shell, which "
                "could run it; call the program itself, or read the sentence from standard input"
            )

    def speak(self, order: Order, run: Run, control: Control) -> None:
        words = self._filled(order, run)
        # Python on Windows would otherwise read its input in the local code page.
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
        with tempfile.TemporaryFile() as said, tempfile.TemporaryFile() as text:
            if "text" not in self.placeholders(order.settings):
                text.write(order.text.encode() + b"\n")
                text.seek(0)
            process = psutil.Popen(
                words, stdin=text, stdout=said, stderr=subprocess.STDOUT, env=environment
            )
            with run.owning(process):
                self._wait(process, control)
            if process.returncode:
                said.seek(max(0, said.tell() - 400))
                last = said.read().decode(errors="replace").strip().splitlines()[-1:]
                status = f"the command ended with status {process.returncode}"
                raise VoicecheckError(": ".join([status, *last]))
        if not order.output.exists():
            raise VoicecheckError("the command ended without writing {output}")

    def _wait(self, process: psutil.Popen, control: Control) -> None:
        deadline = time.monotonic() + self.timeout
        while process.poll() is None:
            control.check()
            if time.monotonic() > deadline:
                raise VoicecheckError(f"the command took more than {self.timeout:g} s")
            time.sleep(_POLL_SECONDS)

    def _words(self) -> list[str]:
        splitter = shlex.shlex(self.address, posix=True)
        splitter.whitespace_split, splitter.commenters = True, ""
        if os.name == "nt":
            splitter.escape = ""  # A backslash is a path there.
        try:
            return list(splitter)
        except ValueError as error:
            raise VoicecheckError(f"the command cannot be read: {error}") from error

    def _filled(self, order: Order, run: Run) -> list[str]:
        values = {**order.settings, "text": order.text, "id": order.sentence, "seed": order.seed}
        values["output"] = str(order.output)
        if order.reference:
            values["reference"] = str(run.file(order.reference.wav))
            values["reference_text"] = order.reference.transcript
        if "model_reading" in self.placeholders(order.settings):
            values["model_reading"] = str(run.file(order.model_reading()))
        words = [PLACEHOLDER.sub(lambda m: values[m[1]], word) for word in self._words()]
        if _is_batch_file(words[0]) and (found := _SPECIAL_TO_CMD.search(" ".join(words[1:]))):
            raise VoicecheckError(f"“{found[0]}” cannot safely be passed to a batch file")
        # A text that starts with a dash would be read as an option.
        prose = order.text, values.get("reference_text")
        return [f" {word}" if word in prose and word.startswith("-") else word for word in words]


def _is_batch_file(program: str) -> bool:
    # Windows ignores dots and spaces at the end of a name.
    return Path((shutil.which(program) or program).rstrip(". ")).suffix.lower() in (".bat", ".cmd")
