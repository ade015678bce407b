"""Times one CoReL-W run at the paper's size beside the same computation in PyTorch.

    python benches/corel.py PEERHINT REPORTS.csv COLUMN

A run learns from 102 reports (816 triplets, batches of 408, 5 epochs, a CNN from 300 numbers to 300) and scores 44. Scores
are cut into quartiles. So that both sides read the same words, each word of over three letters becomes a token with a
random vector, and the shorter ones go as stop words.

PyTorch is timed in two ways. "As usually written" is 20 log-domain Sinkhorn steps, the last of them differentiated by
autograd as GeomLoss does, and a full search. "Our algorithm" has peerhint's shortcuts: kernel iterations that stop early,
gradients by hand and only for triplets that have a loss, and the pruned search. Importing PyTorch is not timed.
"""

import csv
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

TRAINING, TEST, WIDTH, TRIPLETS, BATCH, EPOCHS, NEIGHBOURS = 102, 44, 300, 8, 408, 5, 7
EPSILON, MARGIN, SIF = 1.0, 0.3, 0.1
SETTINGS = f"epsilon={EPSILON},margin={MARGIN},debias=1,padding=1,sif={SIF}"


class Cloud:
    """A text's points, and one at the origin with the mass of its padding."""

    def __init__(self, points: Tensor, padded: int) -> None:
        count = len(points)
        self.mass = torch.full((count + 1,), 1 / max(count, padded))
        self.mass[-1] = max(1 - count / padded, 1e-9)
        self.points = torch.cat([points, torch.zeros(1, WIDTH)])
        self.mean = self.mass @ self.points
        self.centred = self.points - self.mean
        self.spread = self.mass @ self.centred.square().sum(1) / 2


def log_domain(a: Cloud, b: Cloud) -> Tensor:
    """The cost between the centred clouds."""
    logits, log_a, log_b = a.centred @ b.centred.T / EPSILON, a.mass.log(), b.mass.log()
    with torch.no_grad():
        g = torch.zeros_like(log_b)
        for _ in range(20):
            f = -torch.logsumexp(logits + (g + log_b), 1)
            g = -torch.logsumexp(logits + (f + log_a)[:, None], 0)
    f = -torch.logsumexp(logits + (g + log_b), 1)
    return EPSILON * (a.mass @ f + b.mass @ g) + a.spread + b.spread


def scaling(a: Cloud, b: Cloud) -> tuple[float, Callable[[], Tensor]]:
    """The same cost, and a way to its plan."""
    kernel = a.centred @ b.centred.T
    shift = kernel.amax(1)
    kernel, v = kernel.sub_(shift[:, None]).div_(EPSILON).exp_(), b.mass
    for _ in range(100):
        u = a.mass / (kernel @ v)
        sums = u @ kernel
        misplaced, v = (v * sums - b.mass).abs().sum(), b.mass / sums
        if misplaced <= 0.01:
            break
    cost = a.mass @ (EPSILON * (u / a.mass).log() - shift) + EPSILON * b.mass @ (v / b.mass).log()
    return float(cost + a.spread + b.spread), lambda: kernel.mul_(u[:, None]).mul_(v)


def between_means(a: Cloud, b: Cloud) -> Tensor:
    return (a.mean - b.mean).square().sum() / 2


def usual_slopes(points: list[Tensor], triplets: list[list[int]], padded: int) -> list[Tensor]:
    leaves = [own.detach().requires_grad_() for own in points]
    clouds = [Cloud(leaf, padded) for leaf in leaves]
    own = [log_domain(cloud, cloud) / 2 for cloud in clouds]

    def distance(a: int, b: int) -> Tensor:
        return between_means(clouds[a], clouds[b]) + log_domain(clouds[a], clouds[b]) - own[a] - own[b]

    loss = torch.stack([(distance(a, same) - distance(a, other) + MARGIN).relu() for a, same, other in triplets]).mean()
    return list(torch.autograd.grad(loss, leaves, materialize_grads=True))


@torch.no_grad()
def our_slopes(points: list[Tensor], triplets: list[list[int]], padded: int) -> list[Tensor]:
    clouds = [Cloud(own, padded) for own in points]
    own, weights = [scaling(cloud, cloud) for cloud in clouds], [0.0] * len(clouds)
    slopes = [torch.zeros_like(cloud.points) for cloud in clouds]

    def pull(a: int, b: int, plan: Tensor, weight: float) -> None:
        slopes[a].addcmul_(clouds[a].mass[:, None], clouds[a].points - clouds[b].mean, value=weight)
        slopes[a].addmm_(plan, clouds[b].centred, alpha=-weight)

    for anchor, *others in triplets:
        solved = [scaling(clouds[anchor], clouds[to]) for to in others]
        near, far = (between_means(clouds[anchor], clouds[to]) + cost - own[to][0] / 2 for to, (cost, _) in zip(others, solved))
        if near - far + MARGIN > 0:
            for to, (_, make_plan), weight in zip(others, solved, (1 / len(triplets), -1 / len(triplets))):
                plan = make_plan()
                pull(anchor, to, plan, weight)
                pull(to, anchor, plan.T, weight)
                weights[to] -= weight
    for at in np.flatnonzero(weights):
        pull(at, at, own[at][1](), weights[at])
    return [slope[:-1] for slope in slopes]


def nearest(query: Cloud, clouds: list[Cloud], own: list[float], usual: bool) -> list[int]:
    def cost(a: Cloud, b: Cloud) -> float:
        return float(log_domain(a, b)) if usual else scaling(a, b)[0]

    best: list[tuple[float, int]] = []
    query_cost = cost(query, query)
    for bound, at in sorted((float(between_means(query, cloud)), at) for at, cloud in enumerate(clouds)):
        if not usual and len(best) == NEIGHBOURS and bound > best[-1][0]:
            break
        best = sorted([*best, (bound + cost(query, clouds[at]) - (own[at] + query_cost) / 2, at)])[:NEIGHBOURS]
    return [at for _, at in best]


def read_rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def pytorch_run(folder: Path, usual: bool) -> list[int]:
    lines = [line.split() for line in (folder / "vectors.txt").read_text().splitlines()]
    rows = read_rows(folder / "run.csv")
    ids, scores = {line[0]: at for at, line in enumerate(lines)}, np.array([int(row["score"]) for row in rows[:TRAINING]])
    texts = [[ids[word] for word in row["text"].split()] for row in rows]
    counts = torch.bincount(torch.tensor([at for text in texts[:TRAINING] for at in text]), minlength=len(ids))
    table = torch.tensor(np.array([line[1:] for line in lines], np.float32)) * (SIF / (SIF + counts / counts.sum()))[:, None]
    padded, random = max(map(len, texts[:TRAINING])), np.random.default_rng(0)
    convolution, gain = torch.nn.Conv1d(WIDTH, WIDTH, 3, padding=1, bias=False), torch.ones(WIDTH, requires_grad=True)
    optimiser = torch.optim.Adam([*convolution.parameters(), gain], lr=0.01)

    def encode(some: list[list[int]]) -> list[Tensor]:
        states = [convolution(table[text].T).T for text in some]
        scale = gain / (torch.cat(states[:TRAINING]).var(0) * WIDTH).sqrt()
        return [own * scale for own in states]

    triplets = []
    for anchor in np.repeat(range(TRAINING), TRIPLETS):
        gaps = np.abs(np.arange(4) - scores[anchor])
        same = [at for at in np.flatnonzero(scores == scores[anchor]) if at != anchor]
        other = np.flatnonzero(scores == random.choice(4, p=gaps / gaps.sum()))
        triplets.append([anchor, random.choice(same), random.choice(other)])
    for _ in range(EPOCHS):
        for batch in random.permutation(triplets).reshape(-1, BATCH, 3):
            points = encode(texts[:TRAINING])
            optimiser.zero_grad()
            torch.autograd.backward(points, (usual_slopes if usual else our_slopes)(points, batch.tolist(), padded))
            optimiser.step()
    with torch.no_grad():
        clouds = [Cloud(points, padded) for points in encode(texts)]
        own = [scaling(cloud, cloud)[0] for cloud in clouds[:TRAINING]]
        return [round(scores[nearest(query, clouds[:TRAINING], own, usual)].mean()) for query in clouds[TRAINING:]]


def write_inputs(folder: Path, file: str, column: str) -> None:
    rows = read_rows(Path(file))
    np.random.default_rng(0).shuffle(rows)
    scores = [float(row[column]) for row in rows]
    levels = np.searchsorted(np.quantile(scores, [0.25, 0.5, 0.75]), scores)
    words = [re.findall(r"\w{4,}", row["text"].lower()) for row in rows]
    tokens = {word: f"w{at}" for at, (word, _) in enumerate(Counter(w for text in words for w in text).most_common())}
    vectors = np.random.default_rng(0).normal(0, 0.5, (len(tokens), WIDTH))
    lines = (" ".join([token, *(f"{x:.3f}" for x in vector)]) for token, vector in zip(tokens.values(), vectors))
    (folder / "vectors.txt").write_text("\n".join(lines))
    texts = [f"{level},{' '.join(tokens[word] for word in text)}" for level, text in zip(levels, words)]
    sides = ["train"] * TRAINING + ["test"] * TEST
    (folder / "run.csv").write_text("\n".join(["split,score,text", *map(",".join, zip(sides, texts))]))
    print(f"Reports have {np.mean([len(text) for text in words[: len(sides)]]):.0f} words after cleaning.")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    command, file, column = sys.argv[1:]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder, file, column)
        flags = ["--folds", "split", "--method", "corel-cnn", "--vectors", "vectors.txt", "--set", SETTINGS]
        run = [Path(command).resolve(), "--quiet", "rubric", "evaluate", "run.csv", *flags]
        ours = seconds(partial(subprocess.check_output, run, cwd=folder))
        print(f"peerhint: {ours:.1f} s", flush=True)
        for label, usual in (("our algorithm", False), ("as usually written", True)):
            theirs = seconds(partial(pytorch_run, folder, usual))
            print(f"PyTorch {torch.__version__}, {label}: {theirs:.1f} s ({theirs / ours:.1f}x)", flush=True)


if __name__ == "__main__":
    main()
