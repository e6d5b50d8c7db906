"""The Python API, as its manual shows it."""

import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cloner_mock import cloner_server
from helpers import LEAKY, READY, files_in

import voicecheck as api

MANUAL = Path(__file__).parent.parent / "docs/python.md"
PROCESS_STATE = """
import gc, logging, os, signal, sys, threading
def state():
    log = logging.getLogger("voicecheck")
    return (
        list(logging.root.handlers), logging.root.level, list(log.handlers), log.level,
        [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        threading.active_count(), sys.getswitchinterval(), gc.get_threshold(), sys.excepthook,
        os.getcwd(), sys.stdout, sys.stdin,
    )
"""


def run_python(program, *arguments):
    command = [sys.executable, "-c", PROCESS_STATE + program, *map(str, arguments)]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_importing_loads_and_changes_nothing():
    printed = run_python("""
import importlib, typing
before, modules, environment = state(), set(sys.modules), dict(os.environ)
import voicecheck
print(*set(sys.modules) - modules)
voicecheck.judge([("a", 1, 1)], voice=(0, 1), pronunciation=(0, 1)).to_json()
print(*{name.partition(".")[0] for name in set(sys.modules) - modules} - sys.stdlib_module_names)
assert (state(), dict(os.environ)) == (before, environment)
""")
    assert printed.splitlines() == ["voicecheck", "voicecheck"]


def test_scoring_and_checking_leave_the_process_as_it_was(demo):
    program = """
import numpy, threadpoolctl, voicecheck
threadpoolctl.threadpool_limits(2)
def limits():
    return {pool["filepath"]: pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
before, threads = state(), limits()
study = voicecheck.Study(sys.argv[1])
study.score()
assert study.check(sys.argv[2], study.folder.sentences()["s01"]).passed
assert state() == before and threads and threads.items() <= limits().items()
"""
    assert run_python(program, demo.root, demo.root / f"clones/{READY}/s01.wav") == ""


def test_every_public_name_is_there():
    assert {"Study", "Panel", "judge"} <= set(api.__all__) <= set(dir(api))
    assert all(getattr(api, name).__name__ == name for name in api.__all__)
    assert not hasattr(api, "nothing")


def test_the_manuals_examples(demo_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VOICECHECK_CLONERS", str(tmp_path / "cloners.toml"))
    shutil.copytree(demo_folder, "my-study")
    good = shutil.copytree(demo_folder / "clones" / READY, Path("outputs"))
    shutil.copytree(demo_folder, "export/aiko", ignore=shutil.ignore_patterns("clones"))
    ids = {text: id_ for id_, text in api.Study("my-study").folder.sentences().items()}
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    with cloner_server(lambda r: (good / f"{ids[r.fields['text']]}.wav").read_bytes()) as (url, _):
        for example in examples:
            exec(re.sub(r'http://[^"]+', url, example), names)
    assert (names["fish"].ready, names["effect"].ignored) == (1, True)
    assert all(map(Path.exists, map(Path, ["audio/lesson1.wav", "decision.html", "panel.html"])))


def test_the_typed_result_has_what_the_json_has(demo, voicecheck):
    result = api.Study(demo.root).score()
    printed = json.loads(voicecheck("score", demo.root, "--json").stdout)
    assert printed.keys() == result.to_json().keys()
    assert all(hasattr(result, key) for key in printed.keys() - {"format"})
    for entry, candidate in zip(printed["candidates"], result.candidates, strict=True):
        assert all(hasattr(candidate, key) for key in entry)
        assert all(hasattr(candidate.clips[0], key) for key in entry["clips"][0])
        assert (entry["name"], entry["verdict"]) == (candidate.name, candidate.verdict)
        voice = {key: getattr(candidate.voice, key) for key in entry["voice"]}
        assert entry["voice"] == pytest.approx(voice, abs=1e-4)


def test_a_typed_result_follows_new_thresholds_and_names_its_candidates():
    result = api.judge([("a", 0.8, 0.8)], voice=(0, 1), pronunciation=(0, 1))
    stricter = result.at({"voice": 0.9})["a"]
    assert (result["a"].verdict, stricter.verdict) == ("ready", "not_your_voice")
    assert stricter.clips[0].verdict == "not_your_voice"
    with pytest.raises(api.VoicecheckError, match="no candidate “b”; there are: a"):
        result["b"]
    with pytest.raises(api.VoicecheckError, match="finite"):
        api.judge([], voice=(0, 1), pronunciation=(0, 1), voice_threshold=float("nan"))


def test_check_from_several_threads_writes_nothing(demo):
    study, before = api.Study(demo.root), files_in(demo.root)
    clips = [demo.root / "clones" / name / "s01.wav" for name in (READY, LEAKY)] * 2
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda clip: study.check(clip, demo.sentences()["s01"]), clips))
    assert [checked.passed for checked in found] == [True, False] * 2
    assert found[:2] == found[2:]
    assert files_in(demo.root) == before
