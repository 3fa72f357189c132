"""The default analysis of many small data sets in one call, from the same kernels as `posterior`."""

import numpy as np

from causalrates.data.statistics import Conditions, standardised
from causalrates.inference.exact.recursion import backward, forward_sums, log_total, low_bits, marginals
from causalrates.numerics.jit import kernel
from causalrates.scores.prior import Hyperparameters
from causalrates.scores.textbook import DECISIVE, score_table


@kernel
def edge_probabilities(
    rows: np.ndarray, targeted: np.ndarray, means: np.ndarray, scatters: np.ndarray, prior: Hyperparameters
) -> np.ndarray:
    """Shape (replicates, d, d); `means` and `scatters` have the replicate first. NaN if a column is constant."""
    variables = means.shape[2]
    edges, ancestors = np.zeros((len(means), variables, variables)), np.zeros((variables, variables))
    only_source = np.zeros((variables, 1 << (variables - 1)))
    blocks = np.arange((1 << (variables - low_bits(variables))) - 1, -1, -1)
    for replicate in range(len(means)):
        conditions, _, scales = standardised(Conditions(rows, targeted, means[replicate], scatters[replicate]))
        if scales.min() == 0:
            edges[replicate].fill(np.nan)
            continue
        table, empty = score_table(conditions, np.bool_(False), prior)
        sums = forward_sums(table)
        if len(rows) > 1:
            needed = log_total(sums) + empty + DECISIVE
            table, empty = score_table(conditions, np.bool_(True), prior)
            rival = forward_sums(table)
            if log_total(rival) + empty > needed:
                sums = rival
        backward(sums, blocks, only_source)
        for node in range(variables):
            marginals(sums, only_source, node, edges[replicate], ancestors)
    return edges
