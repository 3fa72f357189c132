"""Whether each rival is retained in each replicate, under both calibrations."""

import numpy as np

from causalrates.confidence.testing import CALIBRATIONS
from causalrates.studies.kind import Evaluator, Outcome
from causalrates.studies.kinds.retention.ratios import ratio_test
from causalrates.studies.kinds.retention.settings import RetentionSettings
from causalrates.studies.scatters import ScatterCell


def evaluator(settings: RetentionSettings, cell: ScatterCell) -> Evaluator:
    test = ratio_test(settings, cell)

    def outcomes(packed: np.ndarray) -> dict[str, Outcome]:
        return {
            f"{calibration}:{rival}": Outcome(values <= test.critical_value(rival, calibration))
            for rival, values in zip(settings.rivals, test.statistics(cell.scatters(packed)), strict=True)
            for calibration in CALIBRATIONS
        }

    return outcomes
