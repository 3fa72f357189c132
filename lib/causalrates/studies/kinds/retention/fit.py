"""Retention rates beside the geometry's prediction."""

import pandas as pd

from causalrates.confidence.geometry import divergence, equivalence_order, mixture_covariance, predicted_retention
from causalrates.studies.fitting import Measurements
from causalrates.studies.kinds.retention.settings import RetentionSettings

MOST_FOR_ORDER = 6  # variables; exact arithmetic is slow beyond


def fit(settings: RetentionSettings, measured: Measurements) -> dict[str, pd.DataFrame]:
    rivals, models = settings.rival_dags, settings.models
    orders = {
        (truth, name): equivalence_order(models[truth], models[name])
        for truth in settings.truths
        for name, dag in rivals.items()
        if len(dag) <= MOST_FOR_ORDER
    }
    records = []
    for number, cell in enumerate(measured.study.cells):
        rows, laws, shares = cell.sources[0]
        covariance = mixture_covariance([law.covariance for law in laws], shares)
        for name, dag in rivals.items():
            retained = measured.summaries[number, f"{settings.calibration}:{name}"]
            theory = predicted_retention(covariance, dag, rows, settings.level, settings.calibration)
            records.append(
                cell.label
                | {"rival": name, "theory": theory, "estimate": retained.mean, "std_error": retained.std_error}
                | {"divergence": divergence(covariance, dag), "order": orders.get((cell.label["truth"], name))}
            )
    return {"rates": pd.DataFrame(records)}
