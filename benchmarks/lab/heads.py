"""Training the small networks that `voicecheck.measure.networks.heads` runs."""

import sys
from itertools import pairwise

import numpy as np
import torch
from torch import nn

FRAMES_IN_A_BATCH = 1500


class Head(nn.Module):
    """`widths` runs from the inputs to the outputs, and `taps` has each layer's reach in frames."""

    def __init__(self, sample, widths, taps, dropout=0.15):
        super().__init__()
        torch.manual_seed(0)
        sample = torch.tensor(sample).float()
        self.mean, self.scale, self.taps = sample.mean(0), sample.std(0) + 1e-3, taps
        shapes = pairwise([sample.shape[1], *widths])
        self.layers = nn.ModuleList(
            nn.Linear(a * k, b) for (a, b), k in zip(shapes, taps, strict=True)
        )
        self.dropout = dropout

    def forward(self, frames):
        x = (frames - self.mean) / self.scale
        for number, (layer, taps) in enumerate(zip(self.layers, self.taps, strict=True)):
            if number:
                x = torch.relu(x)
            if self.training:
                # One mask for the batch's frames costs next to nothing, and regularises as well.
                x = x * (torch.rand(x.shape[1]) > self.dropout) / (1 - self.dropout)
            if taps > 1:
                x = nn.functional.pad(x, (0, 0, taps // 2, taps // 2)).unfold(0, taps, 1).flatten(1)
            x = layer(x)
        return x.float()

    def export(self, name):
        fitted = {}
        for number, (layer, taps) in enumerate(zip(self.layers, self.taps, strict=True)):
            kernel, bias = layer.weight.detach().T, layer.bias.detach()
            if number == 0:
                kernel = kernel / self.scale[:, None]
                bias = bias - self.mean @ kernel
            fitted[f"{name}.{number}.kernel"] = kernel.reshape(-1, taps, len(bias)).half().numpy()
            fitted[f"{name}.{number}.bias"] = bias.numpy()
        return fitted


def train(head, items, loss, epochs, *, size=len, rate=2e-3, decay=0.05):
    """`loss(batch)` gets items whose `size`s add up to about FRAMES_IN_A_BATCH."""
    random = np.random.default_rng(0)
    batches = []
    for _ in range(epochs):
        order = [items[i] for i in random.permutation(len(items))]
        numbers = np.cumsum([size(item) for item in order]) // FRAMES_IN_A_BATCH
        edges = [0, *np.flatnonzero(np.diff(numbers)) + 1, len(order)]
        batches += [order[start:end] for start, end in pairwise(edges)]
    optimiser = torch.optim.AdamW(head.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(batches), pct_start=0.1)
    losses = []
    for batch in batches:
        optimiser.zero_grad()
        losses.append((value := loss(batch)).item())
        value.backward()
        nn.utils.clip_grad_norm_(head.parameters(), 1)
        optimiser.step()
        schedule.step()
    by_part = [round(float(part.mean()), 3) for part in np.array_split(losses, 6)]
    print(f"Loss through training: {by_part}", file=sys.stderr, flush=True)
    return head.eval()
