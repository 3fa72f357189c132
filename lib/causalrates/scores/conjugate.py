"""The evidence of a node given its parents, under a normal-inverse-gamma prior.

The noise variance is IG(shape, β) and each weight is N(0, λ · variance). With R the scatter matrix,
2β added to the node's own entry and 1/λ to each parent's, the evidence of n rows is

    π^(−n/2) (2β)^shape λ^(−k/2) Γ(shape + n/2) / Γ(shape) · det R[P]^(−1/2) · residual^(−shape − n/2).

That is paper A's (61). With 2β = 1/λ and a shape that grows by ½ per parent it is the BGe score.
It is computed as the evidence without parents plus a gain, so that ratios keep their digits at any n.
"""

import math

from causalrates.numerics.jit import kernel


@kernel
def log_gamma_ratio(shape: float, base: float, rows: float) -> float:
    """log Γ(shape + rows/2) − log Γ(base + rows/2), without subtracting two huge numbers."""
    x, step = base + rows / 2, shape - base
    if min(x, x + step) < 1000:
        return math.lgamma(x + step) - math.lgamma(x)
    stirling = (1 / (x + step) - 1 / x) / 12 - (1 / (x + step) ** 3 - 1 / x**3) / 360
    return (x + step - 0.5) * math.log1p(step / x) + step * (math.log(x) - 1) + stirling


@kernel
def log_evidence_alone(rows: float, shape: float, two_beta: float, total: float) -> float:
    """The log evidence of a node without parents. `total` is its entry of R."""
    gammas = math.lgamma(shape + rows / 2) - math.lgamma(shape)
    return gammas - rows / 2 * math.log(math.pi) + shape * math.log(two_beta) - (shape + rows / 2) * math.log(total)


@kernel
def gain_constant(rows: float, shape: float, base: float, parents: int, two_beta: float, lam: float) -> float:
    """The part of `gain` that the data do not enter. `base` is the shape without parents."""
    gammas = log_gamma_ratio(shape, base, rows) - log_gamma_ratio(shape, base, 0.0)
    return gammas + (shape - base) * math.log(two_beta) - parents / 2 * math.log(lam)


@kernel
def gain(
    constant: float, rows: float, shape: float, base: float, log_total: float, log_det: float, log_unexplained: float
) -> float:
    """The log evidence with parents, less that without. `log_det` is of R[P], and unexplained is residual/total."""
    return constant - log_det / 2 - (shape - base) * log_total - (shape + rows / 2) * log_unexplained
