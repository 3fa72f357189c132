"""Fitted exponents and powers of a many-variable study, beside theory."""

import math

import numpy as np
import pandas as pd

from causalrates.graphs.dags import edges_of, parse_dag
from causalrates.rates.rivals import Concentration, concentration
from causalrates.studies.fitting import Measurements, fit_line
from causalrates.studies.kinds.graph.outcomes import CLOSEST, OUTSIDE
from causalrates.studies.kinds.graph.settings import GraphSettings
from causalrates.studies.scatters import split_rows


def _from(points: pd.DataFrame, size: float) -> pd.DataFrame:
    """The points from a size on, and at least the last two."""
    return points.tail(max(2, int((points["N"] >= size).sum())))


def _exponent(
    points: pd.DataFrame, theory: Concentration, rival: str, counts: dict[int, np.ndarray]
) -> dict[str, object]:
    model, rate = theory.design.model, theory.rival_exponent(rival)
    dag, points = parse_dag(rival, model.names), _from(points, 1000 / rate)
    x = [theory.design.exponent(dag, counts[size]) / rate for size in points["N"]]
    # Each edge that the rival has beyond the truth's number costs it √N.
    penalties = [(len(edges_of(dag)) - len(edges_of(model.dag))) / 2 * math.log(size) for size in points["N"]]
    line = fit_line(x, (points["mean"] + penalties).tolist(), points["std_error"].tolist())
    return {
        "quantity": "exponent",
        "theory": rate,
        "estimate": -line.slope,
        "std_error": line.std_error,
        "rival": rival,
    }


def _power(points: pd.DataFrame, power: float) -> dict[str, object]:
    points = _from(points, 10_000)
    x = [math.log(size) for size in points["N"]]
    line = fit_line(x, points["median"].tolist(), points["median_std_error"].tolist())
    return {"quantity": "log-log slope", "theory": 0.0 - power, "estimate": line.slope, "std_error": line.std_error}


def fit(settings: GraphSettings, measured: Measurements) -> dict[str, pd.DataFrame]:
    theory = concentration(settings.model, settings.interventions, settings.shares, means="zero")
    counts = {size: np.array(split_rows(size, settings.conditions), dtype=float) for size in settings.sample_sizes}
    expected = {f"{edge.cause} -> {edge.effect}": (edge.power, edge.rival) for edge in theory.edges.itertuples()}
    expected |= {CLOSEST: (math.inf, theory.closest_rival), OUTSIDE: (0.5, None)}
    records = []
    for outcome, points in measured.cells.groupby("outcome", sort=False):
        power, rival = expected[outcome]
        fitted = _exponent(points, theory, rival, counts) if power == math.inf else _power(points, power)
        records.append({"outcome": outcome, "rival": None} | fitted)
    return {"rates": pd.DataFrame(records)[["outcome", "quantity", "theory", "estimate", "std_error", "rival"]]}
