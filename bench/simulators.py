"""Fit standard test functions, which have no noise, beside scikit-learn's Gaussian process, and print Markdown.

    python bench/simulators.py ./basislab [--seeds N] [--first-seed N] [--model NAME]

The runs are a Latin hypercube, and the test points are uniform. The functions and their ranges are those that Surjanovic and
Bingham collect in the Virtual Library of Simulation Experiments. It needs numpy, pandas, scipy and scikit-learn.
"""

import os

# The numerical libraries read these when they are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import io
import json
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy import cos, exp, log, pi, sin, sqrt
from scipy.stats import gmean, qmc
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from timing import print_table, run

RUNS_PER_INPUT = (10, 20, 50)
TEST_POINTS = 1000
# The peer sees the runs in the unit cube. Under its default bounds it often shrinks a length to nothing, and predicts the mean.
PEER_START_LENGTH = 0.3
PEER_LENGTHS = (0.05, 1e3)
PEER_VARIANCES = (1e-2, 1e7)
PEER_RESTARTS = 3

Points: TypeAlias = np.ndarray  # inputs × points


def branin(x: Points) -> np.ndarray:
    return (x[1] - 5.1 * x[0] ** 2 / (4 * pi**2) + 5 * x[0] / pi - 6) ** 2 + 10 * (1 - 1 / (8 * pi)) * cos(x[0]) + 10


def camel(x: Points) -> np.ndarray:
    return (4 - 2.1 * x[0] ** 2 + x[0] ** 4 / 3) * x[0] ** 2 + x[0] * x[1] + (4 * x[1] ** 2 - 4) * x[1] ** 2


def franke(x: Points) -> np.ndarray:
    a, b = 9 * x
    hills = 0.75 * exp(-((a - 2) ** 2 + (b - 2) ** 2) / 4) + 0.5 * exp(-((a - 7) ** 2 + (b - 3) ** 2) / 4)
    return hills + 0.75 * exp(-((a + 1) ** 2) / 49 - (b + 1) / 10) - 0.2 * exp(-((a - 4) ** 2) - (b - 7) ** 2)


def ishigami(x: Points) -> np.ndarray:
    return sin(x[0]) + 7 * sin(x[1]) ** 2 + 0.1 * x[2] ** 4 * sin(x[0])


def hartmann(x: Points) -> np.ndarray:
    heights = np.array([1, 1.2, 3, 3.2])
    sharpness = np.array([[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]])
    centres = np.array([[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]]) / 10_000
    return -heights @ exp(-(sharpness[:, :, None] * (x - centres[:, :, None]) ** 2).sum(axis=1))


def friedman(x: Points) -> np.ndarray:
    return 10 * sin(pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]


def circuit(x: Points) -> np.ndarray:
    base_1, base_2, feedback, collector_1, collector_2, gain = x
    base_voltage = 12 * base_2 / (base_1 + base_2)
    load = gain * (collector_2 + 9)
    return ((base_voltage + 0.74) * load + 11.35 * feedback + 0.74 * feedback * load / collector_1) / (load + feedback)


def piston(x: Points) -> np.ndarray:
    mass, area, volume, spring, pressure, ambient, gas = x
    force = pressure * area + 19.62 * mass - spring * volume / area
    energy = pressure * volume * ambient / gas
    end_volume = area / (2 * spring) * (sqrt(force**2 + 4 * spring * energy) - force)
    return 2 * pi * sqrt(mass / (spring + area**2 * energy / end_volume**2))


def borehole(x: Points) -> np.ndarray:
    radius, influence, upper, upper_head, lower, lower_head, length, conductivity = x
    spread = log(influence / radius)
    resistance = 1 + 2 * length * upper / (spread * radius**2 * conductivity) + upper / lower
    return 2 * pi * upper * (upper_head - lower_head) / (spread * resistance)


@dataclass
class Simulator:
    function: Callable[[Points], np.ndarray]
    low: list[float]
    high: list[float]

    def table(self, unit_points: np.ndarray) -> pd.DataFrame:
        x = qmc.scale(unit_points, self.low, self.high)
        return pd.DataFrame(x).add_prefix("x").assign(y=self.function(x.T))


SIMULATORS = {
    "Branin": Simulator(branin, [-5, 0], [10, 15]),
    "Six-hump camel": Simulator(camel, [-2, -1], [2, 1]),
    "Franke": Simulator(franke, [0, 0], [1, 1]),
    "Ishigami": Simulator(ishigami, [-pi] * 3, [pi] * 3),
    "Hartmann 3": Simulator(hartmann, [0] * 3, [1] * 3),
    "Friedman": Simulator(friedman, [0] * 5, [1] * 5),
    "OTL circuit": Simulator(circuit, [50, 25, 0.5, 1.2, 0.25, 50], [150, 70, 3, 2.5, 1.2, 300]),
    "Piston": Simulator(piston, [30, 0.005, 0.002, 1000, 9e4, 290, 340], [60, 0.02, 0.01, 5000, 11e4, 296, 360]),
    "Borehole": Simulator(
        borehole, [0.05, 100, 63070, 990, 63.1, 700, 1120, 9855], [0.15, 5e4, 115600, 1110, 116, 820, 1680, 12045]
    ),
}


def peer_predictions(runs: np.ndarray, y: pd.Series, points: np.ndarray) -> np.ndarray:
    lengths = np.full(runs.shape[1], PEER_START_LENGTH)
    kernel = kernels.ConstantKernel(constant_value_bounds=PEER_VARIANCES) * kernels.RBF(lengths, PEER_LENGTHS)
    process = GaussianProcessRegressor(kernel, normalize_y=True, n_restarts_optimizer=PEER_RESTARTS, random_state=0)
    return process.fit(runs, y).predict(points)


def relative_error(predictions: np.ndarray, truth: pd.Series) -> float:
    """Return the root mean squared error, over the deviation of the truth."""
    return sqrt(np.mean((predictions - truth) ** 2)) / truth.std()


def measure(program: str, recipe: str, simulator: Simulator, runs_per_input: int, seed: int) -> dict[str, float]:
    inputs = len(simulator.low)
    design = qmc.LatinHypercube(inputs, seed=seed).random(runs_per_input * inputs)
    points = np.random.default_rng(seed).random((TEST_POINTS, inputs))
    runs = simulator.table(design)
    test = simulator.table(points)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runs.to_csv(folder / "runs.csv", index=False)
        pd.concat([test, runs]).drop(columns="y").to_csv(folder / "points.csv", index=False)
        flags = ["--target", "y", "--model", recipe, "--holdout", 0, "--threads", 1, "--json", "--out", folder / "model.json"]
        fitted = run(program, "fit", folder / "runs.csv", *flags)
        answers = pd.read_csv(io.BytesIO(run(program, "predict", folder / "model.json", folder / "points.csv").output))
    between = answers[:TEST_POINTS]
    widths = answers.upper - answers.lower
    return {
        "ours": relative_error(between.prediction.to_numpy(), test.y),
        "peer": relative_error(peer_predictions(design, runs.y, points), test.y),
        "interpolates": json.loads(fitted.output)["units"] == len(runs),
        "covered": test.y.between(between.lower, between.upper).mean(),
        "narrowing": widths[TEST_POINTS:].median() / widths[:TEST_POINTS].median(),
        "seconds": fitted.cpu_seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--model", default="hybrid")
    args = parser.parse_args()
    warnings.simplefilter("ignore")

    fits = pd.DataFrame(
        {"function": name, "size": size} | measure(args.program, args.model, simulator, size, seed)
        for name, simulator in SIMULATORS.items()
        for size in RUNS_PER_INPUT
        for seed in range(args.first_seed, args.first_seed + args.seeds)
    )
    fits["ratio"] = fits.ours / fits.peer
    cells = fits.groupby(["function", "size"], sort=False).agg({"ours": gmean, "ratio": gmean})
    texts = cells.apply(lambda cell: f"{cell.ours:.1e} ({cell.ratio:.2f})", axis=1).unstack(sort=False)
    print_table(["Function", *(f"{size} runs an input" for size in RUNS_PER_INPUT)], texts.itertuples())

    interpolating = fits[fits.interpolates]
    figures = [
        ["Error over the peer's", gmean(fits.ratio)],
        ["The same, in the median fit", fits.ratio.median()],
        ["Fits that pass through the runs", fits.interpolates.mean()],
        ["Test points within the 90% interval", fits.covered.mean()],
        ["The same, in the fits that pass through the runs", interpolating.covered.mean()],
        ["Their median width at a run, over that between the runs", interpolating.narrowing.median()],
        ["CPU seconds", gmean(fits.seconds)],
    ]
    print_table(["", "Figure"], figures)


if __name__ == "__main__":
    main()
