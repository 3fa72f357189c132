"""Retention rates beside the geometry's prediction."""

import pandas as pd

from causalrates.confidence.geometry import divergence, equivalence_order, mixture_covariance, predicted_retention
from causalrates.studies.cells import cells_of
from causalrates.studies.retention.outcomes import rivals_of
from causalrates.studies.specs import Spec
from causalrates.studies.summary import Summaries

MOST_FOR_ORDER = 6  # variables; exact arithmetic is slow beyond


def fit(spec: Spec, cells: pd.DataFrame, summaries: Summaries) -> pd.DataFrame:
    rivals, models = rivals_of(spec), spec["models"]
    orders = {
        (truth, name): equivalence_order(models[truth], models[name])
        for truth in spec.get("truths", ())
        for name, dag in rivals.items()
        if len(dag) <= MOST_FOR_ORDER
    }
    records = []
    for number, cell in enumerate(cells_of(spec)):
        rows, laws, shares = cell.sources[0]
        covariance = mixture_covariance([law.covariance for law in laws], shares)
        for name, dag in rivals.items():
            retained = summaries[number, f"{spec['calibration']}:{name}"]
            theory = predicted_retention(covariance, dag, rows, spec["level"], spec["calibration"])
            records.append(
                cell.label
                | {"rival": name, "theory": theory, "estimate": retained.mean, "std_error": retained.std_error}
                | {"divergence": divergence(covariance, dag), "order": orders.get((cell.label["truth"], name))}
            )
    return pd.DataFrame(records)
