"""Generated tables whose truth is known: subjects, repeated measurements, time, small tables and pure noise.

A family takes a source of random numbers, and returns a table with fresh rows of the kind that a verdict should name: new
rows, new subjects, or the next fifth of the days. The target is `y`. The coefficients only define the problem.

The lab's rules were set on `DEVELOPMENT`. `UNSEEN` measures them. Its first ten seeds led to a few changes, so quote later ones.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

FRESH_ROWS = 3000

Draw = Callable[[Generator, int], pd.DataFrame]
Tables = tuple[pd.DataFrame, pd.DataFrame]


@dataclass
class Family:
    make: Callable[[Generator], Tables]
    kind: str
    finding: str  # or "" if the truth is no clear case


def rows(draw: Draw, n: int, finding: str) -> Family:
    return Family(lambda rng: (draw(rng, n), draw(rng, FRESH_ROWS)), "rows", finding)


def groups(draw: Draw, count: int, finding: str) -> Family:
    """`draw` makes so many groups. The fresh ones lack their labels, as new subjects would be unknown."""

    def make(rng: Generator) -> Tables:
        table = draw(rng, count)
        fresh = draw(rng, FRESH_ROWS * count // len(table))
        return table, fresh.drop(columns=["subject", "patient_id", "code"], errors="ignore")

    return Family(make, "groups", finding)


def series(draw: Draw, n: int, finding: str) -> Family:
    def make(rng: Generator) -> Tables:
        table = draw(rng, n + n // 5)
        return table[:n], table[n:]

    return Family(make, "time", finding)


def normals(rng: Generator, n: int, names: str) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(size=(n, len(names))), columns=list(names))


def with_noise(formula: Callable[[pd.DataFrame], pd.Series | float], names: str, deviation: float) -> Draw:
    def draw(rng: Generator, n: int) -> pd.DataFrame:
        x = normals(rng, n, names)
        return x.assign(y=formula(x) + rng.normal(0, deviation, n))

    return draw


def with_classes(log_odds: Callable[[pd.DataFrame], pd.Series | float], names: str) -> Draw:
    def draw(rng: Generator, n: int) -> pd.DataFrame:
        x = normals(rng, n, names)
        return x.assign(y=(rng.logistic(size=n) < log_odds(x)).astype(int))

    return draw


def replicated(draw: Draw, times: int, deviation: float) -> Draw:
    def repeat(rng: Generator, count: int) -> pd.DataFrame:
        table = draw(rng, count).loc[np.repeat(np.arange(count), times)]
        return table.assign(y=table.y + rng.normal(0, deviation, len(table)))

    return repeat


def subjects(effect: Callable[[pd.DataFrame], pd.Series | float], visits: int, between: float, label: str) -> Draw:
    """Subjects with an age and a BMI, and a dose at each visit. The noise within a subject has a deviation of 1."""

    def draw(rng: Generator, count: int) -> pd.DataFrame:
        of = np.repeat(np.arange(count), visits)
        x = pd.DataFrame({"age": rng.integers(20, 80, count)[of], "bmi": rng.normal(26, 4, count).round(1)[of]})
        x["dose"] = rng.uniform(0, 10, len(of)).round(2)
        x["y"] = effect(x) + rng.normal(0, between, count)[of] + rng.normal(size=len(of))
        return x.assign(**{label: [f"S{k}" for k in of]}) if label else x

    return draw


def as_classes(draw: Draw) -> Draw:
    def cut(rng: Generator, count: int) -> pd.DataFrame:
        table = draw(rng, count)
        return table.assign(y=np.where(table.y > 0, "ill", "well"))

    return cut


def autoregression(rng: Generator, n: int, persistence: float) -> np.ndarray:
    values = rng.normal(size=n)
    for t in range(1, n):
        values[t] += persistence * values[t - 1]
    return values


def walks(rng: Generator, n: int) -> pd.DataFrame:
    return normals(rng, n, "abcy").cumsum()


def dated(draw: Draw, persistence: float = 0, deviation: float = 0) -> Draw:
    def add_dates(rng: Generator, n: int) -> pd.DataFrame:
        table = draw(rng, n)
        table["y"] += deviation * autoregression(rng, n, persistence)
        return table.assign(date=pd.date_range("2020-01-01", periods=n))

    return add_dates


def trend(rng: Generator, n: int) -> pd.DataFrame:
    x = normals(rng, n, "ab")
    return x.assign(y=np.arange(n) / 60 + x.a + rng.normal(size=n))


DEVELOPMENT = {
    "noise, 60 rows": rows(with_noise(lambda x: 0, "abc", 1), 60, "none"),
    "noise, 300 rows": rows(with_noise(lambda x: 0, "abcdefgh", 1), 300, "none"),
    "line, 60 rows": rows(with_noise(lambda x: x.a - x.b / 2, "abc", 1), 60, "linear"),
    "line among 20 inputs": rows(with_noise(lambda x: 2 * x.a + x.b, "abcdefghijklmnopqrst", 1), 150, "linear"),
    "curve, 80 rows": rows(with_noise(lambda x: 2 * np.sin(2 * x.a) + x.b, "abc", 0.7), 80, "nonlinear"),
    "classes, noise": rows(with_classes(lambda x: -1, "abc"), 200, "none"),
    "classes, line": rows(with_classes(lambda x: 2 * x.a - x.b, "abc"), 200, "linear"),
    "classes, ring": rows(with_classes(lambda x: 2 * (x.a**2 + x.b**2) - 3, "abc"), 200, "nonlinear"),
    "replicates, line": groups(replicated(with_noise(lambda x: x.a, "abc", 1), 3, 0.1), 100, "linear"),
    "subjects, noise": groups(subjects(lambda x: 0, 10, 4, "subject"), 30, "none"),
    "subjects, no label": groups(subjects(lambda x: 0, 10, 4, ""), 30, "none"),
    "subjects, line within": groups(subjects(lambda x: x.dose / 2, 10, 4, "code"), 30, "linear"),
    "subjects, curve within": groups(subjects(lambda x: 3 * np.sin(x.dose), 10, 4, "subject"), 30, "nonlinear"),
    "subjects, line between": groups(subjects(lambda x: x.age / 4, 5, 2, ""), 40, "linear"),
    "subjects, classes, noise": groups(as_classes(subjects(lambda x: 0, 8, 3, "subject")), 40, "none"),
    "subjects, classes, line": groups(as_classes(subjects(lambda x: x.dose / 2 - 2.5, 8, 2, "subject")), 40, "linear"),
    "random walks": series(walks, 300, "none"),
    "random walks, dated": series(dated(walks), 300, "none"),
    "curve and drift": series(dated(with_noise(lambda x: 2 * np.sin(2 * x.a), "abc", 0.3), 0.9, 0.5), 400, "nonlinear"),
    "trend": series(dated(trend, 0.6, 0.6), 300, "linear"),
}


def uniforms(rng: Generator, n: int, names: str) -> pd.DataFrame:
    return pd.DataFrame(rng.random((n, len(names))), columns=list(names))


def friedman(rng: Generator, n: int) -> pd.DataFrame:
    x = uniforms(rng, n, "abcdefghij")
    return x.assign(y=10 * np.sin(np.pi * x.a * x.b) + 20 * (x.c - 0.5) ** 2 + 10 * x.d + 5 * x.e + rng.normal(size=n))


def long_tailed(slope: float) -> Draw:
    def draw(rng: Generator, n: int) -> pd.DataFrame:
        x = uniforms(rng, n, "abcd").assign(soil=rng.choice(list("pqrst"), n))
        return x.assign(y=slope * (x.a + (x.soil == "p")) + rng.standard_t(4, n))

    return draw


def log_normal(slope: float) -> Draw:
    def draw(rng: Generator, n: int) -> pd.DataFrame:
        x = normals(rng, n, "abc")
        return x.assign(y=np.exp(5 + slope * x.a + rng.normal(0, 0.7, n)))

    return draw


def three_classes(rng: Generator, n: int) -> pd.DataFrame:
    x = normals(rng, n, "abcd")
    scores = np.column_stack([2 * x.a, 2 * x.b, np.zeros(n)]) + rng.gumbel(size=(n, 3))
    return x.assign(y=np.array(["red", "green", "blue"])[scores.argmax(axis=1)])


def patients(outcome: Callable[[Generator, pd.DataFrame], pd.Series | np.ndarray], most_visits: int) -> Draw:
    """Patients with 2 or more visits each, in shuffled rows. `outcome` also sees each one's own `level` and `slope`."""

    def draw(rng: Generator, count: int) -> pd.DataFrame:
        of = np.repeat(np.arange(count), rng.integers(2, most_visits + 1, count))
        x = pd.DataFrame(rng.normal(size=(count, 5))[of], columns=["weight", "height", "marker", "level", "slope"])
        x = x.assign(patient_id=1000 + of, week=rng.uniform(0, 12, len(of)))
        return x.assign(y=outcome(rng, x)).drop(columns=["level", "slope"]).sample(frac=1, random_state=rng)

    return draw


def slow_series(rng: Generator, n: int) -> pd.DataFrame:
    return pd.DataFrame({name: autoregression(rng, n, 0.95) for name in "abcy"}).assign(day=np.arange(n))


def related_walks(rng: Generator, n: int) -> pd.DataFrame:
    x = walks(rng, n)
    return x.assign(y=2 * x.a + autoregression(rng, n, 0.7))


def weather(rng: Generator, n: int) -> pd.DataFrame:
    warmth = 15 + 10 * np.sin(np.arange(n) * 2 * np.pi / 365) + 2 * autoregression(rng, n, 0.6)
    x = pd.DataFrame({"warmth": warmth, "wind": rng.gamma(4, 1, n)})
    return x.assign(y=100 - 0.2 * (x.warmth - 18) ** 2 - 2 * x.wind + 2 * autoregression(rng, n, 0.7))


UNSEEN = {
    "long-tailed noise": rows(long_tailed(0), 120, "none"),
    "log-normal noise": rows(log_normal(0), 200, "none"),
    "3% events, noise": rows(with_classes(lambda x: -3.5, "abcd"), 1000, "none"),
    "line, 25 rows": rows(with_noise(lambda x: 2 * x.a, "ab", 1), 25, "linear"),
    "line, 1,000 rows": rows(with_noise(lambda x: x.a + x.b - x.c / 3, "abcdef", 1), 1000, "linear"),
    "line, long-tailed noise": rows(long_tailed(3), 200, "linear"),
    "log-normal": rows(log_normal(0.8), 300, ""),
    "three classes, line": rows(three_classes, 300, "linear"),
    "product": rows(with_noise(lambda x: x.a * x.b, "abcde", 0.6), 150, "nonlinear"),
    "Friedman": rows(friedman, 300, "nonlinear"),
    "pairs, noise": groups(replicated(with_noise(lambda x: 0, "abcde", 1), 2, 0.2), 80, "none"),
    "fives, curve": groups(replicated(with_noise(lambda x: x.a**2, "ab", 0.5), 5, 0.3), 60, "nonlinear"),
    "patients, noise": groups(patients(lambda rng, x: 2 * x.level + rng.normal(size=len(x)), 12), 25, "none"),
    "patients, own slopes": groups(patients(lambda rng, x: rng.normal(x.level + x.week * (1 + x.slope / 3)), 9), 40, "linear"),
    "patients, 8 of them": groups(patients(lambda rng, x: rng.normal(x.level + x.week), 20), 8, "linear"),
    "patients, curve between": groups(patients(lambda rng, x: rng.normal(x.level + 2 * x.marker**2), 4), 120, "nonlinear"),
    "patients, counts": groups(patients(lambda rng, x: rng.poisson(np.exp(x.level / 2 + x.week / 6)), 8), 60, ""),
    "patients, one diagnosis": groups(patients(lambda rng, x: np.where(x.level > 0, "ill", "well"), 10), 40, "none"),
    "slow series": series(slow_series, 400, "none"),
    "related walks": series(related_walks, 300, "linear"),
    "weather": series(dated(weather), 730, "nonlinear"),
    "dates that mean nothing": Family(series(dated(long_tailed(3)), 300, "").make, "rows", "linear"),
}
