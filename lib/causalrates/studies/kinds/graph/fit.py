"""Fitted exponents and powers of a many-variable study, beside theory, where they have set in."""

import math

import numpy as np
import pandas as pd

from causalrates.graphs.dags import parse_dag
from causalrates.rates.rivals import Concentration, concentration
from causalrates.studies.fitting import Line, StudyOutcomes, fit_line
from causalrates.studies.kinds.graph.onset import LEAST_NATS, LEAST_NATS_ALONE, Onsets
from causalrates.studies.kinds.graph.settings import CLOSEST, OUTSIDE, SURE_OF, GraphSettings
from causalrates.studies.scatters import split_rows

PREFERRED_SIZE = 10_000  # from which a power is fitted, if the study goes that far
COLUMNS = ["outcome", "quantity", "theory", "estimate", "std_error", "rival", "first_N", "needed_N", "sure", "note"]


def _settled(points: pd.DataFrame, needed: float, preferred: float) -> pd.DataFrame:
    """The points at which a rate has set in. Those below the preferred size are used only to make two."""
    points = points[points["N"] >= needed]
    return points.tail(max(2, int((points["N"] >= preferred).sum())))


def _reported(line: Line, points: pd.DataFrame, needed: float) -> dict[str, object]:
    if len(points) >= 2:
        return {"estimate": line.slope, "std_error": line.std_error, "first_N": points["N"].iloc[0], "needed_N": needed}
    if needed == math.inf:
        return {"needed_N": math.nan, "note": "The rate sets in only near or past the largest N that a study allows."}
    return {"needed_N": needed, "note": f"The rate needs two sample sizes of at least {needed:,.0f}."}


def _exponent(
    settings: GraphSettings, points: pd.DataFrame, theory: Concentration, rival: str, onsets: Onsets
) -> dict[str, object]:
    model, outcome = theory.design.model, points["outcome"].iloc[0]
    rate, dag = theory.rival_exponent(rival), parse_dag(rival, model.names)
    # Each edge that the rival has beyond the truth's number costs it √N.
    extra_edges = int(dag.sum() - model.dag.sum())
    # The closest rival is one DAG, so no other can take its lead.
    needed = onsets.exponent(outcome, rate, extra_edges, LEAST_NATS_ALONE if outcome == CLOSEST else LEAST_NATS)
    points = _settled(points, needed, LEAST_NATS / rate)
    # Whole rows meet the shares only roughly, so each size counts for the exponent that it really has.
    counts = [np.array(split_rows(size, settings.conditions), dtype=float) for size in points["N"]]
    x = [theory.design.exponent(dag, rows) / rate for rows in counts]
    penalties = [extra_edges / 2 * math.log(size) for size in points["N"]]
    falling = fit_line(x, (points["mean"] + penalties).tolist(), points["std_error"].tolist())
    fitted = _reported(Line(-falling.slope, falling.std_error), points, needed)
    return {"quantity": "exponent", "theory": rate, "rival": rival} | fitted


def _power(points: pd.DataFrame, power: float, onsets: Onsets) -> dict[str, object]:
    needed = onsets.power(points["outcome"].iloc[0], power)
    points = _settled(points, needed, PREFERRED_SIZE)
    x = [math.log(size) for size in points["N"]]
    line = fit_line(x, points["median"].tolist(), points["median_std_error"].tolist())
    return {"quantity": "log-log slope", "theory": 0.0 - power} | _reported(line, points, needed)


def fit(settings: GraphSettings, measured: StudyOutcomes) -> dict[str, pd.DataFrame]:
    theory = concentration(settings.model, settings.interventions, settings.shares, means="zero")
    expected = {f"{edge.cause} -> {edge.effect}": (edge.power, edge.rival) for edge in theory.edges.itertuples()}
    expected |= {CLOSEST: (math.inf, theory.closest_rival), OUTSIDE: (0.5, None)}
    onsets, by_outcome = Onsets.of(settings), dict(iter(measured.cells.groupby("outcome", sort=False)))
    records = []
    for outcome in onsets.curves:
        points, (power, rival) = by_outcome[outcome], expected[outcome]
        fitted = (
            _exponent(settings, points, theory, rival, onsets) if power == math.inf else _power(points, power, onsets)
        )
        sure = by_outcome[SURE_OF + outcome]["mean"].iloc[-1] if SURE_OF + outcome in by_outcome else math.nan
        records.append({"outcome": outcome, "sure": sure} | fitted)
    return {
        "rates": pd.DataFrame(records, columns=COLUMNS).astype(
            {"first_N": "Int64", "needed_N": "Int64", "note": object}
        )
    }
