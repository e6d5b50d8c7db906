"""The studies with known verdicts."""

import json
from statistics import fmean

from lab.tools import each, share, speech_or_none
from voicecheck.audio.decode import decode
from voicecheck.core.ruler import DEFAULT_THRESHOLDS, Axis, Baseline, Level
from voicecheck.core.verdict import quadrant
from voicecheck.measure.inspection import hear
from voicecheck.measure.words.identify import identify
from voicecheck.study.folder import CLONES, TAKES, StudyFolder
from voicecheck.study.scoring import score_study


def expectations(folder):
    for path in sorted(folder.glob("*.expected.json")):
        yield StudyFolder.open(folder / path.name.partition(".")[0]), json.loads(path.read_text())


def our_verdicts(folder, meter):
    """Through the same code as the window. Gives (study, candidate, expected, judgement)."""
    for study, expected in expectations(folder):
        result = score_study(study, meter).at(DEFAULT_THRESHOLDS)
        for name, verdict in expected.items():
            yield study, name, verdict, result.judgements[name]


def plain_verdicts(folder, plain):
    for study, expected in expectations(folder):
        contents = study.contents()

        def measure(entry, texts=contents.sentences):
            clip = decode(entry.path)
            return plain.hear(clip), plain.pronounce(clip, texts[entry.sentence]).raw

        takes = each(measure, contents.of(TAKES), study.root.name)
        voice, score = plain.ruler([heard for heard, _ in takes])
        ceiling = fmean(plain.ceiling(contents.sentences[e.sentence]) for e in contents.of(TAKES))
        floor = plain.floor(fmean(raw for _, raw in takes), ceiling)
        reading = Baseline(Level.exact(floor), Level.exact(ceiling), "plain")
        for name, verdict in expected.items():
            clones = each(measure, [e for e in contents.of(CLONES) if e.group == name], name)
            ratios = {
                Axis.VOICE: voice.ratio(fmean(score(heard).raw for heard, _ in clones)),
                Axis.PRONUNCIATION: reading.ratio(fmean(raw for _, raw in clones)),
            }
            yield quadrant(ratios, DEFAULT_THRESHOLDS) == verdict


def distinct_clips(folder, wanted):
    """(path, text) for each different clip of the candidates whose name `wanted` accepts."""
    found = {}
    for study, _ in expectations(folder):
        contents = study.contents()
        for entry in contents.of(CLONES):
            if wanted(entry.group):
                found[entry.path.read_bytes()] = entry.path, contents.sentences[entry.sentence]
    return list(found.values())


def pairing(folder):
    """Import's choice among a study's sentences, with the right one there and with it left out."""
    clips = distinct_clips(folder, lambda name: name.endswith(("-accent", "learner", "native")))
    texts = {text: text for _, text in clips}

    def pair(clip):
        heard, text = hear(speech_or_none(decode(clip[0]))), clip[1]
        rest = {other: other for other in texts if other != text}
        found, absent = (identify(heard, among) for among in (texts, rest))
        return (
            found.sure and found.nearest == text,
            found.sure and found.nearest != text,
            absent.sure,
        )

    right, wrong, invented = zip(*each(pair, clips, "Pairing"), strict=True)
    return {
        "Import pairs a clip by what it says": share(right),
        "  with the wrong sentence": share(wrong),
        "  with another, when its own is not in the study": share(invented),
    }


def accents(folder, method):
    """Within a study, cloned/native and its accented siblings are one voice; so for stock/."""
    clips = distinct_clips(folder, lambda name: name.startswith(("cloned/", "stock/")))
    scores = each(lambda clip: method.pronounce(decode(clip[0]), clip[1]).raw, clips, "Accents")
    raw = {path.read_bytes(): score for (path, _), score in zip(clips, scores, strict=True)}
    pairs = {
        (native.read_bytes(), accented.read_bytes())
        for accented in folder.glob("*/clones/*/*-accent/*")
        for native in accented.parent.parent.glob(f"native*/{accented.name}")
    }
    return {
        "Native above accented in one voice, per sentence": share(
            None not in (raw[a], raw[b]) and raw[a] > raw[b] for a, b in pairs
        ),
        "Accented clones still measured": share(
            s is not None
            for (p, _), s in zip(clips, scores, strict=True)
            if "accent" in p.parent.name
        ),
    }
