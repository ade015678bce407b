"""Times an epoch of `peerhint train --method han`'s network in PyTorch, in the fastest of several set-ups."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import torch
from common import PADDING, answer, best_time, commonest_words, read_job, read_tagged, sentence_ids
from epochs import Trainer, sorted_batches
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

# The width of the pretrained word vectors, which are all-MiniLM-L6-v2's.
PRETRAINED = 384
# One batch in this many is used to choose the set-up.
TRIAL_STRIDE = 10

Comment = list[list[int]]


class Level(nn.Module):
    """A BiGRU with attention. Unpacked, the backward GRU reads the padding first, as much published code lets it."""

    def __init__(self, inputs: int, units: int, packed: bool) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, units, bidirectional=True)
        self.score = nn.Sequential(nn.Linear(2 * units, units), nn.Tanh(), nn.Linear(units, 1, bias=False))
        self.packed = packed

    def forward(self, x: Tensor, lengths: Tensor) -> Tensor:
        """[steps, batch, inputs] to [batch, 2 * units]."""
        if self.packed:
            states, _ = pad_packed_sequence(self.gru(pack_padded_sequence(x, lengths, enforce_sorted=False))[0])
        else:
            states, _ = self.gru(x)
        return (self.score(states).masked_fill(is_padding(lengths), -torch.inf).softmax(0) * states).sum(0)


def is_padding(lengths: Tensor) -> Tensor:
    """[steps, batch, 1]"""
    return (torch.arange(int(lengths.max()))[:, None] >= lengths)[..., None]


class Han(nn.Module):
    def __init__(self, settings: dict[str, float], packed: bool) -> None:
        super().__init__()
        size, width, words, sentences = (
            int(settings[name]) for name in ("vocabulary", "width", "word-units", "sentence-units")
        )
        self.pretrained = nn.Embedding(size, PRETRAINED).requires_grad_(False)
        self.projection = nn.Linear(PRETRAINED, width, bias=False)
        self.change = nn.Embedding.from_pretrained(torch.zeros(size, width), freeze=False)
        self.dropout = nn.Dropout(settings["dropout"])
        self.words = Level(width, words, packed)
        self.sentences = Level(2 * words, sentences, packed)
        self.sentence_head = nn.Linear(2 * words, 1)
        self.head = nn.Sequential(
            nn.Linear(2 * sentences, sentences),
            nn.ReLU(),
            nn.Dropout(settings["head-dropout"]),
            nn.Linear(sentences, 1),
        )

    def forward(self, ids: Tensor, words: Tensor, lengths: Tensor, sentences: Tensor, counts: Tensor) -> list[Tensor]:
        """`words` holds places in `ids`, so that each distinct word is projected once, and `sentences` in `lengths`."""
        table = self.projection(self.pretrained(ids)) + self.change(ids)
        vectors = self.words(self.dropout(nn.functional.embedding(words, table)), lengths)
        vectors = nn.functional.embedding(sentences, vectors)
        strongest = self.sentence_head(vectors).masked_fill(is_padding(counts), -torch.inf).amax(0)
        return [self.head(self.sentences(vectors, counts))[:, 0], strongest[:, 0]]


def collate(comments: Sequence[Comment]) -> tuple[Tensor, ...]:
    sentences = [torch.tensor(sentence) for comment in comments for sentence in comment]
    ids, words = pad_sequence(sentences, padding_value=PADDING).unique(return_inverse=True)
    counts = [len(comment) for comment in comments]
    places = pad_sequence(torch.arange(len(sentences)).split(counts))
    return ids, words, torch.tensor([len(sentence) for sentence in sentences]), places, torch.tensor(counts)


def main() -> None:
    job = read_job()
    settings, tagged = job["settings"], read_tagged(job["input"])
    vocabulary = commonest_words((text for text, _ in tagged), settings["vocabulary"])
    rows = [(sentence_ids(text, vocabulary), tag) for text, tag in tagged]
    training, held_out = sorted_batches(rows, job, lambda comment: (max(map(len, comment)), len(comment)), collate)

    def time_epoch(packed: bool, threads: int, stride: int, runs: int) -> float:
        torch.set_num_threads(threads)
        trainer = Trainer(Han(settings, packed), settings["rate"], settings["decay"])
        trainer.epoch(training[:1], [])
        # From the middle of each stride, since the batches are in order of length.
        return best_time(partial(trainer.epoch, training[stride // 2 :: stride], held_out[stride // 2 :: stride]), runs)

    packed, threads = min(
        product([True, False], {1, job["cores"]}), key=lambda setup: time_epoch(*setup, TRIAL_STRIDE, 1)
    )
    setup = f"batches sorted by length and {'packed' if packed else 'padded'}, threads {threads}"
    answer(time_epoch(packed, threads, 1, settings["epochs"]), setup, "torch")


if __name__ == "__main__":
    main()
