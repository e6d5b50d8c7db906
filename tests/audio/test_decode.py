import numpy as np
import pytest
import soundfile
from helpers import joined, silence, tone

from voicecheck.audio import quality
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.support import limits
from voicecheck.support.errors import BadAudio

WAV = tone().encoded("wav")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"error": "quota"}', "holds text"),
        (b"<html>502</html>", "holds text"),
        (bytes(range(256)) * 9, "not audio"),
        (WAV[: len(WAV) // 2], "ends early"),
        (Clip(np.zeros(0, "f4"), 16_000).encoded("wav"), "no samples"),
        (b"ffconcat version 1.0\nfile other.wav\n", "not audio"),
    ],
    ids=range(7),
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    (tmp_path / "other.wav").write_bytes(WAV)
    (tmp_path / "a.mp3").write_bytes(content)
    with pytest.raises(BadAudio, match=cause):
        decode(tmp_path / "a.mp3")


def test_a_streamed_wav_with_its_length_unset(tmp_path):
    (tmp_path / "a.wav").write_bytes(WAV[:4] + b"\xff" * 4 + WAV[8:40] + b"\xff" * 4 + WAV[44:])
    assert decode(tmp_path / "a.wav").seconds == 2


def test_a_tag_that_is_not_utf_8_does_no_harm(tmp_path):
    tag = b"INFOINAM\4\0\0\0" + "テ".encode("shift_jis") + b"\xff\0"
    body = WAV[8:36] + b"LIST" + len(tag).to_bytes(4, "little") + tag + WAV[36:]
    (tmp_path / "a.wav").write_bytes(b"RIFF" + len(body).to_bytes(4, "little") + body)
    assert decode(tmp_path / "a.wav").seconds == 2


def test_channels_in_opposite_phase_do_not_cancel(tmp_path):
    samples = tone().samples
    soundfile.write(tmp_path / "a.wav", np.column_stack([samples, -samples]), 16_000)
    assert decode(tmp_path / "a.wav").peak == pytest.approx(0.3, abs=0.01)


def test_samples_that_are_not_numbers(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.full(100, np.nan), 16_000, "FLOAT")
    with pytest.raises(BadAudio, match="NaN"):
        decode(tmp_path / "a.wav")


def test_past_the_limits(tmp_path):
    silence(limits.CLIP_SECONDS + 1, 8000).save(tmp_path / "long.flac")
    with pytest.raises(BadAudio, match="longer than the limit"):
        decode(tmp_path / "long.flac")
    with (tmp_path / "large.wav").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(BadAudio, match="larger than the limit"):
        decode(tmp_path / "large.wav")


def test_advice_on_a_take(demo_folder):
    take = decode(demo_folder / "takes/s01.flac")
    noise = np.random.default_rng(0).normal(0, 0.04, len(take.samples))
    assert quality.advice(take) is None
    for spoiled, word in [
        (silence(), "silent"),
        (Clip(np.clip(take.samples * 8, -1, 1), take.rate), "clipped"),
        (Clip(take.samples + noise, take.rate), "noisy"),
        (joined(take.between(0, 0.6), silence()), "short"),
    ]:
        assert word in quality.advice(spoiled)
