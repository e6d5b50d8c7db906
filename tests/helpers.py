"""Hand-made scores, synthetic signals and a local server."""

import csv
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from voicecheck.audio.clip import Clip
from voicecheck.core.candidate import ClipScores, summarise
from voicecheck.core.faults import Fault, FaultKind
from voicecheck.core.result import Result
from voicecheck.core.ruler import Axis, Baseline, Level, Score

READY, LEAKY = "my-voice/model-english", "my-voice/my-accent"
STRANGER, NEITHER = "stranger/model-english", "stranger/my-accent"


def scale(floor=0.0, ceiling=1.0, **options):
    return dict.fromkeys(
        Axis, Baseline(Level.exact(floor), Level.exact(ceiling), "test", **options)
    )


def clip(voice, pronunciation, sentence=None, file=None, faults=()):
    scores = [s if isinstance(s, Score) else Score(s) for s in (voice, pronunciation)]
    by_axis = dict(zip(Axis, scores, strict=True))
    found = tuple(Fault(FaultKind(kind), f"it has {kind}") for kind in faults)
    return ClipScores(file or f"{sentence}.wav", sentence, by_axis, faults=found)


def result_of(baselines=None, **candidates):
    """Each candidate is a list of (voice, pronunciation), one for each of s0, s1 and so on."""
    baselines = baselines or scale()
    made = (
        summarise(name, [clip(*pair, f"s{i}") for i, pair in enumerate(pairs)], baselines)
        for name, pairs in candidates.items()
    )
    return Result(baselines, tuple(made))


def tone(hertz=220, seconds=2.0, level=0.3, rate=16_000):
    time = np.arange(round(seconds * rate)) / rate
    return Clip((level * np.sin(2 * np.pi * hertz * time)).astype(np.float32), rate)


def hiss(seconds=2.0, level=0.01, rate=16_000):
    return Clip(np.random.default_rng(0).normal(0, level, round(seconds * rate)).astype("f4"), rate)


def silence(seconds=2.0, rate=16_000):
    return Clip(np.zeros(round(seconds * rate), np.float32), rate)


def joined(*clips):
    return Clip(np.concatenate([c.at_rate(clips[0].rate).samples for c in clips]), clips[0].rate)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


@contextmanager
def local_server(answer):
    """`answer(path, headers, body)` gives (status, body, headers). Yields the URL and requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))
            requests.append(request)
            status, body, *headers = answer(*request)
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None  # A client that has timed out is no longer listening.
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", requests
    finally:
        server.shutdown()
        server.server_close()
