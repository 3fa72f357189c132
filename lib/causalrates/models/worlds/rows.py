"""Draw a whole experiment: a system, its conditions, and the table that an experimenter would hand over."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from causalrates.models.worlds.graphs import FixedGraph, RandomGraph, check_targets
from causalrates.models.worlds.mechanisms import Mechanism, draw_mechanism, in_batch, intervened
from causalrates.models.worlds.settings import World
from causalrates.names import locate

_MEAN_BEND = 1.35  # E √(1 + z²) for a standard normal z, so that curvature hardly moves the means
_TEN_VARIABLES = RandomGraph()
_GRAPH, _SYSTEM, _TARGETS, _BATCH, _INTERVENTION, _NOISE, _RECORDING = range(7)


class Simulated(NamedTuple):
    """A table with the variables, `target` and `condition`; and the true weights, whose row is the cause."""

    frame: pd.DataFrame
    weights: pd.DataFrame


def simulate(
    world: World,
    rng: np.random.Generator,
    graph: RandomGraph | FixedGraph = _TEN_VARIABLES,
    targets: int | Sequence[str] = 5,
    rows: int = 2000,
) -> Simulated:
    """One observational condition, and one more for each target.

    Generators in the same state give the same graph, weights and targets in every world and at every `rows`,
    but for what the worlds' settings change.

    Args:
        world: the departures from the ideal model.
        rng: the source of all randomness.
        graph: by default, 10 variables with 15 edges expected.
        targets: their names, or how many distinct ones to choose at random.
        rows: in each condition.

    Returns:
        The table, in which `target` is empty where none is declared, and the weights in the order of its columns.

    >>> frame, weights = simulate(World(), np.random.default_rng(1), RandomGraph(3), targets=1, rows=50)
    >>> frame.shape, frame.columns.tolist(), weights.shape
    ((100, 5), ['x1', 'x2', 'x3', 'target', 'condition'], (3, 3))
    """
    key = int(rng.integers(2**63))

    def stream(purpose: int, condition: int = 0) -> np.random.Generator:
        return np.random.default_rng([key, purpose, condition])

    fixed = graph.draw(stream(_GRAPH))
    check_targets(targets, fixed.names)
    usual = draw_mechanism(fixed, world, stream(_SYSTEM))
    blocks, declared = [], []
    for condition, target in enumerate([None, *_choose_targets(targets, fixed.names, stream(_TARGETS))]):
        mechanism = in_batch(usual, world, stream(_BATCH, condition))
        if target is not None:
            mechanism = intervened(mechanism, target, world, stream(_INTERVENTION, condition))
        recording = stream(_RECORDING, condition)
        told = recording.random() >= world.undeclared
        declared.append(fixed.names[target] if told and target is not None else "")
        values = draw_values(mechanism, world, rows, stream(_NOISE, condition))
        blocks.append(_as_recorded(values, usual.usual_sds, world, recording))

    names = list(fixed.names)
    labels = {"target": declared, "condition": [f"c{condition}" for condition in range(len(blocks))]}
    columns = dict(zip(names, np.hstack(blocks), strict=True))
    frame = pd.DataFrame(
        columns | {name: pd.Index(texts).repeat(rows).array for name, texts in labels.items()}, copy=False
    )
    return Simulated(frame, pd.DataFrame(usual.weights, index=names, columns=names))


def _choose_targets(targets: int | Sequence[str], names: Sequence[str], rng: np.random.Generator) -> list[int]:
    if isinstance(targets, Sequence):
        return [locate(name, names, "the targets") for name in targets]
    return rng.permutation(len(names))[:targets].tolist()


def draw_values(mechanism: Mechanism, world: World, rows: int, rng: np.random.Generator) -> np.ndarray:
    """The true values in one condition, with a row for each variable."""
    normal = rng.standard_normal((len(mechanism.noise), rows))
    noise = _shaped(normal, world, rng)
    if mechanism.drawn is not None:
        noise[mechanism.drawn] = normal[mechanism.drawn]
    values = mechanism.intercepts[:, None] + mechanism.noise[:, None] * noise
    for loading in mechanism.loadings:
        values += loading[:, None] * rng.standard_normal(rows)
    for node in mechanism.order:
        for parent in np.flatnonzero(mechanism.weights[:, node]):
            cause = values[parent]
            if bend := mechanism.bends[parent, node]:
                sd = mechanism.usual_sds[parent]
                cause = cause + bend * sd * (np.sqrt(1 + (cause / sd) ** 2) - _MEAN_BEND)
            values[node] += mechanism.weights[parent, node] * cause
    return values


def _shaped(normal: np.ndarray, world: World, rng: np.random.Generator) -> np.ndarray:
    """Noise of mean 0 and variance 1."""
    noise = normal
    if world.skewness:
        shape = 4 / world.skewness**2
        noise = (rng.standard_gamma(shape, normal.shape) - shape) / math.sqrt(shape)
    if (freedom := world.degrees_of_freedom) < math.inf:
        noise = noise * np.sqrt((freedom - 2) / rng.chisquare(freedom, normal.shape))
    return noise


def _as_recorded(values: np.ndarray, usual_sds: np.ndarray, world: World, rng: np.random.Generator) -> np.ndarray:
    """Errors of recording, which reach no other variable."""
    if world.outliers:
        nodes, rows = np.nonzero(rng.random(values.shape) < world.outliers)
        values[nodes, rows] += world.outlier_size * usual_sds[nodes] * rng.standard_normal(len(nodes))
    if world.missing:
        values[rng.random(values.shape) < world.missing] = np.nan
    return values
