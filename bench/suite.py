"""Score the default fit on a folder of tables, beside CatBoost and other peers, and print Markdown.

    python bench/suite.py ./basislab FOLDER [--seeds N] [--peers NAME,...]

Each table is NAME.csv.gz. Its first column is `fold` and its last `target`, and the names of classes start with `c_`.
Rows of fold 0 only train, and every other fold is held out once. The peers, from learners.py, are fitted and timed in the
same run. If there is a FOLDER/peers.csv, with the columns table, peer and error, its errors stand in for theirs.
It needs numpy, pandas, scipy, scikit-learn, lightgbm and catboost.
"""

import os

# The numerical libraries read these when they are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import io
import json
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

import learners
from timing import print_table, run

# Added to both errors of a ratio, so that a table which every method solves counts for little.
ERROR_FLOOR = 0.005
# One seed moves the mean ratio by up to a twentieth, so each table's figures are means over several.
SEEDS = 5
PEERS = "ridge,lightgbm,catboost,mlp_adam,gp_ard"
# A Gaussian process is quick on fewer rows, so its time is compared from this many on.
FEWEST_ROWS_FOR_GP_SPEED = 500
# In a model file, a category of two levels gives one feature, and a date's cycle a sine and a cosine.
BINARY_LEVELS = 2
WAVES_PER_CYCLE = 2


def count_features(model_input: dict) -> int:
    """Return how many of the network's features come from one input."""
    levels = len(model_input.get("levels", []))
    own = levels if levels > BINARY_LEVELS else 1
    return own + WAVES_PER_CYCLE * len(model_input.get("cycles", [])) + model_input.get("flags_gaps", False)


def count_inputs_per_unit(model: dict) -> float:
    """Return the mean number of the table's columns to which a unit responds."""
    owners = []
    for column, about in enumerate(model["inputs"]):
        owners += [column] * count_features(about)
    counts = []
    for block in model["network"]["blocks"]:
        weights = np.atleast_2d(block["fields"].get("w", block["fields"].get("m")))
        counts += [len(set(np.compress(unit != 0, owners))) for unit in weights]
    return float(np.mean(counts))


def fit_and_predict(program: str, train: pd.DataFrame, test: pd.DataFrame, seed: int) -> tuple[dict, pd.DataFrame]:
    """Return the fit's summary, and the predictions for rows whose targets it never saw."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train.to_csv(folder / "train.csv", index=False)
        test.drop(columns="target").to_csv(folder / "test.csv", index=False)
        flags = ["--target", "target", "--holdout", 0, "--seed", seed, "--threads", 1, "--json", "--out", folder / "model.json"]
        fitted = run(program, "fit", folder / "train.csv", *flags)
        predicted = run(program, "predict", folder / "model.json", folder / "test.csv")
        inputs_per_unit = count_inputs_per_unit(json.loads((folder / "model.json").read_text()))
    summary = json.loads(fitted.output) | {"seconds": fitted.cpu_seconds, "inputs_per_unit": inputs_per_unit}
    return summary, pd.read_csv(io.BytesIO(predicted.output))


def relative_error(answers: np.ndarray, truth: np.ndarray) -> float:
    """Return the squared error of the answers, over that of the truth's mean."""
    return float(((answers - truth) ** 2).sum() / ((truth - truth.mean(axis=0)) ** 2).sum())


def score_classes(predictions: pd.DataFrame, target: pd.Series, classes: list[str]) -> dict:
    """The error is that of the probabilities. A class that a fit never saw has the probability 0."""
    truth = np.column_stack([target == name for name in classes]).astype(float)
    probabilities = predictions.reindex(columns=["p_" + name for name in classes]).fillna(0)
    return {"task": "Classes", "error": relative_error(probabilities.to_numpy(), truth)}


def score_numbers(predictions: pd.DataFrame, target: pd.Series) -> dict:
    error = relative_error(predictions.prediction.to_numpy(), target.to_numpy())
    covered = target.between(predictions.lower, predictions.upper).mean()
    return {"task": "Regression", "error": error, "covered": covered}


def measure(program: str, path: Path, seed: int) -> dict:
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    folds = rows.pop("fold")
    held_out = sorted(set(folds) - {"0"})
    fits = [fit_and_predict(program, rows[folds != fold], rows[folds == fold], seed) for fold in held_out]
    summaries = pd.DataFrame([summary for summary, _ in fits])
    predictions = pd.concat([predicted for _, predicted in fits], ignore_index=True)
    target = pd.concat([rows.target[folds == fold] for fold in held_out], ignore_index=True)

    means = summaries[["units", "parameters", "inputs_per_unit", "seconds"]].mean()
    result = {"table": path.name.removesuffix(".csv.gz"), **means}
    if target[0].startswith("c_"):
        return result | score_classes(predictions, target, classes=sorted(set(rows.target)))
    return result | score_numbers(predictions, target.astype(float))


def peer_answers(peer: str, train: pd.DataFrame, test: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, float] | None:
    """Return a peer's answers for the test rows, the truth, and its CPU seconds, or None if it does not suit the table."""
    task = learners.prepare("", train, test)
    if not learners.applies(peer, task) or (peer == "gp_ard" and task.classes):
        return None
    model, seconds = learners.fit_timed(peer, task)
    if not task.classes:
        return model.predict(task.test_x) * train.target.std(ddof=0) + train.target.mean(), test.target.to_numpy(), seconds
    probabilities = np.zeros((len(test), task.classes))
    probabilities[:, np.asarray(model.classes_, int)] = model.predict_proba(task.test_x)
    return probabilities, np.eye(task.classes)[task.test_y], seconds


def measure_peers(path: Path, peers: list[str]) -> Iterator[dict]:
    rows = pd.read_csv(path)
    folds = rows.pop("fold")
    held_out = sorted(set(folds) - {0})
    about = {"table": path.name.removesuffix(".csv.gz"), "rows": (folds != held_out[0]).sum()}
    for peer in peers:
        results = [peer_answers(peer, rows[folds != fold], rows[folds == fold]) for fold in held_out]
        if all(results):
            answers, truth, seconds = zip(*filter(None, results), strict=True)
            error = relative_error(np.concatenate(answers), np.concatenate(truth))
            yield about | {"peer": peer, "error": error, "seconds": np.mean(seconds)}


def error_ratios(ours: pd.Series, theirs: pd.Series) -> pd.Series:
    return (ours + ERROR_FLOOR) / (theirs + ERROR_FLOOR)


def report(task: str, ours: pd.DataFrame, peers: pd.DataFrame, seconds: pd.DataFrame) -> None:
    """Each frame has a row for each table. peers and seconds have a column for each peer."""
    best = peers.min(axis=1)
    ratios = error_ratios(ours.error, best)
    columns = {
        "Error": ours.error,
        "Best peer": peers.idxmin(axis=1),
        "Its error": best,
        "Ratio": ratios,
        "Units": ours.units.round().astype(int),
        "Numbers": ours.parameters.round().astype(int),
        "CPU s": ours.seconds,
    }
    print_table([task, *columns], pd.DataFrame(columns).itertuples())

    figures = [
        ["Error over the best peer's", gmean(ratios)],
        ["The same, on the worst table", ratios.max()],
        ["Tables on which it is the best", int((ratios < 1).sum())],
        ["Median units", round(ours.units.median())],
        ["Median numbers", round(ours.parameters.median())],
        ["Median inputs for each unit", ours.inputs_per_unit.median()],
        ["CPU seconds", gmean(ours.seconds)],
    ]
    if ours.covered.notna().any():
        figures.append(["Rows within their 90% interval", ours.covered.mean()])
    for peer, errors in peers.dropna(axis=1, how="all").items():
        figures.append([f"Error over that of {peer}", gmean(error_ratios(ours.error, errors).dropna())])
    for peer, theirs in seconds.dropna(axis=1, how="all").items():
        figures.append([f"CPU time over that of {peer}", gmean((ours.seconds / theirs).dropna())])
    print_table([task, "Figure"], figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=SEEDS)
    parser.add_argument("--peers", default=PEERS)
    args = parser.parse_args()
    warnings.simplefilter("ignore")

    paths = sorted(args.folder.glob("*.csv.gz"))
    results = pd.DataFrame(measure(args.program, path, seed) for path in paths for seed in range(args.seeds))
    measured = pd.DataFrame(record for path in paths for record in measure_peers(path, args.peers.split(",")))
    recorded = args.folder / "peers.csv"
    errors = (pd.read_csv(recorded) if recorded.exists() else measured).pivot(index="table", columns="peer", values="error")
    timed = measured[(measured.peer != "gp_ard") | (measured.rows >= FEWEST_ROWS_FOR_GP_SPEED)]
    seconds = timed.pivot(index="table", columns="peer", values="seconds")
    for task, fits in results.groupby("task"):
        ours = fits.drop(columns="task").groupby("table").mean()
        report(str(task), ours, errors.loc[ours.index], seconds.reindex(ours.index))


if __name__ == "__main__":
    main()
