"""Fit the default recipe and ten peers side by side, on one thread each, and print Markdown.

    python bench/peers.py ./basislab TABLE.csv...

A table starts with a `split` column and ends with its target. One named pumadyn* has no split: its first 4,096 rows
are cut into training sets of four sizes, and the rest are the test rows. It needs numpy, scipy, pandas, scikit-learn
and lightgbm, and R with nnet and earth.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import json
import sys
import tempfile
import warnings
from pathlib import Path

import pandas as pd
from scipy.stats import gmean

import learners
from timing import print_table, run

SEEDS = 3  # of ours, on a table with one training set


def training_sets(path):
    """Yield, for each size, a list of training rows with their test rows."""
    rows = pd.read_csv(path)
    if path.name.startswith("pumadyn"):
        for n in (64, 128, 512, 1024):
            yield [(rows[i * n : (i + 1) * n], rows[4096:]) for i in range(min(8, 4096 // n))]
    else:
        split = rows.pop("split")
        yield [(rows[split == "train"], rows[split == "test"])]


def ours(program, train, test, seed):
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        pd.concat([train.assign(split="train"), test.assign(split="test")]).to_csv(file.name, index=False)
        done = run(program, "fit", file.name, "--target", train.columns[-1], "--split-column", "split", "--seed", seed, "--threads", 1, "--json")
    summary = json.loads(done.output)
    scores = summary["metrics"]["test"]
    return {"score": scores.get("smse", scores.get("accuracy")), "seconds": done.cpu_seconds, "tested": scores["rows"]} | {
        key: source[key] for source, keys in ((summary, ["units", "parameters"]), (scores, ["coverage", "log_loss"])) for key in keys if key in source
    }


def measure(program, paths):
    for path in map(Path, paths):
        for sets in training_sets(path):
            for train, test in sets:
                task = learners.prepare(path.stem, train, test)
                place = {"table": path.stem, "rows": len(train), "classes": task.classes > 0}
                for seed in range(SEEDS if len(sets) == 1 else 1):
                    yield place | {"peer": "hybrid"} | ours(program, train, test, seed)
                for peer in learners.NAMES:
                    if learners.applies(peer, task):
                        yield place | {"peer": peer} | learners.measure(peer, task)


def report_regression(m):
    peers, mine = m.score.drop(columns="hybrid"), m.xs("hybrid", axis=1, level="peer")
    best, neural, times = peers.min(axis=1), peers[learners.NEURAL].min(axis=1), m.seconds.reindex(columns=["gp_ard", "mlp_lbfgs", "mlp_adam", "nnet"])
    print_table(
        ["Table", "Rows", "Error", "Best peer", "", "Best neural peer", "Units", "Parameters", "CPU s", "GP", "MLP, L-BFGS", "MLP, Adam", "nnet"],
        [[*at, mine.score[at], best[at], peers.idxmin(axis=1)[at], neural[at], round(mine.units[at]), round(mine.parameters[at]), mine.seconds[at], *times.loc[at]] for at in m.index],
    )
    large = times[m.index.get_level_values("rows") >= 500]
    print_table(
        ["Regression", "Figure"],
        [
            ["Error over the best peer's", gmean(mine.score / best)],
            ["The same, on the worst table", max(mine.score / best)],
            ["Error over the best neural peer's", gmean(mine.score / neural)],
            ["Stored numbers over the GP's", gmean((mine.parameters / m.parameters.gp_ard).dropna())],
            ["Test rows within their 90% interval", (mine.coverage * mine.tested).sum() / mine.tested.sum()],
            *([f"Times as fast as {peer}, from 500 rows", gmean((large[peer] / mine.seconds).dropna())] for peer in large),
        ],
    )


def report_classification(m):
    peers, mine, mlps = 100 * m.score.drop(columns="hybrid"), m.xs("hybrid", axis=1, level="peer"), m.log_loss[["mlp_lbfgs", "mlp_adam"]]
    rows = pd.concat([100 * mine.score, peers.max(axis=1), peers.random_forest, mine.log_loss, mlps, mine.seconds, m.seconds.svm_rbf], axis=1)
    print_table(
        ["Table", "Rows", "% right", "Best peer", "Forest", "Log loss", "MLP, L-BFGS", "MLP, Adam", "CPU s", "SVM"],
        [*([*at, *rows.loc[at]] for at in m.index), ["Mean", "", *rows.mean()]],
    )


def main(program, *paths):
    warnings.simplefilter("ignore")
    fits = pd.DataFrame(measure(program, paths))
    for classes, group in fits.groupby("classes"):
        means = group.drop(columns="classes").groupby(["table", "rows", "peer"]).mean().unstack("peer")
        (report_classification if classes else report_regression)(means)


if __name__ == "__main__":
    main(*sys.argv[1:])
