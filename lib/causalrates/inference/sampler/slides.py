"""Slide a node up or down the order, through a run of reversals of which none need be good on its own.

This is the reinsertion step of BOSS (Andrews et al. 2023), made a valid move: a window of states around the present
one is laid out, and one of them is picked by its weight.
"""

import math

import numpy as np

from causalrates.inference.sampler.reversals import reverse, set_parents
from causalrates.inference.sampler.state import (
    AFTER,
    BEFORE,
    CHILDREN,
    CHOICES,
    State,
    TargetLaw,
    mark_beyond_neighbours,
    unmark,
)
from causalrates.numerics.jit import lean


@lean
def _reversible(target: TargetLaw, state: State, node: int, side: int) -> int:
    """List the neighbours on one side whose edge can be turned round, and count them."""
    neighbours, count = state.counts[side, node], 0
    marked = mark_beyond_neighbours(state, node, side) if neighbours > 1 else 0
    for index in range(neighbours):
        other = state.links[side, node, index]
        cause, effect = (node, other) if side == CHILDREN else (other, node)
        if not state.reached[other] and target.allowed[effect, cause] and not target.required[cause, effect]:
            state.lists[CHOICES, count] = other
            count += 1
    unmark(state, marked)
    return count


@lean
def _explore(target: TargetLaw, state: State, node: int, side: int, most: int, rng: np.random.Generator) -> int:
    """Take up to `most` steps to one side, note each state's weight against the present one, and come back."""
    log_weight, taken = 0.0, 0
    while taken < most:
        choices = _reversible(target, state, node, side)
        if not choices:
            break
        other = state.lists[CHOICES, int(rng.random() * choices)]
        cause, effect = (node, other) if side == CHILDREN else (other, node)
        log_weight += reverse(target, state, cause, effect, state.steps[side, taken], rng)
        log_weight += math.log(choices / _reversible(target, state, node, 1 - side))
        state.log_weights[side, taken] = log_weight
        taken += 1
    for step in range(taken - 1, -1, -1):
        set_parents(state, state.steps[side, step, BEFORE])
    return taken


@lean
def slide(target: TargetLaw, state: State, node: int, window: int, rng: np.random.Generator) -> None:
    """With a window of one step, this is a single reversal under Metropolis and Hastings's rule."""
    upward = int(rng.random() * (window + 1))
    taken = _explore(target, state, node, 0, upward, rng), _explore(target, state, node, 1, window - upward, rng)
    top, others = 0.0, 0.0
    for side in range(2):
        for step in range(taken[side]):
            top = max(top, state.log_weights[side, step])
    weights = state.log_weights
    for side in range(2):
        for step in range(taken[side]):
            weights[side, step] = math.exp(weights[side, step] - top)
            others += weights[side, step]
    # Pick another state than the present one, and correct for that (Liu 1996).
    left = rng.random() * others
    for side in range(2):
        for step in range(taken[side]):
            if 0 <= left < weights[side, step]:
                if rng.random() * (others - weights[side, step] + math.exp(-top)) < others:
                    for replayed in range(step + 1):
                        set_parents(state, state.steps[side, replayed, AFTER])
                return
            left -= weights[side, step]
