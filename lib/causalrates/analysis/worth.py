"""What the rows are worth: how many count, and how strong a link they can make sure."""

import math
from dataclasses import dataclass

from causalrates import defaults
from causalrates.inference.result import Posterior


@dataclass(frozen=True)
class Tempering:
    """Why the rows count for less than their number.

    Attributes:
        cause: "slopes" that differ between conditions, or "curvature".
        variable: the one whose equation fits worst.
        overstatement: the factor by which the misfit overstates the evidence.
        effective_rows: the rows divided by that, but never fewer than 1,000.
    """

    cause: str
    variable: str
    overstatement: float
    effective_rows: float


def tempering_of(result: Posterior) -> Tempering | None:
    """None if the rows count in full."""
    misfit = result.misfit
    if misfit is None:
        return None
    variable = result.names[result.standardised.order[misfit.node]]
    return Tempering(misfit.cause, variable, misfit.overstatement, result.effective_rows)


def weakest_sure_link(result: Posterior) -> float:
    """About the least partial correlation at which a pair with no other links is surely joined.

    On n rows, a correlation r gives an edge the log Bayes factor −(n/2) log(1 − r²) − ½ log 8n, in either direction.
    """
    assert result.prior.edge_odds is not None
    rows = max(result.effective_rows - len(result.statistics.labels) - len(result.statistics.covariates), 1.0)
    odds_needed = defaults.SURE / (1 - defaults.SURE) / (2 * result.prior.edge_odds)
    return math.sqrt(-math.expm1(-max(math.log(8 * rows * odds_needed**2), 0.0) / rows))
