"""Written text as it may be spoken."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicecheck.measure.words import phones, spoken


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("$1,200 by Friday", "one thousand two hundred dollars by friday"),
        ("“Dr. Smith’s café” — 50%", "doctor smith's café fifty percent"),
        ("The 21st in the 1990s", "the twenty first in the nineteen nineties"),
        ("$2.5 million, or 1,084", "two point five million dollars or one thousand eighty four"),
        ("[excited] Our CEO <break/> won", "our see ee oh won"),
        ("WE ARE OK", "we are okay"),
        ("Wait—what", "wait what"),
    ],
)
def test_the_likeliest_reading(written, said):
    assert " ".join(spoken.words(written)) == said


def test_a_plain_number_lists_its_readings_and_anything_unusual_is_open():
    (number,) = spoken.tokens("305")
    assert {"three oh five", "three hundred and five"} <= set(number.readings)
    assert not any(token.open for token in spoken.tokens("Don't go to well-known Room 305."))
    for text in ("July 3", "10 ms", "555-0142", "$1.5M", "St.", "Søren", "99¢", "XIV"):
        assert [token.open for token in spoken.tokens(f"at {text}")] == [False, True], text


def test_a_word_with_two_pronunciations_has_both():
    said = {" ".join(phones.PHONES[p] for p in one) for one in phones.of_reading("read")}
    assert said == {"ɹ i d", "ɹ ɛ d"}


def test_only_latin_letters_are_english():
    assert spoken.is_english_script("Søren's café")
    assert not any(map(spoken.is_english_script, ["こんにちは", "Hello мир", "[excited]", "…"]))


@given(st.text(max_size=30) | st.text("0123456789$:.,%/-thAMs ", max_size=30))
def test_any_text_becomes_words_with_phones(text):
    for token in spoken.tokens(text) if spoken.is_english_script(text) else ():
        assert all(all(phones.of_reading(reading)) for reading in token.readings)
