"""Records, imports, votes and scores without end, and prints each thing once it is done."""

import sys
import time
from itertools import count
from pathlib import Path

import numpy as np

from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.listening import sittings
from voicecheck.listening.blind import Answer, Kind
from voicecheck.measure.meter import Meter
from voicecheck.measure.scorers import Scorers
from voicecheck.present import history
from voicecheck.study.folder import StudyFolder
from voicecheck.study.importing.copying import import_audio
from voicecheck.study.recordings import Recording
from voicecheck.study.scoring import score_study
from voicecheck.support.work import Control

RATE = 16_000


def done(*words):
    print(*words, flush=True)


def record():
    block = np.full(RATE // 10, 0.1, np.float32)
    for number in count():
        recording = Recording(study, f"takes/new{number}", RATE)
        for tenths in range(1, 21):
            recording.write(block)
            done("spoken", f"new{number}", tenths / 10)
            time.sleep(0.001)
        recording.finish(Clip(np.tile(block, 20), RATE), [])


def import_takes():
    for number in count():
        import_audio(study, [study.root / "takes"], meter, Control(), name=f"new{number}")
        done("imported", f"new{number}")


def vote():
    names = [candidate.name for candidate in result.candidates[:2]]
    sitting = sittings.start(study.database, result, Kind.ABX, None, names, 5000, "Mei")
    while True:
        sitting.vote(study.database, Answer.A, sitting.clips(result))
        done("voted")


def score():
    take = decode(study.root / "takes/s01.flac")
    while True:
        noise = np.random.default_rng().normal(0, 1e-4, len(take.samples))
        Clip(take.samples + noise, take.rate).save(study.root / "clones/new/s01.wav")
        history.record(study.database, score_study(study, meter))
        done("scored")


if __name__ == "__main__":
    study, meter = StudyFolder.open(Path(sys.argv[1])), Meter(Scorers())
    result = score_study(study, meter)
    {"record": record, "import": import_takes, "vote": vote, "score": score}[sys.argv[2]]()
