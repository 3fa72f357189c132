"""What each declared intervention did to its target."""

from collections.abc import Sequence

import numpy as np

from causalrates.data.statistics import Conditions
from causalrates.scores.adaptive import readings
from causalrates.scores.adaptive.score import AdaptiveScore

KINDS = {"hard": [readings.HARD], "shift": [readings.SHIFT, readings.SCALED], "none": [readings.NONE]}


def _pooled(conditions: Conditions, chosen: np.ndarray, node: int) -> tuple[float, float]:
    """The node's mean over some conditions, and its standard deviation within them."""
    rows = conditions.rows[chosen]
    degrees = (rows - 1).sum()
    deviation = np.sqrt(conditions.scatters[chosen, node, node].sum() / degrees) if degrees else np.nan
    return float(np.average(conditions.means[chosen, node], weights=rows)), float(deviation)


def movement(conditions: Conditions, labels: Sequence[str], node: int) -> dict[str, float]:
    """How the target's mean and spread compare with those of the controls.

    Those are the observational rows, or else the conditions that have the fewest other targets.
    """
    targeted, counts = conditions.targeted[:, node], conditions.targeted.sum(axis=1)
    if targeted.all():
        return {"moved": np.nan, "spread": np.nan}
    controls = ~targeted & (counts == counts[~targeted].min())
    observational = controls & (np.array(labels) == "observational")  # the others may target what was not measured
    usual_mean, usual_deviation = _pooled(conditions, observational if observational.any() else controls, node)
    mean, deviation = _pooled(conditions, targeted, node)
    unit = usual_deviation or np.nan
    return {"moved": (mean - usual_mean) / unit, "spread": deviation / unit}


def kind_probabilities(scores: Sequence[AdaptiveScore], node: int, parents: np.ndarray) -> dict[str, float]:
    """Exact given each boolean row of parents, and averaged over those and over the completions of the table."""
    found = dict.fromkeys(KINDS, 0.0)
    for score, part in zip(scores, np.array_split(parents, len(scores)), strict=True):
        chances, kinds = score.reading_probabilities(node, part).sum(axis=0), score.readings[node].kinds
        for name, members in KINDS.items():
            found[name] += float(chances[np.isin(kinds, members)].sum()) / len(parents)
    return {name: min(chance, 1.0) for name, chance in found.items()}
