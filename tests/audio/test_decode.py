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
def test_a_bad_file_names_its_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.chdir(tmp_path)  # Where a playlist would look for other.wav.
    (tmp_path / "other.wav").write_bytes(WAV)
    (tmp_path / "a.mp3").write_bytes(content)
    with pytest.raises(BadAudio, match=cause):
        decode(tmp_path / "a.mp3")


def header(size):
    """WAV's header, claiming `size` bytes of samples."""
    sizes = (number.to_bytes(4, "little") for number in (min(size + 36, 2**32 - 1), size))
    return WAV[:4] + next(sizes) + WAV[8:40] + next(sizes)


def samples_of(tmp_path, content):
    (tmp_path / "a.wav").write_bytes(content)
    return decode(tmp_path / "a.wav").samples.tolist()


@pytest.mark.parametrize("claimed", [0, 10**8, 2**30 + len(WAV), 2**31 - 1, 2**32 - 1])
def test_a_streamed_wav_with_a_made_up_length(tmp_path, claimed):
    assert samples_of(tmp_path, header(claimed) + WAV[44:]) == samples_of(tmp_path, WAV)


@pytest.mark.parametrize("claim", [len, lambda _: 0, lambda _: 2**32 - 1])
def test_a_streamed_wav_with_a_header_on_each_chunk(tmp_path, claim):
    chunks = [WAV[at : at + 9000] for at in range(44, len(WAV), 9000)]
    stream = b"".join(header(claim(chunk)) + chunk for chunk in chunks)
    assert samples_of(tmp_path, stream) == samples_of(tmp_path, WAV)


def test_chunks_at_two_rates_are_not_played_at_one(tmp_path):
    with pytest.raises(BadAudio, match="changes its sample rate"):
        samples_of(tmp_path, WAV + tone(rate=24_000).encoded("wav"))


@pytest.mark.parametrize("first", [b"\0\0", b"<\0", b"{\0", b"\xff\xff", b"\xff\xfb"])
def test_raw_pcm_is_suggested_whatever_its_first_sample(tmp_path, first):
    with pytest.raises(BadAudio, match="raw PCM"):
        samples_of(tmp_path, first + WAV[44:])


def test_a_tag_that_is_not_utf_8_does_no_harm(tmp_path):
    tag = b"INFOINAM\4\0\0\0" + "テ".encode("shift_jis") + b"\xff\0"
    body = WAV[8:36] + b"LIST" + len(tag).to_bytes(4, "little") + tag + WAV[36:]
    (tmp_path / "a.wav").write_bytes(b"RIFF" + len(body).to_bytes(4, "little") + body)
    assert decode(tmp_path / "a.wav").seconds == 2


@pytest.mark.parametrize("gains", [(1, -1), (0.1, 1), (1, 0)])
def test_the_loudest_channel_is_kept_and_none_cancels_it(tmp_path, gains):
    soundfile.write(tmp_path / "a.wav", np.outer(tone().samples, gains), 16_000)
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
