"""How much each link depends on the prior: its probabilities when the odds of an edge are smaller or larger."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from causalrates import defaults
from causalrates.analysis.links import Link, ends_of
from causalrates.analysis.presence import degrees_in, directions_in
from causalrates.inference.draws import ModelDraws
from causalrates.inference.exact.engine import ExactPosterior
from causalrates.inference.protocol import GraphPrior
from causalrates.inference.result import Posterior

FACTOR = 4  # by which the prior odds of an edge are divided and multiplied
MOST_RECOMPUTED = 16  # variables; with more, two further sums over all DAGs would be felt


def is_recomputed(result: Posterior) -> bool:
    """Whether the other priors get sums of their own over all DAGs."""
    return result.engine == "exact" and len(result.names) <= MOST_RECOMPUTED


def recomputed(result: Posterior, links: Sequence[Link], factor: float) -> tuple[np.ndarray, np.ndarray]:
    """Each link's probability and that of its reverse, exactly, with every edge's odds multiplied by `factor`."""
    assert result.prior.edge_odds is not None
    prior = GraphPrior(result.prior.edge_odds * factor, result.knowledge.select(result.standardised.order))
    edges = result.standardised.to_users(ExactPosterior(result.score, prior).edges)
    causes, effects = ends_of(links, result.names)
    return edges[causes, effects], edges[effects, causes]


def extrapolated(models: ModelDraws, links: Sequence[Link], factor: float) -> tuple[np.ndarray, np.ndarray]:
    """The same to first order in log `factor`, from the draws.

    The log probability of each state of a pair then moves in proportion to the mean number of edges of the DAGs
    in that state. Only edges at the pair's two ends are counted: distant ones would add noise and little else.
    """
    causes, effects = ends_of(links, models.names)
    directions, degrees = directions_in(models, links), degrees_in(models)
    other_edges = degrees[:, causes] + degrees[:, effects] - 2 * abs(directions)
    excess = other_edges - other_edges.mean(axis=0)
    states = np.array([(link.probability, link.reverse, 1 - link.joined) for link in links]).T
    masses = []
    for direction, probabilities in zip((1, -1, 0), states, strict=True):
        chosen = directions == direction
        # One more draw, an average one, stands in for a state that is too rare to have been drawn.
        edges = abs(direction) + (excess * chosen).sum(axis=0) / (chosen.sum(axis=0) + 1)
        masses.append(probabilities * float(factor) ** edges)
    return masses[0] / sum(masses), masses[1] / sum(masses)


def sensitivity_table(result: Posterior, models: ModelDraws, links: Sequence[Link]) -> pd.DataFrame:
    """A row for each link, with its `Link.claim` under a `sparser` and a `denser` prior.

    `robust` marks the findings that stay sure under both.
    """
    table = pd.DataFrame({"cause": [link.cause for link in links], "effect": [link.effect for link in links]})
    is_open, is_sure = (np.array([getattr(link, name) for link in links], bool) for name in ("is_open", "is_sure"))
    for name, factor in (("sparser", 1 / FACTOR), ("denser", FACTOR)):
        if not links:
            forward = backward = np.empty(0)
        elif is_recomputed(result):
            forward, backward = recomputed(result, links, factor)
        else:
            forward, backward = extrapolated(models, links, factor)
        table[name] = (forward + is_open * backward).clip(0, 1)
    return table.assign(robust=is_sure & (table[["sparser", "denser"]].min(axis=1) >= defaults.SURE))
