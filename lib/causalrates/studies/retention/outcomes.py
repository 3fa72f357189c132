"""Whether each rival is retained in each replicate, under both calibrations."""

import numpy as np

from causalrates.confidence.testing import CALIBRATIONS, likelihood_ratios, observational_critical_value
from causalrates.graphs.dags import Dag, in_degrees, parse_dag
from causalrates.models.sampling import unpack
from causalrates.studies.cells import Cell, retention_variables
from causalrates.studies.evaluation import Evaluator, Outcome
from causalrates.studies.specs import Spec


def rivals_of(spec: Spec) -> dict[str, Dag]:
    return {name: parse_dag(spec["models"][name], retention_variables(spec)) for name in spec["rivals"]}


def evaluator(spec: Spec, cell: Cell) -> Evaluator:
    rivals, rows = rivals_of(spec), cell.label["n"]
    degrees_of = [in_degrees(dag) for dag in rivals.values()]

    def outcomes(packed: np.ndarray) -> dict[str, Outcome]:
        statistics = likelihood_ratios(unpack(packed), rows, list(rivals.values()))
        return {
            f"{calibration}:{name}": Outcome(
                values <= observational_critical_value(degrees, rows, spec["level"], calibration)
            )
            for name, degrees, values in zip(rivals, degrees_of, statistics, strict=True)
            for calibration in CALIBRATIONS
        }

    return outcomes
