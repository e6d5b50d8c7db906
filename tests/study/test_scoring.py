import shutil

import pytest
from helpers import LEAKY, NEITHER, READY, STRANGER, hiss, joined, silence, tone

from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.core.ruler import Axis
from voicecheck.core.verdict import Verdict
from voicecheck.measure.meter import Meter
from voicecheck.measure.networks import piper
from voicecheck.measure.scorers import Scorers
from voicecheck.measure.words import spoken
from voicecheck.study import demo as demo_study
from voicecheck.study.folder import StudyFolder
from voicecheck.study.scoring import Scoring, score_study
from voicecheck.support.work import Control


def verdicts(result):
    return {name: judged.verdict for name, judged in result.judgements.items()}


def problems(result):
    return {clip.file: clip.problem for clip in result.clips if clip.problem}


def test_the_demo_fills_the_four_quadrants(demo, meter):
    result = score_study(demo, meter)
    assert verdicts(result) == {name: known for name, (*_, known) in demo_study.CANDIDATES.items()}
    assert list(problems(result)) == [demo_study.BROKEN_CLIP]
    assert "three" in [leak.word for leak in result.judgements[LEAKY].candidate.leaks]
    assert len(result.judgements[READY].candidate.leaks) <= 1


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
        "s02": (second.between(0, second.seconds / 2), "stops before the end"),
        "s03": (joined(third, third), "repeats itself"),
        "s04": (silence(), "silent"),
        "s05": (hiss(), "no speech"),
        "s06": (tone(), "no speech"),
        "s07": (first.between(0, 0.5), "1 s is needed"),
    }
    for sentence, (clip, _) in spoiled.items():
        clip.save(folder / f"{sentence}.wav")
    for _ in ("measured", "from the cache"):
        result = score_study(demo, meter)
        misspoken = {clip.sentence: clip for clip in result.judgements[READY].candidate.misspoken}
        assert misspoken.keys() == spoiled.keys()
        for sentence, (_, reason) in spoiled.items():
            assert reason in misspoken[sentence].scores[Axis.PRONUNCIATION].reason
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
    assert result.baselines == before


def test_a_take_of_the_wrong_sentence_stays_out_of_the_floor(demo, meter):
    (demo.root / "takes/s01.flac").rename(demo.root / "takes/s02.2.flac")
    result = score_study(demo, meter)
    assert "something other" in problems(result)["takes/s02.2.flac"]
    assert len(result.baselines[Axis.PRONUNCIATION].floor.values) == 7


def test_a_clone_is_not_compared_with_the_take_that_it_copies(demo, meter):
    shutil.copytree(demo.root / "takes", demo.root / "clones/copies")
    result = score_study(demo, meter)
    copy, take = result.judgements["copies"].candidate.clips[0], result.takes[0]
    assert copy.scores[Axis.VOICE] == take.scores[Axis.VOICE]
    assert max(copy.scores[Axis.VOICE].by_take) < copy.scores[Axis.VOICE].raw + 0.15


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


def test_others_join_the_floor_and_model_sets_the_ceiling(demo, meter):
    before = score_study(demo, meter).baselines
    shutil.copytree(demo.root / "clones" / NEITHER, demo.root / "others/Ann")
    shutil.copytree(demo.root / "clones" / STRANGER, demo.root / "model")
    result = score_study(demo, meter)
    assert result.baselines[Axis.VOICE].floor.mean != before[Axis.VOICE].floor.mean
    assert "1 from others/" in result.baselines[Axis.VOICE].floor.source
    assert result.points[STRANGER][1] == pytest.approx(1)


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
