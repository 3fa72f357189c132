"""The direct coefficient of each link, and how much of each variable its parents explain."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from causalrates.analysis.links import Link, ends_of
from causalrates.analysis.presence import weights_in
from causalrates.data.statistics import Statistics
from causalrates.graphs.dags import Dag, parents_of
from causalrates.inference.draws import ModelDraws

RAW = ["coefficient", "lower", "upper"]
STANDARDISED = ["standardised", "standardised_lower", "standardised_upper"]
FEWEST_DRAWS = 20  # that have an edge, for its interval


def _family_scatter(data: Statistics, family: list[int]) -> np.ndarray:
    """Of some parents, their child and the covariates, within the conditions that leave the child alone.

    If one of the family is fixed within each condition, as a dose is, the differences between conditions count too.
    """
    free, columns = np.flatnonzero(~data.targets[:, family[-1]]), np.array(data.columns_with(family))
    scatter = data.conditions.scatters[np.ix_(free, columns, columns)].sum(axis=0)
    if scatter.diagonal()[: len(family)].all():
        return scatter
    rows, means = data.conditions.rows[free], data.conditions.means[np.ix_(free, columns)]
    gaps = means - np.average(means, axis=0, weights=rows)
    return scatter + gaps.T * rows @ gaps


def _unexplained(correlations: np.ndarray, kept: int) -> np.ndarray:
    """What the later columns leave of the first `kept`."""
    shared, inverse = correlations[:kept, kept:], np.linalg.pinv(correlations[kept:, kept:], 1e-10, hermitian=True)
    return correlations[:kept, :kept] - shared @ inverse @ shared.T


def _equation(data: Statistics, node: int, parents: list[int]) -> tuple[np.ndarray, float]:
    """Each parent's standard deviation over the node's, and the R² of least squares; both after the covariates."""
    scatter = _family_scatter(data, [*parents, node])
    units = np.sqrt(np.where(scatter.diagonal() > 0, scatter.diagonal(), 1.0))
    family = _unexplained(scatter / units / units[:, None], len(parents) + 1)
    if family[-1, -1] <= 0:
        return np.full(len(parents), np.nan), np.nan
    deviations = units[: len(family)] * np.sqrt(family.diagonal().clip(0))
    return deviations[:-1] / deviations[-1], 1 - _unexplained(family[::-1, ::-1], 1).item() / family[-1, -1]


def coefficient_table(
    data: Statistics, models: ModelDraws, graph: Dag, links: Sequence[Link], level: float
) -> pd.DataFrame:
    """A row for each link: the median and interval of its weight, over the draws that have the edge.

    So the interval allows for doubt about the other parents, and for tempering. The standard deviations and R² are
    those of the effect's parents in `graph`. All is missing for an edge into a variable that was set in every row.
    """
    (causes, effects), weights = ends_of(links, data.names), weights_in(models, links)
    raw, (ratios, r_squared) = np.full((len(links), 3), np.nan), np.full((2, len(links)), np.nan)
    for node in np.flatnonzero(graph.any(axis=0) & ~data.targets.all(axis=0)).tolist():
        own = np.flatnonzero(effects == node)
        own = own[np.argsort(causes[own])]
        ratios[own], r_squared[own] = _equation(data, node, parents_of(graph, node))
        for index in own:
            if len(drawn := weights[~np.isnan(weights[:, index]), index]) >= FEWEST_DRAWS:
                raw[index] = np.quantile(drawn, [0.5, (1 - level) / 2, (1 + level) / 2])
    names = pd.DataFrame({"cause": [link.cause for link in links], "effect": [link.effect for link in links]})
    numbers = np.column_stack([raw, raw * ratios[:, None], r_squared.clip(0, 1)])
    return names.join(pd.DataFrame(numbers, columns=[*RAW, *STANDARDISED, "r_squared"]))
