"""Best scores over orderings of the variables: the most probable DAG, and bounds for the sum over DAGs."""

import numpy as np

from causalrates.numerics.bits import lowest_node, without_bit
from causalrates.numerics.jit import helper, kernel


@helper
def best_prefixes(table: np.ndarray) -> np.ndarray:
    """For each set, the best total of an ordering of it, where table[j, U] scores j straight after U.

    The run of sets before `after` differs from the run that starts there by one node: the lowest in `after`.
    """
    best = np.full(1 << len(table), -np.inf)
    best[0] = 0.0
    for after in range(1, len(best)):
        node = lowest_node(after)
        before = after - (1 << node)
        column = without_bit(before, node)
        for offset in range(1 << node):
            total = best[np.uint64(before + offset)] + table[node, np.uint64(column + offset)]
            best[np.uint64(after + offset)] = max(best[np.uint64(after + offset)], total)
    return best


@helper
def best_suffixes(table: np.ndarray) -> np.ndarray:
    """For each set, the best total of an ordering of the other variables after it."""
    best = np.full(1 << len(table), -np.inf)
    best[-1] = 0.0
    for after in range(len(best) - 1, 0, -1):
        node = lowest_node(after)
        before = after - (1 << node)
        column = without_bit(before, node)
        for offset in range(1 << node):
            total = best[np.uint64(after + offset)] + table[node, np.uint64(column + offset)]
            best[np.uint64(before + offset)] = max(best[np.uint64(before + offset)], total)
    return best


@kernel
def best_dag(table: np.ndarray) -> np.ndarray:
    """The parent masks of a DAG of highest score (Silander and Myllymäki 2006). Overwrites the table."""
    variables = len(table)
    for node in range(variables):
        scores = table[node]
        for bit in range(variables - 1):
            for start in range(0, len(scores), 2 << bit):
                for offset in range(1 << bit):
                    lower, upper = np.uint64(start + offset), np.uint64(start + offset + (1 << bit))
                    scores[upper] = max(scores[upper], scores[lower])
    best = best_prefixes(table)
    dag = np.zeros(variables, dtype=np.int64)
    subset = len(best) - 1
    while subset:
        for node in range(variables):
            parents = subset & ~(1 << node)
            score = table[node, without_bit(parents, node)]
            if parents != subset and best[parents] + score == best[subset]:
                subset = parents
                for other in range(variables):
                    if table[node, without_bit(parents & ~(1 << other), node)] == score:
                        parents &= ~(1 << other)
                dag[node] = parents
                break
    return dag
