"""Draw digits from pen strokes, and train scikit-learn's MLPClassifier on them for the home page.

    python bench/examples/digits.py

It writes digits.onnx, and digits.csv.gz with other digits than it trained on, to experiments/examples/networks.
It needs numpy, pandas, scipy, scikit-learn and skl2onnx.
"""

import os

# The numerical libraries read these when they are imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline
from scipy.spatial.distance import cdist
from skl2onnx import to_onnx
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MaxAbsScaler

OUTPUT = Path(__file__).resolve().parents[2] / "experiments/examples/networks"

SIDE = 16  # pixels
BLACK = 15  # the greatest grey level
TRAINING_DIGITS = 8000
TEST_DIGITS = 1500
WEIGHT_DECAY = 0.5  # It clears the noise from the units' weights, for under 1% of accuracy.
MOST_EPOCHS = 400

# How one hand differs from the next. Pairs are uniform ranges, and single numbers are standard deviations.
WIDTH = (6.0, 10.0)  # pixels
HEIGHT = (10.0, 13.0)  # pixels
THICKNESS = (1.0, 2.2)  # pixels
PRESSURE = (0.7, 1.0)  # of black
SLANT = 0.2  # sideways for each step up
TURN = 0.08  # radians
SHIFT = 0.7  # pixels
WOBBLE = 0.65  # of each point of a stroke, in the units of GLYPHS
NOISE = 0.07  # of black

# A stroke is a smooth curve through some points, with x to the right and y down, each from 0 to GLYPH_SIZE.
Stroke: TypeAlias = list[tuple[int, int]]
GLYPH_SIZE = 10
POINTS_ON_A_STROKE = 60

# For each digit, the ways to write it, each as a list of strokes.
GLYPHS: dict[int, list[list[Stroke]]] = {
    0: [[[(5, 0), (1, 2), (0, 6), (4, 10), (9, 8), (10, 3), (5, 0)]]],
    1: [
        [[(5, 0), (5, 10)]],
        [[(2, 3), (6, 0)], [(6, 0), (6, 10)]],
        [[(2, 2), (5, 0)], [(5, 0), (5, 10)], [(2, 10), (8, 10)]],
    ],
    2: [
        [[(1, 2), (5, 0), (9, 2), (6, 6), (0, 10)], [(0, 10), (10, 10)]],
        [[(1, 2), (5, 0), (8, 3), (5, 8), (1, 10), (1, 7), (5, 8), (10, 10)]],
    ],
    3: [
        [[(1, 1), (5, 0), (8, 2), (4, 5)], [(4, 5), (9, 7), (6, 10), (0, 9)]],
        [[(1, 0), (9, 0)], [(9, 0), (4, 4)], [(4, 4), (9, 7), (6, 10), (0, 9)]],
    ],
    4: [
        [[(7, 0), (0, 7)], [(0, 7), (10, 7)], [(7, 0), (7, 10)]],
        [[(2, 0), (0, 6)], [(0, 6), (10, 6)], [(8, 1), (7, 10)]],
    ],
    5: [[[(9, 0), (2, 0)], [(2, 0), (1, 4)], [(1, 4), (6, 4), (9, 7), (5, 10), (0, 9)]]],
    6: [[[(8, 0), (3, 2), (1, 7), (5, 10), (9, 7), (6, 5), (1, 7)]]],
    7: [
        [[(0, 0), (10, 0)], [(10, 0), (6, 5), (4, 10)]],
        [[(0, 0), (9, 0)], [(9, 0), (4, 10)], [(3, 5), (10, 5)]],
    ],
    8: [[[(8, 1), (5, 0), (1, 2), (5, 5), (9, 8), (5, 10), (1, 8), (5, 5), (8, 1)]]],
    9: [
        [[(9, 2), (5, 0), (1, 3), (4, 5), (9, 2)], [(9, 2), (8, 6), (7, 10)]],
        [[(9, 3), (4, 5), (1, 3), (5, 0), (9, 3), (7, 8), (2, 10)]],
    ],
}

PIXELS = [(row, column) for row in range(SIDE) for column in range(SIDE)]
PIXEL_CENTRES = np.array([(column + 0.5, row + 0.5) for row, column in PIXELS])


def trace(strokes: list[Stroke], rng: np.random.Generator) -> np.ndarray:
    """Points along the pen's path, about a unit square centred on 0. Strokes that share a point still meet there."""
    moved = {point: rng.normal(point, WOBBLE) for stroke in strokes for point in stroke}
    curves = []
    for stroke in strokes:
        spline = CubicSpline(np.linspace(0, 1, len(stroke)), [moved[point] for point in stroke], bc_type="natural")
        curves.append(spline(np.linspace(0, 1, POINTS_ON_A_STROKE)))
    return np.concatenate(curves) / GLYPH_SIZE - 0.5


def place(path: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Size, slant, turn and shift a path, into pixels."""
    size = np.diag([rng.uniform(*WIDTH), rng.uniform(*HEIGHT)])
    slant = np.array([[1, rng.normal(0, SLANT)], [0, 1]])
    angle = rng.normal(0, TURN)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return path @ (turn @ slant @ size).T + rng.normal(SIDE / 2, SHIFT, 2)


def draw(digit: int, rng: np.random.Generator) -> np.ndarray:
    """The grey levels of one digit, row by row."""
    ways = GLYPHS[digit]
    path = place(trace(ways[rng.integers(len(ways))], rng), rng)
    distances = cdist(PIXEL_CENTRES, path).min(axis=1)
    covered = np.clip(rng.uniform(*THICKNESS) / 2 + 0.5 - distances, 0, 1)  # The ink's edge is one pixel wide.
    ink = rng.uniform(*PRESSURE) * covered + rng.normal(0, NOISE, len(PIXELS))
    return np.rint(BLACK * np.clip(ink, 0, 1)).astype(int)


def draw_table(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    digits = rng.permutation(np.arange(count) % len(GLYPHS))
    return np.array([draw(digit, rng) for digit in digits]), digits


def train(images: np.ndarray, digits: np.ndarray) -> Pipeline:
    scaler = MaxAbsScaler().fit(np.full((1, len(PIXELS)), BLACK))  # Every pixel gets one scale, however seldom it is inked.
    classifier = MLPClassifier(alpha=WEIGHT_DECAY, max_iter=MOST_EPOCHS, random_state=0)
    return make_pipeline(scaler, classifier.fit(scaler.transform(images), digits))


def main() -> None:
    model = train(*draw_table(TRAINING_DIGITS, seed=1))
    images, digits = draw_table(TEST_DIGITS, seed=2)
    print(f"accuracy on the test digits: {model.score(images, digits):.1%}")

    graph = to_onnx(model, images[:1].astype(np.float32), name="digits")
    graph.opset_import.sort(key=lambda opset: opset.domain)  # skl2onnx lists them in an order that varies.
    (OUTPUT / "digits.onnx").write_bytes(graph.SerializeToString())
    table = pd.DataFrame(images, columns=[f"pixel_{row}_{column}" for row, column in PIXELS]).assign(digit=digits)
    table.to_csv(OUTPUT / "digits.csv.gz", index=False, compression={"method": "gzip", "mtime": 0})


if __name__ == "__main__":
    main()
