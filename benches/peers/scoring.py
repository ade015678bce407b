"""From one CSV file to another, in chunks, on a pool of processes."""

import multiprocessing
from collections.abc import Callable

import numpy as np
import pandas as pd

# From comments to [comments, labels] probabilities.
Model = Callable[[list[str]], np.ndarray]

# Rows: enough to sort into even batches, and few enough that the workers finish together.
CHUNK = 2500

model: Model


def open_model(load: Callable[[], Model]) -> None:
    global model
    model = load()


def score_chunk(chunk: pd.DataFrame) -> bytes:
    # Rounding is much faster than to_csv's float_format.
    probabilities = model(chunk["text"].tolist()).astype(np.float64).round(5)
    scored = chunk.assign(**{f"p_{at}": column for at, column in enumerate(probabilities.T)})
    return scored.to_csv(index=False, header=bool(chunk.index[0] == 0)).encode()


def score_file(load: Callable[[], Model], source: str, target: str, workers: int, rows: int | None = None) -> None:
    # A forked worker has the imports already.
    with (
        multiprocessing.get_context("fork").Pool(workers, open_model, [load]) as pool,
        pd.read_csv(source, dtype=object, na_filter=False, chunksize=CHUNK, nrows=rows) as chunks,
        open(target, "wb") as output,
    ):
        output.writelines(pool.imap(score_chunk, chunks))


def first_texts(source: str, rows: int) -> list[str]:
    return pd.read_csv(source, dtype=object, na_filter=False, nrows=rows)["text"].tolist()
