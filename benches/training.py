"""Trains each classical method beside scikit-learn's, from the same CSV file, and prints times and accuracies.

    python benches/training.py PEERHINT TRAIN.csv TEST.csv

Both sides start from the file, may use every core, and make a calibrated model. The linear methods are calibrated on five
folds and fitted again to every row; the ensembles are fitted once, on nine tenths. Each time is the best of three runs,
or one run if it takes over five seconds. Starting Python and importing scikit-learn are not counted.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.pipeline import Pipeline

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts/reference"))
from classical import pipelines, tagged

T = TypeVar("T")
ENSEMBLES = {"random-forest", "gradient-boosting", "adaboost"}


def timed(work: Callable[[], T]) -> tuple[float, T]:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 5:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def fit(name: str, pipeline: Pipeline, train: Path) -> CalibratedClassifierCV:
    if name in ENSEMBLES:
        model = CalibratedClassifierCV(pipeline, cv=StratifiedShuffleSplit(1, test_size=0.1, random_state=1))
    else:
        model = CalibratedClassifierCV(pipeline, cv=5, ensemble=False, n_jobs=-1)
    return model.fit(*tagged(train))


def main() -> None:
    command, train, test = sys.argv[1:]

    def peerhint(*args: str) -> bytes:
        return subprocess.check_output([command, "--quiet", *args, "--label", "problem"])

    print("| Method | peerhint, s | scikit-learn, s | Times faster | peerhint, % | scikit-learn, % |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        model = str(Path(folder) / "model.phm")
        for name, pipeline in pipelines().items():
            ours, _ = timed(partial(peerhint, "train", train, "--method", name, "-o", model))
            theirs, fitted = timed(partial(fit, name, pipeline, Path(train)))
            accuracy = json.loads(peerhint("evaluate", test, "--model", model, "--json"))["labels"]["problem"]["accuracy"]
            accuracies = f"{100 * accuracy:.1f} | {100 * fitted.score(*tagged(Path(test))):.1f}"
            print(f"| `{name}` | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} | {accuracies} |", flush=True)


if __name__ == "__main__":
    main()
