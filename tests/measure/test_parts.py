import numpy as np
import pytest
from helpers import hiss, joined, silence, tone
from hypothesis import given
from hypothesis import strategies as st

from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.measure.cache import Cache
from voicecheck.measure.networks import piper
from voicecheck.measure.networks.wav2vec2 import ALPHABET, recogniser
from voicecheck.measure.parameters import unit
from voicecheck.measure.sound.speech import find_speech
from voicecheck.measure.words import spoken
from voicecheck.measure.words.alignment import force_letters, warp
from voicecheck.support.errors import NoSpeech


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("$1,200 by 3:30 p.m.", "one thousand two hundred dollars by three thirty pee em"),
        ("“Dr. Smith’s café” — 50%", "doctor smith's cafe fifty percent"),
        (
            "The 21st of May 2027 at 9:05",
            "the twenty first of may twenty twenty seven at nine oh five",
        ),
        ("$2.5 million, or €1.50", "two point five million dollars or one euro and fifty cents"),
        ("Our CEO likes Q3 & R&D", "our see ee oh likes cue three and are and dee"),
        ("WE ARE OK", "we are okay"),
    ],
)
def test_sentences_as_spoken(written, said):
    assert spoken.letters(written).lower() == said


@given(st.text() | st.text("0123456789$:.,%-thAM "))
def test_any_text_becomes_letters_that_the_recogniser_has(text):
    assert set(spoken.letters(text)) <= set(ALPHABET[4:])


@given(st.integers(1, 30), st.integers(1, 30), st.integers(0, 1000))
def test_warping_agrees_with_the_textbook_recursion(height, width, seed):
    a, b = np.split(unit(np.random.default_rng(seed).normal(size=(height + width, 3))), [height])
    costs = 1 - a @ b.T
    total = np.full((height + 1, width + 1), np.inf)
    total[0, 0] = 0
    for (i, j), cost in np.ndenumerate(costs):
        total[i + 1, j + 1] = cost + min(total[i, j] + cost, total[i, j + 1], total[i + 1, j])
    path = warp(a, b)
    steps = np.diff(path.rows, prepend=-1) + np.diff(path.columns, prepend=-1)
    assert path.cost * (height + width) == pytest.approx(total[-1, -1], abs=1e-4)
    assert costs[path.rows, path.columns] @ steps == pytest.approx(total[-1, -1], abs=1e-4)


def test_forcing_letters():
    odds = np.log(np.eye(3, dtype="f4")[[0, 1, 1, 0, 1, 2]] + 0.01)
    assert force_letters(odds, np.array([1, 1, 2])).tolist() == [0, 1, 1, 2, 3, 5]
    assert force_letters(odds[:2], np.array([1, 1])) is None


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
    assert recogniser().transcribe(speech).lower() == " ".join([text] * 4)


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


def test_pairing_and_scoring_share_one_recogniser():
    assert recogniser() is recogniser(quantised=True)
