"""Writes tests/fixtures/classical.json: scikit-learn's TF-IDF of a few comments, and its classifiers' logits for the
example data. Needs scikit-learn.
"""

import csv
import json
from pathlib import Path

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

ROOT = Path(__file__).parents[2]
TRAINING = [
    "The chart has no title. The chart has no units!",
    "The table has no title, and it doesn't fit the page.",
    "It doesn't cite a source for the café survey.",
    "A clear chart, and a clear table.",
    "The Cafe survey is in table 2.",
    "Table 2 doesn't fit.",
]
TEXTS = [TRAINING[0], TRAINING[2], "Table 2 has no zebra title; it doesn't fit the chart, the chart.", "Zebras."]
ROWS = 60


def vectorizer(ngrams: int, min_df: int) -> TfidfVectorizer:
    # Our words include single letters and keep their apostrophes.
    pattern = r"\w+(?:'\w+)*"
    return TfidfVectorizer(ngram_range=(1, ngrams), min_df=min_df, strip_accents="unicode", token_pattern=pattern)


def pipelines() -> dict[str, Pipeline]:
    """The twins of our classical methods."""
    classifiers: dict[str, ClassifierMixin] = {
        "svm": LinearSVC(loss="hinge", max_iter=20_000, random_state=1),
        "sgd": SGDClassifier(penalty="elasticnet", alpha=0.001, l1_ratio=0.15, random_state=1),
        "logistic": LogisticRegression(C=10, solver="liblinear"),
        "naive-bayes": MultinomialNB(),
        "random-forest": RandomForestClassifier(300, max_depth=100, n_jobs=-1, random_state=1),
        "gradient-boosting": GradientBoostingClassifier(n_estimators=150, learning_rate=0.3, random_state=1),
        "adaboost": AdaBoostClassifier(n_estimators=170, learning_rate=0.8, random_state=1),
    }
    return {
        name: make_pipeline(vectorizer(1 if name == "random-forest" else 2, 3), classifier)
        for name, classifier in classifiers.items()
    }


def tagged(path: Path) -> tuple[list[str], list[bool]]:
    with path.open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["problem"]]
    return [row["text"] for row in rows], [row["problem"] == "1" for row in rows]


def logits(name: str, pipeline: Pipeline, texts: list[str]) -> np.ndarray:
    if name == "adaboost":
        # scikit-learn divides the votes by half their total.
        return pipeline.decision_function(texts) * pipeline[-1].estimator_weights_.sum() / 2
    if hasattr(pipeline, "decision_function"):
        return pipeline.decision_function(texts)
    no, yes = np.maximum(pipeline.predict_proba(texts), 1e-3).T
    return np.log(yes / no)


def main() -> None:
    fitted = vectorizer(2, 2).fit(TRAINING)
    names = fitted.get_feature_names_out()
    features = {
        text: {names[feature]: round(value, 6) for feature, value in zip(row.indices, row.data, strict=True)}
        for text, row in zip(TEXTS, fitted.transform(TEXTS), strict=True)
    }
    texts, tags = tagged(ROOT / "examples/reviews.csv")
    by_method = {
        name: logits(name, pipeline.fit(texts, tags), texts[:ROWS]).round(4).tolist()
        for name, pipeline in pipelines().items()
    }
    reference = {"training": TRAINING, "features": features, "logits": by_method}
    (ROOT / "tests/fixtures/classical.json").write_text(json.dumps(reference, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
