"""Gibbs moves on one node's parents: swap one for another, and decide each possible edge afresh."""

import math

import numpy as np

from causalrates.inference.sampler.state import (
    CHILDREN,
    FAMILY,
    PARENTS,
    State,
    TargetLaw,
    add_edge,
    mark_beyond_neighbours,
    remove_edge,
    score_without,
    unmark,
)
from causalrates.numerics.elementary import exp
from causalrates.numerics.jit import lean
from causalrates.scores.regressions import addition_scores


@lean
def _may_add(target: TargetLaw, state: State, cause: int, node: int) -> bool:
    """While the node's further descendants are marked."""
    return target.allowed[cause, node] and not (
        state.reached[cause] or state.edges[node, cause] or state.edges[cause, node]
    )


@lean
def _score_additions(target: TargetLaw, state: State, node: int) -> None:
    """Into the first of `state.rows`."""
    family, size, variables = state.lists[FAMILY], state.counts[PARENTS, node], len(state.edges)
    if size < variables - 1:
        for index in range(size):
            family[index] = state.links[PARENTS, node, index]
        addition_scores(target.scores, node, family, size, state.matrix, state.rows)
    regressions = target.scores.first[node + 1] - target.scores.first[node]
    state.operations[0] += regressions * (variables + 10) * (4 + size * (size + 4) / 8)


@lean
def swap(target: TargetLaw, state: State, node: int, rng: np.random.Generator) -> None:
    """Drop a parent at random, and choose among all replacements, itself included, by their posterior weights."""
    if not state.counts[PARENTS, node]:
        return
    dropped = state.links[PARENTS, node, int(rng.random() * state.counts[PARENTS, node])]
    if target.required[dropped, node]:
        return
    marked = mark_beyond_neighbours(state, node, CHILDREN)
    remove_edge(state, dropped, node)
    _score_additions(target, state, node)
    weights, best = state.rows[0], -np.inf
    for cause in range(len(weights)):
        weights[cause] = weights[cause] if _may_add(target, state, cause, node) else -np.inf
        best = max(best, weights[cause])
    for cause in range(len(weights)):
        weights[cause] = exp(target.sharpness * (weights[cause] - best))
    total = 0.0
    for cause in range(len(weights)):
        total += weights[cause]
    left, chosen = rng.random() * total, dropped
    for cause in range(len(weights)):
        if 0 <= left < weights[cause]:
            chosen = cause
        left -= weights[cause]
    add_edge(state, chosen, node)
    unmark(state, marked)


@lean
def _find_chances(target: TargetLaw, state: State, node: int, current: float) -> None:
    """Of adding each variable as a parent, into the first of `state.rows`."""
    _score_additions(target, state, node)
    chances = state.rows[0]
    for cause in range(len(chances)):
        chances[cause] = 1 / (1 + exp(min(target.sharpness * (current - chances[cause]), 700.0)))


@lean
def sweep(target: TargetLaw, state: State, node: int, rng: np.random.Generator) -> None:
    """Visit each variable that the node may have as a parent, and draw that edge given all others."""
    variables, marked = len(state.edges), mark_beyond_neighbours(state, node, CHILDREN)
    current, chances = score_without(target, state, node, -1), state.rows[0]
    _find_chances(target, state, node, current)
    # Nearly every addition is refused, so one random number decides how many in a row are.
    start, none_yet, threshold = int(rng.random() * variables), 1.0, rng.random()
    for offset in range(variables):
        cause = start + offset - variables * (start + offset >= variables)
        if state.edges[cause, node] and not target.required[cause, node]:
            log_odds = target.sharpness * (current - score_without(target, state, node, cause))
            if log_odds > 40 or rng.random() * (1 + math.exp(log_odds)) >= 1:
                continue
            remove_edge(state, cause, node)
        elif _may_add(target, state, cause, node):
            none_yet *= 1 - chances[cause]
            if none_yet > threshold:
                continue
            add_edge(state, cause, node)
        else:
            continue
        current = score_without(target, state, node, -1)
        _find_chances(target, state, node, current)
        none_yet, threshold = 1.0, rng.random()
    unmark(state, marked)
