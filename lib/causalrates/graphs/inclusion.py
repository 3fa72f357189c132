"""Which models contain which: the minimal members of a set of DAGs."""

import numpy as np

from causalrates.numerics.jit import helper, kernel


@helper
def _contains(large: np.ndarray, small: np.ndarray, split: np.ndarray, work: np.ndarray) -> bool:
    """Whether each independence of `large` holds in `small`, by Shachter's (1998) Bayes ball."""
    variables = len(large)
    for a in range(variables):
        for b in range(variables):
            if small[a, b] and not (large[a, b] or large[b, a]):
                return False
    below, rises, falls = work[0], work[1], work[2]
    for node in range(variables):
        work[:] = False
        below[node] = rises[node] = falls[node] = True
        moving = True
        while moving:
            moving = False
            for a in range(variables):
                for b in range(variables):
                    if large[a, b] and below[a] and not below[b]:
                        below[b] = moving = True
                    if small[a, b] and rises[b] and not large[a, node] and not rises[a]:
                        rises[a] = falls[a] = moving = True
                    if small[a, b] and falls[a]:
                        side = rises if large[b, node] else falls
                        if not side[b]:
                            side[b] = moving = True
        for other in range(variables):
            # A ball that rises from a target meets the intervention, which must not bear on this node.
            if (falls[other] and not below[other]) or (rises[other] and split[other, node]):
                return False
    return True


@kernel
def minimal_members(graphs: np.ndarray, split: np.ndarray) -> np.ndarray:
    """The positions of the models that contain no other, among one DAG per class, fewest edges first.

    `split` is `equivalence.separated_by` for the conditions at hand.
    """
    found = np.empty(len(graphs), dtype=np.int64)
    work = np.empty((3, graphs.shape[1]), dtype=np.bool_)
    count = 0
    for candidate in range(len(graphs)):
        for smaller in found[:count]:
            if _contains(graphs[candidate], graphs[smaller], split, work):
                break
        else:
            found[count] = candidate
            count += 1
    return found[:count]
