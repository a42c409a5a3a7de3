"""Fit every table in a folder with the default recipe on one thread, and print a Markdown table.

    python bench/tables.py ./basislab FOLDER

It takes each NAME.csv that starts with a `split` column. The target is the last column.
"""

import csv
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

SEEDS = range(3)


def fit(program, path, target, seed):
    """Return the summary, and the whole process's CPU seconds."""
    command = [program, "fit", path, "--target", target, "--split-column", "split", "--seed", str(seed)]
    before = os.times()
    output = subprocess.run([*command, "--threads", "1", "--json"], capture_output=True, check=True).stdout
    after = os.times()
    return json.loads(output), after.children_user + after.children_system - before.children_user - before.children_system


def score(scores):
    return scores["smse"] if "smse" in scores else scores["accuracy"]


def main(program, folder):
    print("| Table | Training rows | Measure | `hybrid` (range) | `linear` | Units | Parameters | CPU s |\n" + "|---" * 8 + "|")
    for path in sorted(Path(folder).glob("*.csv")):
        with path.open() as file:
            columns = next(csv.reader(file))
        if columns[0] != "split":
            continue
        summaries, seconds = zip(*(fit(program, path, columns[-1], seed) for seed in SEEDS))
        metrics = summaries[0]["metrics"]
        scores = [score(s["metrics"]["test"]) for s in summaries]
        sizes = [round(statistics.mean(s[key] for s in summaries)) for key in ("units", "parameters")]
        cells = [
            path.stem, metrics["train"]["rows"], "MSE ÷ variance" if "smse" in metrics["test"] else "accuracy",
            f"{statistics.mean(scores):.3g} ({min(scores):.3g} to {max(scores):.3g})", f"{score(metrics['linear']):.3g}",
            *sizes, f"{statistics.mean(seconds):.2g}",
        ]  # fmt: skip
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
