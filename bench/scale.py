"""Time the command line on generated tables, beside pandas and scikit-learn, and print Markdown.

    python bench/scale.py ./basislab

Run it from the repository: two of the figures come from Go benchmarks. It needs GNU time.
"""

import os

# The numerical libraries read these when they are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import re
import subprocess
import sys
import tempfile
import timeit
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neural_network import MLPRegressor

import problems
from timing import print_table, run

# Each time is the least of several, which is the one that other work disturbed least.
FIT_REPEATS = 3
PEER_REPEATS = 5


@dataclass
class Table:
    make: problems.MakeProblem
    rows: int
    inputs: int

    def path(self, folder: Path) -> Path:
        return folder / f"{self.make.__name__}-{self.rows}-{self.inputs}.csv"

    def model_path(self, folder: Path) -> Path:
        return self.path(folder).with_suffix(".json")

    def write(self, folder: Path) -> None:
        inputs, target = self.make(np.random.default_rng(self.rows), self.rows, self.inputs)
        inputs.assign(target=target).to_csv(self.path(folder), index=False, float_format=problems.FLOAT_FORMAT)


LARGEST = Table(problems.friedman, rows=1_000_000, inputs=8)
TABLES = [
    Table(problems.friedman, rows=20_000, inputs=8),
    Table(problems.friedman, rows=200_000, inputs=8),
    LARGEST,
    Table(problems.friedman, rows=200, inputs=500),
    Table(problems.waves, rows=1000, inputs=6),
    Table(problems.waves, rows=5000, inputs=8),
    Table(problems.blobs, rows=5000, inputs=30),
]


def least_seconds(command: list) -> float:
    return min(run(*command).seconds for _ in range(FIT_REPEATS))


def peak_megabytes(command: list) -> int:
    """GNU time measures it, because a child's own count would start from this process's peak."""
    timed = subprocess.run(["/usr/bin/time", "-f", "%M", *map(str, command)], capture_output=True, text=True, check=True)
    kilobytes = int(timed.stderr.split()[-1])
    return kilobytes // 1024


def time_fit(program: str, folder: Path, table: Table) -> list:
    """Write a table, fit it on one thread and on two, and return its row of figures."""
    table.write(folder)
    model = table.model_path(folder)
    fit = [program, "fit", table.path(folder), "--target", "target", "--out", model]
    one_thread = least_seconds([*fit, "--threads", 1])
    first_model = model.read_bytes()
    two_threads = least_seconds([*fit, "--threads", 2])
    assert model.read_bytes() == first_model, "two threads gave another model"
    megabytes = peak_megabytes([*fit, "--threads", 2])
    size = f"{table.rows:,} × {table.inputs}"
    return [table.make.__name__, size, one_thread, two_threads, one_thread / two_threads, megabytes]


def go_seconds(package: str, benchmark: str, **variables: str) -> float:
    command = ["go", "test", package, "-run", "NONE", "-bench", benchmark, "-cpu", "1"]
    output = subprocess.check_output(command, env=os.environ | variables, text=True)
    nanoseconds = re.findall(r"([\d.]+) ns/op", output)[0]
    return float(nanoseconds) / 1e9


def peer_seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=PEER_REPEATS))


def scikit_learn_prediction_seconds() -> float:
    """Time a network of the size that the Go benchmark has. Its weights do not matter, so it is barely trained."""
    x = np.random.default_rng(0).normal(size=(100_000, 8))
    mlp = MLPRegressor(hidden_layer_sizes=(32,), activation="logistic", max_iter=1)
    mlp.fit(x[:100], x[:100, 0])
    return peer_seconds(lambda: mlp.predict(x))


def time_other_tasks(program: str, folder: Path) -> Iterator[list]:
    """Yield rows of figures for the largest table and its model, which time_fit has written."""
    table = LARGEST.path(folder)
    model = LARGEST.model_path(folder)
    reading = go_seconds("./experiments", "ReadFile", BASISLAB_TABLE=str(table))
    yield ["Read a million rows of 9 numbers", reading, "pandas", peer_seconds(lambda: pd.read_csv(table))]

    predicting = go_seconds("./models", "Scores")
    yield ["Predict 100,000 rows with 32 units, in process", predicting, "scikit-learn", scikit_learn_prediction_seconds()]

    predicted = run(program, "predict", model, table)
    yield ["`predict` a million rows, CSV to CSV", predicted.seconds, "", ""]

    converted = run(program, "convert", model, "--to", "multiscale", "--data", table, "--out", folder / "converted.json")
    yield ["`convert` to Gaussians with that table", converted.seconds, "", ""]


def main(program: str) -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fits = (time_fit(program, folder, table) for table in TABLES)
        print_table(["Problem", "Size", "Seconds on one thread", "On two", "Ratio", "MB"], fits)
        print_table(["Task", "Seconds", "Peer", "Seconds"], time_other_tasks(program, folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
