"""Which links each posterior draw has."""

from collections.abc import Sequence

import numpy as np

from causalrates.analysis.links import Link, ends_of
from causalrates.inference.draws import ModelDraws


def _by_link(models: ModelDraws, causes: np.ndarray, effects: np.ndarray) -> np.ndarray:
    link_at = np.full((len(models.names), len(models.names)), -1, dtype=np.int32)
    link_at[causes, effects] = np.arange(len(causes))
    found, weights = link_at[models.causes, models.effects], np.full((len(models), len(causes)), np.nan)
    weights[models.draws[found >= 0], found[found >= 0]] = models.weights[found >= 0]
    return weights


def weights_in(models: ModelDraws, links: Sequence[Link]) -> np.ndarray:
    """For each draw (row) and link: the edge's weight, which is missing if the draw lacks it."""
    return _by_link(models, *ends_of(links, models.names))


def directions_in(models: ModelDraws, links: Sequence[Link]) -> np.ndarray:
    """For each draw (row) and link: 1 if the draw has the edge, −1 if it has the opposite one, and else 0."""
    causes, effects = ends_of(links, models.names)
    forward, backward = (~np.isnan(_by_link(models, *ends)) for ends in ((causes, effects), (effects, causes)))
    return forward.astype(np.int8) - backward


def degrees_in(models: ModelDraws) -> np.ndarray:
    """For each draw (row) and variable, the number of edges that touch it."""
    shape = len(models), len(models.names)
    first = models.draws.astype(np.int64) * shape[1]
    counts = (np.bincount(first + ends, minlength=shape[0] * shape[1]) for ends in (models.causes, models.effects))
    return np.add(*counts).reshape(shape)
