"""Studies of any size for timing, made from the public studies' clips."""

import shutil
from itertools import cycle, islice

import numpy as np
import soundfile

from lab import corpus
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.study.folder import CLONES, StudyFolder

SOURCE = "korean-learner"
CLONE_RATE = 24_000


def fresh(clip, seed):
    """The same speech as a cloner's WAV that no cache has seen."""
    samples = clip.at_rate(CLONE_RATE).samples
    noise = np.random.default_rng(seed).normal(0, 1e-4, len(samples))
    return Clip((samples + noise).astype(np.float32), CLONE_RATE)


def bare_study(data, root):
    """Twenty real takes and their sentences."""
    source = data / "studies" / SOURCE
    shutil.copytree(source, root, ignore=lambda *_: [CLONES], copy_function=shutil.copyfile)
    for folder in (root, *filter(lambda path: path.is_dir(), root.iterdir())):
        folder.chmod(0o755)
    return StudyFolder.open(root)


def originals(data):
    """Candidates of twenty clips each, as lists of entries."""
    by_candidate = {}
    for entry in StudyFolder.open(data / "studies" / SOURCE).contents().of(CLONES):
        by_candidate.setdefault(entry.group, []).append(entry)
    return [entries for entries in by_candidate.values() if len(entries) == 20]


def add_clones(data, folder, clips, seed=0, name=lambda entry, number: entry.sentence):
    paths = []
    for candidate, entries in enumerate(islice(cycle(originals(data)), clips // 20)):
        for number, entry in enumerate(entries):
            setting = f"system{candidate // 4}/setting{candidate % 4}"
            paths.append(folder / setting / f"{name(entry, number)}.wav")
            fresh(decode(entry.path), [seed, len(paths)]).save(paths[-1])
    return paths


def add_new_sentences(data, study, clips):
    """Clips of sentences that no cache has seen, each once: audiobook readers, then learners."""
    rows = [
        row for name in ("readers", "marked") for row in corpus.rows(data, name) if row.get("text")
    ]
    by_text = {row["text"]: row for row in rows if soundfile.info(row["path"]).duration < 7}
    chosen = {f"new{number}": row for number, row in enumerate(list(by_text.values())[:clips])}
    study.set_sentences(study.sentences() | {key: row["text"] for key, row in chosen.items()})
    paths = [study.root / CLONES / f"new/{n // 20}/{key}.wav" for n, key in enumerate(chosen)]
    for seed, (path, row) in enumerate(zip(paths, chosen.values(), strict=True)):
        fresh(decode(row["path"]), seed).save(path)
    return paths


def passage(data, texts, seconds):
    """Sentences joined until they last about this long, and their text."""
    parts, said = [], []
    for entry in cycle(originals(data)[0]):
        parts.append(decode(entry.path).at_rate(CLONE_RATE).samples)
        said.append(texts[entry.sentence])
        if sum(map(len, parts)) > (seconds - 1.5) * CLONE_RATE:
            return Clip(np.concatenate(parts), CLONE_RATE), " ".join(said)
    raise AssertionError
