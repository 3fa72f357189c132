"""What one chain holds: its DAG, the scores that it has met, and room to work in."""

from typing import NamedTuple

import numpy as np

from causalrates.graphs.dags import Dag
from causalrates.numerics.jit import lean
from causalrates.scores.regressions import Regressions, family_score

PARENTS, CHILDREN = 0, 1
LONGEST_SLIDE = 8
BEFORE, AFTER = 0, 1


class TargetLaw(NamedTuple):
    """The law that a chain samples."""

    scores: Regressions  # with the prior odds of edges in its terms
    allowed: np.ndarray
    required: np.ndarray
    sharpness: float  # the power of the posterior: 1 to sample it, less to roam, and more to climb


class State(NamedTuple):
    edges: np.ndarray
    links: (
        np.ndarray
    )  # links[PARENTS, node] starts with the node's parents, and links[CHILDREN, node] with its children
    counts: np.ndarray  # how many of each
    # A parent set's key is the sum of its members' random codes and its node's (Zobrist 1970).
    codes: np.ndarray
    memory: np.ndarray  # a key and the bits of its score, in the slot that the key picks
    operations: np.ndarray  # one number: roughly the nanoseconds of work so far, the same on any machine
    # The rest is scratch.
    reached: np.ndarray
    lists: np.ndarray
    kept: np.ndarray
    matrix: np.ndarray
    rows: np.ndarray
    steps: np.ndarray  # of a slide: [direction, step, BEFORE or AFTER, either node] holds a node, a count and parents
    log_weights: np.ndarray


FAMILY, QUEUE, POOL, CHOICES = range(4)  # the rows of `lists`


def random_codes(count: int, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(-(2**63), 2**63, count)


def new_state(dag: Dag, rng: np.random.Generator) -> State:
    variables = len(dag)
    slots = 1 << min(max(variables**2 * 64, 4096).bit_length(), 21)
    return State(
        edges=dag.copy(),
        links=np.ascontiguousarray(np.argsort([~dag.T, ~dag], axis=2, kind="stable"), dtype=np.int32),
        counts=np.array([dag.sum(axis=0), dag.sum(axis=1)]),
        codes=random_codes(2 * variables, rng).reshape(2, variables),
        memory=np.zeros((slots, 2), dtype=np.int64),
        operations=np.zeros(1),
        reached=np.zeros(variables, dtype=bool),
        lists=np.zeros((4, variables + 1), dtype=np.int32),
        kept=np.zeros((2, variables + 1), dtype=bool),
        matrix=np.zeros((variables + 1, variables)),
        rows=np.zeros((5, variables)),
        steps=np.zeros((2, LONGEST_SLIDE, 2, 2, variables + 2), dtype=np.int32),
        log_weights=np.zeros((2, LONGEST_SLIDE)),
    )


@lean
def add_edge(state: State, cause: int, effect: int) -> None:
    state.edges[cause, effect] = True
    state.links[PARENTS, effect, state.counts[PARENTS, effect]] = cause
    state.links[CHILDREN, cause, state.counts[CHILDREN, cause]] = effect
    state.counts[PARENTS, effect] += 1
    state.counts[CHILDREN, cause] += 1


@lean
def remove_edge(state: State, cause: int, effect: int) -> None:
    state.edges[cause, effect] = False
    for side in range(2):
        node, other = (effect, cause) if side == PARENTS else (cause, effect)
        last = state.counts[side, node] - 1
        place = last
        while state.links[side, node, place] != other:
            place -= 1
        state.links[side, node, place], state.counts[side, node] = state.links[side, node, last], last


@lean
def mark_beyond_neighbours(state: State, node: int, side: int) -> int:
    """Mark all that paths of two or more edges reach on one side of a node. Returns how many, for `unmark`."""
    queue, end, neighbours = state.lists[QUEUE], 0, state.counts[side, node]
    index = 0
    while index < neighbours + end:
        current = state.links[side, node, index] if index < neighbours else queue[index - neighbours]
        for place in range(state.counts[side, current]):
            following = state.links[side, current, place]
            if not state.reached[following]:
                state.reached[following], queue[end] = True, following
                end += 1
        index += 1
    state.operations[0] += 10 * index
    return end


@lean
def unmark(state: State, count: int) -> None:
    for index in range(count):
        state.reached[state.lists[QUEUE, index]] = False


@lean
def _compute(target: TargetLaw, state: State, node: int, candidates: np.ndarray, kept: np.ndarray, count: int) -> float:
    family, size = state.lists[FAMILY], 0
    for index in range(count):
        family[size] = candidates[index]
        size += kept[index]
    state.operations[0] += (target.scores.first[node + 1] - target.scores.first[node]) * (40 + size**2 * (3 + size / 6))
    return family_score(target.scores, node, family, size, state.matrix)


@lean
def remembered_score(
    target: TargetLaw, state: State, node: int, key: int, candidates: np.ndarray, kept: np.ndarray, count: int
) -> float:
    """The node's score with the `kept` ones of `count` candidates as its parents, whose key the caller tracks.

    A chain that has settled meets the same few parent sets again and again.
    """
    slot = key & (len(state.memory) - 1)
    if state.memory[slot, 0] != key:
        score = _compute(target, state, node, candidates, kept, count)
        state.memory[slot, 0], state.memory[slot, 1] = key, np.float64(score).view(np.int64)
    return np.int64(state.memory[slot, 1]).view(np.float64)


@lean
def score_without(target: TargetLaw, state: State, node: int, dropped: int) -> float:
    """The node's score with its present parents but one. −1 drops none."""
    parents, count, key = state.links[PARENTS, node], state.counts[PARENTS, node], state.codes[0, node]
    for index in range(count):
        state.kept[0, index] = parents[index] != dropped
        key += state.codes[1, parents[index]] * state.kept[0, index]
    return remembered_score(target, state, node, key, parents, state.kept[0], count)
