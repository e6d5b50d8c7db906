"""kill -9 at random moments. Set VOICECHECK_KILLS for more of them in each activity."""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import READY, files_in

from voicecheck.audio.decode import decode
from voicecheck.listening import sittings
from voicecheck.present import history
from voicecheck.study import recordings
from voicecheck.study.folder import StudyFolder
from voicecheck.study.scoring import score_study


@pytest.mark.parametrize("moment", range(int(os.environ.get("VOICECHECK_KILLS", "2"))))
@pytest.mark.parametrize("activity", ["record", "import", "vote", "score"])
def test_nothing_finished_is_lost(demo, meter, activity, moment):
    takes = files_in(demo.root / "takes")
    command = [sys.executable, Path(__file__).with_name("busy_user.py"), demo.root, activity]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as user:
        first = user.stdout.readline()
        time.sleep(random.Random(f"{activity}{moment}").uniform(0, 0.3))
        user.kill()
        told = [line.split() for line in [first, *user.stdout] if line.endswith("\n")]
    assert told
    assert user.returncode == -signal.SIGKILL, "it had stopped by itself"
    study = StudyFolder.open(demo.root)
    recordings.recover(study)
    assert study.notice is None
    assert takes.items() <= files_in(demo.root / "takes").items()
    if activity == "record":
        for name, seconds in {name: float(seconds) for _, name, seconds in told}.items():
            assert decode(demo.root / f"takes/{name}.flac").seconds >= seconds
    elif activity == "import":
        assert all(files_in(demo.root / "clones" / name) == takes for _, name in told)
        copies = [
            e.path.read_bytes() for e in study.contents().entries if e.group.startswith("new")
        ]
        assert set(copies) <= set(takes.values())
    elif activity == "vote":
        assert len(sittings.sittings(study.database)[0].votes) >= len(told)
    else:
        assert len(history.entries(study.database)) >= len(told)
        assert score_study(study, meter).judgements[READY].verdict == "ready"
