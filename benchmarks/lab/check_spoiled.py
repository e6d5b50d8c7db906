"""A good clone after what can go wrong with its sound, and single clips, through the Python API."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pedalboard
from scipy import signal

import voicecheck
from lab import channels, check_studies, check_words
from lab.tools import each, share
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.measure.sound.speech import RATE
from voicecheck.study.folder import CLONES, TAKES

STUDY, GOOD, STRANGER = "four-quadrants", "cloned/native", "stock/native"
CLIPS = 6


def harms(data):
    """By name: what to do to a clip. None of these rooms and noises was fitted on."""
    sound = {path.stem: decode(path).at_rate(RATE).samples for path in (data / "rooms").iterdir()}

    def echo(name):
        return lambda c: Clip(signal.fftconvolve(c.at_rate(RATE).samples, sound[name]), RATE)

    def noise(name, decibels):
        return lambda c: channels.with_noise(c.at_rate(RATE), sound[name], decibels)

    def stretched(speed):
        return lambda c: Clip(pedalboard.time_stretch(c.samples, c.rate, speed)[0], c.rate)

    def clipped(gain):
        return lambda c: Clip(np.clip(c.samples * gain / c.peak, -1, 1), c.rate)

    echoes = {name: echo(name) for name in sound if name.startswith("echo")}
    noises = {
        f"{name} at {db} dB": noise(name, db)
        for name in sound
        if name.startswith("noise")
        for db in (20, 10, 3)
    }
    both = {
        f"{name} with a café": lambda c, e=e: noise("noise-coffee-shop", 15)(e(c))
        for name, e in echoes.items()
    }
    return (
        echoes
        | noises
        | both
        | {
            **{
                f"{codec} at {k} kbit/s": lambda c, codec=codec, k=k: channels.through_codec(
                    c, codec, 1000 * k
                )
                for codec, k in (
                    ("libmp3lame", 8),
                    ("libmp3lame", 16),
                    ("libopus", 6),
                    ("libopus", 9),
                )
            },
            "telephone": lambda c: c.at_rate(8000),
            **{f"clipped by {gain} times": clipped(gain) for gain in (2, 5, 20)},
            **{
                f"at {speed} times the pace": stretched(speed)
                for speed in (0.5, 0.8, 1.25, 1.6, 2.0)
            },
            **{
                f"24 kHz marked as {rate}": lambda c, rate=rate: Clip(
                    c.at_rate(24_000).samples, rate
                )
                for rate in (16_000, 22_050, 32_000)
            },
            "22.05 kHz marked as 24000": lambda c: Clip(c.at_rate(22_050).samples, 24_000),
            "6 s of silence after": lambda c: Clip(np.pad(c.samples, (0, 6 * c.rate)), c.rate),
        }
    )


def good_clone(data):
    with tempfile.TemporaryDirectory() as root:
        source = data / "studies" / STUDY
        shutil.copytree(source / TAKES, Path(root, TAKES), copy_function=shutil.copyfile)
        shutil.copyfile(source / "sentences.csv", Path(root, "sentences.csv"))
        clips = {
            path.stem: decode(path) for path in sorted((source / CLONES / GOOD).iterdir())[:CLIPS]
        }
        names = {str(number): named for number, named in enumerate(harms(data).items())}
        for number, (_, harm) in names.items():
            for sentence, clip in clips.items():
                harm(clip).save(Path(root, CLONES, number, f"{sentence}.wav"))
        judged = voicecheck.Study(root).score().judgements
    found, right = {}, []
    for number, (name, _) in names.items():
        one = judged[number]
        kinds = Counter(fault.kind.value for clip in one.candidate.clips for fault in clip.faults)
        right.append(
            one.verdict == "ready" or bool(kinds and one.verdict in ("faulty", "not_measured"))
        )
        ratios = [
            f"{mean.ratio:.2f}" for mean in one.candidate.axes.values() if mean.ratio is not None
        ]
        found[f"  {name}"] = " ".join(
            [one.verdict, *ratios, *(f"{k} {n}" for k, n in kinds.items())]
        )
    return {"A spoiled good clone keeps its verdict, or has a named fault": share(right), **found}


def single_clips(data):
    """`check` on each clip of the studies, and on ready clips after they are spoiled."""
    passed = {}
    for folder, expected in check_studies.expectations(data / "studies"):
        study, contents = voicecheck.Study(folder.root), folder.contents()
        cases = []
        for number, entry in enumerate(contents.of(CLONES)):
            verdict, text = expected[entry.group], contents.sentences[entry.sentence]
            cases.append((verdict, entry.path, text))
            if verdict != "ready":
                continue
            parts, words = check_words.cut_into_words(entry.path, text)
            random = np.random.default_rng(number)
            clip, *_ = check_words.with_mistake(parts, words, check_words.KINDS[number % 4], random)
            cases.append(("a word mistake", (clip.samples, RATE), text))
            for other in (folder.root / CLONES / STRANGER).glob(f"{entry.sentence}.*"):
                theirs, _ = check_words.cut_into_words(other, text)
                half = len(parts) // 2
                mixed = np.concatenate([*parts[:half], *theirs[half:]])
                cases.append(("half another voice", (mixed, RATE), text))
        found = each(
            lambda case, study=study: study.check(*case[1:]).passed, cases, folder.root.name
        )
        for (kind, *_), ok in zip(cases, found, strict=True):
            passed.setdefault(kind, []).append(ok)
    ready = passed.pop("ready")
    return {
        "check passes a clip of a ready candidate": share(ready),
        "check passes any other clip": share(ok for own in passed.values() for ok in own),
        **{f"  {kind}": share(own) for kind, own in passed.items()},
    }


def cloned_learners(data):
    result = voicecheck.Panel(data / "cloned-learners").score()
    return {
        f"cloned-learners: {c.name} is ready for": f"{c.ready} of {c.people}"
        for c in result.candidates
    }
