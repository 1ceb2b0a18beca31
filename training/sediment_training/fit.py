"""The training loop that both models share. It shows its progress, and resumes from its last checkpoint."""

import hashlib
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from .encoder import Encoder, Framed

TOKENS_PER_BATCH = 600
WARM_UP_STEPS = 40
STEPS_PER_CHECKPOINT = 100
# The parameters that start at or near zero learn this many times faster.
HASTE = 2


@dataclass
class Sample:
    framed: Framed
    target: Any


Loss = Callable[[dict[str, Tensor], Any], Tensor]


def batches_of(samples: Sequence[Sample], chance: random.Random) -> list[list[Sample]]:
    """Samples of a length go together, since padding costs as much as text."""
    batches: list[list[Sample]] = [[]]
    for sample in sorted(samples, key=lambda sample: len(sample.framed.ids) + 2 * chance.random()):
        if (len(batches[-1]) + 1) * len(sample.framed.ids) > TOKENS_PER_BATCH and batches[-1]:
            batches.append([])
        batches[-1].append(sample)
    chance.shuffle(batches)
    return batches


def fit(model: Encoder, samples: Sequence[Sample], loss_of: Loss, epochs: float, rate: float, work: Path) -> None:
    chance = random.Random(len(samples))
    batches = [batch for _ in range(int(epochs) + 1) for batch in batches_of(samples, chance)]
    batches = batches[: round(len(batches) * epochs / (int(epochs) + 1))]
    groups = [
        {"params": [tensor], "haste": HASTE if name.startswith("heads.") or name.endswith(".up") else 1}
        for name, tensor in model.adapter.items()
    ]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), weight_decay=0, fused=True)

    recipe = hashlib.sha256(repr(([sample.framed for sample in samples], epochs, rate)).encode()).hexdigest()
    checkpoint = work / f"{recipe[:16]}.checkpoint"
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        model.load_state_dict(weights)
        optimiser.load_state_dict(moments)

    started, first, total = time.monotonic(), done, 0.0
    for step, batch in enumerate(batches[done:], done + 1):
        for group in optimiser.param_groups:
            group["lr"] = rate * group["haste"] * min(step / WARM_UP_STEPS, 1.02 - step / len(batches))
        scores = model([sample.framed for sample in batch])
        loss = torch.stack([loss_of(row, sample.target) for row, sample in zip(scores, batch, strict=True)]).mean()
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        total += loss.item()
        if step % STEPS_PER_CHECKPOINT == 0:
            torch.save((step, model.state_dict(), optimiser.state_dict()), checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
            left = (time.monotonic() - started) / (step - first) * (len(batches) - step) / 60
            print(f"step {step} of {len(batches)}, loss {total / STEPS_PER_CHECKPOINT:.3f}, {left:.0f} min left")
            total = 0.0
    checkpoint.unlink(missing_ok=True)
