"""What the fitting and the benchmarks share."""

import sys
import time
from itertools import chain

import numpy as np
from platformdirs import user_cache_path
from threadpoolctl import threadpool_limits

from voicecheck.measure.sound.speech import find_speech
from voicecheck.support.errors import NoSpeech
from voicecheck.support.places import DATA
from voicecheck.support.work import Control, in_parallel


def kept_folder(name):
    """Where work that is slow and never changes is kept between runs."""
    folder = user_cache_path("voicecheck-benchmarks") / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def save(name, fitted):
    arrays = {k: v if v.dtype == np.float16 else v.astype(np.float32) for k, v in fitted.items()}
    np.savez_compressed(DATA / f"{name}.npz", **arrays)


def each(work, items, doing):
    started = time.monotonic()
    with threadpool_limits(1):
        results = list(in_parallel(work, list(items), Control(), doing))
    print(f"{doing}: {time.monotonic() - started:.0f} s", file=sys.stderr, flush=True)
    return results


def speech_or_none(clip, **options):
    try:
        return find_speech(clip, **options)
    except NoSpeech:
        return None


def by_speaker(utterances):
    speakers = {}
    for utterance in utterances:
        speakers.setdefault(utterance.speaker, []).append(utterance)
    return speakers


def scatter(blocks):
    """The mean outer product of the rows of all the blocks."""
    total, rows = 0.0, 0
    for block in blocks:
        total, rows = total + (block.T @ block).astype(float), rows + len(block)
    return total / rows


def discriminant(wanted, unwanted, shrinkage, size):
    """The directions in which `wanted` varies most, once `unwanted` has been whitened."""
    ridge = shrinkage * np.trace(unwanted) / len(unwanted) * np.eye(len(unwanted))
    values, vectors = np.linalg.eigh(unwanted + ridge)
    whiten = vectors / np.sqrt(values)
    return whiten @ np.linalg.eigh(whiten.T @ wanted @ whiten)[1][:, -size:]


def share(outcomes):
    outcomes = list(outcomes)
    return f"{np.mean(outcomes):.1%} of {len(outcomes)}"


def print_table(header, rows):
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
