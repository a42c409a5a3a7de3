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
        classes = sorted(set(rows.target))
        truth = np.column_stack([target == name for name in classes]).astype(float)
        probabilities = predictions.reindex(columns=["p_" + name for name in classes]).fillna(0)
        return result | {"task": "Classes", "error": relative_error(probabilities.to_numpy(), truth)}
    values = target.astype(float)
    error = relative_error(predictions.prediction.to_numpy(), values.to_numpy())
    return result | {"task": "Regression", "error": error, "covered": values.between(predictions.lower, predictions.upper).mean()}


def report(task: str, ours: pd.DataFrame, peers: pd.DataFrame) -> None:
    best = peers.min(axis=1)
    ratios = (ours.error + ERROR_FLOOR) / (best + ERROR_FLOOR)
    columns = [ours.error, peers.idxmin(axis=1), best, ratios, ours.units.round().astype(int), ours.parameters.round().astype(int)]
    by_table = pd.concat(columns, axis=1)
    print_table([task, "Error", "Best peer", "Its error", "Ratio", "Units", "Numbers"], by_table.itertuples())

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
        figures.append([f"Error over that of {peer}", gmean(((ours.error + ERROR_FLOOR) / (errors + ERROR_FLOOR)).dropna())])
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
