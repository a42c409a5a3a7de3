"""Time the command line on generated tables, beside pandas and scikit-learn, and print Markdown.

    python bench/scale.py ./basislab

Run it from the repository: two of the figures come from Go benchmarks. It needs GNU time.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import re
import subprocess
import sys
import tempfile
import timeit
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neural_network import MLPRegressor

import problems
from timing import print_table, run


def write(folder, make, rows, inputs):
    table, target = make(np.random.default_rng(rows), rows, inputs)
    path = Path(folder) / f"{make.__name__}-{rows}-{inputs}.csv"
    table.assign(target=target).to_csv(path, index=False, float_format="%.6g")
    return path


def fits(program, folder):
    sizes = [(problems.friedman, rows, 8) for rows in (20_000, 200_000, 1_000_000)]
    for make, rows, inputs in [*sizes, (problems.friedman, 200, 500), (problems.waves, 1000, 6), (problems.waves, 5000, 8), (problems.blobs, 5000, 30)]:
        path = write(folder, make, rows, inputs)
        done, files = [], []
        for threads in (1, 2):
            command = [program, "fit", path, "--target", "target", "--threads", threads, "--out", path.with_suffix(".json")]
            done.append(min((run(*command) for _ in range(3)), key=lambda finished: finished.seconds))
            files.append(path.with_suffix(".json").read_bytes())
        assert files[0] == files[1], "two threads gave another model"
        # A child's own count would start from this process's peak.
        kilobytes = subprocess.run(["/usr/bin/time", "-f", "%M", *map(str, command)], capture_output=True, text=True, check=True).stderr.split()[-1]
        yield make.__name__, f"{rows:,} × {inputs}", done[0].seconds, done[1].seconds, done[0].seconds / done[1].seconds, int(kilobytes) // 1024


def go_seconds(package, name, **variables):
    output = subprocess.check_output(["go", "test", package, "-run", "NONE", "-bench", name, "-cpu", "1"], env=os.environ | variables, text=True)
    return float(re.search(r"([\d.]+) ns/op", output)[1]) / 1e9


def best(work):
    return min(timeit.repeat(work, number=1, repeat=5))


def beside_peers(program, folder):
    path = Path(folder) / "friedman-1000000-8.csv"
    yield "Read a million rows of 9 numbers", go_seconds("./experiments", "ReadFile", BASISLAB_TABLE=str(path)), "pandas", best(lambda: pd.read_csv(path))
    x = np.random.default_rng(0).normal(size=(100_000, 8))
    mlp = MLPRegressor(hidden_layer_sizes=(32,), activation="logistic", max_iter=1).fit(x[:100], x[:100, 0])
    yield "Predict 100,000 rows with 32 units, in process", go_seconds("./models", "Scores"), "scikit-learn", best(lambda: mlp.predict(x))
    model = path.with_suffix(".json")
    yield "`predict` a million rows, CSV to CSV", run(program, "predict", model, path).seconds, "", ""
    yield "`convert` to Gaussians with that table", run(program, "convert", model, "--to", "multiscale", "--data", path, "--out", Path(folder) / "m.json").seconds, "", ""


def main(program):
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Problem", "Size", "Seconds on one thread", "On two", "Ratio", "MB"], fits(program, folder))
        print_table(["Task", "Seconds", "Peer", "Seconds"], beside_peers(program, folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
