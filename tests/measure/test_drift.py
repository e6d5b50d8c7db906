"""Stored outputs for synthesised clips. If they must change, so must the scorer's name."""

import json
from pathlib import Path

import pytest

from voicecheck.measure.networks import piper
from voicecheck.measure.pronunciation.imposed_accent import read_with_accent

STORED = Path(__file__).parent.parent / "stored/scorer-outputs.json"
TEXT = "Please review the quarterly report before Thursday."


def outputs(meter):
    clips = {
        f"{voice}, {how}": read(TEXT, voice)
        for voice in piper.MODEL_VOICES
        for how, read in (("native", piper.speak), ("accented", read_with_accent))
    }
    measured = {name: meter.measure_clip(lambda c=clip: c, TEXT) for name, clip in clips.items()}
    first = measured["john, native"].voice.embedding
    return {
        "scorers": [meter.voice.name, meter.pronunciation.name],
        "pronunciation": {name: one.said.pronunciation.raw for name, one in measured.items()},
        "voice": {name: float(one.voice.embedding @ first) for name, one in measured.items()},
        "word starts": [word.start for word in measured["john, native"].said.pronunciation.words],
    }


def test_the_scorers_give_their_stored_outputs(meter):
    found, stored = outputs(meter), json.loads(STORED.read_bytes())
    assert found["scorers"] == stored["scorers"], f"store this: {json.dumps(found)}"
    # Integer kernels differ a little between processors.
    assert found["pronunciation"] == pytest.approx(stored["pronunciation"], abs=0.01)
    assert found["voice"] == pytest.approx(stored["voice"], abs=0.005)
    assert found["word starts"] == pytest.approx(stored["word starts"], abs=0.045)
