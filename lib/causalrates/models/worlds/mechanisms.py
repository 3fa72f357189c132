"""The equations of one simulated system, under observation and in each condition of an experiment."""

from dataclasses import dataclass, replace
from graphlib import TopologicalSorter

import numpy as np

from causalrates.graphs.dags import parents_of
from causalrates.models.worlds.graphs import FixedGraph
from causalrates.models.worlds.settings import World

# Every draw below is made whatever the world's settings. So two worlds that get the same stream have the same system
# but for the departures in which they differ, and their outcomes are paired.


@dataclass(frozen=True)
class Mechanism:
    """X_j = intercept_j + Σ_i weights[i, j] · bent(X_i) + Σ_h loadings[h, j] · H_h + noise_j · ε_j."""

    order: tuple[int, ...]  # causes first
    weights: np.ndarray
    bends: np.ndarray
    loadings: np.ndarray
    intercepts: np.ndarray
    noise: np.ndarray
    usual_sds: np.ndarray
    drawn: int | None = None  # the target of a hard intervention, whose noise is the experimenter's, and so normal


def signed_uniform(least: float, most: float, shape: int | tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    return rng.uniform(least, most, shape) * np.where(rng.random(shape) < 0.5, -1.0, 1.0)


def draw_mechanism(graph: FixedGraph, world: World, rng: np.random.Generator) -> Mechanism:
    """The system under observation."""
    variables, square = graph.variables, graph.dag.shape
    dag = graph.dag & (rng.random(square) >= world.dropped_edges)
    weights = signed_uniform(world.least_weight, world.most_weight, square, rng)
    if graph.weights is not None:
        weights = np.where(np.isnan(graph.weights), weights, graph.weights)
    weights = np.where(dag, weights, 0.0)

    noise = rng.uniform(world.least_noise, world.most_noise, variables)
    if graph.variances is not None:
        noise = np.where(np.isnan(graph.variances), noise, np.sqrt(graph.variances))
    precise = dag.any(axis=0) & (rng.random(variables) < world.precise)
    noise[precise] *= world.precise_noise

    bends = world.curvature * rng.uniform(-1, 1, square)
    loadings = np.zeros((world.hidden_causes, variables))
    for row in loadings:
        children = rng.permutation(variables)[: world.hidden_children]
        row[children] = signed_uniform(world.hidden_loading / 2, world.hidden_loading, len(children), rng)

    order = tuple(TopologicalSorter({node: parents_of(dag, node) for node in range(variables)}).static_order())
    usual_sds = _standard_deviations(order, weights, loadings, noise)
    return Mechanism(order, weights, bends, loadings, np.zeros(variables), noise, usual_sds)


def _standard_deviations(
    order: tuple[int, ...], weights: np.ndarray, loadings: np.ndarray, noise: np.ndarray
) -> np.ndarray:
    """Write each variable as a sum of the independent noises and hidden causes."""
    sources = np.hstack([np.diag(noise), loadings.T])
    for node in order:
        for parent in np.flatnonzero(weights[:, node]):
            sources[node] += weights[parent, node] * sources[parent]
    return np.sqrt((sources**2).sum(axis=1))


def in_batch(usual: Mechanism, world: World, rng: np.random.Generator) -> Mechanism:
    """What differs from one condition to the next, though nobody meant it to."""
    variables = len(usual.noise)
    return replace(
        usual,
        intercepts=usual.intercepts + world.batch * usual.noise * rng.standard_normal(variables),
        weights=usual.weights * (1 + world.drift * rng.standard_normal(usual.weights.shape)),
        noise=usual.noise * np.exp(world.drift * rng.standard_normal(variables)),
    )


def intervened(before: Mechanism, target: int, world: World, rng: np.random.Generator) -> Mechanism:
    """What an intervention on `target` does, to it and to others."""
    weights, loadings = before.weights.copy(), before.loadings.copy()
    intercepts, noise = before.intercepts.copy(), before.noise.copy()
    mean = world.distance * before.usual_sds[target] * signed_uniform(1, 2, 1, rng)[0]
    works = rng.random() >= world.failed
    shifts = rng.random() < (world.shift_share if world.interventions == "shift" else 0)
    if works and shifts:
        intercepts[target] += mean
        weights[:, target] *= 1 - world.knock_down
        noise[target] *= 1 - world.knock_down
    elif works:
        weights[:, target] = loadings[:, target] = 0
        intercepts[target], noise[target] = mean, before.usual_sds[target]

    others = rng.permutation(np.delete(np.arange(len(noise)), target))
    for node in others[: world.off_target]:
        intercepts[node] += noise[node] * signed_uniform(1, 2, 1, rng)[0]
        noise[node] *= 2 ** rng.uniform(-1, 1)
    drawn = target if works and not shifts else None
    return replace(before, weights=weights, loadings=loadings, intercepts=intercepts, noise=noise, drawn=drawn)
