"""Tests use the real models. All speech is synthesised, and nothing touches the user's files."""

import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("VOICECHECK_CACHE", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name)))
        if kept := os.environ.get("VOICECHECK_TEST_CACHE"):  # Quicker, but it can hide faults.
            patch.setenv("VOICECHECK_CACHE", kept)
        for name in ("AZURE_SPEECH_KEY", "AZURE_SPEECH_ENDPOINT", "VOICECHECK_API_KEY"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def meter():
    from voicecheck.measure.meter import Meter
    from voicecheck.measure.scorers import Scorers

    return Meter(Scorers())


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory, meter):
    """The demo, already scored. Copy it before changing it."""
    from voicecheck.study.demo import build_demo
    from voicecheck.study.scoring import score_study
    from voicecheck.support.work import Control

    study = build_demo(tmp_path_factory.mktemp("demo"), Control())
    score_study(study, meter)
    return study.root


@pytest.fixture
def demo(demo_folder, tmp_path):
    from voicecheck.study.folder import StudyFolder

    return StudyFolder.open(shutil.copytree(demo_folder, tmp_path / "study"))


@pytest.fixture
def bare(demo):
    """The demo's reference and takes, with no clones."""
    shutil.rmtree(demo.root / "clones")
    return demo


@pytest.fixture
def voicecheck():
    def run(*arguments, prelude="", **environment):
        program = f"{prelude}\nfrom voicecheck.cli.app import main\nmain()"
        return subprocess.run(
            [sys.executable, "-c", program, *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in environment.items()},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run
