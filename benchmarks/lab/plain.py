"""The script that a user would otherwise write: Resemblyzer and wav2vec2, one clip at a time.

Run alone on some files, it is the baseline of the speed benchmark.
"""

import sys
import warnings
from functools import cache

import librosa
import torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

with warnings.catch_warnings(action="ignore"):
    from resemblyzer import VoiceEncoder, preprocess_wav

MODEL = "facebook/wav2vec2-base-960h"


@cache
def encoder():
    return VoiceEncoder("cpu", verbose=False)


@cache
def recogniser():
    return Wav2Vec2Processor.from_pretrained(MODEL), Wav2Vec2ForCTC.from_pretrained(MODEL).eval()


def embed(samples):
    return encoder().embed_utterance(preprocess_wav(samples))


def logits(samples):
    processor, model = recogniser()
    with torch.inference_mode():
        return model(
            processor(samples, sampling_rate=16_000, return_tensors="pt").input_values
        ).logits


def transcribe(samples):
    return recogniser()[0].batch_decode(logits(samples).argmax(-1))[0]


if __name__ == "__main__":
    encoder()
    recogniser()
    for path in sys.argv[1:]:
        audio, _ = librosa.load(path, sr=16_000)
        print(path, embed(audio)[0], transcribe(audio))
