"""Cloners that are programs."""

import shlex
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from cloner_mock import PYTHON, script
from helpers import files_in

from voicecheck import VoicecheckError
from voicecheck.audio.decode import decode
from voicecheck.cloning import runs
from voicecheck.measure.networks import piper
from voicecheck.measure.networks.runtime import hub_file
from voicecheck.support.errors import Cancelled
from voicecheck.support.work import Control

COPY, COPYING = "shutil.copy(sys.argv[3], sys.argv[2])", "{text} {output} {reference}"


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def stuck(tmp_path):
    """A cloner that starts a child, and writes down its id and the reference's path."""
    code = (
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
        f"print(child.pid, sys.argv[3], file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True)\n"
        "time.sleep(99)"
    )
    return script(tmp_path, code, COPYING)


def test_pipers_own_command_line_over_a_grid_ends_in_verdicts(bare, voicecheck):
    bare.set_sentences(dict(list(bare.sentences().items())[:2]))
    model = shlex.quote(str(hub_file(piper.REPOSITORY, piper.model_file("john"))))
    command = f"{PYTHON} -m piper -m {model} -f {{output}} --length-scale {{pace}}"
    done = voicecheck(
        "generate", bare.root, "--name=p", "--command", command, "--grid=pace=1.0,1.2"
    )
    assert (done.returncode, done.stdout.partition("\n")[0]) == (0, "Made 4 clips.")
    assert bare.database.details()["p/pace=1.2"].settings == {"pace": "1.2"}
    assert "p/pace=1.2" in done.stdout.partition("Verdict")[2]


def test_a_sentence_is_only_ever_one_argument(study, tmp_path):
    text = 'It\'s "$(touch x)"; {output} & `more`'
    study.folder.set_sentences({"a": text})
    command = script(tmp_path, f"assert sys.argv[1] == {text!r}\n{COPY}", COPYING)
    assert study.generate("x", command=command).made == 1


def test_python_reads_the_sentence_as_utf_8_whatever_its_locale(study, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    study.folder.set_sentences({"a": "It’s a café."})
    code = f"assert input() == {'It’s a café.'!a}\n{COPY}"
    assert (
        study.generate("x", command=script(tmp_path, code, "{id} {output} {reference}")).made == 1
    )


def test_a_batch_file_is_never_given_text_that_its_shell_could_run(study):
    with pytest.raises(VoicecheckError, match="batch file"):
        study.generate("x", command="clone.BAT {text} {output}")
    outcome = study.generate("x", command="clone.cmd {mood} {output}", grid={"mood": "a&b"})
    assert "“&” cannot safely be passed" in outcome.failures[0]


def test_a_converter_is_given_the_model_reading(study, tmp_path, meter):
    command = script(tmp_path, COPY, "{reference} {output} {model_reading}")
    assert study.generate("vc", command=command).made == 2
    converted = decode(study.folder.root / "clones/vc/b.wav")
    assert converted.samples == pytest.approx(
        meter.model_reading("The second one.").samples, abs=1e-3
    )


def test_one_failure_stops_nothing_and_a_second_run_resumes(study, tmp_path):
    failing = f"if 'second' in sys.argv[1]: sys.exit('out of memory')\n{COPY}"
    first, second = (
        study.generate("x", command=script(tmp_path, code, COPYING)) for code in (failing, COPY)
    )
    assert first.failures == ["x, b: the command ended with status 1: out of memory"]
    assert (first.made, second.made, second.already_there) == (1, 1, 1)


def test_a_changed_command_makes_its_clips_again(study, tmp_path):
    command = script(tmp_path, COPY, COPYING)
    study.generate("x", command=f"{command} --model a")
    outcome = study.generate("x", command=f"{command} --model b")
    assert (outcome.made, outcome.stale) == (2, 2)


def test_a_timeout_or_a_cancel_ends_the_cloner_and_its_children(study, tmp_path):
    study.folder.set_sentences({"a": "One."})
    assert "more than 3 s" in study.generate("x", command=stuck(tmp_path), timeout=3).failures[0]
    until(lambda: has_ended(int((tmp_path / "pid").read_text().split()[0])))
    control = Control()
    threading.Timer(0.3, control.cancel.set).start()
    with pytest.raises(Cancelled):
        study.generate("x", command=stuck(tmp_path), control=control)


def test_the_next_start_clears_up_after_a_kill(study, tmp_path, voicecheck):
    arguments = (
        "generate",
        study.folder.root,
        "--name=x",
        "--no-score",
        "--command",
        stuck(tmp_path),
    )
    noted = tmp_path / "pid"
    with subprocess.Popen([sys.executable, "-m", "voicecheck", *arguments]) as run:
        until(lambda: noted.exists() and noted.read_text())
        child, reference = noted.read_text().strip().split(" ", 1)
        runs.clear_leftovers()
        assert Path(reference).exists(), "a live run is left alone"
        assert runs.is_running(study.folder.root)
        with pytest.raises(VoicecheckError, match="another run"):
            study.generate("x", command=stuck(tmp_path))
        run.kill()
    assert not has_ended(int(child))
    assert not runs.is_running(study.folder.root)
    assert voicecheck("--help").returncode == 0
    until(lambda: has_ended(int(child)))
    assert not Path(reference).exists()


def test_a_command_is_stored_only_on_request_and_never_with_a_key(study, tmp_path, monkeypatch):
    command = script(tmp_path, COPY, COPYING + " --key hunter2")
    study.generate("x", command=command)
    assert not any(b"hunter2" in content for content in files_in(study.folder.root).values())
    with pytest.raises(VoicecheckError, match="was not stored"):
        study.generate("x", agree=True)
    monkeypatch.setenv("VOICECHECK_API_KEY", "hunter2")
    with pytest.raises(VoicecheckError, match="would store the key"):
        study.generate("x", command=command, remember=True)
    monkeypatch.delenv("VOICECHECK_API_KEY")
    study.generate("x", command=command, remember=True)
    assert study.generate("x", seeds=2, agree=True).made == 2


@pytest.mark.parametrize(
    ("template", "grid", "cause"),
    [
        ("tts {text}", {}, "must use {output}"),
        ("tts {txt} {output}", {}, "{txt}"),
        ("tts {text} > {output}", {}, "needs a shell"),
        ("tts {output}", {"steps": 1}, "must use {steps}"),
        ("tts {output}", {"reference": "mine"}, "not given the reference"),
        ("tts {output} {text}", {"text": "x"}, "already in use"),
        ("tts {output} {api_key}", {"api_key": "x"}, "environment variable"),
        (" ", {}, "give the command"),
    ],
)
def test_a_command_is_checked_before_it_runs(study, template, grid, cause):
    with pytest.raises(VoicecheckError, match=cause):
        study.generate("x", command=template, grid=grid)
