"""Whether each rival is retained in each replicate, under both calibrations."""

import numpy as np

from causalrates.confidence.testing import CALIBRATIONS, likelihood_ratios, observational_critical_value
from causalrates.graphs.dags import in_degrees
from causalrates.models.sampling import unpack
from causalrates.studies.kind import Evaluator, Outcome
from causalrates.studies.kinds.retention.settings import RetentionSettings
from causalrates.studies.scatters import ScatterCell


def evaluator(settings: RetentionSettings, cell: ScatterCell) -> Evaluator:
    rivals, rows = settings.rival_dags, cell.label["n"]
    degrees_of = [in_degrees(dag) for dag in rivals.values()]

    def outcomes(packed: np.ndarray) -> dict[str, Outcome]:
        statistics = likelihood_ratios(unpack(packed), rows, list(rivals.values()))
        return {
            f"{calibration}:{name}": Outcome(
                values <= observational_critical_value(degrees, rows, settings.level, calibration)
            )
            for name, degrees, values in zip(rivals, degrees_of, statistics, strict=True)
            for calibration in CALIBRATIONS
        }

    return outcomes
