"""Fit the default recipe and eleven peers side by side, on one thread each, and print Markdown.

    python bench/peers.py ./basislab TABLE.csv...

A table starts with a `split` column and ends with its target. One named pumadyn* has no split: its first 4,096 rows
are cut into training sets of four sizes, and the rest are the test rows. It needs numpy, scipy, pandas, scikit-learn,
lightgbm and catboost, and R with nnet and earth.
"""

import os

# The numerical libraries read these when they are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import json
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
from scipy.stats import gmean

import learners
from timing import print_table, run

OURS = "hybrid"
SEEDS = 3  # of ours, on a table with one training set

PUMADYN_TRAINING_ROWS = 4096
PUMADYN_SIZES = (64, 128, 512, 1024)
PUMADYN_MOST_SETS = 8

# The peers whose time is reported, with their headings.
TIMED_PEERS = {"gp_ard": "GP", "catboost": "CatBoost", "mlp_lbfgs": "MLP, L-BFGS", "mlp_adam": "MLP, Adam", "nnet": "nnet"}
# Speeds are compared from this many rows on.
FEWEST_ROWS_FOR_SPEED = 500

Split = tuple[pd.DataFrame, pd.DataFrame]  # training rows and test rows


def splits_by_size(path: Path) -> Iterator[list[Split]]:
    """Yield a table's splits, in a list for each number of training rows."""
    rows = pd.read_csv(path)
    if not path.name.startswith("pumadyn"):
        split = rows.pop("split")
        yield [(rows[split == "train"], rows[split == "test"])]
        return
    test = rows[PUMADYN_TRAINING_ROWS:]
    for size in PUMADYN_SIZES:
        sets = min(PUMADYN_MOST_SETS, PUMADYN_TRAINING_ROWS // size)
        yield [(rows[i * size : (i + 1) * size], test) for i in range(sets)]


def measure_ours(program: str, split: Split, seed: int) -> dict[str, float]:
    train, test = split
    rows = pd.concat([train.assign(split="train"), test.assign(split="test")])
    flags = ["--target", train.columns[-1], "--split-column", "split", "--seed", seed, "--threads", 1, "--json"]
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        rows.to_csv(file.name, index=False)
        fitted = run(program, "fit", file.name, *flags)
    summary = json.loads(fitted.output)
    scores = summary["metrics"]["test"]
    figures = {
        "score": scores.get("smse", scores.get("accuracy")),
        "seconds": fitted.cpu_seconds,
        "tested": scores["rows"],
        "units": summary["units"],
        "parameters": summary["parameters"],
    }
    for name in ("coverage", "log_loss"):
        if name in scores:
            figures[name] = scores[name]
    return figures


def measure_split(program: str, table: str, split: Split, seeds: int) -> Iterator[dict]:
    """Yield a record for each fit of ours and of each peer."""
    task = learners.prepare(table, *split)
    about = {"table": table, "rows": task.rows, "classes": task.classes > 0}
    for seed in range(seeds):
        yield {**about, "peer": OURS, **measure_ours(program, split, seed)}
    for peer in learners.NAMES:
        if learners.applies(peer, task):
            yield {**about, "peer": peer, **learners.measure(peer, task)}


def measure(program: str, paths: Iterable[Path]) -> Iterator[dict]:
    for path in paths:
        for splits in splits_by_size(path):
            seeds = SEEDS if len(splits) == 1 else 1
            for split in splits:
                yield from measure_split(program, path.stem, split, seeds)


def rows_of(columns: dict[str, pd.Series]) -> list[list]:
    """Return the rows of some columns, each after its table's name and number of rows."""
    table = pd.DataFrame(columns)
    return [[*index, *cells] for index, *cells in table.itertuples()]


def report_regression(means: pd.DataFrame) -> None:
    """means has a row for each table and size, and a column for each figure and peer."""
    ours = means.xs(OURS, axis=1, level="peer")
    peers = means.score.drop(columns=OURS)
    best = peers.min(axis=1)
    best_neural = peers[learners.NEURAL].min(axis=1)
    seconds = means.seconds.reindex(columns=list(TIMED_PEERS))
    columns = {
        "Error": ours.score,
        "Best peer": best,
        "": peers.idxmin(axis=1),
        "Best neural peer": best_neural,
        "Units": ours.units.round().astype(int),
        "Parameters": ours.parameters.round().astype(int),
        "CPU s": ours.seconds,
        **{heading: seconds[peer] for peer, heading in TIMED_PEERS.items()},
    }
    print_table(["Table", "Rows", *columns], rows_of(columns))

    figures = [
        ["Error over the best peer's", gmean(ours.score / best)],
        ["The same, on the worst table", max(ours.score / best)],
        ["Error over the best neural peer's", gmean(ours.score / best_neural)],
        ["Stored numbers over the GP's", gmean((ours.parameters / means.parameters.gp_ard).dropna())],
        ["Test rows within their 90% interval", (ours.coverage * ours.tested).sum() / ours.tested.sum()],
    ]
    large = means.index.get_level_values("rows") >= FEWEST_ROWS_FOR_SPEED
    for peer in TIMED_PEERS:
        ratios = (seconds[peer] / ours.seconds)[large].dropna()
        figures.append([f"Times as fast as {peer}, from {FEWEST_ROWS_FOR_SPEED} rows", gmean(ratios)])
    print_table(["Regression", "Figure"], figures)


def report_classification(means: pd.DataFrame) -> None:
    """means is as for report_regression."""
    ours = means.xs(OURS, axis=1, level="peer")
    peers_percent = 100 * means.score.drop(columns=OURS)
    columns = {
        "% right": 100 * ours.score,
        "Best peer": peers_percent.max(axis=1),
        "Forest": peers_percent.random_forest,
        "Log loss": ours.log_loss,
        "MLP, L-BFGS": means.log_loss.mlp_lbfgs,
        "MLP, Adam": means.log_loss.mlp_adam,
        "CPU s": ours.seconds,
        "CatBoost": means.seconds.catboost,
        "SVM": means.seconds.svm_rbf,
    }
    mean_row = ["Mean", "", *(column.mean() for column in columns.values())]
    print_table(["Table", "Rows", *columns], [*rows_of(columns), mean_row])


def main(program: str, *paths: str) -> None:
    warnings.simplefilter("ignore")
    fits = pd.DataFrame(measure(program, map(Path, paths)))
    for classes, group in fits.groupby("classes"):
        means = group.drop(columns="classes").groupby(["table", "rows", "peer"]).mean().unstack("peer")
        if classes:
            report_classification(means)
        else:
            report_regression(means)


if __name__ == "__main__":
    main(*sys.argv[1:])
