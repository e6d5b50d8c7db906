"""Whisper's encoder as transformers runs it, but without the padding to 30 s."""

from functools import cache

import torch
from torch.nn.functional import gelu, layer_norm
from transformers import WhisperForConditionalGeneration

from voicecheck.measure.networks import whisper


@cache
def model():
    return WhisperForConditionalGeneration.from_pretrained(whisper.REPOSITORY).eval()


@torch.inference_mode()
def states(samples):
    """The last layer's states, normalised as ours are."""
    encoder = model().model.encoder
    mels = torch.tensor(whisper.log_mel(samples).T[None].copy())
    x = gelu(encoder.conv2(gelu(encoder.conv1(mels)))).permute(0, 2, 1)
    x = x + encoder.embed_positions.weight[: x.shape[1]]
    for layer in encoder.layers:
        x = layer(x, None)
    return layer_norm(x[0], x.shape[-1:]).numpy()
