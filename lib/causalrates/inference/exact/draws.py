"""Independent exact samples of DAGs, layer by layer from the sources (after Talvitie et al. 2019)."""

import math

import numpy as np

from causalrates.inference.exact.recursion import Sums
from causalrates.inference.exact.scaled import double_products, split
from causalrates.numerics.bits import without_bit
from causalrates.numerics.elementary import power_of_two
from causalrates.numerics.jit import helper, kernel
from causalrates.numerics.threads import checkpoint
from causalrates.progress import Progress, silent


@helper
def _source_weights(sums: Sums, placed: int, nodes: np.ndarray) -> np.ndarray:
    """For each subset of the unplaced `nodes`, the share of tail(placed) in which at least these are sources."""
    weights, shifts = np.ones(1 << len(nodes)), np.zeros(1 << len(nodes), dtype=np.int64)
    for bit, node in enumerate(nodes):
        factor, shift = split(sums.log_subset_sums[node, without_bit(placed, node)])
        double_products(weights, shifts, 1 << bit, factor, shift)
    subset = placed
    for index in range(len(weights)):
        scale = shifts[index] + sums.tail_scale[subset] - sums.tail_scale[placed]
        weights[index] *= sums.tail[subset] * power_of_two(scale)
        subset = (subset + 1) | placed
    return weights


@kernel
def _draw_layers(sums: Sums, placed: int, last: int, uniforms: np.ndarray) -> np.ndarray:
    """The next layer of each sample that has placed the same nodes and has the same last layer.

    A layer is exactly the sources of what is left, and each of them needs a parent in the last layer.
    Nodes are decided one at a time by inclusion and exclusion; samples that agree so far share the work.
    """
    nodes = np.array([node for node in range(len(sums.log_subset_sums)) if not placed >> node & 1])
    linked, signs = np.ones(len(nodes)), np.ones(1 << (len(nodes) - 1))
    for bit, node in enumerate(nodes):
        unrestricted = sums.log_subset_sums[node, without_bit(placed, node)]
        if last and unrestricted > -np.inf:
            linked[bit] = -math.expm1(sums.log_subset_sums[node, without_bit(placed & ~last, node)] - unrestricted)
        if bit < len(nodes) - 1:
            for index in range(1 << bit):
                signs[index + (1 << bit)] = signs[index] * (linked[bit] - 1)
    weights = _source_weights(sums, placed, nodes)
    layers, starts = np.zeros(len(uniforms), dtype=np.int64), np.zeros(len(uniforms), dtype=np.int64)
    chances = np.empty(len(signs))  # by the decisions so far
    for bit in range(len(nodes) - 1, -1, -1):
        half = 1 << bit
        for start in starts:
            chances[start >> bit + 1] = -1.0
        for start in starts:
            if chances[start >> bit + 1] != -1:
                continue
            outside, within = weights[start:], weights[start + half :]
            joins = stays = 0.0
            for index in range(half):
                outside[index] -= within[index]
                stays += outside[index] * signs[index]
                joins += within[index] * signs[index]
            joins = max(joins * linked[bit], 0.0)
            chances[start >> bit + 1] = joins / (joins + max(stays, 0.0))
        for sample in range(len(uniforms)):
            if uniforms[sample, bit] < chances[starts[sample] >> bit + 1]:
                starts[sample] += half
                layers[sample] |= 1 << nodes[bit]
    return layers


@helper
def _weight(log_subset_sums: np.ndarray, node: int, allowed: int, chosen: int, unit: float) -> float:
    """The weight of the parent sets inside `allowed` that hold all of `chosen`, in units of exp(unit)."""
    total, dropped = 0.0, chosen
    while True:
        sign, rest = 1.0, dropped
        while rest:
            sign, rest = -sign, rest & (rest - 1)
        total += sign * math.exp(log_subset_sums[node, without_bit(allowed & ~dropped, node)] - unit)
        if not dropped:
            return total
        dropped = (dropped - 1) & chosen


@kernel
def _draw_parents(log_subset_sums: np.ndarray, node: int, placed: int, last: int, uniforms: np.ndarray) -> int:
    """A parent set inside `placed` that meets the last layer, whose members are decided first."""
    unit = log_subset_sums[node, without_bit(placed, node)]
    missing_last = math.exp(log_subset_sums[node, without_bit(placed & ~last, node)] - unit)
    allowed, doubtful, weight = placed, 0, 1.0
    for group in (last, placed & ~last):
        for other in range(len(log_subset_sums)):
            if group >> other & 1:
                without = _weight(log_subset_sums, node, allowed & ~(1 << other), doubtful, unit)
                if uniforms[other] * (weight - missing_last) < without - missing_last:
                    allowed, weight = allowed & ~(1 << other), without
                    continue
                # A parent that is all but certain need not double the terms of later sums.
                if without > 1e-13 * weight:
                    doubtful |= 1 << other
                weight, missing_last = weight - without, 0.0
    return allowed


def draw_dags(sums: Sums, count: int, rng: np.random.Generator, progress: Progress = silent) -> np.ndarray:
    """`count` rows of parent masks, from sums whose tails are filled."""
    variables = len(sums.log_subset_sums)
    everything = (1 << variables) - 1
    dags = np.zeros((count, variables), dtype=np.int64)
    waiting = {(0, 0): list(range(count))} if count else {}
    finished = 0
    while waiting:
        groups, waiting = waiting, {}
        for (placed, last), samples in groups.items():
            layers = _draw_layers(sums, placed, last, rng.random((len(samples), variables)))
            for sample, layer in zip(samples, layers.tolist(), strict=True):
                checkpoint()
                for node in range(variables):
                    if last and layer >> node & 1:
                        dags[sample, node] = _draw_parents(
                            sums.log_subset_sums, node, placed, last, rng.random(variables)
                        )
                if placed | layer != everything:
                    waiting.setdefault((placed | layer, layer or last), []).append(sample)
                finished += layer.bit_count()
            progress("Drawing DAGs", finished / (count * variables))
    return dags
