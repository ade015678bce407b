"""Scores a file with the default HAN's architecture in onnxruntime, in the fastest of several set-ups."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import han_onnx
import numpy as np
import onnxruntime
from common import PADDING, answer, best_time, commonest_words, read_job, sentence_ids
from scipy.special import expit
from scoring import first_texts, score_file


def sorted_batches(lengths: np.ndarray, size: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For sequences that lie end to end: which are in the batch, and [steps, batch] places and whether each is real."""
    starts, order = np.cumsum(lengths) - lengths, np.argsort(lengths)
    for first in range(0, len(order), size):
        batch = order[first : first + size]
        steps = np.arange(lengths[batch[-1]])[:, None]
        is_real = steps < lengths[batch]
        yield batch, (starts[batch] + steps) * is_real, is_real


class Han:
    def __init__(self, levels: list[bytes], vocabulary: dict[str, int], threads: int, batch: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Or one level's idle threads would spin on while the other level works.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self.words, self.sentences = (onnxruntime.InferenceSession(level, options) for level in levels)
        self.vocabulary, self.batch = vocabulary, batch

    def __call__(self, texts: list[str]) -> np.ndarray:
        comments = [sentence_ids(text, self.vocabulary) for text in texts]
        sentences = list(chain.from_iterable(comments))
        ids = np.fromiter(chain.from_iterable(sentences), np.int32)
        lengths, counts = (np.fromiter(map(len, items), np.int32) for items in (sentences, comments))

        vectors = np.empty((len(sentences), 2 * han_onnx.WORD_HIDDEN), np.float32)
        by_sentence = np.empty((len(sentences), han_onnx.LABELS), np.float32)
        for batch, places, is_real in sorted_batches(lengths, self.batch):
            inputs = {"words": np.where(is_real, ids[places], PADDING), "lengths": lengths[batch]}
            vectors[batch], by_sentence[batch] = self.words.run(None, inputs)

        logits = np.empty((len(comments), han_onnx.LABELS), np.float32)
        for batch, places, is_real in sorted_batches(counts, self.batch):
            inputs = {"vectors": vectors[places], "lengths": counts[batch], "mask": is_real.T[:, None].copy()}
            (logits[batch],) = self.sentences.run(None, inputs)
        return expit((logits + np.maximum.reduceat(by_sentence, np.cumsum(counts) - counts)) / 2)


def main() -> None:
    job = read_job()
    if (weights := han_onnx.whole()[1]) != job["weights"]:
        raise SystemExit(f"han_onnx.py has {weights} weights and the default model {job['weights']}. Make them agree.")
    levels = [han_onnx.word_level(), han_onnx.sentence_level()]
    vocabulary = commonest_words(first_texts(job["input"], job["trialRows"]), han_onnx.VOCABULARY)

    def score(workers: int, threads: int, batch: int, rows: int | None = None) -> None:
        score_file(partial(Han, levels, vocabulary, threads, batch), job["input"], job["output"], workers, rows)

    setups = [(*cores, batch) for cores in [(job["cores"], 1), (1, job["cores"])] for batch in job["batches"]]
    best = min(setups, key=lambda setup: best_time(partial(score, *setup, job["trialRows"])))
    seconds = best_time(partial(score, *best), job["runs"])
    answer(seconds, "{} × {} processes × threads, and batches of {} sentences".format(*best), "onnxruntime", "pandas")


if __name__ == "__main__":
    main()
