"""ElevenLabs: a voice is made from the reference, used, and deleted."""

import json
import threading
import uuid
from collections.abc import Mapping
from typing import ClassVar
from urllib.parse import quote

from voicecheck.cloning.cloners.base import Order
from voicecheck.cloning.cloners.kinds import Kind
from voicecheck.cloning.cloners.server import Server
from voicecheck.cloning.references import Reference
from voicecheck.cloning.runs import Run
from voicecheck.cloning.settings import Settings, typed
from voicecheck.support import web
from voicecheck.support.errors import VoicecheckError
from voicecheck.support.work import Control

_VOICE_SETTINGS = {"stability", "similarity_boost", "style", "speed", "use_speaker_boost"}
_OTHER_SETTINGS = {"model_id", "output_format", "seed", "voice_changer"}
_SPEAKING_MODEL, _CHANGING_MODEL = "eleven_multilingual_v2", "eleven_multilingual_sts_v2"
_FORMAT = "wav_24000"  # WAV at 44.1 kHz needs a dearer plan.


class ElevenLabs(Server):
    """Text to speech or, with voice_changer=true, the conversion of a model reading."""

    filled_in: ClassVar = {"reference"}

    def __init__(self, kind: Kind, address: str, timeout: float) -> None:
        super().__init__(kind, address, timeout)
        self._making = threading.Lock()
        self._voices: dict[str, str | VoicecheckError] = {}

    def placeholders(self, settings: Settings) -> set[str]:
        return {"reference"}

    def key_headers(self) -> dict[str, str]:
        return {"xi-api-key": self.key}

    def describe(self, settings: Settings) -> str:
        return f"{super().describe(settings)} The voice made there is deleted afterwards."

    def check(self, settings: Settings) -> None:
        super().check(settings)
        self.refuse_other_settings(settings, _VOICE_SETTINGS | _OTHER_SETTINGS)
        if settings.get("voice_changer", "false") not in ("true", "false"):
            raise VoicecheckError("voice_changer is true or false")
        if not self.key:
            raise VoicecheckError(f"set {self.kind.key_variable} to your ElevenLabs key")

    def speak(self, order: Order, run: Run, control: Control) -> None:
        assert order.reference
        voice, settings = quote(self._voice(order.reference, run), safe=""), order.settings
        control.check()
        changing = settings.get("voice_changer") == "true"
        model = settings.get("model_id", _CHANGING_MODEL if changing else _SPEAKING_MODEL)
        fields = {"model_id": model, "seed": typed("seed", order.seed)}
        if tuning := {k: typed(k, v) for k, v in settings.items() if k in _VOICE_SETTINGS}:
            fields["voice_settings"] = json.dumps(tuning) if changing else tuning
        form = settings.get("output_format", _FORMAT)
        if changing:
            url = self.url(f"/v1/voice-changer/{voice}", output_format=form)
            audio = self.post_form(url, fields | {"audio": order.model_reading()}, control)
        else:
            url = self.url(f"/v1/text-to-speech/{voice}", output_format=form)
            audio = self.post_json(url, fields | {"text": order.text}, control)
        order.output.write_bytes(audio)

    def _voice(self, reference: Reference, run: Run) -> str:
        """The id of the reference's voice. A failure is kept, so the voice is uploaded once."""
        with self._making:
            if reference.name not in self._voices:
                try:
                    self._voices[reference.name] = self._make_voice(reference, run)
                except VoicecheckError as error:
                    self._voices[reference.name] = error
        if isinstance(voice := self._voices[reference.name], VoicecheckError):
            raise voice
        return voice

    def _make_voice(self, reference: Reference, run: Run) -> str:
        name = f"voicecheck-{uuid.uuid4().hex[:12]}"
        # Noted first, so that it can be found by its name if the reply never comes.
        note = {"cloner": self.kind.name, "address": self.address, "name": name}
        run.note_voice(note)
        form = {"name": name, "files": reference.wav}
        try:
            # Not open to cancelling: the voice would be made all the same, and be left there.
            reply = self.post_form(self.url("/v1/voices/add"), form, Control())
        except VoicecheckError as error:
            refused = isinstance(error, web.Refused) and error.status < 500
            if refused or isinstance(error, web.NotConnected):
                run.forget_voice(note)
            raise
        with self.reading_reply():
            made = json.loads(reply)
            run.note_voice(note | {"id": str(made["voice_id"])})
        if made.get("requires_verification"):
            raise VoicecheckError("ElevenLabs wants this voice verified before it is used")
        return str(made["voice_id"])

    def delete_voice(self, note: Mapping[str, str]) -> None:
        """Delete the voice that a note describes, if it is there."""
        self.check({})
        ids = [note["id"]] if "id" in note else self._find(note["name"])
        for voice in ids:
            try:
                self.ask("DELETE", self.url(f"/v1/voices/{quote(voice, safe='')}"), Control())
            except web.Refused as refusal:
                if refusal.status not in (400, 404) or self._find(note["name"]):
                    raise

    def _find(self, name: str) -> list[str]:
        with self.reading_reply():
            found = json.loads(self.ask("GET", self.url("/v2/voices", search=name), Control()))
            return [voice["voice_id"] for voice in found["voices"] if voice["name"] == name]
