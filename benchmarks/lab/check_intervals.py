"""How often a 95% interval holds the true ratio, in simulations where the truth is known."""

import numpy as np

from lab.tools import share
from voicecheck.core.candidate import ClipScores, summarise
from voicecheck.core.ruler import Axis, Baseline, Level, Score
from voicecheck.measure.voice.baseline import VoiceRuler
from voicecheck.measure.voice.cohort import Cohort
from voicecheck.measure.voice.voiceprint import Voiceprint

RUNS = 2000
TRUE_RATIO = 0.7


def holds(scores, baseline):
    clips = [ClipScores(name, name, dict.fromkeys(Axis, score)) for name, score in scores.items()]
    interval = summarise("", clips, dict.fromkeys(Axis, baseline)).axes[Axis.VOICE].interval
    return interval is not None and interval.low <= TRUE_RATIO <= interval.high


def pronunciation(random, sentences, shared):
    """Hard sentences lower everyone. The clones read the takes' sentences, or others."""
    difficulty = random.normal(0, 0.02, 2 * sentences)

    def reading(level, spread, first):
        return {
            f"s{i}": level + difficulty[i] + random.normal(0, spread)
            for i in range(first, first + sentences)
        }

    baseline = Baseline(Level(reading(0.65, 0.04, 0)), Level(reading(0.85, 0.015, 0)), "")
    clones = reading(0.65 + 0.2 * TRUE_RATIO, 0.025, 0 if shared else sentences)
    return holds({name: Score(raw) for name, raw in clones.items()}, baseline)


class _Scorer:
    name, minimum_gap = "", 0.05


def voice(random, sentences):
    """Embeddings scattered round a user, a stranger and a clone between, through the real ruler."""
    size = 60
    user, apart = 0.7 * np.eye(size)[:2]
    stranger = 0.3 * user + apart

    def heard(centre):
        embedding = centre * random.normal(1, 0.06) + random.normal(0, 0.05, size)
        return Voiceprint(embedding[None], np.zeros(2), "", embedding[None], 0, np.zeros((0, size)))

    takes = {f"take {i}": heard(user) for i in range(sentences)}
    ruler = VoiceRuler(_Scorer(), Cohort(stranger[None, None], 1, ""), takes, {}, [])
    clone = stranger + TRUE_RATIO * (user - stranger)
    return holds(
        {f"s{i}": ruler.score(heard(clone).embedding) for i in range(sentences)}, ruler.baseline
    )


def check(runs=RUNS):
    random = np.random.default_rng(0)
    kinds = {
        "voice": lambda n: voice(random, n),
        "pronunciation, same sentences": lambda n: pronunciation(random, n, True),
        "pronunciation, other sentences": lambda n: pronunciation(random, n, False),
    }
    return {
        f"Interval holds the truth, {sentences} sentences: {name}": share(
            run(sentences) for _ in range(runs)
        )
        for name, run in kinds.items()
        for sentences in (5, 20)
    }
