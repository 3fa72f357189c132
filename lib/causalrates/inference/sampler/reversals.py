"""Turn an edge round, and deal the two nodes' other parents out again.

With no other path between the two, none of those parents descends from either, so no cycle can arise.
"""

import math

import numpy as np

from causalrates.inference.sampler.state import (
    AFTER,
    BEFORE,
    PARENTS,
    POOL,
    State,
    TargetLaw,
    add_edge,
    remembered_score,
    remove_edge,
)
from causalrates.numerics.jit import lean


@lean
def _pool_parents(state: State, cause: int, effect: int, rng: np.random.Generator) -> int:
    """List the other parents of either node in random order, and count them."""
    pool, size = state.lists[POOL], 0
    for node in (cause, effect):
        for index in range(state.counts[PARENTS, node]):
            parent = state.links[PARENTS, node, index]
            if parent != cause and (node == cause or not state.edges[parent, cause]):
                place = int(rng.random() * (size + 1))
                pool[size] = pool[place]
                pool[place] = parent
                size += 1
    return size


@lean
def _gain_from_dropping(
    target: TargetLaw, state: State, node: int, end: int, key: int, index: int, size: int, score: float
) -> float:
    pool, kept = state.lists[POOL], state.kept[end]
    if target.required[pool[index], node]:
        return -np.inf
    kept[index] = False
    without = remembered_score(target, state, node, key - state.codes[1, pool[index]], pool, kept, size + 1)
    kept[index] = True
    return without - score


@lean
def _odds(target: TargetLaw, gain: float) -> float:
    """Of a choice against the best one. Most are the best or hopeless, and need no exponential."""
    return 1.0 if gain == 0 else 0.0 if target.sharpness * gain < -745 else math.exp(target.sharpness * gain)


@lean
def _deal(target: TargetLaw, state: State, cause: int, effect: int, size: int, rng: np.random.Generator) -> float:
    """Give both nodes the whole pool, and then let each member stay in both or leave one, by the posterior odds.

    If the edge is there already, the choices are forced to the present parents. `state.kept` gets the result.
    Returns the log of the result's posterior weight over its chance of being dealt.
    """
    pool, kept, forced = state.lists[POOL], state.kept, state.edges[cause, effect]
    pool[size], kept[0, size], kept[1, size] = cause, False, True
    cause_key, effect_key = state.codes[0, cause], state.codes[0, effect] + state.codes[1, cause]
    for index in range(size):
        kept[0, index], kept[1, index] = target.allowed[pool[index], cause], target.allowed[pool[index], effect]
        cause_key += state.codes[1, pool[index]] * kept[0, index]
        effect_key += state.codes[1, pool[index]] * kept[1, index]
    cause_score = remembered_score(target, state, cause, cause_key, pool, kept[0], size + 1)
    effect_score = remembered_score(target, state, effect, effect_key, pool, kept[1], size + 1)
    log_weight, totals = target.sharpness * (cause_score + effect_score), 1.0
    for index in range(size):
        if not (kept[0, index] and kept[1, index]):
            continue
        from_cause = _gain_from_dropping(target, state, cause, 0, cause_key, index, size, cause_score)
        from_effect = _gain_from_dropping(target, state, effect, 1, effect_key, index, size, effect_score)
        top = max(from_cause, from_effect, 0.0)
        leaves_cause, leaves_effect = _odds(target, from_cause - top), _odds(target, from_effect - top)
        total = _odds(target, -top) + leaves_cause + leaves_effect
        log_weight, totals = log_weight + target.sharpness * top, totals * total
        if forced:
            kept[0, index], kept[1, index] = state.edges[pool[index], cause], state.edges[pool[index], effect]
        else:
            draw = rng.random() * total
            kept[0, index], kept[1, index] = (
                draw >= leaves_cause,
                not leaves_cause <= draw < leaves_cause + leaves_effect,
            )
        if not kept[0, index]:
            cause_key, cause_score = cause_key - state.codes[1, pool[index]], cause_score + from_cause
        if not kept[1, index]:
            effect_key, effect_score = effect_key - state.codes[1, pool[index]], effect_score + from_effect
    state.operations[0] += 80 * (size + 2)
    return log_weight + math.log(totals)


@lean
def _note_parents(state: State, node: int, family: np.ndarray) -> None:
    family[0], family[1] = node, state.counts[PARENTS, node]
    for index in range(family[1]):
        family[2 + index] = state.links[PARENTS, node, index]


@lean
def set_parents(state: State, families: np.ndarray) -> None:
    """Of two nodes. A family is a node, its number of parents, and those."""
    for end in range(2):
        node = families[end, 0]
        while state.counts[PARENTS, node]:
            remove_edge(state, state.links[PARENTS, node, state.counts[PARENTS, node] - 1], node)
        for index in range(families[end, 1]):
            add_edge(state, families[end, 2 + index], node)


@lean
def reverse(
    target: TargetLaw, state: State, cause: int, effect: int, step: np.ndarray, rng: np.random.Generator
) -> float:
    """Make the move, and note both families BEFORE and AFTER it in `step`. Returns the log Hastings ratio."""
    size = _pool_parents(state, cause, effect, rng)
    backward = _deal(target, state, cause, effect, size, rng)
    forward = _deal(target, state, effect, cause, size, rng)
    for end in range(2):
        node, family = effect if end == 0 else cause, step[AFTER, end]
        _note_parents(state, node, step[BEFORE, end])
        family[0], family[1] = node, 0
        for index in range(size + 1):
            family[2 + family[1]] = state.lists[POOL, index]
            family[1] += state.kept[end, index]
    set_parents(state, step[AFTER])
    return forward - backward
