"""Cloners whose request is described by the `fields` of their entry in the table."""

import base64
import json
import threading
from collections.abc import Callable
from typing import Any, ClassVar
from urllib.parse import quote

from voicecheck.cloning.cloners.base import PLACEHOLDER, Order
from voicecheck.cloning.cloners.kinds import Kind
from voicecheck.cloning.cloners.server import Server
from voicecheck.cloning.runs import Run
from voicecheck.cloning.settings import REFERENCE, Settings, typed
from voicecheck.support import web
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

_FILES = {"reference", "model_reading"}


def _placeholders(template: object) -> set[str]:
    return set(PLACEHOLDER.findall(str(template)))


class Described(Server):
    """One POST for each clip, of JSON or of a form, answered with the audio."""

    filled_in: ClassVar = {
        *("text", "id", "seed", "reference", "reference_text", "reference_language"),
        *("reference_path", "reference_base64", "model_reading"),
    }

    def placeholders(self, settings: Settings) -> set[str]:
        return _placeholders(self._template(settings))

    def check(self, settings: Settings) -> None:
        super().check(settings)
        fields, name = self.kind.fields, self.kind.name
        fixed = {
            k for k, v in fields.items() if _placeholders(v) & {"text", "reference_base64", *_FILES}
        }
        if taken := sorted(fixed & settings.keys() - {REFERENCE}):
            raise VoicecheckError(f"the name “{taken[0]}” is already in use")
        if self.kind.closed:
            known = {*fields, *_placeholders(fields)} - fixed - (self.filled_in - {"seed"})
            self.refuse_other_settings(settings, known)
        if self.kind.protocol == "json" and self.placeholders(settings) & _FILES:
            raise VoicecheckError(f"{name}: JSON cannot hold a file; use {{reference_base64}}")
        for field, value in self._template(settings).items():
            if "reference_path" in _placeholders(value) and not web.is_loopback(self.address):
                raise VoicecheckError(
                    f"{name} reads the reference from its own disk; copy the kit's reference.wav "
                    f"to that machine, and give its path there as the setting {field}"
                )

    def uses_reference(self, settings: Settings) -> bool:
        return any(name.startswith("reference") for name in _placeholders(self.kind.fields))

    def speak(self, order: Order, run: Run, control: Control) -> None:
        post = self.post_form if self.kind.protocol == "form" else self.post_json
        order.output.write_bytes(post(self.url(self.kind.path), self._fields(order, run), control))

    def _template(self, settings: Settings) -> dict[str, Any]:
        """The fields that no setting replaces."""
        replaced = self._own_fields(settings)
        return {k: v for k, v in self.kind.fields.items() if k not in replaced}

    def _own_fields(self, settings: Settings) -> set[str]:
        """The settings that are sent as fields, because no placeholder takes them."""
        return settings.keys() - _placeholders(self.kind.fields) - {REFERENCE}

    def _fields(self, order: Order, run: Run) -> dict[str, Any]:
        settings = {**order.settings, "seed": order.seed}
        values: dict[str, Callable[[], object]] = {
            "text": lambda: order.text,
            "id": lambda: order.sentence,
            "model_reading": order.model_reading,
        }
        if reference := order.reference:
            values |= {
                "reference": lambda: reference.wav,
                "reference_text": lambda: reference.transcript,
                "reference_language": lambda: reference.language,
                "reference_path": lambda: str(run.file(reference.wav)),
                "reference_base64": lambda: base64.b64encode(reference.wav).decode(),
            }

        def value(name: str) -> object:
            return values[name]() if name in values else typed(name, settings[name])

        def filled(part: object) -> object:
            if isinstance(part, dict):
                return {key: filled(inner) for key, inner in part.items()}
            if isinstance(part, list):
                return [filled(inner) for inner in part]
            if not isinstance(part, str):
                return part
            if whole := PLACEHOLDER.fullmatch(part):
                return value(whole[1])
            return PLACEHOLDER.sub(lambda found: str(value(found[1])), part)

        own = {name: value(name) for name in sorted(self._own_fields(order.settings))}
        return {k: None if k in own else filled(v) for k, v in self.kind.fields.items()} | own


class Gradio(Described):
    """A function of a Gradio app. Its arguments are the fields, in order."""

    def __init__(self, kind: Kind, address: str, timeout: float) -> None:
        super().__init__(kind, address, timeout)
        self._uploading = threading.Lock()
        self._uploaded: dict[int, str] = {}

    def speak(self, order: Order, run: Run, control: Control) -> None:
        call = f"/gradio_api/call/{self.kind.path.strip('/')}"
        fields = self._fields(order, run).values()
        with self.reading_reply():
            data = [self._upload(v, control) if isinstance(v, bytes) else v for v in fields]
            event = json.loads(self.post_json(self.url(call), {"data": data}, control))["event_id"]
            events = self.ask("GET", self.url(f"{call}/{quote(event, safe='')}"), control)
            # By its path and not its URL, which could lead the key to another host.
            file = f"/gradio_api/file={quote(_outcome(events.decode())[0]['path'])}"
        order.output.write_bytes(self.ask("GET", self.url(file), control))

    def _upload(self, audio: bytes, control: Control) -> dict[str, Any]:
        with self._uploading:
            if hash(audio) not in self._uploaded:
                reply = self.post_form(self.url("/gradio_api/upload"), {"files": audio}, control)
                self._uploaded[hash(audio)] = json.loads(reply)[0]
        return {"path": self._uploaded[hash(audio)], "meta": {"_type": "gradio.FileData"}}


def _outcome(events: str) -> Any:
    """The function's results, from the server-sent events that followed its call."""
    name = ""
    for line in events.split("\n"):
        label, _, content = (part.strip() for part in line.partition(":"))
        if label == "event":
            name = content
        elif label == "data" and name == "complete":
            return json.loads(content)
        elif label == "data" and name == "error":
            said = json.loads(content)
            said = said.get("error") if isinstance(said, dict) else said
            raise VoicecheckError(f"the app failed: {said or 'its own log says why'}")
    raise VoicecheckError("the app's reply was cut short")
