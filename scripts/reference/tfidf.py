"""Writes tests/fixtures/tfidf.json: scikit-learn's TF-IDF of a few comments. Needs scikit-learn."""

import json
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

TRAINING = [
    "The chart has no title. The chart has no units!",
    "The table has no title, and it doesn't fit the page.",
    "It doesn't cite a source for the café survey.",
    "A clear chart, and a clear table.",
    "The Cafe survey is in table 2.",
    "Table 2 doesn't fit.",
]
TEXTS = [TRAINING[0], TRAINING[2], "Table 2 has no zebra title; it doesn't fit the chart, the chart.", "Zebras."]


def main() -> None:
    # Our words include single letters and keep their apostrophes.
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, strip_accents="unicode", token_pattern=r"\w+(?:'\w+)*")
    names = vectorizer.fit(TRAINING).get_feature_names_out()
    expected = {
        text: {names[feature]: round(value, 7) for feature, value in zip(row.indices, row.data, strict=True)}
        for text, row in zip(TEXTS, vectorizer.transform(TEXTS), strict=True)
    }
    path = Path(__file__).parents[2] / "tests/fixtures/tfidf.json"
    path.write_text(json.dumps({"training": TRAINING, "expected": expected}, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
