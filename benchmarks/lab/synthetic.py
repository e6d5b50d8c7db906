"""Synthetic speakers for fitting: Kokoro's native and foreign voices, and imposed accents.

Real natives come from one corpus and real learners from another, so a fit on them alone learns
the corpora apart. Here one synthesiser, and often one voice, stands on both sides.
"""
# ruff: noqa: RUF001 - these signs are IPA.

import json
import re
import zlib
from functools import cache, partial
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper.phonemize_espeak import EspeakPhonemizer

from lab.corpus import Utterance
from lab.tools import each, kept_folder
from voicecheck.audio.clip import Clip
from voicecheck.audio.decode import decode
from voicecheck.measure.networks import piper, wav2vec2
from voicecheck.measure.pronunciation.imposed_accent import read_with_accent
from voicecheck.measure.sound.speech import RATE

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
BOOK_READER = "Piper reading books"
# Sentences for each voice, by the first letter of its name: American, British, and the rest.
SENTENCES = {"a": 7, "b": 22}
# Indian English is near native in its sounds and far in its rhythm, so it takes the most to learn.
FOREIGN_SENTENCES, INDIAN_SENTENCES = 11, 36
IMPOSED_SENTENCES, PIPER_SENTENCES = 4, 50
# What speakers of some first languages do to eSpeak's American phonemes.
HABITS = (
    {"ɹ": "ɾ", "l": "ɾ", "θ": "s", "ð": "z", "v": "b", "æ": "a", "ʌ": "a", "ɚ": "aː", "ɜ": "a"},
    {"ɹ": "ɾ", "θ": "t", "ð": "d", "w": "v", "t": "ʈ", "d": "ɖ", "eɪ": "eː", "oʊ": "oː", "ɾ": "ʈ"},
    {"ɹ": "r", "ɪ": "i", "ʊ": "u", "z": "s", "v": "b", "æ": "a", "ə": "o", "h": "x", "ɚ": "er"},
    {"f": "p", "v": "b", "z": "ʤ", "θ": "s", "ð": "d", "æ": "ɛ", "ɪ": "i", "ɹ": "l", "ʌ": "ɔ"},
    {"ɹ": "ʁ", "θ": "s", "ð": "z", "w": "v", "æ": "ɛ", "ɪ": "i", "ɚ": "œ", "ɾ": "t", "ŋ": "ŋk"},
)


@cache
def _kokoro():
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    tokenizer = Path(hf_hub_download(REPOSITORY, "tokenizer.json"))
    vocabulary = json.loads(tokenizer.read_bytes())["model"]["vocab"]
    model = hf_hub_download(REPOSITORY, "onnx/model.onnx")
    return onnxruntime.InferenceSession(model, options), vocabulary


def impose(phonemes, random):
    habits = HABITS[random.integers(len(HABITS))]

    def swap(found):
        return habits[found[0]] if random.random() < 0.85 else found[0]

    return re.sub("|".join(habits), swap, phonemes)


def speak(phonemes, voice_file, speed):
    model, vocabulary = _kokoro()
    ids = [vocabulary[sign] for sign in phonemes if sign in vocabulary]
    style = np.fromfile(voice_file, np.float32).reshape(-1, 1, 256)[len(ids)]
    inputs = {"input_ids": [[0, *ids, 0]], "style": style, "speed": np.float32([speed])}
    return Clip(model.run(None, inputs)[0].ravel(), 24_000)


def plan(voices, texts):
    """(name, voice file, kind, text, phonemes, speed) for each clip."""
    espeak = EspeakPhonemizer()
    for voice in sorted(voices.glob("*.bin")):
        random = np.random.default_rng(zlib.crc32(voice.stem.encode()))
        origin = voice.stem[0]
        kinds = ["foreign"] * (INDIAN_SENTENCES if origin == "h" else FOREIGN_SENTENCES)
        if origin in SENTENCES:
            kinds = ["native"] * SENTENCES[origin] + ["imposed"] * IMPOSED_SENTENCES
        for number, kind in enumerate(kinds):
            text = ", ".join(random.choice(texts, 1 + number % 2))
            british = origin == "b" and kind == "native"
            said = espeak.phonemize("en-gb-x-rp" if british else "en-us", text + ".")
            signs = " ".join(map("".join, said))
            phonemes = impose(signs, random) if kind == "imposed" else signs
            yield f"{voice.stem}-{number}", voice, kind, text, phonemes, random.uniform(0.8, 1.15)


def utterances(voices, real):
    """Synthesise whatever is not kept yet. `voices` is the folder of Kokoro's voice files."""
    folder, makers = kept_folder("synthetic"), {}
    texts = sorted({u.text for u in real if u.learner and u.adult})
    readers = [u for u in real if not u.text][: 3 * PIPER_SENTENCES]
    passages = each(
        lambda u: wav2vec2.transcript(
            wav2vec2.letters(decode(u.path).at_rate(RATE).between(0, 5).samples)
        ),
        readers,
        "Reading books",
    )
    for name, voice, kind, text, phonemes, speed in plan(voices, texts):
        utterance = Utterance(folder / f"{name}.flac", voice.stem, "", text, synthetic=kind)
        makers[utterance] = partial(speak, phonemes, voice, speed)
    # The model voices set the ceiling, so the fit must hear them as native.
    for number in range(PIPER_SENTENCES * len(piper.MODEL_VOICES)):
        voice = piper.MODEL_VOICES[number % len(piper.MODEL_VOICES)]
        text = str(np.random.default_rng(number).choice(texts))
        utterance = Utterance(
            folder / f"{voice}-{number}.flac", voice, "", text, synthetic="native"
        )
        makers[utterance] = partial(piper.speak, text + ".", voice)
    # Also in books' words, and as foreigners, so that neither text nor voice is what counts.
    for number, passage in enumerate(passages):
        random, voice = np.random.default_rng(number), piper.MODEL_VOICES[number % 2]
        text, pace = " ".join(passage.split()[: random.integers(7, 15)]), random.uniform(0.9, 1.25)
        kinds = {
            "native": partial(piper.speak, text + "."),
            "imposed": partial(read_with_accent, text),
        }
        for kind in list(kinds)[: 1 + (number % 5 < 3)]:
            path = folder / f"{voice}-book-{kind}-{number}.flac"
            makers[Utterance(path, BOOK_READER, "", text, synthetic=kind)] = partial(
                kinds[kind], voice, pace=pace
            )
    missing = [utterance for utterance in makers if not utterance.path.exists()]
    each(lambda utterance: makers[utterance]().save(utterance.path), missing, "Synthesising")
    return list(makers)
