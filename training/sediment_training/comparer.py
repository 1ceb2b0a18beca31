"""What the comparer is asked of two texts, and how far its answers are from the labels."""

import torch
from torch import Tensor
from torch.nn import functional

from .examples import RELATIONS

# Both are averaged over the words.
HEADS = {"relation": len(RELATIONS), "support": 2}

# A model's labels are not always right, and a comparer that is sure of everything can't be calibrated.
SMOOTHING = 0.04


def loss_of(scores: dict[str, Tensor], label: str) -> Tensor:
    head, truth = ("relation", RELATIONS.index(label)) if label in RELATIONS else ("support", int(label == "yes"))
    return functional.cross_entropy(scores[head].mean(0), torch.tensor(truth), label_smoothing=SMOOTHING)
