"""Score the default fit on a folder of tables, beside the peers' recorded errors, and print Markdown.

    python bench/suite.py ./basislab FOLDER

Each table is NAME.csv.gz. Its first column is `fold` and its last `target`, and the names of classes start with `c_`.
Rows of fold 0 only train, and every other fold is held out once. FOLDER/peers.csv has the columns table, peer and error.
It needs numpy, pandas and scipy.
"""

import io
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

from timing import print_table, run

# Added to both errors of a ratio, so that a table which every method solves counts for little.
ERROR_FLOOR = 0.005
# One seed moves the mean ratio by up to a twentieth, so each table's figures are means over several.
SEEDS = 5


def fit_and_predict(program: str, train: pd.DataFrame, test: pd.DataFrame, seed: int) -> tuple[dict, pd.DataFrame]:
    """Return the fit's summary, and the predictions for rows whose targets it never saw."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        train.to_csv(folder / "train.csv", index=False)
        test.drop(columns="target").to_csv(folder / "test.csv", index=False)
        flags = ["--target", "target", "--holdout", 0, "--seed", seed, "--threads", 1, "--json", "--out", folder / "model.json"]
        fitted = run(program, "fit", folder / "train.csv", *flags)
        predicted = run(program, "predict", folder / "model.json", folder / "test.csv")
    summary = json.loads(fitted.output) | {"seconds": fitted.cpu_seconds}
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

    result = {"table": path.name.removesuffix(".csv.gz"), **summaries[["units", "parameters", "seconds"]].mean()}
    if target[0].startswith("c_"):
        return result | score_classes(predictions, target, classes=sorted(set(rows.target)))
    return result | score_numbers(predictions, target.astype(float))


def error_ratios(ours: pd.Series, theirs: pd.Series) -> pd.Series:
    return (ours + ERROR_FLOOR) / (theirs + ERROR_FLOOR)


def report(task: str, ours: pd.DataFrame, peers: pd.DataFrame) -> None:
    best = peers.min(axis=1)
    ratios = error_ratios(ours.error, best)
    columns = {
        "Error": ours.error,
        "Best peer": peers.idxmin(axis=1),
        "Its error": best,
        "Ratio": ratios,
        "Units": ours.units.round().astype(int),
        "Numbers": ours.parameters.round().astype(int),
    }
    print_table([task, *columns], pd.DataFrame(columns).itertuples())

    figures = [
        ["Error over the best peer's", gmean(ratios)],
        ["The same, on the worst table", ratios.max()],
        ["Tables on which it is the best", int((ratios < 1).sum())],
        ["Median units", round(ours.units.median())],
        ["Median numbers", round(ours.parameters.median())],
        ["CPU seconds", gmean(ours.seconds)],
    ]
    if ours.covered.notna().any():
        figures.append(["Rows within their 90% interval", ours.covered.mean()])
    for peer, errors in peers.dropna(axis=1, how="all").items():
        figures.append([f"Error over that of {peer}", gmean(error_ratios(ours.error, errors).dropna())])
    print_table([task, "Figure"], figures)


def main(program: str, folder: str) -> None:
    peers = pd.read_csv(Path(folder) / "peers.csv").pivot(index="table", columns="peer", values="error")
    paths = sorted(Path(folder).glob("*.csv.gz"))
    results = pd.DataFrame(measure(program, path, seed) for path in paths for seed in range(SEEDS))
    for task, fits in results.groupby("task"):
        ours = fits.drop(columns="task").groupby("table").mean()
        report(str(task), ours, peers.loc[ours.index])


if __name__ == "__main__":
    main(*sys.argv[1:])
