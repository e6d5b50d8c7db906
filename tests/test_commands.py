import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import LEAKY, READY, STRANGER, files_in, hiss, read_csv, silence, tone

LIST_IMPORTS = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
NO_NETWORK = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
"""
JUDGE = "--voice", "0.2", "0.8", "--pronunciation", "-0.6", "-0.2"


@pytest.fixture
def scores(tmp_path):
    (tmp_path / "scores.csv").write_text("name,voice,pronunciation\n[bold]a,0.62,-0.3\nb,,-0.6\n")
    return tmp_path / "scores.csv"


def test_judge(voicecheck, scores):
    printed = json.loads(voicecheck("judge", scores, *JUDGE, "--json").stdout)
    a, b = printed["candidates"]
    assert (printed["format"], printed["thresholds"]) == (1, {"voice": 0.7, "pronunciation": 0.7})
    assert (a["verdict"], a["confident"], a["voice"]["low"]) == ("ready", False, None)
    assert (b["verdict"], b["voice"]["ratio"], b["pronunciation"]["ratio"]) == (
        "not_measured",
        None,
        0,
    )
    assert b["clips"][0]["voice"] == {"raw": None, "ratio": None, "reason": "the cell is blank"}
    assert "[bold]a looks ready" in voicecheck("judge", scores, *JUDGE).stdout


def test_judge_reads_the_digits_of_a_japanese_keyboard(voicecheck, scores):
    scores.write_text("name,voice,pronunciation\na,０．６２,－０．３\n", encoding="utf-8")  # noqa: RUF001
    (entry,) = json.loads(voicecheck("judge", scores, *JUDGE, "--json").stdout)["candidates"]
    assert (entry["voice"]["raw"], entry["pronunciation"]["raw"]) == (0.62, -0.3)


def test_quick_commands_load_nothing_heavy(voicecheck, scores, demo):
    def imports(*arguments):
        return set(voicecheck(*arguments, prelude=LIST_IMPORTS).stderr.split())

    for arguments in (["--help"], ["judge", scores, *JUDGE]):
        assert imports(*arguments) & {"typer", "numpy", "PySide6", "torch"} == {"typer"}
    assert imports("score", demo.root) & {"numpy", "onnxruntime", "av", "PySide6"} == {"numpy"}


def test_exit_codes(voicecheck, demo, tmp_path):
    def status(*arguments):
        run = voicecheck("score", *arguments)
        assert "Traceback" not in run.stderr
        return run.returncode

    assert status(demo.root) == status(demo.root, "--require-ready", READY) == 0
    assert status(demo.root, "--require-ready", LEAKY) == 1
    assert status(demo.root, "--require-ready", READY, "--voice-threshold", "2") == 1
    assert status(demo.root, "--require-ready", "nobody") == 2
    assert status(demo.root, "--voice-threshold", "nan") == 2
    assert status(demo.root, "--pronunciation-scorer", "azure") == 2
    assert status(tmp_path / "nowhere") == 2
    assert not (tmp_path / "nowhere").exists()


def test_the_demo_says_that_it_is_synthetic_and_keeps_out_of_other_folders(
    voicecheck, demo, tmp_path
):
    printed = voicecheck("demo", demo.root, "--no-window").stdout
    assert all(
        words in printed
        for words in (
            "synthetic",
            "Ready",
            "Accent leakage",
            "Not your voice",
            "Neither",
            "Not measured",
        )
    )
    assert "not empty" in voicecheck("demo", tmp_path, "--no-window").stderr


def test_what_is_not_measured_has_a_reason_in_json_and_csv(voicecheck, bare, demo_folder, tmp_path):
    for name, clip in {"silence": silence(), "hiss": hiss(), "tone": tone()}.items():
        clip.save(bare.root / f"clones/{name}/s01.wav")
    (bare.root / "clones/untitled").mkdir()
    shutil.copy(demo_folder / f"clones/{READY}/s01.wav", bare.root / "clones/untitled/x.wav")
    printed = json.loads(
        voicecheck("score", bare.root, "--json", "--csv", tmp_path / "out.csv").stdout
    )
    causes = {
        "hiss": "no speech",
        "silence": "silent",
        "tone": "no speech",
        "untitled": "text is not known",
    }
    for entry, row in zip(printed["candidates"], read_csv(tmp_path / "out.csv"), strict=True):
        assert entry["verdict"] == row["verdict"] == "not_measured"
        assert (entry["pronunciation"]["raw"], row["pronunciation_raw"]) == (None, "")
        assert entry["pronunciation"]["reason"] == row["pronunciation_reason"]
        assert causes.pop(entry["name"]) in row["pronunciation_reason"]
    assert not causes


def test_a_missing_model_leaves_the_voice_axis_and_is_not_remembered(voicecheck, demo, tmp_path):
    offline = {
        "HF_HUB_CACHE": tmp_path / "hub",
        "HF_HUB_OFFLINE": 1,
        "VOICECHECK_CACHE": tmp_path / "cache",
    }
    run = voicecheck("score", demo.root, "--json", "--csv", tmp_path / "out.csv", **offline)
    entry = json.loads(run.stdout)["candidates"][0]
    assert (run.returncode, entry["verdict"]) == (0, "not_measured")
    assert entry["voice"]["ratio"] > 0.7
    assert "rhasspy/piper-voices" in entry["pronunciation"]["reason"]
    assert "is missing" in read_csv(tmp_path / "out.csv")[0]["pronunciation_reason"]
    # With the models on disk, the same empty cache fills without one network call.
    again = voicecheck(
        "score",
        demo.root,
        "--require-ready",
        READY,
        prelude=NO_NETWORK,
        VOICECHECK_CACHE=tmp_path / "cache",
    )
    assert again.returncode == 0


def test_a_read_only_study_scores_and_is_left_alone(voicecheck, demo):
    before = files_in(demo.root)
    demo.root.chmod(0o555)
    assert voicecheck("score", demo.root, "--require-ready", READY).returncode == 0
    assert files_in(demo.root) == before


def test_no_command_overwrites_or_renames_the_studys_own_files(voicecheck, demo):
    voicecheck("score", demo.root)
    before = files_in(demo.root)
    for command, *arguments in (
        ("score", "--csv", demo.root / "study.db"),
        ("score", "--csv", demo.root),
        ("votes", demo.root / "sentences.csv"),
        ("pair", "study.db", "s01"),
        ("pair", "../study/takes/s01.flac", "s02"),
    ):
        assert voicecheck(command, demo.root, *arguments).returncode == 2
    assert files_in(demo.root) == before


def test_several_commands_share_a_study(voicecheck, demo):
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: voicecheck("score", demo.root), range(4)))
    assert [(run.returncode, run.stderr) for run in runs] == [(0, "")] * 4
    assert len(json.loads(voicecheck("history", demo.root, "--json").stdout)) == 1


def test_from_kit_to_report(voicecheck, bare, demo_folder, tmp_path):
    def printed(command, *arguments):
        run = voicecheck(command, bare.root, *arguments)
        assert run.returncode == 0, run.stderr
        return run.stdout

    assert "meta.lst" in printed("kit", tmp_path / "kit")
    assert "Added 32 files to 4 candidates" in printed(
        "import", demo_folder / "clones", "--name", "gpu"
    )
    printed("note", f"gpu/{READY}", "--settings", "nfe=32", "--cost", "$2")
    voice, pronunciation = printed("compare", f"gpu/{READY}", f"gpu/{STRANGER}").split(
        "Pronunciation"
    )
    assert "better: +" in voice
    assert "over 8 sentences" in pronunciation
    assert f"gpu/{READY} is ready" in printed("report", tmp_path / "report.html")
    assert "(nfe=32; cost: $2)" in printed("history")


def test_check(voicecheck, demo):
    def check(name, text, *more):
        clip = demo.root / "clones" / name / "s01.wav"
        return voicecheck("check", demo.root, clip, "--text", text, *more)

    texts = demo.sentences()
    good, other_words = check(READY, texts["s01"], "--json"), check(READY, texts["s02"])
    printed = json.loads(good.stdout)
    assert (good.returncode, printed["passed"], printed["verdict"]) == (0, True, "ready")
    assert (printed["faults"], printed["voice"]["ratio"] > 0.7) == ([], True)
    assert other_words.returncode == 1
    assert other_words.stdout.startswith("Fails:") and "words" in other_words.stdout
    for bad in (check("nobody", texts["s01"]), check(READY, " ")):
        assert (bad.returncode, bad.stdout, "Traceback" in bad.stderr) == (2, "", False)


def test_from_a_note_to_a_decision_whose_evidence_changes(voicecheck, demo):
    def run(command, *arguments):
        done = voicecheck(command, demo.root, *arguments)
        assert done.returncode == 0, done.stderr
        return done

    assert "kept as text" in run("note", STRANGER, "--method", "zero-shot", "--cost", "$1-2").stderr
    run("note", READY, "--method", "trained", "--cost", "10,000 yen")
    assert "That day: Ready" in run("decide", READY, "--why", "It is me").stdout
    printed = json.loads(run("score", "--json").stdout)
    assert printed["headline"].startswith(f"Only training reached it: {READY} is ready, at 10,000")
    assert (printed["decision"]["name"], printed["decision"]["changes"]) == (READY, [])
    shutil.rmtree(demo.root / "clones" / READY)
    assert "The evidence has changed since" in run("score").stdout.splitlines()[2]
    newest, before, *_ = (e["number"] for e in json.loads(run("history", "--json").stdout))
    assert run("history", "--between", before, newest).stdout == f"Removed: {READY}.\n"
    assert voicecheck("decide", demo.root, READY).returncode == 2
