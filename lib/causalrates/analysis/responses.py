"""What the experiments show by themselves, and where the posterior says otherwise."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtrit

from causalrates import defaults
from causalrates.analysis.contrasts import Contrasts, benjamini_hochberg, contrasts_of
from causalrates.graphs.consensus import TIE
from causalrates.inference.result import Posterior

NO_PATH, NO_RESPONSE = "no path", "no response"
_NUMBERS = ["change", "lower", "upper", "standardised", "p_value", "q_value"]
COLUMNS = ["condition", "target", "variable", "is_target", *_NUMBERS, "responds", "path_probability", "disagreement"]


def _square(effects: pd.DataFrame, column: str, variables: int) -> np.ndarray:
    matrix = np.zeros((variables, variables))
    matrix[~np.eye(variables, dtype=bool)] = effects[column]
    return matrix


def _falls_short(
    found: Contrasts, targets: np.ndarray, sure_paths: np.ndarray, effects: pd.DataFrame, level: float
) -> np.ndarray:
    """Where a variable surely below a lone target moved less than half as far as the total effect predicts."""
    variables, target = targets.shape[1], targets.argmax(axis=1)
    median, lower, upper = (_square(effects, name, variables)[target] for name in ("median", "lower", "upper"))
    pushed = found.changes[np.arange(len(targets)), target][:, None]
    predicted, spread = pushed * median, pushed * (upper - lower) / (2 * ndtri((1 + level) / 2))
    tested = sure_paths & (targets.sum(axis=1) == 1)[:, None]
    shortfall = np.sign(predicted) * (predicted - found.changes)
    # The target's own change is uncertain too. Its error is counted as if it were independent, which is cautious.
    carried = found.errors[np.arange(len(targets)), target][:, None] * median
    errors = np.sqrt(found.errors**2 + spread**2 + np.nan_to_num(carried) ** 2)
    q_values = benjamini_hochberg(np.where(tested, 2 * ndtr(-abs(shortfall) / errors), np.nan))
    return (q_values <= 1 - level) & (shortfall > abs(predicted) / 2)


def response_table(result: Posterior, effects: pd.DataFrame, level: float) -> pd.DataFrame:
    """A row for each condition with a target and each variable; none if there are no controls to compare with.

    The false discovery rate is held at 1 − `level` over all rows but the targets' own.
    Imputed cells follow the graph, so rows that have one are left out. `effects` is as from `Posterior.effects`.
    """
    data, variables = result.statistics, len(result.names)
    treated = np.flatnonzero(data.targets.any(axis=1)).tolist()
    if len(treated) in (0, len(data.labels)) or result.measured is None:
        return pd.DataFrame(columns=COLUMNS).astype({"is_target": bool, "responds": bool})
    targets = data.targets[treated]
    # With several targets the chance of some path lies between the largest of theirs and the sum.
    paths = np.where(targets, np.nan, (targets @ result.ancestors.to_numpy()).clip(0, 1))
    # Shared means are the user's word that there are no batches.
    found = contrasts_of(result.measured.statistics.conditions, None if result.means == "shared" else paths < 0.5 - TIE)
    p_values, margins = found.p_values, found.errors * stdtrit(found.degrees, (1 + level) / 2)
    q_values = benjamini_hochberg(np.where(targets, np.nan, p_values))
    responds = q_values <= 1 - level
    disagreement = np.full(targets.shape, "", dtype=object)
    disagreement[_falls_short(found, targets, paths >= defaults.SURE, effects, level)] = NO_RESPONSE
    disagreement[responds & (paths < 0.5 - TIE)] = NO_PATH
    labels = np.array([(data.labels[index], "+".join(data.targets_of(index))) for index in treated], dtype="O")
    columns = [
        *labels.repeat(variables, axis=0).T,
        np.tile(np.array(result.names, dtype=object), len(treated)),
        targets,
        found.changes,
        found.changes - margins,
        found.changes + margins,
        found.changes / found.usual,
        p_values,
        q_values,
        responds,
        paths,
        disagreement,
    ]
    return pd.DataFrame({name: column.ravel() for name, column in zip(COLUMNS, columns, strict=True)})
