"""A local cloner that answers as Fish Speech does, and spoils every fifth clip."""

import base64
import io
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import numpy as np
import soundfile

from voicecheck.audio.clip import Clip
from voicecheck.measure.networks import piper

USER, STRANGER = "john", "ljspeech"  # The demo's voices.
SPOILS = (
    "a dropped word",
    "a repeat",
    "the reference's tail",
    "another voice",
    "noise",
    "clipping",
    "dead air",
)


def speak(text, seed, spoil, reference):
    """A clip of `text` whose pace depends on the seed, spoiled in the way named, if any."""
    random = np.random.default_rng([seed, *text.encode()])
    words = text.split()
    at = random.integers(1, len(words) - 1)
    if spoil == "a dropped word":
        del words[at]
    elif spoil == "a repeat":
        words[at + 1 : at + 1] = words[at - 1 : at + 1]
    voice = STRANGER if spoil == "another voice" else USER
    clip = piper.speak(" ".join(words), voice, pace=random.uniform(1.06, 1.16))
    samples, rate = clip.samples, clip.rate
    if spoil == "the reference's tail":
        samples = np.concatenate([reference.at_rate(rate).samples[-rate:], samples])
    elif spoil == "noise":
        samples = samples + random.normal(0, samples.std() / 2, len(samples))  # 6 dB below it.
    elif spoil == "clipping":
        samples = np.clip(15 * samples, -1, 1)
    elif spoil == "dead air":
        samples = np.concatenate([samples, np.zeros(6 * rate)])
    return Clip(samples.astype(np.float32), rate)


class SpoilingServer(ThreadingHTTPServer):
    """`spoiled` says how each (text, seed) was last answered, and `seconds` sums the synthesis."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.start_counting()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def start_counting(self):
        self.spoiled, self.seconds, self._numbers = {}, 0.0, count()

    def answer(self, asked):
        started, (turn, place) = time.perf_counter(), divmod(next(self._numbers), 5)
        spoil = None if place else SPOILS[turn % len(SPOILS)]
        heard = io.BytesIO(base64.b64decode(asked["references"][0]["audio"]))
        clip = speak(
            asked["text"], asked["seed"], spoil, Clip(*soundfile.read(heard, dtype="float32"))
        )
        self.spoiled[asked["text"], asked["seed"]] = spoil
        self.seconds += time.perf_counter() - started
        return clip.encoded("wav")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.server.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
