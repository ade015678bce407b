"""Moves one score in ten by two levels, and counts how many of those `rubric audit` lists in its top fifth.

    python benches/audit.py PEERHINT FILE.csv COLUMN [--quartiles] [--texts 300] [--draws 3]
"""

import argparse
import io
import subprocess

import numpy as np
import pandas as pd


def found(command: str, table: pd.DataFrame, seed: int) -> float:
    wrong = table.sample(frac=0.1, random_state=seed).index
    moves = np.where(table.score > (table.score.min() + table.score.max()) / 2, -2, 2)
    marked = table.assign(score=table.score + moves * table.index.isin(wrong))
    audit = [command, "--quiet", "rubric", "audit", "-"]
    listed = pd.read_csv(io.BytesIO(subprocess.check_output(audit, input=marked.to_csv(index_label="id").encode())))
    return float(wrong.isin(listed.id[: len(listed) // 5]).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("command", "file", "column"):
        parser.add_argument(name)
    parser.add_argument("--quartiles", action="store_true", help="cut the scores into four levels")
    parser.add_argument("--texts", type=int, default=300)
    parser.add_argument("--draws", type=int, default=3)
    args = parser.parse_args()

    table = pd.read_csv(args.file)
    scores = pd.qcut(table[args.column], 4, labels=False) if args.quartiles else table[args.column]
    table = pd.DataFrame({"text": table.text, "score": scores}).dropna()
    shares = [found(args.command, table.sample(args.texts, random_state=seed), seed) for seed in range(args.draws)]
    print(f"{np.mean(shares):.0%} of the moved scores are in the top fifth")


if __name__ == "__main__":
    main()
