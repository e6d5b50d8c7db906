"""Our method and the plain one behind one interface, so that each check runs both alike."""

import hashlib
import pickle
from functools import cache
from statistics import fmean

import numpy as np
from rapidfuzz.distance import Levenshtein

from lab.tools import each, speech_or_none
from voicecheck.audio.decode import decode
from voicecheck.core.ruler import Baseline, Level, Score
from voicecheck.measure.meter import Meter, Request, Role
from voicecheck.measure.scorers import Scorers
from voicecheck.measure.sound.speech import RATE
from voicecheck.measure.voice.baseline import VoiceRuler
from voicecheck.measure.voice.voiceprint import voiceprint
from voicecheck.measure.words import spoken
from voicecheck.support.places import cache_folder


class Ours:
    def __init__(self):
        self.meter = Meter(Scorers())

    def hear(self, clip, *, take=False):
        speech = speech_or_none(clip)
        return speech and voiceprint(speech, self.meter.voice, take=take)

    def ruler(self, takes):
        """The voice baseline, and the function that scores a clip against the takes."""
        named = {str(number): take for number, take in enumerate(takes)}
        ruler = VoiceRuler(self.meter.voice, self.meter.voice.cohort(), named, [], [])
        return ruler.baseline, ruler.score

    def pronounce(self, clip, text):
        speech = speech_or_none(clip)
        return self.meter.pronunciation.score(speech, text) if speech else Score(reason="no speech")

    def ceiling(self, text):
        voices = self.meter.pronunciation.model_voices
        requests = (Request(Role.MODEL_VOICE, voice, text) for voice in voices)
        return fmean(self.meter.measure(request).pronunciation.raw for request in requests)


class Plain:
    """Cosine to the centroid of the takes, over the mean of readers; one minus word error rate."""

    def __init__(self, readers):
        import torch

        from lab import plain

        torch.set_num_threads(1)
        self._plain = plain
        plain.recogniser()
        self._readers = np.array(each(lambda u: self.hear(decode(u.path)), readers, "Plain floor"))

    def _remembered(self, function, clip):
        """The plain method never changes and is slow, so its answers are kept between runs."""
        samples = clip.at_rate(RATE).samples
        name = hashlib.sha256(function.__name__.encode() + samples.tobytes()).hexdigest()
        path = _plain_folder() / name
        if not path.exists():
            path.write_bytes(pickle.dumps(answer := function(samples)))
            return answer
        return pickle.loads(path.read_bytes())

    def hear(self, clip, *, take=False):
        return self._remembered(self._plain.embed, clip)

    def ruler(self, takes):
        def similarity(clip, others):
            centroid = np.mean(others, axis=0)
            return float(clip @ centroid / np.linalg.norm(centroid))

        own = fmean(similarity(t, takes[:i] + takes[i + 1 :]) for i, t in enumerate(takes))
        floor = fmean(similarity(reader, takes) for reader in self._readers)
        baseline = Baseline(Level.exact(floor), Level.exact(own), "plain")
        return baseline, lambda clip: Score(similarity(clip, takes))

    def pronounce(self, clip, text):
        words = spoken.letters(text).split()
        heard = self._remembered(self._plain.transcribe, clip).split()
        return Score(1 - Levenshtein.distance(words, heard) / len(words))

    def ceiling(self, text):
        return 1.0


@cache
def _plain_folder():
    folder = cache_folder().with_name("voicecheck-benchmarks")
    folder.mkdir(parents=True, exist_ok=True)
    return folder
