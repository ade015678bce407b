"""What the peers share: their job, their answer, and plain tokenising."""

import csv
import json
import platform
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from importlib.metadata import version
from typing import Any

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
WORD = re.compile(r"[\w']+|\S")
# Ids that no word has.
PADDING, UNKNOWN = 0, 1
# As in peerhint, a longer sentence is read as several. That also bounds a batch's padding.
WINDOW = 96


def read_job() -> dict[str, Any]:
    return json.loads(sys.argv[1])


def answer(seconds: float, setup: str, *packages: str) -> None:
    versions = {name: version(name) for name in packages}
    versions[f"Python for {packages[0]}"] = platform.python_version()
    print(json.dumps({"seconds": seconds, "setup": setup, "versions": versions}))


def best_time(work: Callable[[], object], runs: int = 1) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def read_tagged(path: str) -> list[tuple[str, float]]:
    with open(path, newline="", encoding="utf-8") as file:
        return [(row["text"], float(row["problem"])) for row in csv.DictReader(file)]


def commonest_words(texts: Iterable[str], size: int) -> dict[str, int]:
    counts = Counter(word for text in texts for word in WORD.findall(text.lower()))
    return {word: at for at, (word, _) in enumerate(counts.most_common(size - 2), start=2)}


def sentence_ids(text: str, vocabulary: dict[str, int]) -> list[list[int]]:
    """At least one sentence, and none that is empty."""
    find, sentences = vocabulary.get, []
    for sentence in SENTENCE_END.split(text.lower()):
        ids = [find(word, UNKNOWN) for word in WORD.findall(sentence)]
        while len(ids) > WINDOW:
            sentences.append(ids[:WINDOW])
            ids = ids[WINDOW:]
        if ids:
            sentences.append(ids)
    return sentences or [[UNKNOWN]]
