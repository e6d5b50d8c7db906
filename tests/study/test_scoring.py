import shutil

import numpy as np
import pytest
from helpers import LEAKY, NEITHER, READY, STRANGER, hiss, joined, silence, tone
from lab import channels

from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Verdict
from voicecheck.measure import meter as meter_module
from voicecheck.measure.meter import Meter
from voicecheck.measure.networks import piper, whisper
from voicecheck.measure.scorers import Scorers
from voicecheck.measure.words import spoken
from voicecheck.study import demo as demo_study
from voicecheck.study.folder import StudyFolder
from voicecheck.study.scoring import Scoring, score_study
from voicecheck.support.errors import ScorerUnavailable, VoicecheckError
from voicecheck.support.work import Control, cores


def verdicts(result):
    return {name: judged.verdict for name, judged in result.judgements.items()}


def problems(result):
    return {clip.file: clip.problem for clip in result.clips if clip.problem}


def test_the_demo_fills_the_four_quadrants(demo, meter):
    result = score_study(demo, meter)
    assert verdicts(result) == {name: known for name, (*_, known) in demo_study.CANDIDATES.items()}
    assert list(problems(result)) == [demo_study.BROKEN_CLIP]
    assert "r and l" in {leak.sound for leak in result.judgements[LEAKY].candidate.leaks}
    assert result.judgements[READY].candidate.leaks == ()
    assert [clip.file for clip in result.clips if clip.faults] == []


def test_two_takes_and_one_clone_give_a_provisional_quadrant(demo, meter):
    keep = {
        "takes/s01.flac",
        "takes/s02.flac",
        f"clones/{READY}/s04.wav",
        "reference/reference.flac",
    }
    for entry in demo.contents().entries:
        if entry.file not in keep:
            entry.path.unlink()
    judged = score_study(demo, meter).judgements[READY]
    assert (judged.verdict, judged.labels) == (Verdict.READY, ("provisional",))
    (demo.root / "takes/s02.flac").unlink()
    judged = score_study(demo, meter).judgements[READY]
    assert "two usable takes" in judged.next_step
    assert judged.candidate.axes[Axis.VOICE].raw
    assert judged.candidate.axes[Axis.PRONUNCIATION].ratio


def test_every_part_of_a_study_is_optional(demo, meter, tmp_path):
    (tmp_path / "empty").mkdir()
    assert score_study(StudyFolder.open(tmp_path / "empty"), meter).candidates == ()
    (demo.root / "sentences.csv").unlink()
    axes = score_study(demo, meter).judgements[READY].candidate.axes
    assert axes[Axis.VOICE].ratio > 0.7
    assert "sentence text is not known" in axes[Axis.PRONUNCIATION].reason


def test_a_cloners_failures_are_counted_with_their_reasons(demo, meter):
    folder = demo.root / "clones" / READY
    first, second, third = (decode(folder / f"s0{n}.wav") for n in (1, 2, 3))
    spoiled = {
        "s01": (second, "something other"),
        "s02": (second.between(0, second.seconds / 2), "leaves out"),
        "s03": (joined(third, third), "november"),
        "s04": (silence(), "silent"),
        "s05": (hiss(), "no speech"),
        "s06": (tone(), "no speech"),
        "s07": (first.between(0, 0.5), "something other"),
    }
    for sentence, (clip, _) in spoiled.items():
        clip.save(folder / f"{sentence}.wav")
    for _ in ("measured", "from the cache"):
        result = score_study(demo, meter)
        misspoken = {clip.sentence: clip for clip in result.judgements[READY].candidate.misspoken}
        assert misspoken.keys() == spoiled.keys()
        for sentence, (_, reason) in spoiled.items():
            assert reason in misspoken[sentence].faults[0].detail.lower()
        assert misspoken["s01"].scores[Axis.VOICE].raw
        assert verdicts(result)[STRANGER] is Verdict.NOT_YOUR_VOICE


def test_bad_takes_are_caught_before_they_bend_a_baseline(demo, meter):
    before = score_study(demo, meter).baselines
    takes, own = demo.root / "takes", decode(demo.root / "takes/s01.flac")
    joined(silence(0.73, own.rate), Clip(own.samples / 3, own.rate)).at_rate(44_100).save(
        takes / "s01.2.wav"
    )
    shutil.copy(demo.root / "reference/reference.flac", takes / "s02.2.flac")
    shutil.copy(demo.root / f"clones/{NEITHER}/s03.wav", takes / "s03.2.wav")
    result = score_study(demo, meter)
    found = problems(result)
    assert "copy of takes/s01.flac" in found["takes/s01.2.wav"]
    assert "copy of the reference" in found["takes/s02.2.flac"]
    assert "another person" in found["takes/s03.2.wav"]
    for axis, baseline in result.baselines.items():
        assert (baseline.floor, baseline.ceiling) == (before[axis].floor, before[axis].ceiling)


def test_a_take_of_the_wrong_sentence_stays_out_of_the_floor(demo, meter):
    (demo.root / "takes/s01.flac").rename(demo.root / "takes/s02.2.flac")
    result = score_study(demo, meter)
    assert "something other" in problems(result)["takes/s02.2.flac"]
    assert len(result.baselines[Axis.PRONUNCIATION].floor.values) == 7


def test_a_take_is_not_compared_with_itself(demo, meter):
    for take in sorted((demo.root / "takes").iterdir())[2:]:
        take.unlink()
    first, second = (take.scores[Axis.VOICE] for take in score_study(demo, meter).takes)
    # Each has only the other to be compared with, so neither has a higher score against itself.
    assert first.by_take == (first.raw, first.raw)
    assert second.by_take == (second.raw, second.raw)


def test_copies_of_the_takes_are_not_clones(demo, meter):
    for take in (demo.root / "takes").iterdir():
        copy = channels.through_codec(decode(take).between(0.2, 9), "libmp3lame", 48_000)
        copy.save(demo.root / f"clones/copies/{take.stem}.wav")
    judged = score_study(demo, meter).judgements["copies"]
    assert judged.verdict is Verdict.NOT_MEASURED
    assert [fault.kind for clip in judged.candidate.clips for fault in clip.faults] == ["copy"] * 8


def test_takes_that_overlap_each_other_or_the_reference_are_not_independent(demo, meter):
    takes = demo.root / "takes"
    first, second, third = (decode(takes / f"s0{n}.flac") for n in (1, 2, 3))
    first.between(0.3, first.seconds).save(takes / "s01.2.flac")
    joined(second, silence(0.3), third).save(demo.root / "reference/joined.flac")
    result = score_study(demo, meter)
    copies = [take.file for take in result.takes if take.faults and take.faults[0].kind == "copy"]
    assert copies == ["takes/s01.2.flac", "takes/s02.flac", "takes/s03.flac"]
    assert len(result.baselines[Axis.VOICE].ceiling.values) == 6


def test_spoiled_takes_are_named_and_no_clone_is_blamed(demo, meter):
    takes = sorted((demo.root / "takes").iterdir())
    for number, path in enumerate(takes[:5]):
        take = decode(path)
        clipped = Clip(np.clip(20 * take.samples, -1, 1), take.rate)
        (channels.whispered(take, np.random.default_rng(0)) if number % 2 else clipped).save(path)
    result = score_study(demo, meter)
    assert [bool(take.faults) for take in result.takes] == [True] * 5 + [False] * 3
    assert "takes/s01.flac" in result.baselines[Axis.VOICE].notes[0]
    assert verdicts(result)[READY] is Verdict.READY


def test_a_slow_and_hesitant_take_is_a_good_take(demo, meter):
    halves = demo.sentences()["s01"].split(" ", 3)
    said = (piper.speak(t, "john", pace=1.9) for t in (" ".join(halves[:3]), halves[3]))
    joined(next(said), silence(4), next(said)).save(demo.root / "takes/s01.flac")
    take = score_study(demo, meter).takes[0]
    assert (take.faults, take.problem) == ((), None)


def test_a_native_user_gets_a_typical_learners_floor(demo, meter):
    shutil.rmtree(demo.root / "takes")
    for sentence, text in list(demo.sentences().items())[:3]:
        piper.speak(spoken.script(text), "john", pace=0.9).save(
            demo.root / f"takes/{sentence}.flac"
        )
    result = score_study(demo, meter)
    assert "typical learner" in result.baselines[Axis.PRONUNCIATION].notes[0]
    assert (verdicts(result)[READY], verdicts(result)[LEAKY]) == (
        Verdict.READY,
        Verdict.ACCENT_LEAKAGE,
    )


def test_somebody_in_others_who_sounds_like_the_user_raises_the_floor(demo, meter):
    for clip in (demo.root / "clones" / READY).iterdir():
        brother = channels.played_at(decode(clip), 1.09)
        folder = "others/Ben" if clip.stem < "s05" else "clones/ben"
        brother.save(demo.root / folder / clip.name)
    after = score_study(demo, meter)
    shutil.rmtree(demo.root / "others")
    before = score_study(demo, meter)
    assert "raised towards Ben" in after.baselines[Axis.VOICE].floor.source
    assert after.points["ben"][0] < min(0.7, before.points["ben"][0] - 0.1)
    assert verdicts(after)[READY] is Verdict.READY


def test_the_floor_shows_the_spread_over_strangers(demo, meter):
    floor = score_study(demo, meter).baselines[Axis.VOICE].floor
    assert floor.spread > 2 * np.std(list(floor.values.values()))


def test_only_native_readings_in_model_set_the_ceiling(demo, meter):
    before = score_study(demo, meter).baselines[Axis.PRONUNCIATION]
    for source, why in (
        (f"clones/{NEITHER}", "not at a native level"),
        ("takes", "a copy of takes/"),
    ):
        shutil.copytree(demo.root / source, demo.root / "model")
        baseline = score_study(demo, meter).baselines[Axis.PRONUNCIATION]
        assert baseline.ceiling == before.ceiling
        assert why in baseline.notes[0]
        shutil.rmtree(demo.root / "model")
    shutil.copytree(demo.root / "clones" / STRANGER, demo.root / "model")
    assert score_study(demo, meter).points[STRANGER][1] == pytest.approx(1)


def test_a_garbled_model_reading_is_not_used(bare, meter, tmp_path, monkeypatch):
    text, read = bare.sentences()["s01"], meter_module.model_reading
    monkeypatch.setenv("VOICECHECK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        meter_module,
        "model_reading",
        lambda said, *rest: read(said + " Purple elephants." * (said == text), *rest),
    )
    for take in sorted((bare.root / "takes").iterdir())[2:]:
        take.unlink()
    ceiling = score_study(bare, Meter(Scorers())).baselines[Axis.PRONUNCIATION].ceiling
    assert list(ceiling.values) == ["s02"]


def test_a_bug_that_stops_every_clip_is_an_error(bare, tmp_path, monkeypatch):
    monkeypatch.setenv("VOICECHECK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("voicecheck.audio.decode.decode", lambda: None)
    with pytest.raises(VoicecheckError, match=r"a bug in voicecheck.*TypeError"):
        score_study(bare, Meter(Scorers()))


def test_a_failed_download_is_tried_once_in_a_batch_and_again_in_the_next(
    demo, tmp_path, monkeypatch
):
    monkeypatch.setenv("VOICECHECK_CACHE", str(tmp_path / "cache"))
    shutil.rmtree(demo.root / "clones")
    meter, tries = Meter(Scorers()), []

    def fail(*_):
        tries.append(1)
        raise ScorerUnavailable("no network")

    with monkeypatch.context() as offline:
        offline.setattr(whisper, "states", fail)
        assert "no network" in score_study(demo, meter).baselines[Axis.PRONUNCIATION].reason
    assert len(tries) <= cores()
    assert score_study(demo, meter).baselines[Axis.PRONUNCIATION].reason is None


def test_words_are_timed_in_the_file_and_the_wrong_one_scores_worst(bare, meter):
    bare.set_sentences(bare.sentences() | {"x": "Send $1,200 to Dr. Brown by the weekend."})
    parts = ["send one thousand two hundred dollars to doctor", "plum", "by the weekend."]
    joined(silence(2), piper.speak(" ".join(parts), "john")).save(bare.root / "clones/a/x.wav")
    words = score_study(bare, meter).candidates[0].clips[0].scores[Axis.PRONUNCIATION].words
    assert min(words, key=lambda word: word.score).text == "Brown"
    assert max(words, key=lambda word: word.end - word.start).text == "$1,200"
    assert words[0].start == pytest.approx(2, abs=0.2)


def test_a_folder_renamed_in_mid_scoring_is_scored_in_its_new_place(bare, meter):
    piper.speak(bare.sentences()["s01"], "john", pace=1.31).save(bare.root / "clones/a/s01.wav")
    scoring = Scoring(bare, meter)
    scoring.refresh()
    queued = scoring.pending()
    (bare.root / "clones/a").rename(bare.root / "clones/b")
    scoring.refresh()
    list(scoring.measure(queued, Control()))
    scoring.refresh()
    list(scoring.measure(scoring.pending(), Control()))
    assert verdicts(scoring.result()) == {"b": Verdict.READY}


def test_a_score_does_not_depend_on_its_batch_or_the_cache(demo, meter, tmp_path, monkeypatch):
    together = score_study(demo, meter).judgements[READY].candidate.clips[1]
    for entry in demo.contents().entries:
        if entry.file != together.file:
            entry.path.unlink()
    monkeypatch.setenv("VOICECHECK_CACHE", str(tmp_path / "other cache"))
    alone = score_study(demo, Meter(Scorers())).candidates[0].clips[0]
    assert alone.scores[Axis.PRONUNCIATION] == together.scores[Axis.PRONUNCIATION]
