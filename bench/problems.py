"""Write generated problems with the faults of real tables.

    python problems.py FOLDER [SEED]

Each is NAME.csv: a `split` column, the inputs, then the target. They have 100 to 5,000 training
rows, with categories, gaps, skewed inputs, outliers, rare classes and up to 60 inputs.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

TEST_ROWS = 2000


def frame(x):
    return pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(x.shape[1])])


def noisy(rng, signal, share):
    """Add noise whose variance is the given share of the signal's."""
    return signal + rng.normal(0, np.sqrt(share) * signal.std(), len(signal))


def correlated(rng, n, d):
    return (rng.normal(size=(n, 3)) @ rng.normal(size=(3, d)) + rng.normal(size=(n, d))) / 2


def with_gaps(rng, table, share):
    return table.mask(rng.random(table.shape) < share)


def category(rng, n, levels):
    """Return labels of uneven frequency, and an effect for each row."""
    codes = rng.choice(levels, n, p=rng.dirichlet(np.full(levels, 2.0)))
    return [f"level{c}" for c in codes], rng.normal(size=levels)[codes]


def classes(rng, scores):
    return [f"class{c}" for c in (scores + rng.gumbel(size=scores.shape)).argmax(1)]


def friedman(rng, n, d):
    x = rng.random((n, d))
    y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    return frame(x), noisy(rng, y, 0.04)


def dense_linear(rng, n, d):
    x = correlated(rng, n, d)
    return frame(x), noisy(rng, x @ rng.normal(size=d), 0.3)


def prices(rng, n, d):
    x = np.exp(correlated(rng, n, d))
    table = frame(x)
    table["area"], area = category(rng, n, 12)
    table["kind"], kind = category(rng, n, 3)
    log_price = 0.5 * np.log(x[:, 0]) - 0.2 * np.log(x[:, 1]) + 0.3 * area + 0.2 * kind * np.tanh(x[:, 2])
    return table, np.exp(noisy(rng, log_price, 0.15))


def steps(rng, n, d):
    x = rng.normal(size=(n, d))
    y = 3.0 * (x[:, 0] > 0.3) + 2.0 * ((x[:, 1] > 0) & (x[:, 2] < 0.5)) + np.abs(x[:, 3])
    return frame(x), noisy(rng, y, 0.05)


def outliers(rng, n, d):
    x = rng.standard_t(3, size=(n, d))
    y = noisy(rng, np.tanh(x[:, 0]) * 2 + np.sin(x[:, 1]) + 0.3 * x[:, 2], 0.03)
    wild = (rng.random(n) < 0.03) & (np.arange(n) < n - TEST_ROWS)
    return frame(x), y + wild * rng.normal(0, 12, n)


def gaps(rng, n, d):
    x = correlated(rng, n, d)
    table = frame(x)
    table["group"], group = category(rng, n, 5)
    return with_gaps(rng, table, 0.1), noisy(rng, x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + group, 0.1)


def waves(rng, n, d):
    x = rng.uniform(-1, 1, (n, d))
    y = np.cos(x @ rng.normal(0, 3.5 / np.sqrt(d), (d, 40)) + rng.uniform(0, 6.3, 40)) @ rng.normal(size=40)
    return frame(x), noisy(rng, y, 0.02)


def counts(rng, n, d):
    x = rng.normal(size=(n, d))
    table = frame(x)
    table["site"], site = category(rng, n, 30)
    return table, rng.poisson(np.exp(0.6 * x[:, 0] - 0.3 * x[:, 1] ** 2 + 0.5 * site + 1))


def faint(rng, n, d):
    x = rng.normal(size=(n, d))
    return frame(x), noisy(rng, x[:, 0] + np.abs(x[:, 1]), 5)


def rings(rng, n, d):
    x = rng.normal(size=(n, d))
    radius = np.hypot(x[:, 0], x[:, 1])
    return frame(x), classes(rng, np.c_[0 * radius, 6 * np.sin(3.5 * radius)])


def blobs(rng, n, d, k=6):
    centres = rng.normal(0, 1.3, (3 * k, d)) * (np.arange(d) < 6)
    cluster = rng.choice(3 * k, n, p=np.tile(0.6 ** np.linspace(0, 5, k), 3) / (3 * (0.6 ** np.linspace(0, 5, k)).sum()))
    return frame(centres[cluster] + rng.normal(size=(n, d))), [f"class{c % k}" for c in cluster]


def many_blobs(rng, n, d):
    return blobs(rng, n, d, k=14)


def survey(rng, n, d):
    x = correlated(rng, n, d)
    table, score = frame(np.exp(x)), 2 * x[:, 0] - x[:, 1] ** 2
    for name, levels in (("job", 10), ("region", 4), ("owner", 2)):
        table[name], effect = category(rng, n, levels)
        score = score + effect
    return with_gaps(rng, table, 0.05), classes(rng, np.c_[0 * score, 1.5 * score - 1])


def rules(rng, n, d):
    x = rng.random((n, d))
    fired = np.c_[x[:, 0] > 0.6, (x[:, 1] > 0.5) ^ (x[:, 2] > 0.5), (x[:, 3] < 0.2) & (x[:, 4] > 0.3)]
    return frame(x), classes(rng, fired * [10, 5, 15] - [2, 0, 3])


def logistic(rng, n, d):
    x = correlated(rng, n, d)
    return frame(x), classes(rng, np.c_[np.zeros(n), x @ rng.normal(0, 3 / np.sqrt(d), d)])


SIZES = {
    friedman: [(150, 10), (1000, 50)], dense_linear: [(120, 40), (800, 60)], prices: [(200, 6), (3000, 10)],
    steps: [(300, 8), (4000, 6)], outliers: [(200, 5), (1000, 12)], gaps: [(250, 6), (2000, 15)],
    waves: [(300, 3), (1000, 6), (5000, 8)], counts: [(600, 5)], faint: [(100, 20), (1000, 30)],
    rings: [(300, 2), (1500, 20)], blobs: [(200, 8), (3000, 30)], many_blobs: [(1200, 16)],
    survey: [(200, 6), (4000, 12)], rules: [(300, 10), (2500, 25)], logistic: [(100, 30), (1000, 60)],
}  # fmt: skip


def main(folder, seed="0"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(int(seed))
    for make, sizes in SIZES.items():
        for rows, inputs in sizes:
            table, target = make(rng, rows + TEST_ROWS, inputs)
            table.insert(0, "split", ["train"] * rows + ["test"] * TEST_ROWS)
            table.assign(target=target).to_csv(Path(folder) / f"{make.__name__}-{rows}.csv", index=False, float_format="%.6g")


if __name__ == "__main__":
    main(*sys.argv[1:])
