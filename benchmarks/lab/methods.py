"""Our method and the plain one behind one interface, so that each check runs both alike."""

import hashlib
import pickle
from statistics import fmean, median

import numpy as np
from rapidfuzz.distance import Levenshtein

from lab.tools import by_speaker, each, kept_folder, speech_or_none
from voicecheck.audio.decode import decode
from voicecheck.core.ruler import Baseline, Level, Score
from voicecheck.measure.cache import Cache
from voicecheck.measure.inspection import hear
from voicecheck.measure.measurement import Request, Role, Said
from voicecheck.measure.meter import Meter
from voicecheck.measure.networks import piper
from voicecheck.measure.pronunciation.readings import model_reading
from voicecheck.measure.saying import judge_saying
from voicecheck.measure.scorers import Scorers
from voicecheck.measure.sound.speech import RATE
from voicecheck.measure.voice.baseline import VoiceRuler
from voicecheck.measure.voice.voiceprint import voiceprint
from voicecheck.measure.words import spoken


class Ours:
    def __init__(self):
        self.meter = Meter(Scorers())

    def hear(self, clip, *, take=False):
        speech = speech_or_none(clip)
        return speech and voiceprint(speech, self.meter.voice, take=take)

    def ruler(self, takes):
        """The voice baseline, and the function that scores a clip against the takes."""
        named = {str(number): take for number, take in enumerate(takes)}
        ruler = VoiceRuler(self.meter.voice, self.meter.voice.cohort(), named, {}, [])
        return ruler.baseline, lambda heard: ruler.score(heard.embedding)

    def say(self, clip, text):
        """Pronunciation and faults, without the voice."""
        if speech := speech_or_none(clip, at_least=0.2):
            return judge_saying(clip, hear(speech), text, self.meter.pronunciation.score)
        return Said(Score(reason="no speech"))

    def pronounce(self, clip, text):
        return self.say(clip, text).pronunciation

    def ceiling(self, text):
        requests = [Request(Role.MODEL_VOICE, voice, text) for voice in piper.MODEL_VOICES]
        found = [(self.meter.stored(one) or self.meter.measure(one)).said for one in requests]
        return fmean(said.pronunciation.raw or np.nan for said in found)

    def floor(self, own, ceiling):
        scorer = self.meter.pronunciation
        return own if ceiling - own >= scorer.minimum_gap else scorer.typical_learner


class Plain:
    """Cosine to the centroid of the takes, over the mean of readers; one minus word error rate."""

    def __init__(self, readers, learners):
        import torch

        from lab import plain

        torch.set_num_threads(1)
        self._plain, self._cache = plain, Cache()
        plain.recogniser()
        self._readers = np.array(each(lambda u: self.hear(decode(u.path)), readers, "Plain floor"))
        # It gets a typical learner's floor as we do, from the same fitting speakers.
        raws = each(
            lambda u: self.pronounce(decode(u.path), u.text).raw, learners, "Plain learners"
        )
        scored = dict(zip(learners, raws, strict=True))
        self._typical = median(fmean(map(scored.get, own)) for own in by_speaker(learners).values())

    def _remembered(self, function, clip):
        """The plain method never changes and is slow, so its answers are kept between runs."""
        samples = clip.at_rate(RATE).samples
        name = hashlib.sha256(function.__name__.encode() + samples.tobytes()).hexdigest()
        path = kept_folder("plain") / name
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
        words = spoken.words(text)
        heard = self._remembered(self._plain.transcribe, clip).lower().split()
        return Score(1 - Levenshtein.distance(words, heard) / len(words))

    def ceiling(self, text):
        """The same model voices as ours, so that a word it cannot spell costs nobody."""
        readings = (model_reading(text, voice, self._cache) for voice in piper.MODEL_VOICES)
        return fmean(self.pronounce(clip, text).raw for clip in readings)

    def floor(self, own, ceiling):
        """The same rule as ours: the user's own, unless they are in the top quarter of the way."""
        return own if ceiling - own >= (ceiling - self._typical) / 4 else self._typical
