"""The least statistic among the DAGs with each number of edges, by dynamic programming over orderings.

Every table is indexed by a set of nodes and then by a number of edges, and tables combine by min-plus convolution.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from causalrates.numerics.bits import size_of, with_gap, without_bit
from causalrates.numerics.jit import helper, inlined, kernel
from causalrates.numerics.threads import in_parallel

THREADS_FROM = 13  # variables
NEVER = 10_000  # the number of edges of the sparsest DAG of some kind, where there is none


class Tables(NamedTuple):
    """`families[j, U, m]` is the least term of node j with m parents among U, indexed as in `numerics.bits`.

    Row S of `orders` has two parts. First, for each number of edges, the least sum of terms of a DAG on S. Then
    the same for the other nodes, which may take parents in S as well. Together they are always equally long.
    """

    families: np.ndarray
    orders: np.ndarray


@helper
def _pairs(size: int) -> int:
    return size * (size - 1) // 2


@inlined
def _convolve(short: np.ndarray, long: np.ndarray, out: np.ndarray) -> None:
    """Lower each out[a + b] to short[a] + long[b], as far as `out` reaches."""
    for a in range(min(len(short), len(out))):
        value = short[a]
        if value < np.inf:
            target = out[a:]
            for b in range(min(len(long), len(target))):
                total = value + long[b]
                target[b] = total if total < target[b] else target[b]


@helper
def _first_retained(statistics: np.ndarray, critical: np.ndarray) -> int:
    for edges in range(len(statistics)):
        if statistics[edges] <= critical[edges]:
            return edges
    return NEVER


@kernel
def _fill_families(terms: np.ndarray, families: np.ndarray) -> None:
    for node in range(len(terms)):
        for candidates in range(terms.shape[1]):
            own, size, rest = families[node, candidates], size_of(candidates), candidates
            own[:] = np.inf
            while rest:
                fewer = families[node, candidates ^ (rest & -rest)]
                for count in range(size):
                    own[count] = fewer[count] if fewer[count] < own[count] else own[count]
                rest &= rest - 1
            own[size] = terms[node, candidates]


@kernel
def _fill_orders(families: np.ndarray, orders: np.ndarray, with_tails: bool) -> None:
    variables, everyone = len(families), len(orders) - 1
    orders[:] = np.inf
    orders[0, 0] = orders[everyone, -1] = 0.0
    for step in range(everyone * (1 + with_tails)):
        forward = step < everyone
        before = step if forward else 2 * everyone - 1 - step
        size = size_of(before)
        cut, next_cut = _pairs(size) + 1, _pairs(size + 1) + 1
        for node in range(variables):
            if not before >> node & 1:
                family, after = families[node, without_bit(before, node), : size + 1], before | 1 << node
                source = orders[before, :cut] if forward else orders[after, next_cut:]
                _convolve(family, source, orders[after, :next_cut] if forward else orders[before, cut:])


def tables_of(terms: np.ndarray, with_tails: bool = True) -> Tables:
    """`terms` has a row for each node and a column for each parent set, and is infinite where that is ruled out."""
    variables = len(terms)
    tables = Tables(np.empty((*terms.shape, variables)), np.empty((1 << variables, _pairs.py_func(variables) + 2)))
    _fill_families(terms, tables.families)
    _fill_orders(*tables, with_tails)
    return tables


def least_sums(tables: Tables) -> np.ndarray:
    """Over all DAGs with each number of edges."""
    return tables.orders[-1, :-1].copy()


@kernel
def _fewest_edges_at(node: int, families: np.ndarray, orders: np.ndarray, critical: np.ndarray) -> np.ndarray:
    """One column of each of the matrices of `fewest_edges_without`."""
    variables, found = len(families), np.full((2, len(families)), NEVER)
    reversed_, apart = found[0], found[1]
    others, totals = np.empty(len(critical)), np.empty(len(critical))
    for column in range(families.shape[1]):
        before, size = with_gap(column, node), size_of(column)
        # Only DAGs that are sparser than one of the records so far are of interest.
        limit = 0
        for other in range(variables):
            if other != node:
                limit = max(limit, apart[other] if before >> other & 1 else reversed_[other])
        limit = min(limit, len(critical))
        others[:limit] = totals[:limit] = np.inf
        head, tail = orders[before, : _pairs(size) + 1], orders[before | 1 << node, _pairs(size + 1) + 1 :]
        # The inner loop, which is vectorised, should be the longer.
        short, long = (head, tail) if len(head) < len(tail) else (tail, head)
        _convolve(short, long, others[:limit])
        _convolve(families[node, column, : size + 1], others[:limit], totals[:limit])
        fewest = _first_retained(totals[:limit], critical)
        for other in range(variables):
            if not before >> other & 1:
                reversed_[other] = min(reversed_[other], fewest)
            elif fewest < apart[other]:
                reach = min(limit, apart[other])
                totals[:reach] = np.inf
                lacking = families[node, without_bit(before ^ 1 << other, node), :size]
                _convolve(lacking, others[:reach], totals[:reach])
                apart[other] = min(apart[other], _first_retained(totals[:reach], critical))
    return found


def fewest_edges_without(families: np.ndarray, orders: np.ndarray, critical: np.ndarray) -> np.ndarray:
    """Two matrices: the edges of the sparsest retained DAG in which j can come before i, or i before j with no edge.

    A DAG with e edges is retained if its statistic is at most critical[e], which must be finite.
    """
    nodes = range(len(families))
    work = partial(_fewest_edges_at, families=families, orders=orders, critical=critical)
    return np.stack(in_parallel(work, nodes, len(nodes) >= THREADS_FROM), axis=-1)
