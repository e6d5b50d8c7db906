import json
import shlex
import sys
import threading

import psutil
import pytest
from helpers import files_in, local_server, tone

from voicecheck.audio.decode import decode
from voicecheck.cloning.cloners import Command, Server
from voicecheck.cloning.generate import generate, parse_grid
from voicecheck.measure.networks import piper
from voicecheck.measure.networks.runtime import hub_file
from voicecheck.study.scoring import score_study
from voicecheck.support.errors import Cancelled, VoicecheckError
from voicecheck.support.work import Control

PYTHON = shlex.quote(sys.executable)


def script(tmp_path, code, arguments="{text} {output}", timeout=60):
    (tmp_path / "cloner.py").write_text("import shutil, subprocess, sys, time\n" + code)
    return Command(f"{PYTHON} {shlex.quote(str(tmp_path / 'cloner.py'))} {arguments}", timeout)


def test_pipers_own_command_line_over_a_grid(bare, meter):
    bare.set_sentences(dict(list(bare.sentences().items())[:2]))
    model = shlex.quote(str(hub_file(piper.REPOSITORY, piper.model_file("john"))))
    command = Command(f"{PYTHON} -m piper -m {model} -f {{output}} --length-scale {{pace}}", 120)
    outcome = generate(bare, "piper", command, parse_grid(["pace=1.0,1.4"]), Control())
    assert (outcome.made, outcome.failures) == (4, [])
    quick, slow = (decode(bare.root / f"clones/piper/pace={p}/s01.wav") for p in ("1.0", "1.4"))
    assert slow.seconds > quick.seconds
    assert bare.database.details()["piper/pace=1.4"].settings == {"pace": "1.4"}
    assert len(score_study(bare, meter).points) == 2


def test_a_sentence_is_only_ever_one_argument(bare, tmp_path):
    text = 'It\'s "$(touch x)"; {output} & `more`'
    bare.set_sentences({"a": text})
    code = f"assert sys.argv[1] == {text!r}\nshutil.copy(sys.argv[3], sys.argv[2])"
    cloner = script(tmp_path, code, "{text} {output} {reference}")
    assert generate(bare, "x", cloner, {}, Control()).made == 1


def test_one_failure_stops_nothing_and_a_second_run_resumes(bare, tmp_path):
    copy = "shutil.copy(sys.argv[3], sys.argv[2])"
    failing = f"if 'November' in sys.argv[1]: sys.exit('out of memory')\n{copy}"
    first, second = (
        generate(bare, "x", script(tmp_path, code, "{text} {output} {reference}"), {}, Control())
        for code in (failing, copy)
    )
    assert (first.made, first.failures) == (
        7,
        ["x, s03: the command ended with status 1: out of memory"],
    )
    assert (second.made, second.already_there) == (1, 7)


def test_a_timeout_or_a_cancel_ends_the_cloner_and_its_children(bare, tmp_path):
    bare.set_sentences({"a": "One."})
    pid = tmp_path / "pid"
    code = (
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
        f"print(child.pid, file=open({str(pid)!r}, 'w'), flush=True)\ntime.sleep(99)"
    )
    assert (
        "more than 2 s"
        in generate(bare, "x", script(tmp_path, code, timeout=2), {}, Control()).failures[0]
    )
    children = [p for p in psutil.process_iter(["status"]) if p.pid == int(pid.read_text())]
    assert all(child.info["status"] == psutil.STATUS_ZOMBIE for child in children)
    control = Control()
    threading.Timer(0.3, control.cancel.set).start()
    with pytest.raises(Cancelled):
        generate(bare, "x", script(tmp_path, code), {}, control)


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("tts {text}", "must use {output}"),
        ("tts {txt} {output}", "{txt}"),
        ("tts {text} > {output}", "needs a shell"),
    ],
)
def test_a_command_is_checked_before_it_runs(bare, template, cause):
    with pytest.raises(VoicecheckError, match=cause):
        generate(bare, "x", Command(template, 1), {}, Control())


def test_a_server_gets_the_key_and_the_study_does_not(bare, monkeypatch):
    def speak(path, headers, body):
        return (200, b'{"error": 1}') if b"November" in body else (200, tone().encoded("wav"))

    monkeypatch.setenv("VOICECHECK_API_KEY", "secret-key")
    grid = parse_grid(["model=tts-1", "voice=1", "speed=0.9,1.1"])
    with local_server(speak) as (url, asked):
        outcome = generate(bare, "api", Server(url + "/v1", 5), grid, Control())
        with pytest.raises(VoicecheckError, match="other settings"):
            generate(bare, "api", Server(url, 5), grid | {"model": ["tts-2"]}, Control())
    path, headers, body = asked[0]
    assert (outcome.made, len(outcome.failures)) == (14, 2)
    assert (path, headers["Authorization"]) == ("/v1/audio/speech", "Bearer secret-key")
    fields = {"model": "tts-1", "voice": "1", "speed": 0.9, "response_format": "wav"}
    assert json.loads(body) == fields | {"input": bare.sentences()["s01"]}
    assert not any(b"secret-key" in content for content in files_in(bare.root).values())
