"""Tries rubric methods on random draws of 102 training and 150 test texts, beside scikit-learn's ridge on the same draws.

    python benches/rubric.py PEERHINT FILE.csv COLUMN [--quartiles] [--draws 10] [-- more flags for rubric evaluate]

The ridge reads TF-IDF of word 1-2-grams and character 2-5-grams, and length. Its estimates are rounded.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import cohen_kappa_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, StandardScaler

TRAINING, TEST = 102, 150


def log_length(texts: pd.Series) -> np.ndarray:
    return np.log1p([[len(text.split())] for text in texts])


def ridge_kappa(training: pd.DataFrame, test: pd.DataFrame, levels: list[int]) -> float:
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True),
        make_pipeline(FunctionTransformer(log_length), StandardScaler(), FunctionTransformer(sparse.csr_matrix)),
    )
    estimates = make_pipeline(features, Ridge()).fit(training.text, training.score).predict(test.text)
    predicted = np.clip(np.rint(estimates), levels[0], levels[-1]).astype(int)
    return float(cohen_kappa_score(test.score, predicted, labels=levels, weights="quadratic"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("command", "file", "column"):
        parser.add_argument(name)
    parser.add_argument("flags", nargs="*")
    parser.add_argument("--quartiles", action="store_true", help="cut the scores into four levels")
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_intermixed_args()

    table = pd.read_csv(args.file)
    scores = pd.qcut(table[args.column], 4, labels=False) if args.quartiles else table[args.column]
    table = pd.DataFrame({"text": table.text, "score": scores}).dropna()
    levels = list(range(int(table.score.min()), int(table.score.max()) + 1))
    draws, ridge = [f"draw{draw}" for draw in range(args.draws)], []
    for seed, draw in enumerate(draws, args.seed):
        order = np.random.default_rng(seed).permutation(table.index)
        table.loc[order[:TRAINING], draw] = "train"
        table.loc[order[TRAINING : TRAINING + TEST], draw] = "test"
        ridge.append(ridge_kappa(table[table[draw] == "train"], table[table[draw] == "test"], levels))

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "draws.csv"
        table.dropna(how="all", subset=draws).to_csv(file, index=False)
        evaluate = [args.command, "--quiet", "rubric", "evaluate", str(file), "--json", "--folds", ",".join(draws)]
        methods = json.loads(subprocess.check_output([*evaluate, *args.flags]))["criteria"]["score"]["methods"]
    print(f"{'scikit-learn ridge':20}{np.mean(ridge):.3f}")
    for name, result in methods.items():
        print(f"{name:20}{result['quadratic_kappa']['value']:.3f}")


if __name__ == "__main__":
    main()
