"""Write generated problems with the faults of real tables.

    python problems.py FOLDER [SEED]

Each is NAME.csv: a `split` column, the inputs, then the target. They have 100 to 5,000 training
rows, with categories, gaps, skewed inputs, outliers, rare classes and up to 60 inputs.

A generator takes a source of random numbers, the number n of rows and the number d of numeric inputs.
The coefficients in its formula only define the problem.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator

TEST_ROWS = 2000
FLOAT_FORMAT = "%.6g"

Problem = tuple[pd.DataFrame, np.ndarray | list[str]]  # the inputs and the target
MakeProblem = Callable[[Generator, int, int], Problem]


def frame(x: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(x.shape[1])])


def noisy(rng: Generator, signal: np.ndarray, share: float) -> np.ndarray:
    """Add noise whose variance is the given share of the signal's."""
    return signal + rng.normal(0, np.sqrt(share) * signal.std(), len(signal))


def correlated(rng: Generator, n: int, d: int) -> np.ndarray:
    """Return inputs that share three hidden factors."""
    factors = rng.normal(size=(n, 3))
    loadings = rng.normal(size=(3, d))
    return (factors @ loadings + rng.normal(size=(n, d))) / 2


def with_gaps(rng: Generator, table: pd.DataFrame, share: float) -> pd.DataFrame:
    return table.mask(rng.random(table.shape) < share)


def add_category(rng: Generator, table: pd.DataFrame, name: str, levels: int) -> np.ndarray:
    """Add a column with levels of uneven frequency, and return each row's effect."""
    frequencies = rng.dirichlet(np.full(levels, 2.0))
    codes = rng.choice(levels, len(table), p=frequencies)
    table[name] = [f"level{code}" for code in codes]
    effects = rng.normal(size=levels)
    return effects[codes]


def classes(rng: Generator, scores: np.ndarray) -> list[str]:
    """Draw each row's class from the softmax of its scores, by the Gumbel-max trick."""
    drawn = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    return [f"class{index}" for index in drawn]


def two_classes(rng: Generator, log_odds: np.ndarray) -> list[str]:
    return classes(rng, np.column_stack([np.zeros(len(log_odds)), log_odds]))


def friedman(rng: Generator, n: int, d: int) -> Problem:
    """Friedman's first function, of five of the inputs."""
    x = rng.random((n, d))
    y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    return frame(x), noisy(rng, y, share=0.04)


def dense_linear(rng: Generator, n: int, d: int) -> Problem:
    """A linear function of all the inputs."""
    x = correlated(rng, n, d)
    weights = rng.normal(size=d)
    return frame(x), noisy(rng, x @ weights, share=0.3)


def prices(rng: Generator, n: int, d: int) -> Problem:
    """Skewed inputs, two categories, and a target with multiplicative noise."""
    x = np.exp(correlated(rng, n, d))
    table = frame(x)
    area = add_category(rng, table, "area", levels=12)
    kind = add_category(rng, table, "kind", levels=3)
    log_price = 0.5 * np.log(x[:, 0]) - 0.2 * np.log(x[:, 1]) + 0.3 * area + 0.2 * kind * np.tanh(x[:, 2])
    return table, np.exp(noisy(rng, log_price, share=0.15))


def steps(rng: Generator, n: int, d: int) -> Problem:
    """Jumps and a kink along the axes, which suit trees."""
    x = rng.normal(size=(n, d))
    y = 3.0 * (x[:, 0] > 0.3) + 2.0 * ((x[:, 1] > 0) & (x[:, 2] < 0.5)) + np.abs(x[:, 3])
    return frame(x), noisy(rng, y, share=0.05)


def outliers(rng: Generator, n: int, d: int) -> Problem:
    """Inputs with long tails, and wild targets among the training rows."""
    wild_share = 0.03
    x = rng.standard_t(3, size=(n, d))
    y = noisy(rng, np.tanh(x[:, 0]) * 2 + np.sin(x[:, 1]) + 0.3 * x[:, 2], share=0.03)
    is_training = np.arange(n) < n - TEST_ROWS
    is_wild = (rng.random(n) < wild_share) & is_training
    return frame(x), y + is_wild * rng.normal(0, 12, n)


def gaps(rng: Generator, n: int, d: int) -> Problem:
    """An interaction and a category, with a tenth of the cells missing."""
    x = correlated(rng, n, d)
    table = frame(x)
    group = add_category(rng, table, "group", levels=5)
    y = x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + group
    return with_gaps(rng, table, share=0.1), noisy(rng, y, share=0.1)


def waves(rng: Generator, n: int, d: int) -> Problem:
    """A sum of random cosines, which is close to a draw from a Gaussian process."""
    cosines = 40
    x = rng.uniform(-1, 1, (n, d))
    frequencies = rng.normal(0, 3.5 / np.sqrt(d), (d, cosines))
    phases = rng.uniform(0, 6.3, cosines)
    amplitudes = rng.normal(size=cosines)
    y = np.cos(x @ frequencies + phases) @ amplitudes
    return frame(x), noisy(rng, y, share=0.02)


def counts(rng: Generator, n: int, d: int) -> Problem:
    """Poisson counts, with a category of many levels."""
    x = rng.normal(size=(n, d))
    table = frame(x)
    site = add_category(rng, table, "site", levels=30)
    log_rate = 0.6 * x[:, 0] - 0.3 * x[:, 1] ** 2 + 0.5 * site + 1
    return table, rng.poisson(np.exp(log_rate))


def faint(rng: Generator, n: int, d: int) -> Problem:
    """A signal in two inputs, under much more noise."""
    x = rng.normal(size=(n, d))
    return frame(x), noisy(rng, x[:, 0] + np.abs(x[:, 1]), share=5)


def rings(rng: Generator, n: int, d: int) -> Problem:
    """Two classes in concentric rings, in two of the inputs."""
    x = rng.normal(size=(n, d))
    radius = np.hypot(x[:, 0], x[:, 1])
    return frame(x), two_classes(rng, 6 * np.sin(3.5 * radius))


def blobs(rng: Generator, n: int, d: int, class_count: int = 6) -> Problem:
    """Classes of several clusters each. Each class is rarer than the one before."""
    clusters_per_class = 3
    informative_inputs = 6
    clusters = clusters_per_class * class_count
    centres = rng.normal(0, 1.3, (clusters, d)) * (np.arange(d) < informative_inputs)
    class_weights = 0.6 ** np.linspace(0, 5, class_count)
    frequencies = np.tile(class_weights, clusters_per_class) / (clusters_per_class * class_weights.sum())
    cluster = rng.choice(clusters, n, p=frequencies)
    x = centres[cluster] + rng.normal(size=(n, d))
    return frame(x), [f"class{index % class_count}" for index in cluster]


def many_blobs(rng: Generator, n: int, d: int) -> Problem:
    return blobs(rng, n, d, class_count=14)


def survey(rng: Generator, n: int, d: int) -> Problem:
    """Two classes from skewed inputs and three categories, with gaps."""
    x = correlated(rng, n, d)
    table = frame(np.exp(x))
    score = 2 * x[:, 0] - x[:, 1] ** 2
    for name, levels in (("job", 10), ("region", 4), ("owner", 2)):
        score = score + add_category(rng, table, name, levels)
    return with_gaps(rng, table, share=0.05), two_classes(rng, 1.5 * score - 1)


def rules(rng: Generator, n: int, d: int) -> Problem:
    """Three classes, by a threshold, an exclusive or, and a conjunction."""
    x = rng.random((n, d))
    threshold = x[:, 0] > 0.6
    exclusive_or = (x[:, 1] > 0.5) ^ (x[:, 2] > 0.5)
    conjunction = (x[:, 3] < 0.2) & (x[:, 4] > 0.3)
    scores = np.column_stack([10 * threshold - 2, 5 * exclusive_or, 15 * conjunction - 3])
    return frame(x), classes(rng, scores)


def logistic(rng: Generator, n: int, d: int) -> Problem:
    """Two classes whose log odds are linear in all the inputs."""
    x = correlated(rng, n, d)
    weights = rng.normal(0, 3 / np.sqrt(d), d)
    return frame(x), two_classes(rng, x @ weights)


# The training rows and the numeric inputs of each problem's tables.
SIZES: dict[MakeProblem, list[tuple[int, int]]] = {
    friedman: [(150, 10), (1000, 50)],
    dense_linear: [(120, 40), (800, 60)],
    prices: [(200, 6), (3000, 10)],
    steps: [(300, 8), (4000, 6)],
    outliers: [(200, 5), (1000, 12)],
    gaps: [(250, 6), (2000, 15)],
    waves: [(300, 3), (1000, 6), (5000, 8)],
    counts: [(600, 5)],
    faint: [(100, 20), (1000, 30)],
    rings: [(300, 2), (1500, 20)],
    blobs: [(200, 8), (3000, 30)],
    many_blobs: [(1200, 16)],
    survey: [(200, 6), (4000, 12)],
    rules: [(300, 10), (2500, 25)],
    logistic: [(100, 30), (1000, 60)],
}


def main(folder: str, seed: str = "0") -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(int(seed))
    for make, sizes in SIZES.items():
        for rows, inputs in sizes:
            table, target = make(rng, rows + TEST_ROWS, inputs)
            table.insert(0, "split", ["train"] * rows + ["test"] * TEST_ROWS)
            table["target"] = target
            table.to_csv(Path(folder) / f"{make.__name__}-{rows}.csv", index=False, float_format=FLOAT_FORMAT)


if __name__ == "__main__":
    main(*sys.argv[1:])
