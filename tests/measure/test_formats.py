"""One clip, saved as people save it, scores like the clean file."""

import av
import numpy as np
import pytest
import soundfile
from helpers import READY, hiss, joined, silence

from voicecheck.audio.decode import decode
from voicecheck.measure.sound.rooms import Room
from voicecheck.study.scoring import score_study


def by_soundfile(rate, depth, container=None):
    return lambda path, clip: soundfile.write(
        path, clip.at_rate(rate).samples, rate, depth, format=container
    )


def by_ffmpeg(codec, container, rate=48_000):
    def save(path, clip):
        with av.open(path, "w", container) as output:
            stream = output.add_stream(codec, rate=rate, layout="mono")
            stream.bit_rate = 64_000
            frame = av.AudioFrame.from_ndarray(clip.at_rate(rate).samples[None], "flt", "mono")
            frame.sample_rate = rate
            output.mux([*stream.encode(frame), *stream.encode(None)])

    return save


FORMS = {
    "8-bit.wav": by_soundfile(22_050, "PCM_U8"),
    "24-bit.wav": by_soundfile(192_000, "PCM_24"),
    "32-bit.wav": by_soundfile(44_100, "PCM_32"),
    "float.wav": by_soundfile(16_000, "FLOAT"),
    "plain.flac": by_soundfile(96_000, "PCM_16"),
    "plain.aiff": by_soundfile(48_000, "PCM_16"),
    "plain.caf": by_soundfile(48_000, "PCM_16"),
    "plain.mp3": by_ffmpeg("libmp3lame", "mp3", 44_100),
    "really-mp3.wav": by_ffmpeg("libmp3lame", "mp3"),
    "phone.m4a": by_ffmpeg("aac", "ipod"),
    "plain.opus": by_ffmpeg("libopus", "ogg"),
    "browser.webm": by_ffmpeg("libopus", "webm"),
    "padded.wav": lambda path, clip: joined(silence(3.01, clip.rate), clip, silence(4)).save(path),
    "hiss-padded.wav": lambda path, clip: joined(
        hiss(2, 3e-4, clip.rate), clip, hiss(2, 3e-4)
    ).save(path),
    "quiet.wav": lambda path, clip: soundfile.write(path, clip.samples / 50, clip.rate),
    "one-channel.wav": lambda path, clip: soundfile.write(
        path, np.outer(clip.samples, [0, 1]), clip.rate
    ),
}


def test_every_form_scores_like_the_clean_file(demo, meter):
    clean = decode(demo.root / f"clones/{READY}/s01.wav")
    for name, save in FORMS.items():
        (demo.root / "clones" / name).mkdir()
        save(demo.root / "clones" / name / f"s01.{name.partition('.')[2]}", clean)
    result = score_study(demo, meter)
    expected = result.ratios(result.judgements[READY].candidate.clips[0]).values()
    moved = {name: np.subtract(result.points[name], list(expected)) for name in FORMS}
    assert {name: by for name, by in moved.items() if np.abs(by).max() > 0.08} == {}


def test_a_room_changes_neither_verdict_nor_the_pronunciation_of_takes(demo, meter):
    before = score_study(demo, meter)
    room = Room("office", 0.35, 6, 22, 150, 7000, 2, seed=77)
    for take in (demo.root / "takes").iterdir():
        room.record(decode(take)).save(take)
    after = score_study(demo, meter)
    assert [j.verdict for j in after.judgements.values()] == [
        j.verdict for j in before.judgements.values()
    ]
    ruler = before.baselines["pronunciation"]
    assert ruler.ratio(after.baselines["pronunciation"].floor.mean) == pytest.approx(0, abs=0.15)
