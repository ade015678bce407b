"""An epoch in PyTorch, with the steps of peerhint's: AdamW, clipping, and then a pass over the held-out comments."""

import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

T = TypeVar("T")
# The network's inputs, and each comment's tag.
Batch = tuple[tuple[Tensor, ...], Tensor]


def sorted_batches(
    rows: list[tuple[T, float]],
    job: dict[str, Any],
    length: Callable[[T], Any],
    collate: Callable[[Sequence[T]], tuple[Tensor, ...]],
) -> tuple[list[Batch], list[Batch]]:
    """The training and the held-out batches, each of comments that are alike in length. They are made once."""

    def batches(part: list[tuple[T, float]]) -> list[Batch]:
        part.sort(key=lambda row: length(row[0]))
        groups = (zip(*part[at : at + job["batch"]], strict=True) for at in range(0, len(part), job["batch"]))
        return [(collate(inputs), torch.tensor(tags)) for inputs, tags in groups]

    random.Random(0).shuffle(rows)
    return batches(rows[job["heldOut"] :]), batches(rows[: job["heldOut"]])


class Trainer:
    """`network` returns a list with each head's logits, one for each comment."""

    def __init__(self, network: nn.Module, rate: float, decay: float) -> None:
        # A rare word's moments decay into subnormal numbers, which are slow.
        torch.set_flush_denormal(True)
        self.network = network
        self.learning = [weight for weight in network.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.AdamW(self.learning, lr=rate, weight_decay=decay, fused=True)

    def epoch(self, training: list[Batch], held_out: list[Batch]) -> float:
        """Returns the held-out comments' squared error."""
        self.network.train()
        for inputs, tags in random.sample(training, len(training)):
            self.optimizer.zero_grad()
            sum(binary_cross_entropy_with_logits(logits, tags) for logits in self.network(*inputs)).backward()
            nn.utils.clip_grad_norm_(self.learning, 1.0, foreach=True)
            self.optimizer.step()

        self.network.eval()
        with torch.inference_mode():
            errors = (logits.sigmoid() - tags for inputs, tags in held_out for logits in self.network(*inputs))
            return sum(error.square().sum().item() for error in errors)
