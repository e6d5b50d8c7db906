import numpy as np
import pytest
from helpers import hiss, joined, silence, tone

from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.measure.cache import Cache
from voicecheck.measure.networks import piper, wav2vec2
from voicecheck.measure.sound.speech import find_speech
from voicecheck.support.errors import NoSpeech


def beeps():
    steady = tone(440, 3)
    return Clip(steady.samples * (tone(3, 3).samples > 0), steady.rate)


@pytest.mark.parametrize("sound", [silence(), hiss(), hiss(level=0.3), tone(), tone(120), beeps()])
def test_the_speech_check_refuses_what_is_not_speech(sound):
    with pytest.raises(NoSpeech):
        find_speech(sound)


def test_the_speech_check_needs_a_second_and_finds_where_it_starts(demo_folder):
    take = decode(demo_folder / "takes/s01.flac")
    with pytest.raises(NoSpeech, match="1 s is needed"):
        find_speech(joined(take.between(0, 0.6), silence(3)))
    assert find_speech(joined(hiss(2, 0.001), take)).start == pytest.approx(2, abs=0.15)


def test_the_recogniser_hears_a_clip_longer_than_its_window():
    text = "please review the report before lunch and then send it to the whole team"
    speech = find_speech(joined(*[piper.speak(text + ".", "ljspeech")] * 4))
    assert speech.seconds > 12
    assert wav2vec2.transcript(wav2vec2.letters(speech.samples)) == " ".join([text] * 4)


def test_the_cache_drops_its_oldest_entries_at_its_limit(tmp_path):
    cache = Cache(tmp_path / "cache.db", limit=400_000)
    for number in range(200):
        cache.put((number,), np.random.default_rng(number).bytes(5000).hex())
    kept = [number for number in range(200) if cache.get((number,))]
    assert kept == list(range(kept[0], 200))
    assert 20 < len(kept) < 80


def test_a_damaged_cache_starts_again(tmp_path):
    (tmp_path / "cache.db").write_bytes(b"not a database" * 100)
    cache = Cache(tmp_path / "cache.db")
    assert cache.get(("a",)) is None
    cache.put(("a",), [1])
    assert cache.get(("a",)) == [1]
