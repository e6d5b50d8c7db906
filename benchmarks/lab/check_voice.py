"""The voice axis on held-out adults, in rooms that nothing was fitted in."""

from statistics import fmean

import numpy as np

from lab import other_rooms
from lab.tools import by_speaker, each, share, speech_or_none
from voicecheck.audio.decode import decode
from voicecheck.core.ruler import DEFAULT_THRESHOLD, passes

CLEAN = "clean"
ROOMS = list(other_rooms.ROOMS)


def in_room(clip, room):
    return clip if room == CLEAN else other_rooms.record(clip, room)


class Person:
    """The first half of their clips, up to eight, are takes. The next eight play the clone."""

    def __init__(self, utterances, method):
        self.first = utterances[0]
        clips = [clip for u in utterances if speech_or_none(clip := decode(u.path))]
        split = min(8, len(clips) // 2)
        takes, later = clips[:split], clips[split : split + 8]

        def hear(group, room=CLEAN, **options):
            heard = (method.hear(in_room(clip, room), **options) for clip in group)
            return [one for one in heard if one is not None]

        self.rulers = {r: method.ruler(hear(takes, r, take=True)) for r in (CLEAN, *ROOMS)}
        self.later = {room: hear(later, room) for room in (CLEAN, *ROOMS)}
        starts = [speech_or_none(clip).start for clip in later]
        self.cut = hear([c.between(s, s + 2) for c, s in zip(later, starts, strict=True)])

    def ratio(self, room, clips):
        baseline, score = self.rulers[room]
        return baseline.ratio(fmean(score(clip).raw for clip in clips)) if clips else None

    def accepts(self, room, clips):
        ratio = self.ratio(room, clips)
        return ratio is not None and passes(ratio, DEFAULT_THRESHOLD)


def check(utterances, method):
    adults = by_speaker(u for u in utterances if u.adult)
    people = each(lambda own: Person(own, method), adults.values(), "Voices in rooms")
    pairs = [(a, b) for a in people for b in people if a is not b and a.first.sex == b.first.sex]
    # The hardest strangers: the same corpus, so the same accent and kind of microphone.
    pairs = [(a, b) for a, b in pairs if a.first.learner == b.first.learner]
    ratios = [(p.ratio(CLEAN, p.cut), p.ratio(CLEAN, p.later[CLEAN])) for p in people]
    moved = np.abs([cut - whole for cut, whole in ratios if None not in (cut, whole)])
    figures = {
        "Own voice passes, same room": share(
            p.accepts(r, p.later[r]) for p in people for r in p.later
        ),
        "Own voice passes, clean takes, noisy clone": share(
            p.accepts(CLEAN, p.later[room]) for p in people for room in ROOMS
        ),
        "Own voice passes, noisy takes, clean clone": share(
            p.accepts(room, p.later[CLEAN]) for p in people for room in ROOMS
        ),
        "Same-sex strangers pass, from another room": share(
            a.accepts(mine, b.later[theirs])
            for a, b in pairs
            for room in ROOMS
            for mine, theirs in ((CLEAN, room), (room, CLEAN))
        ),
        "Same-sex strangers pass, in the user's room": share(
            a.accepts(room, b.later[room]) for a, b in pairs for room in a.later
        ),
        "Voice ratio moves when cut to 2 s, mean": f"{moved.mean():.3f}",
        "  within 0.1": share(moved <= 0.1),
    }
    for room in ROOMS:
        both = ((CLEAN, room), (room, CLEAN))
        passing = (p.accepts(mine, p.later[theirs]) for p in people for mine, theirs in both)
        figures[f"Own voice passes across rooms: {room}"] = share(passing)
    return figures
