"""Best scores over orderings of the variables: the most probable DAG, and bounds for the sum over DAGs."""

import numpy as np

from causalrates.numerics.bits import without_bit
from causalrates.numerics.jit import helper, kernel


@helper
def best_prefixes(table: np.ndarray) -> np.ndarray:
    """For each set, the best total of an ordering of it, where table[j, U] scores j straight after U."""
    variables = len(table)
    best = np.zeros(1 << variables)
    for subset in range(1, len(best)):
        top = -np.inf
        for node in range(variables):
            before = subset & ~(1 << node)
            total = best[before] + table[node, without_bit(before, node)]
            top = max(top, total if before != subset else -np.inf)
        best[subset] = top
    return best


@helper
def best_suffixes(table: np.ndarray) -> np.ndarray:
    """For each set, the best total of an ordering of the other variables after it."""
    variables = len(table)
    best = np.zeros(1 << variables)
    for subset in range(len(best) - 2, -1, -1):
        top = -np.inf
        for node in range(variables):
            after = subset | 1 << node
            total = best[after] + table[node, without_bit(subset & ~(1 << node), node)]
            top = max(top, total if after != subset else -np.inf)
        best[subset] = top
    return best


@kernel
def best_dag(table: np.ndarray) -> np.ndarray:
    """The parent masks of a DAG of highest score (Silander and Myllymäki 2006). Overwrites the table."""
    variables = len(table)
    for node in range(variables):
        scores = table[node]
        for bit in range(variables - 1):
            for start in range(0, len(scores), 2 << bit):
                for column in range(start, start + (1 << bit)):
                    scores[column + (1 << bit)] = max(scores[column + (1 << bit)], scores[column])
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
