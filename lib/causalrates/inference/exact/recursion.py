"""The sum over all DAGs in O(3^d), after Tian and He (2009).

With A_j(U) the weight of node j's parent sets inside U, and T running over non-empty sets,

    head(S) = Σ_T (−1)^(|T|+1) head(S∖T) Π_{j∈T} A_j(S∖T)      all DAGs on S
    tail(U) = Σ_T (−1)^(|T|+1) tail(U∪T) Π_{j∈T} A_j(U)        all ways to add the other nodes after U

Each is held as a mantissa beside the power of two of its best ordering, which no term exceeds.
`tiles` explains the blocks, owns, lanes and tiles in which a pass goes through the terms.
"""

import math
from typing import NamedTuple

import numpy as np

from causalrates.inference.exact.orders import best_prefixes, best_suffixes
from causalrates.inference.exact.scaled import LOG_TWO, NOTHING, split_all
from causalrates.inference.exact.tiles import Workspace, close_tile, open_block, open_tile
from causalrates.numerics.bits import size_of, with_gap, without_bit
from causalrates.numerics.elementary import log, power_of_two
from causalrates.numerics.jit import helper, kernel, lean, reordering_kernel
from causalrates.numerics.vectors import WIDTH, aligned, load, powers_of_two, store, sum_of, zeros


class Sums(NamedTuple):
    log_subset_sums: np.ndarray  # log A_j(U)
    head: np.ndarray
    head_scale: np.ndarray  # NOTHING for a set that plays no part
    tail: np.ndarray
    tail_scale: np.ndarray


@kernel
def sum_subsets(scores: np.ndarray) -> None:
    """Turn one node's log weights of parent sets into log A(U), in place."""
    mantissas, exponents = np.empty(len(scores)), np.empty(len(scores), dtype=np.int64)
    split_all(scores, mantissas, exponents)
    step = 1
    while step < len(scores):
        for start in range(0, len(scores), 2 * step):
            for offset in range(step):
                lower, upper = np.uint64(start + offset), np.uint64(start + offset + step)
                top = max(exponents[lower], exponents[upper])
                added = mantissas[lower] * power_of_two(exponents[lower] - top)
                mantissas[upper] = added + mantissas[upper] * power_of_two(exponents[upper] - top)
                exponents[upper] = top
        step *= 2
    for index in range(len(scores)):
        value = log(mantissas[index]) + exponents[index] * LOG_TWO
        scores[index] = value if mantissas[index] > 0 else -np.inf


@kernel
def prepare(log_subset_sums: np.ndarray) -> Sums:
    """Fix the scales, and rule out the sets that together hold less than e⁻⁴⁰ of the sum."""
    before, after = best_prefixes(log_subset_sums), best_suffixes(log_subset_sums)
    # No sum exceeds its best ordering by more than the number of orderings.
    floor = before[-1] - math.lgamma(len(log_subset_sums) + 2) - 40 - 1e-13 * abs(before[-1])
    head_scale, tail_scale = np.full(len(before), NOTHING), np.full(len(before), NOTHING)
    for subset in range(len(before)):
        if before[subset] + after[subset] > floor:
            head_scale[subset] = math.floor(before[subset] / LOG_TWO)
            tail_scale[subset] = math.floor(after[subset] / LOG_TWO)
        before[subset] = after[subset] = 0.0
    before[0] = after[-1] = 1.0
    return Sums(log_subset_sums, before, head_scale, after, tail_scale)


@kernel
def forward(sums: Sums, blocks: np.ndarray, space: Workspace) -> None:
    """Finish `head` on these blocks and pass it on. Subsets of a block must have come before it."""
    head, scale, heads, scales, owns = sums.head, sums.head_scale, space.values, space.scales, len(space.of_tile)
    for block in blocks:
        base, tile = block * owns, np.int64(0)  # a plain 0 would compile each helper twice
        lanes, tile_nodes = open_block(sums.log_subset_sums, scale, base, space)
        for _ in range(1 << size_of(tile_nodes) if lanes else 0):
            open_tile(head, scale, base, tile, space, np.int64(-NOTHING))
            for own in range(owns):
                subset = np.uint64(base + own)
                if scale[subset] == NOTHING:
                    continue
                finished = head[subset] if tile else heads[own * WIDTH]
                factors = load(space.of_lane, own * WIDTH) * (-finished * space.of_tile[own])
                shifts = load(space.lane_shifts, own * WIDTH) + (scale[subset] + space.tile_shifts[own])
                for pair in range(np.uint64(space.first_pairs[own]), np.uint64(space.first_pairs[own + 1])):
                    row = space.pairs[0, pair]
                    powers = powers_of_two(shifts + space.pair_shifts[pair] - load(scales, row))
                    store(heads, row, load(heads, row) + factors * space.of_pair[pair] * powers)
                if not tile:
                    heads[own * WIDTH] = finished  # T is never empty
            close_tile(head, base, tile, lanes, space)
            tile = (tile - tile_nodes) & tile_nodes  # upwards, since the others need the tile of the block itself


@lean
def _fold_rows(terms: np.ndarray, size: int, own: int, by_node: np.ndarray) -> None:
    """Credit each low node with the rows that add it. The sum over all rows ends up in the first vector."""
    for node in range(size_of(by_node.shape[1] - 1) - 1, -1, -1):
        if not own >> node & 1:
            size //= 2
            holding = zeros()
            for at in range(0, size, WIDTH):
                upper = load(terms, size + at)
                holding = holding + upper
                store(terms, at, load(terms, at) + upper)
            by_node[node, own] += sum_of(holding)


@lean
def _credit(by_node: np.ndarray, nodes: int, sums: np.ndarray) -> None:
    """Add the first lane of each own's vector to these nodes."""
    for node in range(len(by_node)):
        if nodes >> node & 1:
            for own in range(by_node.shape[1]):
                by_node[node, own] += sums[own * WIDTH]


@kernel
def backward(sums: Sums, blocks: np.ndarray, space: Workspace, only_source: np.ndarray) -> None:
    """Compute `tail` on these blocks, whose supersets must be done.

    only_source[j, U] gets the terms of tail(U) whose T holds j: the ways in which all other nodes descend from j.
    """
    tail, scale, tails, scales, owns = sums.tail, sums.tail_scale, space.values, space.scales, len(space.of_tile)
    terms, by_lane, in_tile = aligned(owns * WIDTH), aligned(owns * WIDTH), aligned(owns * WIDTH)
    by_node = np.empty((len(only_source), owns))
    for block in blocks:
        base = block * owns
        lanes, tile_nodes = open_block(sums.log_subset_sums, scale, base, space)
        if not lanes:
            continue
        by_lane[:], by_node[:], in_tile[:], tile = 0.0, 0.0, 0.0, np.int64(0)
        for _ in range(1 << size_of(tile_nodes)):
            tile = (tile - 1) & tile_nodes  # downwards, since the tile of the block itself needs the others
            open_tile(tail, scale, base, tile, space, np.int64(NOTHING))
            for own in range(owns - 1, -1, -1):
                subset = base + own
                if scale[subset] == NOTHING or subset == len(tail) - 1:
                    continue
                factors = load(space.of_lane, own * WIDTH) * -space.of_tile[own]
                shifts = load(space.lane_shifts, own * WIDTH) + (space.tile_shifts[own] - scale[subset])
                size = np.int64(0)
                for pair in range(np.uint64(space.first_pairs[own]), np.uint64(space.first_pairs[own + 1])):
                    row = space.pairs[0, pair]
                    powers = powers_of_two(shifts + space.pair_shifts[pair] + load(scales, row))
                    store(terms, size, factors * space.of_pair[pair] * load(tails, row) * powers)
                    size += WIDTH
                _fold_rows(terms, size, own, by_node)
                in_tile[own * WIDTH] = sum_of(load(terms, 0))
                store(by_lane, own * WIDTH, load(by_lane, own * WIDTH) + load(terms, 0))
                if not tile:
                    tail[subset] = tails[own * WIDTH] = sum_of(load(by_lane, own * WIDTH))
            _credit(by_node, tile, in_tile)
        for lane in range(lanes):
            _credit(by_node, space.lane_sets[lane], by_lane[lane:])
        for node in range(len(only_source)):
            for own in range(owns):
                if not (base + own) >> node & 1:
                    only_source[node, np.uint64(without_bit(base + own, node))] = by_node[node, own]


@kernel
def log_total(sums: Sums) -> float:
    """The log of the sum over DAGs, once `forward` is through."""
    return math.log(sums.head[-1]) + sums.head_scale[-1] * LOG_TWO


@reordering_kernel
def marginals(sums: Sums, only_source: np.ndarray, node: int, edges: np.ndarray, ancestors: np.ndarray) -> None:
    """Fill the node's column of edge probabilities and its row of ancestor probabilities.

    head(U) · only_source[j, U] weighs the DAGs in which the non-descendants of j are exactly U.
    Overwrites the node's row of `only_source`.
    """
    chances = only_source[node]
    total = 0.0
    for column in range(len(chances)):
        subset = with_gap(column, node)
        shift = sums.head_scale[subset] + sums.tail_scale[subset] - sums.head_scale[-1]
        chances[column] *= sums.head[subset] * power_of_two(shift)
        total += chances[column]
    mantissas, exponents = np.empty(len(chances)), np.empty(len(chances), dtype=np.int64)
    split_all(sums.log_subset_sums[node], mantissas, exponents)
    shares = np.empty(len(chances))
    for column in range(len(chances)):
        shares[column] = chances[column] / max(mantissas[column], 0.5)  # zeros have no chance, and must not divide
    for bit in range(len(only_source) - 1):
        step, parent, descendant = 1 << bit, 0.0, 0.0
        # One long loop in which half of the terms count for nothing is faster than many short ones.
        for column in range(len(chances) - step):
            lower, upper, lacks_bit = np.uint64(column), np.uint64(column + step), np.float64(~column >> bit & 1)
            spared = mantissas[lower] * power_of_two(min(exponents[lower] - exponents[upper], 1))
            parent += lacks_bit * shares[upper] * (mantissas[upper] - spared)
            descendant += lacks_bit * chances[lower]
        other = bit + (bit >= node)
        edges[other, node] = min(max(parent / total, 0.0), 1.0)
        ancestors[node, other] = min(max(descendant / total, 0.0), 1.0)


@helper
def forward_sums(table: np.ndarray, space: Workspace) -> Sums:
    """The whole forward pass in one call, for small problems inside other kernels. Overwrites the table."""
    for node in range(len(table)):
        sum_subsets(table[node])
    sums = prepare(table)
    if sums.head_scale[-1] != NOTHING:
        forward(sums, np.arange(len(sums.head) // len(space.of_tile)), space)
    else:
        sums.head[-1] = 0.0
    return sums
