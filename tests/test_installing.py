"""The wheel, the set-up scripts, and starting on systems that lack something."""

import os
import queue
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
CHECK = runpy.run_path(str(ROOT / "scripts/check_python.py"))
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux")


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    from hatchling.builders.wheel import WheelBuilder

    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    files = (p for p in (ROOT / "voicecheck").rglob("*") if p.is_file() and p.suffix != ".pyc")
    wanted = {path.relative_to(ROOT).as_posix() for path in files}
    assert {".sql", ".npz", ".csv", ".typed"} <= {Path(name).suffix for name in wanted}
    with zipfile.ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) == set()


def test_the_pinned_list_has_every_dependency_and_no_torch():
    lines = (ROOT / "scripts/constraints.txt").read_text().splitlines()
    pinned = {Requirement(line).name for line in lines}
    needed = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]}
    assert needed - pinned == set()
    assert not pinned & {"torch", "librosa", "webrtcvad"}


def test_the_readme_the_package_and_set_up_name_the_same_pythons():
    allowed = [n for n in range(30) if f"3.{n}" in SpecifierSet(PROJECT["requires-python"])]
    assert (allowed[0], allowed[-1]) == (CHECK["OLDEST"], CHECK["NEWEST"])
    assert f"CPython 3.{allowed[0]} to 3.{allowed[-1]}" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize(
    ("minor", "system", "machine", "release", "obstacle"),
    [
        (14, "linux", "x86_64", "2.35", None),
        (15, "linux", "x86_64", "2.41", "3.11 to 3.14"),
        (10, "linux", "x86_64", "2.35", "3.11 to 3.14"),
        (12, "linux", "x86_64", "2.31", "glibc 2.34"),
        (12, "linux", "aarch64", "2.36", "glibc 2.39"),
        (12, "linux", "armv7l", "2.41", "64-bit"),
        (12, "darwin", "arm64", "15.1", None),
        (12, "darwin", "arm64", "13.6", "macOS 14"),
        (12, "darwin", "x86_64", "15.1", "Apple silicon"),
    ],
)
def test_a_system_without_wheels_is_told_why(minor, system, machine, release, obstacle):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("platform.machine", lambda: machine)
        patch.setattr("platform.libc_ver", lambda: ("glibc", release))
        patch.setattr("platform.mac_ver", lambda: (release, (), machine))
        patch.setattr("sysconfig.get_config_var", lambda _: None)
        patch.setattr(sys, "platform", system)
        patch.setattr(sys, "version_info", (3, minor, 0))
        found = CHECK["obstacle"]()
    assert (obstacle in found) if obstacle else (found is None)


def shell(tmp_path, commands, programs):
    """Run set-up's functions on a system that has only these programs and a few shell tools."""
    (tmp_path / "bin").mkdir()
    for tool in ("dirname", "sort", "cut", "sed"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    for name, body in programs.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    return subprocess.run(
        [shutil.which("bash"), "-euo", "pipefail", "-c", f"source scripts/setup.sh; {commands}"],
        cwd=ROOT,
        env={"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )


@linux_only
def test_set_up_passes_over_an_unsuitable_python_for_one_of_pyenv(tmp_path):
    new, old = ".pyenv/versions/3.13.0/bin/python3", ".pyenv/versions/3.12.1/bin/python3"
    programs = {"bin/python3": "exit 1", new: "echo 13", old: "echo 12"}
    done = shell(tmp_path, "choose_python; supported_pythons", programs)
    assert done.stdout.splitlines() == [str(tmp_path / name) for name in (old, old, new)]


@linux_only
def test_set_up_says_when_no_python_will_do(tmp_path):
    done = shell(tmp_path, "make_venv", {"bin/python3": "echo too new >&2; exit 1"})
    assert done.returncode == 1
    assert done.stderr.startswith("too new\nNo suitable Python")


@linux_only
@pytest.mark.parametrize(("fonts", "installs"), [("true", True), ("echo Gothic.ttf", False)])
def test_set_up_installs_a_cjk_font_where_there_is_none(tmp_path, fonts, installs):
    stand_ins = "venv_is_usable() { :; }; install_pinned() { :; }"
    commands = f'{stand_ins}; install_system_packages() {{ echo "$@"; }}; set_up_app'
    packages = shell(tmp_path, commands, {"bin/fc-list": fonts}).stdout.split()
    assert "libportaudio2" in packages
    assert ("fonts-noto-cjk" in packages) == installs


@linux_only
def test_a_broken_x11_library_is_named(voicecheck, tmp_path):
    (tmp_path / "libxcb-icccm.so.4").touch()
    done = voicecheck(QT_QPA_PLATFORM="xcb", DISPLAY="", LD_LIBRARY_PATH=tmp_path)
    assert done.returncode == 2
    assert "needs a system library" in done.stderr
    assert "libxcb-icccm" in done.stderr
    assert "cursor" not in done.stderr


@linux_only
def test_a_missing_display_is_not_blamed_on_a_library(voicecheck):
    done = voicecheck(QT_QPA_PLATFORM="xcb", DISPLAY="")
    assert done.returncode == 2
    assert "could not connect to display" in done.stderr
    assert "cursor" not in done.stderr


@linux_only
def test_the_worker_never_waits_on_standard_input():
    """On Windows, a pending read of it would hang the first import of SciPy."""
    from voicecheck.worker.jobs.importing import Import
    from voicecheck.worker.process import WorkerProcess

    worker, replies = WorkerProcess(), queue.SimpleQueue()
    worker.listen(replies.put)
    try:
        worker.send(1, Import(ROOT / "no such study", (), "clones", "x", False))
        assert replies.get(timeout=60)[:2] == (1, "failed")
        assert Path(f"/proc/{worker.pid}/fd/0").readlink() == Path(os.devnull)
    finally:
        worker.close()
