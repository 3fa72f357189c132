"""The sum over all DAGs in O(3^d), after Tian and He (2009).

With A_j(U) the weight of node j's parent sets inside U, and T running over non-empty sets,

    head(S) = Σ_T (−1)^(|T|+1) head(S∖T) Π_{j∈T} A_j(S∖T)      all DAGs on S
    tail(U) = Σ_T (−1)^(|T|+1) tail(U∪T) Π_{j∈T} A_j(U)        all ways to add the other nodes after U

Each is held as a mantissa beside the power of two of its best ordering, which no term exceeds.
A set is split into low bits and a block of high bits. Each pass copies a block's supersets side by
side, so that its inner loop runs over contiguous memory.
"""

import math
from typing import NamedTuple

import numpy as np

from causalrates.inference.exact.orders import best_prefixes, best_suffixes
from causalrates.inference.exact.scaled import LOG_TWO, NOTHING, double_products, split, split_all
from causalrates.numerics.bits import size_of, with_gap, without_bit
from causalrates.numerics.elementary import log, power_of_two
from causalrates.numerics.jit import helper, kernel, reordering_kernel


class Sums(NamedTuple):
    log_subset_sums: np.ndarray  # log A_j(U)
    head: np.ndarray
    head_scale: np.ndarray  # NOTHING for a set that plays no part
    tail: np.ndarray
    tail_scale: np.ndarray


@kernel
def low_bits(variables: int) -> int:
    return min(8, max(variables // 2 - 1, 0))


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


@helper
def _plays_a_part(scales: np.ndarray, first: int, low: int) -> bool:
    for subset in range(first, first + (1 << low)):
        if scales[subset] != NOTHING:
            return True
    return False


@helper
def _supersets(base: int, first: int, stop: int, found: np.ndarray) -> int:
    """List the supersets of `base` that add bits from `first` to `stop`, and count them."""
    found[0], size = base, 1
    for node in range(first, stop):
        if not base >> node & 1:
            for index in range(size):
                found[size + index] = found[index] | 1 << node
            size *= 2
    return size


@helper
def _products(
    log_subset_sums: np.ndarray, subset: int, first: int, stop: int, mantissas: np.ndarray, exponents: np.ndarray
) -> None:
    """Π −A_j(subset) for the sets of added bits, in the order of `_supersets`. Entry 0 multiplies them all."""
    size = 1
    for node in range(first, stop):
        if not subset >> node & 1:
            factor, shift = split(log_subset_sums[node, without_bit(subset, node)])
            double_products(mantissas, exponents, size, -factor, shift)
            size *= 2


@helper
def _widest(blocks: np.ndarray, high: int) -> int:
    fewest = high
    for block in blocks:
        fewest = min(fewest, size_of(block))
    return 1 << (high - fewest)


@kernel
def forward(sums: Sums, blocks: np.ndarray) -> None:
    """Finish `head` on these blocks and pass it on. Subsets of a block must have come before it."""
    log_subset_sums, head, scale = sums.log_subset_sums, sums.head, sums.head_scale
    variables = len(log_subset_sums)
    low = low_bits(variables)
    width = _widest(blocks, variables - low)
    gains, scales = np.empty(width << low), np.empty(width << low, dtype=np.int64)
    wide, wide_shifts, targets = (np.empty(width), np.empty(width, dtype=np.int64), np.empty(width, dtype=np.int64))
    narrow, narrow_shifts = np.empty(1 << low), np.empty(1 << low, dtype=np.int64)
    rows = np.empty(1 << low, dtype=np.int64)
    for block in blocks:
        if not _plays_a_part(scale, block << low, low):
            continue
        lanes = _supersets(block << low, low, variables, targets)
        for lane in range(lanes):
            for row in range(1 << low):
                exponent = scale[targets[lane] + row]
                scales[row * lanes + lane] = -NOTHING if exponent == NOTHING else exponent
                gains[row * lanes + lane] = 0.0
        for own in range(1 << low):
            subset = block << low | own
            if scale[subset] == NOTHING:
                continue
            head[subset] += gains[own * lanes]
            wide[0], wide_shifts[0], narrow[0], narrow_shifts[0] = -head[subset], scale[subset], 1.0, 0
            _products(log_subset_sums, subset, low, variables, wide, wide_shifts)
            _products(log_subset_sums, subset, 0, low, narrow, narrow_shifts)
            for index in range(_supersets(own, 0, low, rows)):
                start, factor, shift = rows[index] * lanes, narrow[index], narrow_shifts[index]
                for lane in range(lanes):
                    at = np.uint64(start + lane)
                    gains[at] += factor * wide[lane] * power_of_two(shift + wide_shifts[lane] - scales[at])
        for lane in range(1, lanes):
            for row in range(1 << low):
                head[targets[lane] + row] += gains[row * lanes + lane]


@helper
def _fold(terms: np.ndarray, size: int, subset: int, first: int, stop: int, only_source: np.ndarray) -> None:
    """For each added bit, sum the terms that hold it. The sum of all ends up in terms[0]."""
    for node in range(stop - 1, first - 1, -1):
        if not subset >> node & 1:
            size //= 2
            total = 0.0
            for index in range(size):
                term = terms[np.uint64(size + index)]
                total += term
                terms[index] += term
            only_source[node, without_bit(subset, node)] = total


@reordering_kernel
def backward(sums: Sums, blocks: np.ndarray, only_source: np.ndarray) -> None:
    """Compute `tail` on these blocks, whose supersets must be done.

    only_source[j, U] gets the terms of tail(U) whose T holds j: the ways in which all other nodes descend from j.
    """
    log_subset_sums, tail, scale = sums.log_subset_sums, sums.tail, sums.tail_scale
    variables = len(log_subset_sums)
    low = low_bits(variables)
    width = _widest(blocks, variables - low)
    tails, scales = np.empty(width << low), np.empty(width << low, dtype=np.int64)
    wide, wide_shifts, sources = (np.empty(width), np.empty(width, dtype=np.int64), np.empty(width, dtype=np.int64))
    narrow, narrow_shifts = np.empty(1 << low), np.empty(1 << low, dtype=np.int64)
    rows, by_lane = np.empty(1 << low, dtype=np.int64), np.empty(width)
    for block in blocks:
        if not _plays_a_part(scale, block << low, low):
            continue
        lanes = _supersets(block << low, low, variables, sources)
        for lane in range(lanes):
            for row in range(1 << low):
                scales[row * lanes + lane] = scale[sources[lane] + row]
                tails[row * lanes + lane] = tail[sources[lane] + row]
        for own in range((1 << low) - 1, -1, -1):
            subset = block << low | own
            if scale[subset] == NOTHING or subset == len(tail) - 1:
                continue
            wide[0], wide_shifts[0], narrow[0], narrow_shifts[0] = -1.0, -scale[subset], 1.0, 0
            _products(log_subset_sums, subset, low, variables, wide, wide_shifts)
            _products(log_subset_sums, subset, 0, low, narrow, narrow_shifts)
            for lane in range(lanes):
                by_lane[lane] = 0.0
            count = _supersets(own, 0, low, rows)
            for index in range(count):
                start, factor, shift, total = rows[index] * lanes, narrow[index], narrow_shifts[index], 0.0
                for lane in range(lanes):
                    at = np.uint64(start + lane)
                    term = factor * wide[lane] * tails[at] * power_of_two(shift + wide_shifts[lane] + scales[at])
                    by_lane[lane] += term
                    total += term
                narrow[index] = total
            _fold(by_lane, lanes, subset, low, variables, only_source)
            _fold(narrow, count, subset, 0, low, only_source)
            tail[subset] = tails[own * lanes] = narrow[0]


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
    for column in range(len(chances)):
        mantissas[column] = max(mantissas[column], 0.5)  # zeros have no chance, and must not divide
    for bit in range(len(only_source) - 1):
        step, parent, descendant = 1 << bit, 0.0, 0.0
        for start in range(0, len(chances), 2 * step):
            for offset in range(step):
                lower, upper = np.uint64(start + offset), np.uint64(start + offset + step)
                spared = mantissas[lower] * power_of_two(exponents[lower] - exponents[upper])
                parent += chances[upper] * ((mantissas[upper] - spared) / mantissas[upper])
                descendant += chances[lower]
        other = bit + (bit >= node)
        edges[other, node] = min(max(parent / total, 0.0), 1.0)
        ancestors[node, other] = min(max(descendant / total, 0.0), 1.0)


@kernel
def forward_sums(table: np.ndarray) -> Sums:
    """The whole forward pass in one call, for small problems inside other kernels. Overwrites the table."""
    for node in range(len(table)):
        sum_subsets(table[node])
    sums = prepare(table)
    if sums.head_scale[-1] != NOTHING:
        forward(sums, np.arange(1 << (len(table) - low_bits(len(table)))))
    else:
        sums.head[-1] = 0.0
    return sums
