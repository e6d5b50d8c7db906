"""Whole verdicts for held-out adults, through the code that the window uses.

Nobody here has a clone, so real people stand in: the user's own later readings from another
room, and strangers of the same sex from the user's room. A learner's `ready` cannot be made.
"""

import tempfile
from pathlib import Path

from lab import other_rooms
from lab.check_voice import CLEAN, in_room
from lab.tools import by_speaker, share
from voicecheck.audio.decode import decode
from voicecheck.core.verdict import QUADRANTS
from voicecheck.study.folder import Study
from voicecheck.study.scoring import score_study

CLIPS = 5


def check(utterances, meter):
    people = list(by_speaker(u for u in utterances if u.adult).values())
    rooms = list(other_rooms.ROOMS)
    outcomes = []
    for number, user in enumerate(people):
        mine, elsewhere = (CLEAN, rooms[number // 2 % len(rooms)])[:: 1 if number % 2 else -1]
        strangers = [p for p in people[number + 1 :] + people[:number] if p[0].sex == user[0].sex]
        clones = {"own": (user, elsewhere)}
        for name, learner in (("learner", True), ("native", False)):
            clones[name] = next(p for p in strangers if p[0].learner == learner), mine
        files = {f"takes/{u.path.stem}.flac": (u, mine) for u in user[: len(user) // 2]}
        for name, (person, room) in clones.items():
            files |= {f"clones/{name}/{u.path.stem}.flac": (u, room) for u in person[-CLIPS:]}
        with tempfile.TemporaryDirectory() as folder:
            for file, (utterance, room) in files.items():
                in_room(decode(utterance.path), room).save(Path(folder, file))
            study = Study.open(Path(folder))
            study.set_sentences({u.path.stem: u.text for u, _ in files.values()})
            judged = score_study(study, meter).judgements
        for name, (person, _) in clones.items():
            expected = QUADRANTS[name == "own", not person[0].learner]
            outcomes.append((name, judged[name].verdict == expected))
    figures = {"Verdicts for other speakers and rooms": share(right for _, right in outcomes)}
    for name in clones:
        figures[f"  {name}"] = share(right for kind, right in outcomes if kind == name)
    return figures
