"""Whether each mixture is retained in each replicate, under both calibrations, and whether any single DAG is."""

import numpy as np

from causalrates.confidence import mixture_tests as tests
from causalrates.confidence.mixture_fit import MixtureLikelihood
from causalrates.studies.kind import Cell, Evaluator, Outcome
from causalrates.studies.kinds.mixture.settings import ANY_SINGLE, SPARSE_BY_COVARIANCE, MixtureSettings


def _singles(tables: np.ndarray, level: float) -> dict[str, Outcome]:
    dags = tests.three_variable_classes()
    by_covariance = tests.covariance_p_values(tables, dags, centred=False)
    alone = tests.single_p_values(dags, by_covariance, tests.gaussian_p_values(tables, centred=False))
    sparse = [tests.missing_edges(dag) > 0 for dag in dags]
    return {
        SPARSE_BY_COVARIANCE: Outcome((by_covariance[sparse] > 1 - level).any(axis=0)),
        ANY_SINGLE: Outcome((alone > 1 - level).any(axis=0)),
    }


def evaluator(settings: MixtureSettings, cell: Cell) -> Evaluator:
    tested = (cell.label["truth"], *settings.rivals) if settings.test_pairs else ()
    pairs = {name: settings.dags(name) for name in tested}

    def outcomes(tables: np.ndarray) -> dict[str, Outcome]:
        found = _singles(tables, settings.level)
        likelihoods = [MixtureLikelihood(rows, settings.least_weight) for rows in tables] if pairs else []
        for name, pair in pairs.items():
            critical = {
                calibration: tests.mixture_critical_value(tests.missing_edges(*pair), settings.level, calibration)
                for calibration in tests.MIXTURE_CALIBRATIONS
            }
            statistics = np.array([each.ratio(*pair, min(critical.values()))[0] for each in likelihoods])
            found |= {f"{calibration}:{name}": Outcome(statistics <= value) for calibration, value in critical.items()}
        return found

    return outcomes
