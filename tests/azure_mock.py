"""Answers as Microsoft documents the service, and refuses requests that break the contract."""

import base64
import io
import json

import numpy as np
import soundfile

KEY = "test-key"
PATH = "/speech/recognition/conversation/cognitiveservices/v1?language=en-US&format=detailed"


def assess(path, headers, body):
    """The mock's idea of accuracy is a mellow sound, as the model voice has."""
    if headers["Ocp-Apim-Subscription-Key"] != KEY:
        return 401, b""
    asked = json.loads(base64.b64decode(headers["Pronunciation-Assessment"]))
    audio = soundfile.info(io.BytesIO(body))
    given = path, headers["Content-Type"], audio.samplerate, audio.channels, audio.subtype
    wanted = PATH, "audio/wav; codecs=audio/pcm; samplerate=16000", 16_000, 1, "PCM_16"
    if given != wanted or (asked["GradingSystem"], asked["Dimension"]) != (
        "HundredMark",
        "Comprehensive",
    ):
        return 400, b""
    words = asked["ReferenceText"].split()
    samples, _ = soundfile.read(io.BytesIO(body))
    score = float(np.clip(300 * (0.8 - np.diff(samples).std() / samples.std()), 0, 100))
    each = int(audio.duration * 1e7 / len(words))
    timed = [
        {
            "Word": w,
            "Offset": i * each,
            "Duration": each,
            "AccuracyScore": score,
            "ErrorType": "None",
        }
        for i, w in enumerate(words)
    ]
    return 200, {
        "RecognitionStatus": "Success",
        "NBest": [{"AccuracyScore": score, "Words": timed}],
    }
