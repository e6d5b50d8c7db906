"""Each kind of fault, made in a good clone of the demo's user and found by `Study.check`."""

import numpy as np
import pytest
from helpers import READY, STRANGER, hiss, joined, silence
from lab import channels

import voicecheck
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.measure.networks import piper
from voicecheck.measure.pronunciation.imposed_accent import read_with_accent
from voicecheck.measure.sound.rooms import Room

TEXT = "She told him that the garden was more than twenty years old."
OTHER = "Our train leaves early on Monday, so please pack your bags tonight."


@pytest.fixture(scope="module")
def check(demo_folder):
    study = voicecheck.Study(demo_folder)
    return lambda clip, text=TEXT: study.check((clip.samples, clip.rate), text)


def say(text=TEXT, voice="john", pace=1.1):
    return piper.speak(text, voice, pace=pace)


def kinds(checked):
    return [fault.kind for fault in checked.faults]


def test_a_good_clone_passes_and_an_accent_is_not_a_fault(check):
    assert check(say()).passed
    accented = check(read_with_accent(TEXT, "john"))
    assert (accented.verdict, accented.faults) == ("accent_leakage", ())


@pytest.mark.parametrize(
    ("old", "new", "kind", "named"),
    [
        ("twenty ", "", "missing_words", "twenty"),
        ("She told him ", "", "missing_words", "told"),
        (" years old", "", "missing_words", "years old"),
        ("was more", "was not more", "extra_words", "not"),
        ("garden", "garden garden", "extra_words", "garden"),
        ("She", "and clear English. She", "extra_words", "before “She”"),
        ("garden", "kitchen", "wrong_words", "garden"),
        ("him", "her", "wrong_words", "him"),
    ],
)
def test_a_wrong_word_is_named_and_is_not_charged_to_the_accent(check, old, new, kind, named):
    checked = check(say(TEXT.replace(old, new)))
    assert (kinds(checked), checked.verdict, checked.passed) == ([kind], "faulty", False)
    assert named in checked.faults[0].detail
    as_said = check(say(TEXT.replace(old, new)), TEXT.replace(old, new)).pronunciation.ratio
    assert checked.pronunciation.ratio == pytest.approx(as_said, abs=0.1)


def test_a_fault_has_its_place_in_the_file(check):
    before, extra = joined(silence(1, 22_050), say()), say("Thank you very much.")
    (fault,) = check(joined(before, extra)).faults
    assert fault.start == pytest.approx(before.seconds, abs=0.6)
    assert fault.end == pytest.approx(before.seconds + extra.seconds, abs=0.4)


def test_another_sentence_is_unmeasured_on_pronunciation_alone(check):
    checked = check(say(OTHER))
    assert (kinds(checked), checked.pronunciation.ratio) == (["wrong_words"], None)
    assert checked.voice.ratio > 0.7


def test_a_paragraph_scores_as_its_sentences_do_and_a_skipped_one_is_named(check):
    texts = TEXT, OTHER, "Nobody expected such a quiet answer."
    apart = [check(say(text), text).pronunciation.ratio for text in texts]
    whole = check(joined(*map(say, texts * 3)), " ".join(texts * 3))
    assert whole.passed
    assert whole.pronunciation.ratio == pytest.approx(np.mean(apart), abs=0.1)
    (fault,) = check(joined(say(texts[0]), say(texts[2])), " ".join(texts)).faults
    assert (fault.kind, "train leaves" in fault.detail) == ("missing_words", True)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("the 1990s", "the nineteen nineties"),
        ("July 3", "July third"),
        ("3/12/2024", "March twelfth twenty twenty four"),
        ("Room 305", "room three oh five"),
        ("555-0142", "five five five oh one four two"),
        ("10 ms at 60 mph", "ten milliseconds at sixty miles an hour"),
        ("[excited] Søren on Main St.", "Soren on Main Street"),
        ("what he read", "what he red"),
    ],
)
def test_any_ordinary_reading_scores_as_the_spelled_out_text(check, typed, said):
    typed, said = (f"We talked about {text} for a while." for text in (typed, said))
    checked = check(say(said), typed)
    assert checked.passed
    spelled_out = check(say(said), said).pronunciation.ratio
    assert checked.pronunciation.ratio == pytest.approx(spelled_out, abs=0.1)


def test_a_wrong_or_missing_number_is_still_caught(check):
    clip = say("Please go to room eight sixty right now.")
    assert kinds(check(clip, "Please go to Room 305 right now.")) == ["wrong_words"]
    assert kinds(
        check(say("We will meet there after lunch."), "We will meet there 3/12/2024 after lunch.")
    )


def test_a_short_reply_has_its_words_checked(check):
    checked = check(say("Yes, I did.", pace=1), "Yes, I did.")
    assert (checked.passed, checked.labels) == (True, ("too short to judge the voice",))
    assert not check(say("Good morning.", pace=1), "Yes, I did.").passed
    assert not check(silence(), "Yes, I did.").passed


@pytest.mark.parametrize(
    ("said", "text"), [("Yes.", "No."), ("Thanks.", "Sorry."), ("Two.", "Ten.")]
)
def test_another_one_word_reply_does_not_pass(check, said, text):
    assert (check(say(said), said).passed, check(say(said), text).passed) == (True, False)


@pytest.mark.parametrize("text", ["What time is it now?", "How much does this cost?"])
def test_a_short_native_sentence_is_not_called_accented(check, text):
    assert check(say(text, pace=1.2), text).pronunciation.ratio > 0.7


def test_a_clip_that_stops_in_its_last_word(check):
    clip = say()
    last = check(clip).words[-1]
    (fault,) = check(clip.between(0, last.start + 0.25 * (last.end - last.start))).faults
    assert (fault.kind, "old" in fault.detail) == ("missing_words", True)


@pytest.mark.parametrize(
    "call",
    [(np.zeros(9), TEXT), (None, TEXT), ("a.wav", None), ("a.wav", TEXT), ((np.zeros(9), 0), TEXT)],
)
def test_a_bad_call_is_explained(demo_folder, call):
    with pytest.raises(voicecheck.VoicecheckError, match=r"^(give|there is no file)"):
        voicecheck.Study(demo_folder).check(*call)


SPOILERS = {
    "clipped": lambda c: Clip(np.clip(20 * c.samples, -1, 1), c.rate),
    "noisy": lambda c: channels.with_noise(c, hiss().samples, 6),
    "echo": Room("church", 2.5, -12, 50, 60, 8000, 1, seed=5).record,
    "poor_sound": lambda c: channels.through_codec(c, "libmp3lame", 8000),
    "pace": lambda _: say(pace=0.4),
}


@pytest.mark.parametrize("kind", SPOILERS)
def test_spoiled_sound_is_named_and_charged_to_neither_axis(check, kind):
    checked = check(SPOILERS[kind](say()))
    assert (kinds(checked), checked.verdict) == ([kind], "not_measured")
    assert checked.voice.reason == checked.pronunciation.reason == checked.faults[0].detail


@pytest.mark.parametrize("after", [silence(6), hiss(20, 0.2)])
def test_dead_air_is_a_fault(check, after):
    checked = check(joined(say(), after))
    assert (kinds(checked), checked.verdict) == (["silence"], "faulty")


def test_an_ordinary_room_is_no_fault(check):
    assert check(Room("office", 0.35, 6, 22, 150, 7000, 2, seed=77).record(say())).passed


def test_a_change_of_voice_half_way(check, demo_folder):
    own = say()
    checked = check(joined(own, say(OTHER, "ljspeech")), f"{TEXT} {OTHER}")
    assert (kinds(checked), checked.verdict) == (["other_voice"], "faulty")
    assert checked.faults[0].start == pytest.approx(own.seconds, abs=1)


def test_whole_clips_of_somebody_else_are_named(demo):
    for name in ("s01.wav", "s02.wav"):
        (demo.root / "clones" / READY / name).with_suffix(".2.wav").write_bytes(
            (demo.root / "clones" / STRANGER / name).read_bytes()
        )
    judged = voicecheck.Study(demo.root).score().judgements
    assert [kinds(clip) for clip in judged[READY].candidate.faulty] == [["other_voice"]] * 2
    assert (judged[READY].verdict, judged[READY].confident) == ("ready", False)
    assert "s01.2.wav and s02.2.wav" in judged[READY].next_step
    assert not judged[STRANGER].candidate.faulty


def test_the_wrong_sample_rate_is_suggested(demo):
    for path in (demo.root / "clones" / READY).iterdir():
        Clip(decode(path).at_rate(24_000).samples, 16_000).save(path)
    judged = voicecheck.Study(demo.root).score().judgements[READY]
    assert judged.verdict == "not_measured"
    assert "marked 16 kHz, and is your voice at 24 kHz" in judged.next_step


def test_short_replies_do_not_cost_a_candidate_its_verdict(demo):
    replies = {"a": "At noon.", "b": "Yes, I did.", "c": "Not yet."}
    demo.set_sentences(demo.sentences() | replies)
    for sentence, text in replies.items():
        say(text, pace=1).save(demo.root / "clones" / READY / f"{sentence}.wav")
    judged = voicecheck.Study(demo.root).score().judgements[READY]
    assert (judged.verdict, judged.confident) == ("ready", True)
