"""Prints the reference values of src/train/rubric/tests.rs: entropic transport between two small clouds, by POT."""

import numpy as np
import ot


def cloud(points: int, phase: float) -> np.ndarray:
    return np.sin(phase + np.arange(points * 3) ** 2 * 0.37).reshape(points, 3)


def cost(a: np.ndarray, b: np.ndarray, epsilon: float) -> float:
    result = ot.solve(ot.dist(a, b) / 2, reg=epsilon, reg_type="KL", max_iter=200_000, tol=1e-10, method="sinkhorn_log")
    return float(result.value)


def main() -> None:
    a, b = cloud(5, 0.0), cloud(7, 1.0) + 0.25
    print(f"exact: {ot.emd2([], [], ot.dist(a, b) / 2):.5f}")
    for epsilon in (1.0, 0.1, 0.01):
        plain = cost(a, b, epsilon)
        debiased = plain - (cost(a, a, epsilon) + cost(b, b, epsilon)) / 2
        print(f"epsilon {epsilon}: plain {plain:.5f}, debiased {debiased:.5f}")


if __name__ == "__main__":
    main()
