"""Scores a file with TF-IDF of words and pairs, and a linear SVM for each label."""

import numpy as np
from common import answer, best_time, read_job
from scipy.special import expit
from scoring import first_texts, score_file
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

FITTED_ROWS = 10_000


def main() -> None:
    job = read_job()
    # Its default pattern is faster than one like peerhint's, which keeps single letters and apostrophes.
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), max_features=job["terms"], dtype=np.float32)
    features = vectorizer.fit_transform(first_texts(job["input"], FITTED_ROWS))
    # What the SVMs learn does not change their speed.
    tags = np.random.default_rng(0).integers(0, 2, (job["labels"], features.shape[0]))
    svms = [LinearSVC().fit(features, column) for column in tags]
    weights = np.column_stack([svm.coef_[0] for svm in svms]).astype(np.float32)
    biases = np.concatenate([svm.intercept_ for svm in svms])

    def model(texts: list[str]) -> np.ndarray:
        return expit(vectorizer.transform(texts) @ weights + biases)

    seconds = best_time(lambda: score_file(lambda: model, job["input"], job["output"], job["cores"]), job["runs"])
    answer(seconds, f"{features.shape[1]:,} terms, {job['cores']} processes", "scikit-learn", "pandas")


if __name__ == "__main__":
    main()
