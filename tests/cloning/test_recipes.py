"""Nothing is generated twice, nothing stale is kept, and nothing stored runs unasked."""

import shutil
import threading
from dataclasses import replace

import pytest
from cloner_mock import a_tone, cloner_server, script
from helpers import files_in, tone

from voicecheck import Study, VoicecheckError
from voicecheck.cloning.consent import NotAgreed
from voicecheck.core.details import Details, Method
from voicecheck.study.database import recipes


@pytest.fixture
def fish(study):
    """Generates through a server, and gives the outcome with what was asked of the server."""
    with cloner_server() as (url, asked):

        def run(grid=None, name="fish", **options):
            asked.clear()
            outcome = study.generate(name, cloner="fish", url=url, grid=grid, **options)
            return outcome, [request.fields for request in asked]

        yield run


def clones(study):
    return sorted(files_in(study.folder.root / "clones"))


def test_a_grid_that_grows_pays_only_for_what_is_new(study, fish):
    fish({"top_k": 16})
    outcome, asked = fish({"top_k": ["16.0", 32]})
    assert (outcome.candidates, outcome.already_there) == (("fish", "fish/top_k=32"), 2)
    assert [fields["top_k"] for fields in asked] == [32, 32]
    assert fish({"top_k": 64})[0].candidates == ("fish/top_k=64",)
    assert fish({"top_k": [64, 32, 16]})[1] == []
    assert fish({"top_k": 32, "top_p": [0.5]})[0].candidates == ("fish/top_k=32,top_p=0.5",)


def test_a_reworded_sentence_is_made_again(study, fish):
    fish(seeds=2)
    study.folder.set_sentences({"a": "The first one.", "b": "Another one."})
    outcome, asked = fish()
    assert ([fields["text"] for fields in asked], outcome.stale) == (["Another one."], 2)
    assert clones(study) == ["fish/a.2.wav", "fish/a.wav", "fish/b.wav"]
    assert len(list(study.folder.root.glob(".trash/*/clones/fish/b*.wav"))) == 2


def test_a_reworded_sentence_is_pointed_out_in_candidates_that_are_not_run(study, fish):
    fish({"top_k": [1, 2]})
    study.folder.set_sentences({"a": "The first one.", "b": "Another one."})
    assert "fish/top_k=1 has clips of sentences" in fish({"top_k": 2})[0].advice[-1]
    assert len(clones(study)) == 4


@pytest.mark.parametrize("change", ["audio", "transcript", "file"])
def test_a_replaced_reference_has_every_clip_made_again(study, fish, change):
    fish()
    folder = study.folder.root / "reference"
    if change == "transcript":
        (folder / "mine.txt").write_text("It says this.")
    else:
        (folder / "mine.wav").unlink()
        tone(330, 6).save(folder / ("mine.wav" if change == "audio" else "newer.flac"))
    outcome, _ = fish()
    assert (outcome.candidates, outcome.made, outcome.stale) == (("fish",), 2, 2)


def test_a_second_reference_and_a_rename_pay_for_nothing_twice(study, fish):
    fish()
    tone(330, 6).save(study.folder.root / "reference/ja.wav")
    with pytest.raises(VoicecheckError, match=r"several references \(ja, mine\)"):
        fish()
    outcome, _ = fish({"reference": ["mine", "JA"]})
    assert (outcome.candidates, outcome.made) == (("fish", "fish/reference=ja"), 2)
    assert any("ja has no transcript" in line for line in outcome.advice)
    study.rename_reference("mine", "en")
    assert fish({"reference": ["en", "ja"]})[1] == []
    assert study.folder.database.details()["fish"].settings == {"reference": "en"}


def test_more_seeds_extend_a_candidate(study, fish):
    fish()
    _, asked = fish(seeds=3)
    assert sorted(fields["seed"] for fields in asked) == [2, 2, 3, 3]
    assert [f["seed"] for f in fish({"seed": 40}, "other", seeds=2)[1]] == [40, 41, 40, 41]


def test_imported_clips_are_never_joined_or_trashed(study, fish):
    tone().save(study.folder.root / "clones/fish/a.wav")
    with pytest.raises(VoicecheckError, match="made another way"):
        fish()
    assert clones(study) == ["fish/a.wav"]


def test_a_candidate_from_before_recipes_resumes(study):
    tone().save(study.folder.root / "clones/api/speed=1/a.wav")
    study.folder.database.set_details("api/speed=1", Details({"speed": "1"}, "Good"))
    with cloner_server() as (url, _):
        outcome = study.generate("api", server=url, grid={"speed": 1})
    assert (outcome.candidates, outcome.made) == (("api/speed=1",), 1)
    assert study.folder.database.details()["api/speed=1"].notes == "Good"


def test_the_makers_cure_is_noted_unless_it_was_used(study):
    with cloner_server() as (url, _):
        study.generate("c", cloner="chatterbox", url=url, grid={"cfg_weight": ["0.0", "0.5"]})
        study.generate("plain", server=url)
    used, unused, plain = map(
        study.folder.database.details().get, ("c/cfg_weight=0.0", "c/cfg_weight=0.5", "plain")
    )
    assert (used.method, used.accent_cure, plain.method) == (Method.ZERO_SHOT, "", None)
    assert "cfg_weight=0" in unused.accent_cure


def test_requests_go_a_few_at_once(study):
    together = threading.Barrier(4, timeout=20)
    with cloner_server(lambda asked: (together.wait(), a_tone(asked))[1]) as (url, _):
        assert study.generate("x", server=url, seeds=4, at_once=4).made == 8


def test_a_stored_recipe_sends_nothing_until_it_is_agreed_to(study, monkeypatch):
    monkeypatch.setenv("VOICECHECK_API_KEY", "secret-key")
    with cloner_server() as (url, asked):
        study.generate("fish", cloner="fish", url=url, grid={"top_k": [1, 2]})
        shutil.rmtree(study.folder.root / "clones/fish/top_k=2")
        study.folder.add_sentence("A third one.")
        asked.clear()
        for unasked in (
            lambda: study.generate("fish"),
            lambda: study.generate("fish", agree=lambda _: False),
            lambda: study.produce("fish/top_k=1", ["New."], study.folder.root / "out"),
        ):
            with pytest.raises(NotAgreed, match=f"reference and the key in .* to {url}") as refusal:
                unasked()
            assert "1 request" in str(refusal.value)
        assert not asked
        outcome = study.generate("fish", agree=True)
    assert (outcome.candidates, outcome.made) == (("fish/top_k=1",), 1)


def test_somebody_elses_command_is_shown_whole_and_not_run(study, fish, voicecheck, tmp_path):
    fish()
    command = script(tmp_path, f"open({str(tmp_path / 'ran')!r}, 'w')", "{output}\r\x1b[2K\nfine")
    theirs = replace(study.recipes()["fish"], cloner="command", address=command, settings={})
    recipes.set_recipe(study.folder.database, "fish", theirs)
    (tmp_path / "new.txt").write_text("Hello there.")
    for call in (
        ("generate", study.folder.root, "--name", "fish"),
        ("produce", study.folder.root, "fish", tmp_path / "new.txt", tmp_path / "out"),
    ):
        done = voicecheck(*call)
        assert done.returncode == 2
        assert r"cloner.py {output}\r\x1b[2K\nfine" in done.stderr
        assert "--yes" in done.stderr
    assert not (tmp_path / "ran").exists()


def test_a_panel_gets_each_persons_reference_and_one_name(study, voicecheck, tmp_path):
    panel = tmp_path / "panel"
    for number, person in enumerate(("aiko", "ben", "chen", "dara")):
        shutil.copytree(study.folder.root, panel / person)
        (panel / person / "reference/mine.wav").unlink()
        tone(200 + 50 * number, 5).save(panel / person / f"reference/{person}.wav")
    (panel / "ben/reference/ben.wav").write_text("broken")
    with cloner_server() as (url, asked):
        Study(panel / "dara").generate("fish", cloner="fish", url=url, grid={"top_k": 1})
        arguments = "--cloner", "fish", "--url", url, "--grid", "top_k=1,2", "--no-score"
        done = voicecheck("generate", panel, "--name", "fish", *arguments)
    assert done.returncode == 1
    assert "ben: the reference ben.wav" in done.stdout
    assert (len(asked), len({r.fields["references"][0]["audio"] for r in asked})) == (12, 3)
    for person in ("aiko", "chen", "dara"):
        assert list(Study(panel / person).recipes()) == ["fish", "fish/top_k=2"]


def test_a_clip_is_measured_while_the_next_is_being_made(study, monkeypatch):
    measured, measure = threading.Event(), study._meter.measure

    def noting(request, *rest):
        if request.path and request.path.name == "a.wav":
            measured.set()
        return measure(request, *rest)

    def answer(asked):
        late = "second" in asked.fields["input"] and not measured.wait(120)
        return (500, b"") if late else a_tone(asked)

    monkeypatch.setattr(study._meter, "measure", noting)
    monkeypatch.setattr(study._meter, "stored", lambda _: None)
    with cloner_server(answer) as (url, _):
        assert study.generate("x", server=url, measure=True).made == 2


def test_a_file_imported_during_a_run_is_not_overwritten(study):
    study.folder.set_sentences({"a": "The first one."})
    folder = study.folder.root / "clones/x"

    def importing(asked):
        if not folder.exists():
            folder.mkdir(parents=True)
            for name in ("a.wav", "a.2.wav"):
                (folder / name).write_bytes(b"imported")
        return a_tone(asked)

    with cloner_server(importing) as (url, _):
        assert study.generate("x", server=url, seeds=2).made == 2
    assert list(files_in(folder).values()).count(b"imported") == 2
    assert [entry.sentence for entry in study.folder.contents().of("clones")] == ["a"] * 4
    made = recipes.made_clips(study.folder.database)
    assert sorted(clip.file for clip in made) == ["a.3.wav", "a.4.wav"]


def test_a_name_is_spelt_as_the_study_has_it(study, fish):
    fish({"top_k": [1, 2]}, "Fish")
    assert fish({"top_k": 3}, "fish")[0].candidates == ("Fish/top_k=3",)


def test_a_name_that_windows_refuses_resumes_but_is_never_new(study):
    tone().save(study.folder.root / "clones/f5:v1/a.wav")
    with cloner_server() as (url, _):
        assert study.generate("f5:v1", server=url).made == 1
        assert study.generate("f5:v1", seeds=2, agree=True).made == 2
        with pytest.raises(VoicecheckError, match="on Windows"):
            study.generate("f5:v2", server=url)
