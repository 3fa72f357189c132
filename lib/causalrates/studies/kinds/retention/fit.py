"""Retention rates beside the geometry's prediction."""

import pandas as pd

from causalrates.confidence.geometry import equivalence_order
from causalrates.studies.fitting import StudyOutcomes
from causalrates.studies.kinds.retention.ratios import ratio_test
from causalrates.studies.kinds.retention.settings import RetentionSettings

MOST_FOR_ORDER = 6  # variables; exact arithmetic is slow beyond


def fit(settings: RetentionSettings, measured: StudyOutcomes) -> dict[str, pd.DataFrame]:
    orders = {
        (truth, rival): equivalence_order(settings.models[truth], settings.models[rival])
        for truth in settings.truths
        for rival in settings.rivals
        if settings.observational and len(settings.variables) <= MOST_FOR_ORDER
    }
    records = []
    for number, cell in enumerate(measured.study.all_cells()):
        test = ratio_test(settings, cell)
        for rival in settings.rivals:
            retained = measured.summaries[number, f"{settings.calibration}:{rival}"]
            theory = test.predicted_retention(rival, settings.calibration)
            records.append(
                cell.label
                | {"rival": rival, "theory": theory, "estimate": retained.mean, "std_error": retained.std_error}
                | {"divergence": test.divergence(rival), "order": orders.get((cell.label["truth"], rival))}
            )
    return {"rates": pd.DataFrame(records)}
