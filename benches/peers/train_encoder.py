"""Times an epoch of `peerhint train --method encoder`'s fine-tuning in PyTorch and transformers, in f32."""

from collections.abc import Sequence
from functools import partial

import torch
from common import answer, best_time, read_job, read_tagged
from epochs import Trainer, sorted_batches
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import BertModel, PreTrainedTokenizerFast


class Classifier(nn.Module):
    def __init__(self, folder: str, dropout: float) -> None:
        super().__init__()
        # Like peerhint's, it has no dropout inside attention, which also lets PyTorch use its fused kernel.
        self.encoder = BertModel.from_pretrained(
            folder,
            add_pooling_layer=False,
            attn_implementation="sdpa",
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=dropout,
            dtype=torch.float32,
        )
        self.encoder.embeddings.requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, 1)

    def forward(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        return [self.head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))[:, 0]]


def collate(comments: Sequence[list[int]]) -> tuple[Tensor, ...]:
    ids = pad_sequence([torch.tensor(comment) for comment in comments], batch_first=True)
    return ids, (ids != 0).long()


def main() -> None:
    job = read_job()
    settings = job["settings"]
    torch.set_num_threads(job["cores"])
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=f"{job['encoder']}/tokenizer.json")
    encode = partial(tokenizer.encode, padding=False, truncation=True, max_length=settings["window"])
    rows = [(encode(text), tag) for text, tag in read_tagged(job["input"])]
    training, held_out = sorted_batches(rows, job, len, collate)

    trainer = Trainer(Classifier(job["encoder"], settings["dropout"]), settings["rate"], settings["decay"])
    seconds = best_time(partial(trainer.epoch, training, held_out), settings["epochs"])
    answer(seconds, f"batches sorted by length, threads {job['cores']}", "torch", "transformers")


if __name__ == "__main__":
    main()
