"""From a cloner's name and address to the code that calls it."""

from voicecheck.cloning.cloners import kinds
from voicecheck.cloning.cloners.base import Cloner
from voicecheck.cloning.cloners.command import Command
from voicecheck.cloning.cloners.described import Described, Gradio
from voicecheck.cloning.cloners.elevenlabs import ElevenLabs
from voicecheck.support.errors import VoicecheckError

_BY_PROTOCOL: dict[str, type[Cloner]] = {
    "command": Command,
    "json": Described,
    "form": Described,
    "gradio": Gradio,
    "elevenlabs": ElevenLabs,
}


def cloner_for(name: str, address: str | None, timeout: float) -> Cloner:
    """`name` is command, server or one in the table. No address means the usual one."""
    kind = {k.name: k for k in (kinds.COMMAND, kinds.SERVER)}.get(name) or kinds.named(name)
    address = (kind.url if address is None else address).strip()
    if not address:
        raise VoicecheckError(f"give the {'command' if kind is kinds.COMMAND else 'address'}")
    return _BY_PROTOCOL[kind.protocol](kind, address, timeout)
