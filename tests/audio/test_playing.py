import time
from types import SimpleNamespace

import numpy as np
import pyloudnorm
import pytest
from helpers import hiss, joined, silence, tone

from voicecheck.audio import devices
from voicecheck.audio.clip import Clip
from voicecheck.audio.microphone import Microphone
from voicecheck.audio.mixer import Cue, Mixer
from voicecheck.audio.pictures import pictures
from voicecheck.audio.player import Player
from voicecheck.audio.sound import RATE, matched_gains, prepare
from voicecheck.audio.timeline import Timeline, same_place, same_span
from voicecheck.core.ruler import Word


def render(mixer, seconds):
    return np.concatenate([mixer.render(480) for _ in range(round(seconds * 100))])


def test_loudness_is_matched_and_a_peaky_clip_turns_all_down():
    peaky = hiss(level=0.003)
    peaky.samples[9000] = 0.9
    sounds = [prepare(c) for c in (tone(level=0.001), tone(3000, 5, 0.9, 44_100), peaky)]
    played = [s.clip.samples * gain for s, gain in zip(sounds, matched_gains(sounds), strict=True)]
    assert np.ptp([pyloudnorm.Meter(RATE).integrated_loudness(p) for p in played]) < 0.1
    assert max(np.abs(p).max() for p in played) < 1


def test_silence_and_a_moment_of_sound_can_be_played():
    gains = matched_gains([prepare(silence()), prepare(tone(seconds=0.05))])
    assert gains[0] == 0 < gains[1] < 1


def test_switching_stopping_and_looping_never_click():
    low, high = prepare(tone(101)), prepare(tone(153))
    mixer, heard = Mixer(), []
    for cues in (
        [Cue(0, low, 0.5, 0.3123)],
        [Cue(1, high, 0.5, 0.7)],
        [],
        [Cue(0, low, 0.5, 0.102, 0.203, 0.102)],
    ):
        mixer.play(cues)
        heard.append(render(mixer, 0.53))
    steepest_tone = 0.5 * 2 * np.pi * 153 / RATE
    assert np.abs(np.diff(np.concatenate(heard))).max() < 1.2 * steepest_tone
    assert np.abs(heard[-1][-RATE // 4 :]).max() > 0.4


def test_the_last_sample_is_played_and_cues_follow_in_turn():
    ramp = prepare(Clip(np.linspace(0, 1, RATE // 2 + 7, dtype="f4"), RATE))
    mixer = Mixer()
    mixer.play([Cue("a", ramp, 0.25), Cue("b", ramp, 0.5)])
    heard = render(mixer, 2)
    assert (heard[RATE // 2 + 6], heard.max(), mixer.now()) == (0.25, 0.5, None)


def test_the_same_place_is_the_same_word_or_else_the_same_share():
    def line(seconds, *spans):
        return Timeline(seconds, [Word("w", *span, 9, 0) for span in spans])

    quick, slow = line(2, (0, 1), (1, 2)), line(8, (2, 3), (5, 8))
    assert same_place(1.5, quick, slow) == 6.5
    assert same_span((1, 2), quick, slow) == pytest.approx((5, 8), abs=1e-4)
    assert same_place(1.5, quick, Timeline(8)) == 6


def test_pitch_and_spectrogram_of_a_tone():
    drawn = pictures(joined(tone(200), silence()))
    assert np.nanmedian(drawn.pitch) == pytest.approx(200, rel=0.02)
    assert np.isnan(drawn.pitch[-100:]).all()
    assert 128 - drawn.spectrogram[:, 50].argmax() == round(200 / 62.5)


@pytest.fixture
def headset(monkeypatch):
    """A PortAudio with two devices, of which the headset accepts only 24 kHz."""
    opened = []

    def stream(**options):
        if options["samplerate"] != 24_000:
            raise ValueError("Invalid sample rate")
        opened.append(options)
        return type(
            "Stream", (), {"samplerate": 24_000} | dict.fromkeys(["start", "close"], lambda _: None)
        )()

    listed = [
        {
            "name": name,
            "index": i,
            "max_input_channels": 1,
            "max_output_channels": 1,
            "default_samplerate": 24_000.0,
        }
        for i, name in enumerate(["Desk", "Headset"])
    ]
    fake = SimpleNamespace(
        InputStream=stream,
        OutputStream=stream,
        PortAudioError=ValueError,
        query_devices=lambda: listed,
    )
    monkeypatch.setattr(devices, "_portaudio", lambda: fake)
    return opened


def settle(stream):
    while not (stream.rate or stream.problem):
        time.sleep(0.005)
    return stream


def test_a_device_is_found_by_name_and_played_at_its_own_rate(headset):
    player = Player("Headset")
    settle(player.stream).close()
    player.play([Cue(0, prepare(tone(500, 1)), 0.5)])
    heard = np.zeros((48_000, 1), "f4")
    for block in np.split(heard, 200):
        headset[0]["callback"](block, len(block), None, None)
    assert headset[0]["device"] == 1
    assert np.abs(np.fft.rfft(heard[:, 0])).argmax() / 2 == 500
    assert np.ptp(np.flatnonzero(np.abs(heard) > 0.1)) == pytest.approx(24_000, abs=100)


def test_a_microphone_at_its_own_rate_notices_muting_and_ending(headset):
    microphone = Microphone("Headset")
    settle(microphone.stream).close()
    headset[0]["callback"](np.zeros((40_000, 1), "f4"), 40_000, None, None)
    assert (len(microphone.pull()), microphone.recent().rate, microphone.muted) == (
        40_000,
        24_000,
        True,
    )
    headset[0]["finished_callback"]()
    assert "stopped responding" in microphone.stream.problem


def test_a_remembered_device_that_is_gone(headset):
    assert "“Studio” is not connected" in settle(Microphone("Studio").stream).problem
