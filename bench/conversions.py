"""Convert scikit-learn MLPs to Gaussians, and print in Markdown how far they are from the originals on known and on new rows.

    python bench/conversions.py ./basislab

It needs numpy, pandas, scipy and scikit-learn.
"""

import io
import json
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean
from sklearn.neural_network import MLPRegressor

from timing import print_table, run

UNITS = 10
NEW_ROWS = 4000
# Inputs, known rows, and the MLP's weight decay.
SHAPES = [(3, 200, 1e-3), (6, 500, 1e-2), (12, 1000, 1e-1), (24, 500, 1.0)]
DRAWS: list[Callable[[np.random.Generator, tuple[int, int]], np.ndarray]] = [
    lambda rng, size: rng.normal(size=size),
    lambda rng, size: rng.uniform(size=size),
    lambda rng, size: rng.standard_t(5, size=size),
    lambda rng, size: rng.lognormal(sigma=0.5, size=size),
]


def new_network(decay: float) -> MLPRegressor:
    return MLPRegressor(hidden_layer_sizes=(UNITS,), activation="logistic", solver="lbfgs", alpha=decay, random_state=0)


def problems() -> Iterator[tuple[MLPRegressor, pd.DataFrame, pd.DataFrame]]:
    """Yield a fitted network with its known and its new rows. Inputs and target have a deviation of 1."""
    rng = np.random.default_rng(1)
    for draw in DRAWS:
        for inputs, rows, decay in SHAPES:
            x = draw(rng, (rows + NEW_ROWS, inputs))
            x = (x - x.mean(axis=0)) / x.std(axis=0)
            y = np.tanh(x[:, 0] - x[:, 1]) + np.exp(-(x[:, 2] ** 2)) + 0.1 * rng.normal(size=len(x))
            network = new_network(decay)
            network.fit(x[:rows], y[:rows] / y.std())
            table = pd.DataFrame(x).add_prefix("x")
            yield network, table[:rows], table[rows:]


def as_json(network: MLPRegressor, inputs: list[str]) -> str:
    hidden = {"hidden_weights": network.coefs_[0].T.tolist(), "hidden_bias": network.intercepts_[0].tolist()}
    output = {"output_weights": network.coefs_[1].T.tolist(), "output_bias": network.intercepts_[1].tolist()}
    return json.dumps({"activation": "logistic", "inputs": inputs} | hidden | output)


def rms_difference(program: str, model: Path, table: Path, original: np.ndarray) -> float:
    """Return how far a model file's predictions for a table are from the original's."""
    output = run(program, "predict", model, table).output
    difference = pd.read_csv(io.BytesIO(output)).prediction - original
    return np.sqrt((difference**2).mean())


def measure(program: str, folder: Path, network: MLPRegressor, tables: dict[str, pd.DataFrame]) -> Iterator[dict]:
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    (folder / "network.json").write_text(as_json(network, list(tables["known"])))
    run(program, "import", folder / "network.json", "--out", folder / "model.json")
    for form in ("gaussian", "multiscale"):
        flags = ["--to", form, "--data", folder / "known.csv", "--json", "--out", folder / "converted.json"]
        report = json.loads(run(program, "convert", folder / "model.json", *flags).output)
        result: dict = {"form": form, "missed": len(report.get("missed", []))}
        for name, table in tables.items():
            original = network.predict(table.to_numpy())
            result[name] = rms_difference(program, folder / "converted.json", folder / f"{name}.csv", original)
        yield result


def main(program: str) -> None:
    warnings.simplefilter("ignore")
    found: list[dict] = []
    with tempfile.TemporaryDirectory() as folder:
        for network, known, new in problems():
            found.extend(measure(program, Path(folder), network, {"known": known, "new": new}))
    rows = []
    for form, results in pd.DataFrame(found).groupby("form"):
        missed = f"{results.missed.sum()} of {UNITS * len(results)}"
        worst_ratio = (results.new / results.known).max()
        rows.append([form, gmean(results.known), gmean(results.new), worst_ratio, missed])
    print_table(["Form", "Known rows", "New rows", "New over known, at worst", "Units that miss the tolerance"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
