"""Whether any of the probable DAGs fits the data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from causalrates.confidence.result import ConfidenceSet
from causalrates.confidence.sets import confidence_set
from causalrates.errors import InputError, count
from causalrates.graphs.enumeration import MOST_LISTED
from causalrates.inference.result import Posterior


@dataclass(frozen=True)
class Fit:
    status: str  # "retained", "best_rejected", "rejected" or "untested"
    text: str
    best_p_value: float | None = None
    retained: ConfidenceSet | None = None


def check_fit(result: Posterior, likely: np.ndarray, mass: float, level: float) -> Fit:
    """`likely` is a stack of probable DAGs, and `mass` their posterior probability."""
    exhaustive = len(result.names) <= MOST_LISTED
    options: dict[str, Any] = {
        "means": "per-condition" if result.means == "auto" else result.means,
        **result.knowledge.as_pairs(result.names),
    }
    try:
        best = confidence_set(result.statistics, level, dags=[result.best_graph], **options)
        retained = confidence_set(result.statistics, level, dags=None if exhaustive else likely, **options)
    except InputError as error:
        return Fit("untested", f"The fit of the model could not be tested. {error}")
    assert best.rejected is not None
    p_value = float((best.table if len(best) else best.rejected)["p_value"].iloc[0])
    written = f"p = {p_value:.2g}" if p_value > 1e-300 else "p < 1e-300"
    tested = (
        f"{retained.tested:,} DAGs"
        if exhaustive
        else f"{count(retained.tested, 'most probable DAG')} found, which hold {mass:.2g} of the posterior"
    )
    if not len(retained):
        return Fit(
            "rejected",
            f"The data reject the model. Every one of the {tested}{'' if exhaustive else ','} fails the test of fit "
            f"(the most probable has {written}). The probabilities here compare DAGs that all fit badly, so they "
            "overstate what is known. Look for hidden causes, curved relations, noise that differs between "
            "conditions, or interventions that act beyond their targets.",
            p_value,
            retained,
        )
    kept = f"The {100 * level:g}% confidence set keeps {len(retained):,} of the {tested}."
    if len(best):
        return Fit("retained", f"The most probable DAG passes the test of fit ({written}). {kept}", p_value, retained)
    text = f"The most probable DAG fails the test of fit ({written}), so the probabilities may overstate what is known."
    return Fit("best_rejected", f"{text} {kept}", p_value, retained)
