"""Set the default fit's verdicts beside the truth, on the families of dependent.py and dependent_real.py.

    python verdicts.py PROGRAM development|unseen|real [--seeds 20] [--first-seed 0] [--only WORD] [-- FLAGS FOR fit]

For each family it prints how often the verdict names the right kind of validation and the right finding; the stated error over
the true one on fresh rows, as the ratio of their root mean squares over the seeds and as the median seed's; the true error over
that of the training mean; how many fresh rows the 90% intervals hold; and the CPU seconds of a fit. The error is the RMSE or,
for classes, the share that is wrong.
"""

import argparse
import io
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from dependent import DEVELOPMENT, UNSEEN, Family
from dependent_real import REAL
from timing import run

CLASSES = "classification"
FAMILIES = {"development": DEVELOPMENT, "unseen": UNSEEN, "real": REAL}


def measure(program: str, table: pd.DataFrame, fresh: pd.DataFrame, flags: list[str]) -> dict[str, float | str]:
    """Fit a table, and score the model on fresh rows."""
    with tempfile.TemporaryDirectory() as folder:
        train, test, model = (Path(folder) / name for name in ("train.csv", "test.csv", "model.json"))
        table.to_csv(train, index=False)
        fresh.drop(columns="y").to_csv(test, index=False)
        fitted = run(program, "fit", train, "--target", "y", "--threads", 1, "--json", "--out", model, *flags)
        answers = pd.read_csv(io.BytesIO(run(program, "predict", model, test).output))
    summary = json.loads(fitted.output)
    y = fresh.y.to_numpy()
    scores = summary["metrics"]["test"]
    if summary["task"] == CLASSES:
        errors = {"stated": 1 - scores["accuracy"], "true": np.mean(answers.prediction != y)}
        errors |= {"constant": np.mean(table.y.mode()[0] != y), "held": np.nan}
    else:
        errors = {"stated": scores["rmse"], "true": root_mean_square(answers.prediction - y)}
        errors |= {"constant": root_mean_square(table.y.mean() - y), "held": np.mean((answers.lower <= y) & (y <= answers.upper))}
    return errors | {"kind": summary["validation"]["kind"], "finding": summary["finding"], "seconds": fitted.cpu_seconds}


def root_mean_square(values: pd.Series | np.ndarray) -> float:
    return float(np.sqrt(np.mean(values**2)))


def describe(family: Family, fits: pd.DataFrame) -> str:
    findings = "/".join(str((fits.finding == finding).sum()) for finding in ("none", "linear", "nonlinear"))
    ratio = root_mean_square(fits.stated) / root_mean_square(fits.true)
    over_mean = root_mean_square(fits.true) / root_mean_square(fits.constant)
    return (
        f"{family.kind:>7}{(fits.kind == family.kind).mean():6.0%}{family.finding:>10}{findings:>10}"
        f"{ratio:8.2f}{(fits.stated / fits.true).median():8.2f}{over_mean:8.2f}{fits.held.mean():7.0%}{fits.seconds.mean():7.1f}"
    )


def main() -> None:
    arguments, _, flags = " ".join(sys.argv[1:]).partition(" -- ")
    parser = argparse.ArgumentParser()
    parser.add_argument("program")
    parser.add_argument("families", choices=FAMILIES)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", default="")
    options = parser.parse_args(arguments.split())
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    print(f"{'family':28}{'kind':>13}{'truth':>10}{'no/li/cu':>10}{'ratio':>8}{'median':>8}{'÷ mean':>8}{'held':>7}{'CPU s':>7}")
    for name, family in FAMILIES[options.families].items():
        if options.only not in name:
            continue
        tables = (family.make(np.random.default_rng(seed)) for seed in seeds)
        fits = pd.DataFrame([measure(options.program, *pair, flags.split()) for pair in tables])
        print(f"{name:28}{describe(family, fits)}", flush=True)


if __name__ == "__main__":
    main()
