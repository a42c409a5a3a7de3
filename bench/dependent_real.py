"""Real tables with subjects or time, from R's packages datasets, MASS and nlme. They need Rscript.

Each seed keeps three tenths of the subjects from the fit, or ends the table at a random row and keeps the next fifth. Those
are the fresh rows. They are few, so a ratio is far less certain than on a generated table.
"""

import functools
import io

import numpy as np
import pandas as pd
from numpy.random import Generator

from dependent import Family, Tables
from timing import run

FRESH_SHARE = 0.3


@functools.cache
def load(expression: str, target: str) -> pd.DataFrame:
    script = f"library(MASS); library(nlme); write.csv(as.data.frame({expression}), row.names = FALSE)"
    return pd.read_csv(io.BytesIO(run("Rscript", "-e", script).output)).rename(columns={target: "y"}).dropna(subset="y")


def by_subject(expression: str, target: str, label: str) -> Family:
    def make(rng: Generator) -> Tables:
        table = load(expression, target)
        labels = table[label].unique()
        is_fresh = table[label].isin(rng.choice(labels, round(FRESH_SHARE * len(labels)), replace=False))
        return table[~is_fresh], table[is_fresh]

    return Family(make, "groups", "")


def by_time(expression: str, target: str) -> Family:
    def make(rng: Generator) -> Tables:
        table = load(expression, target)
        end = rng.integers(len(table) // 2, len(table) * 5 // 6)
        return table[:end], table[end : end + end // 5]

    return Family(make, "time", "")


def by_row(expression: str, target: str) -> Family:
    def make(rng: Generator) -> Tables:
        table = load(expression, target).sample(frac=1, random_state=rng)
        is_fresh = np.arange(len(table)) < FRESH_SHARE * len(table)
        return table[~is_fresh], table[is_fresh]

    return Family(make, "rows", "")


def monthly(series: str) -> str:
    dates = f"seq(as.Date(paste0(start({series})[1], '-01-01')), by = 'month', length.out = length({series}))"
    return f"data.frame(date = {dates}, month = c(cycle({series})), level = c({series}))"


REAL = {
    "Theoph": by_subject("Theoph", "conc", "Subject"),
    "ChickWeight": by_subject("ChickWeight", "weight", "Chick"),
    "Loblolly": by_subject("Loblolly", "height", "Seed"),
    "CO2": by_subject("CO2", "uptake", "Plant"),
    "Orthodont": by_subject("Orthodont", "distance", "Subject"),
    "BodyWeight": by_subject("BodyWeight", "weight", "Rat"),
    "Sitka": by_subject("Sitka", "size", "tree"),
    "epil": by_subject("epil", "y", "subject"),
    "bacteria": by_subject("bacteria", "y", "ID"),
    "EuStockMarkets": by_time("EuStockMarkets[seq(1, 1860, 3), ]", "DAX"),
    "Seatbelts": by_time("Seatbelts[, c('front', 'kms', 'PetrolPrice', 'law')]", "front"),
    "co2": by_time(monthly("co2"), "level"),
    "AirPassengers": by_time(monthly("AirPassengers"), "level"),
    "UKDriverDeaths": by_time(monthly("UKDriverDeaths"), "level"),
    "LakeHuron": by_time("data.frame(year = c(time(LakeHuron)), level = c(LakeHuron))", "level"),
    "airquality": by_row("airquality", "Ozone"),
    "mcycle": by_row("mcycle", "accel"),
    "quine": by_row("quine", "Days"),
}
