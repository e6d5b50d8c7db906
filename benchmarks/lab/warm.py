"""Prints the seconds that one warm call takes for a new sentence of about 5 s, ours and plain.

Usage: python -m lab.warm DATA STUDY
"""

import sys
import time
from pathlib import Path
from statistics import fmean

import librosa

import voicecheck
from lab import corpus, plain
from voicecheck.audio.decode import decode

CLIPS = 24


def mean_seconds(work, rows):
    times = []
    for row in rows:
        started = time.perf_counter()
        work(row["path"], row["text"])
        times.append(time.perf_counter() - started)
    return fmean(times[4:])  # The first few load the models.


def plain_check(path, _text):
    audio, _ = librosa.load(path, sr=16_000)
    return plain.embed(audio), plain.transcribe(audio)


if __name__ == "__main__":
    data, root = map(Path, sys.argv[1:])
    rows = [
        row
        for name in ("readers", "japanese")
        for row in corpus.rows(data, name)
        if row.get("text")
    ]
    rows = [row for row in rows if 4 < decode(row["path"]).seconds < 6][:CLIPS]
    study = voicecheck.Study(root)
    study.check(rows[0]["path"], rows[0]["text"] + " Purple elephants.")  # Loads wav2vec2 too.
    print(mean_seconds(study.check, rows), mean_seconds(plain_check, rows))
