"""The voice projections and the cohort."""

import zlib
from dataclasses import replace

import numpy as np

from lab.tools import by_speaker, discriminant, each, scatter, speech_or_none
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.measure.sound.rooms import random_room
from voicecheck.measure.sound.speech import RATE, Speech
from voicecheck.measure.voice import built_in

# Played faster or slower, a speaker becomes another: three times the people to fit on.
SPEEDS = (1.0, 0.9, 1.1)
ROOMS = 7
COHORT_CONDITIONS = 3
# Per view: its inputs, the weight of what is said against the room, shrinkage, and size.
# What is said weighs little, because a verdict averages it away and does not average the room.
VIEWS = dict(zip(built_in.VIEWS, [(256, 0.05, 0.1, 90), (512, 0.15, 0.05, 110)], strict=True))


def hear(job):
    """Window features for each passage of a speaker, as recorded and then in each room."""
    utterances, speed = job
    shift = round(speed * 100)
    passages = (
        [utterances[(k + shift) % 5 :: 5] for k in (0, 1)] if utterances[1:] else [utterances]
    )
    heard = []
    for number, passage in enumerate(passages):
        clips = (Clip(decode(u.path).at_rate(RATE).samples, round(RATE * speed)) for u in passage)
        parts = list(filter(None, map(speech_or_none, clips)))
        samples, active = zip(*((part.samples, part.active) for part in parts), strict=True)
        speech = Speech(np.concatenate(samples), np.concatenate(active), 0)
        seed = zlib.crc32(f"{passage[0].speaker} {speed} {number}".encode())
        # Fitting on dull rooms too cost more in ordinary ones than it gained in those.
        drawn = (replace(random_room(seed + k), tilt_db=0) for k in range(ROOMS))
        rooms = [speech.heard_as(room.record(speech.clip)) for room in drawn]
        heard.append([built_in.window_features(one) for one in (speech, *rooms)])
    return heard


def fit(utterances):
    jobs = [(own, speed) for own in by_speaker(utterances).values() for speed in SPEEDS]
    people = each(hear, jobs, "Hearing voices in rooms")
    means = [np.array([[w.mean(axis=0) for w in passage] for passage in p]) for p in people]
    centres = np.array([person.mean(axis=(0, 1)) for person in means])
    # Readers outnumber learners four to one, and our users are learners.
    centre = np.average(centres, axis=0, weights=[3 if own[0].learner else 1 for own, _ in jobs])
    between = scatter([centres - centre])
    rooms = scatter(passage - passage.mean(axis=0) for person in means for passage in person)
    content = scatter(w - w.mean(axis=0) for p in people for passage in p for w in passage[:2])
    scale = np.repeat(np.sqrt(content.diagonal().reshape(2, -1).mean(axis=1)), 256)
    fitted = {"centre": centre.astype(np.float32)}
    for view, (inputs, weight, shrinkage, size) in VIEWS.items():
        wanted, unwanted = (
            (matrix / np.outer(scale, scale))[:inputs, :inputs]
            for matrix in (between, rooms + weight * content)
        )
        projection = discriminant(wanted, unwanted, shrinkage, size) / scale[:inputs, None]
        fitted[view] = (projection / np.abs(projection).max()).astype(np.float16)
    cohort = [
        [
            built_in.project(windows, fitted).mean(axis=0)
            for windows in person[0][:COHORT_CONDITIONS]
        ]
        for person, (_, speed) in zip(people, jobs, strict=True)
        if speed == 1
    ]
    return fitted | {"cohort": np.array(cohort, np.float16)}
