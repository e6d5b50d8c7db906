"""Whole verdicts for held-out adult learners, through the code that the window uses.

Nobody here has a clone, so others stand in, and a `ready` answer cannot be made.
"""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from piper import PiperVoice, SynthesisConfig

from lab import other_rooms
from lab.check_voice import CLEAN, in_room
from lab.tools import by_speaker, share
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.core.verdict import Verdict
from voicecheck.measure.networks import piper
from voicecheck.measure.networks.runtime import hub_file
from voicecheck.study.folder import StudyFolder
from voicecheck.study.scoring import score_study

CLIPS = 5
BRITISH_VOICE = "en/en_GB/cori/high/en_GB-cori-high.onnx"
EXPECTED = {
    "own later readings, from another room": Verdict.ACCENT_LEAKAGE,
    "another learner, in the user's room": Verdict.NEITHER,
    "a British synthetic voice, in the user's room": Verdict.NOT_YOUR_VOICE,
}
# LibriSpeech's test-other readers, whose first languages are not recorded: no known answer.
READER = "an audiobook reader"


@cache
def british_voice():
    return PiperVoice.load(*(hub_file(piper.REPOSITORY, BRITISH_VOICE + e) for e in ("", ".json")))


def british(text):
    steady = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)
    chunks = list(british_voice().synthesize(text, steady))
    return Clip(np.concatenate([c.audio_float_array for c in chunks]), chunks[0].sample_rate)


def synthetic(utterance):
    return british(utterance.text + ".")


def real(utterance):
    return decode(utterance.path)


def judge(files, meter):
    """`files` maps a folder of the study to (utterances, how each sounds, room)."""
    with tempfile.TemporaryDirectory() as root:
        for folder, (utterances, sound, room) in files.items():
            for u in utterances:
                in_room(sound(u), room).save(Path(root, folder, f"{u.path.stem}.flac"))
        study = StudyFolder.open(Path(root))
        study.set_sentences({u.path.stem: u.text for own, *_ in files.values() for u in own})
        return score_study(study, meter).judgements


def check(utterances, meter):
    people = list(by_speaker(u for u in utterances if u.adult).values())
    learners, readers = ([p for p in people if p[0].learner == kind] for kind in (True, False))
    rooms = list(other_rooms.ROOMS)
    verdicts = []
    for number, user in enumerate(learners):
        mine, elsewhere = (CLEAN, rooms[number // 2 % len(rooms)])[:: 1 if number % 2 else -1]
        stranger = next(p for p in learners[number + 1 :] + learners if p[0].sex == user[0].sex)
        clones = [
            (user[-CLIPS:], real, elsewhere),
            (stranger[-CLIPS:], real, mine),
            (user[:CLIPS], synthetic, mine),
            (readers[number % len(readers)][-CLIPS:], real, CLEAN),
        ]
        files = {f"clones/{n}": c for n, c in zip([*EXPECTED, READER], clones, strict=True)}
        judged = judge(files | {"takes": (user[:10], real, mine)}, meter)
        verdicts.append({name: one.verdict for name, one in judged.items()})
    right = {name: [found[name] is known for found in verdicts] for name, known in EXPECTED.items()}
    return {
        "Verdicts for other speakers and rooms": share(np.ravel(list(right.values()))),
        **{f"  {name}": share(outcomes) for name, outcomes in right.items()},
        "Audiobook readers pass on pronunciation": share(
            found[READER] in (Verdict.READY, Verdict.NOT_YOUR_VOICE) for found in verdicts
        ),
    }
