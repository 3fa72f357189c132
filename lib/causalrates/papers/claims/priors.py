"""Which priors let Markov equivalent DAGs tie: Remarks 3 and 5 of paper A."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import softmax

from causalrates.bivariate.prior import BivariatePrior
from causalrates.bivariate.structures import Theta, gamma, gamma_jacobian
from causalrates.bivariate.theory import observational_limit
from causalrates.graphs.dags import Dag, parents_of, parse_dag
from causalrates.graphs.enumeration import all_dags
from causalrates.graphs.packing import from_parent_masks
from causalrates.models.linear import LinearModel
from causalrates.models.sampling import draw_scatter, unpack
from causalrates.numerics.streams import stream
from causalrates.papers.claims.formulas import random_thetas
from causalrates.papers.claims.verdicts import Check, at_least, near, vanishes
from causalrates.papers.claims.windows import DIFFERENCES, EXACT

BGE = BivariatePrior()
LogDensity = Callable[[str, Theta], float]


def _log_ratios(density: LogDensity, thetas: np.ndarray) -> np.ndarray:
    """Of the prior of S2, carried over to S1, to that of S1."""
    return np.array([density("S2", gamma(t)) + math.log(gamma_jacobian(t)) - density("S1", t) for t in thetas])


def _tilted(structure: str, theta: Theta) -> float:
    """BGe times 1/(1 + K12²), but for a constant that both structures share.

    The precision's entry K12 is −w over the effect's noise variance, so it belongs to one mechanism in either.
    """
    return BGE.log_density(structure, theta) - math.log1p((theta[0] / theta[1 if structure == "S1" else 2]) ** 2)


def _departure_from_wishart(density: LogDensity, thetas: np.ndarray) -> np.ndarray:
    """Under S1 a Wishart's log density is a combination of these terms. What is left after the best one."""
    w, first, second = thetas.T
    terms = np.column_stack([w**0, np.log(first), np.log(second), 1 / first, w / first, w * w / first, 1 / second])
    values = np.array([density("S1", theta) for theta in thetas])
    return values - terms @ np.linalg.lstsq(terms, values)[0]


def _interaction(structure: str, thetas: np.ndarray) -> np.ndarray:
    """Zero if the cause's variance is independent of the effect's mechanism under the tilted prior."""
    moved = thetas.copy()
    moved[:, 2 if structure == "S1" else 1] = 1.0
    reference = np.where(moved == thetas, 1.0, thetas)
    at = [np.array([_tilted(structure, theta) for theta in each]) for each in (thetas, moved, reference, thetas**0)]
    return at[0] - at[1] - at[2] + at[3]


def _remark_three(seed: int) -> Iterator[Check]:
    thetas = random_thetas(seed)
    text = "Largest log ratio of the two priors under BGe, over 200 random θ."
    yield Check("A-remark-3-if", "A-remark-3", text, vanishes(_log_ratios(BGE.log_density, thetas)))

    def ratios(values: np.ndarray) -> np.ndarray:
        return _log_ratios(BivariatePrior((*values[:4], 1, 1), *values[4:]).log_density, thetas)

    # The log ratio is linear in the shapes, β and 1/λ but for a constant, so its derivative settles the matter.
    start = np.array([*BGE.alpha[:4], BGE.beta, BGE.lam])
    derivative = np.array([(ratios(start + step) - ratios(start - step)) / 2e-5 for step in 1e-5 * np.eye(6)])
    free = 6 - np.linalg.matrix_rank(derivative, tol=DIFFERENCES.size)
    text = "Directions among the six parameters of (11) in which the tie persists. BGe has two, α and β."
    yield Check("A-remark-3-only-if", "A-remark-3-family", text, near(free, 2, EXACT))
    conditions = [_log_ratios(_tilted, thetas), _interaction("S1", thetas), _interaction("S2", thetas)]
    text = (
        "BGe times 1/(1 + K12²) ties, and keeps the mechanisms independent. Largest error in either. "
        "The printed form needs it to be a Wishart, so its log density is fitted by one."
    )
    printed = vanishes(_departure_from_wishart(_tilted, thetas))
    yield Check("A-remark-3-only-if", "A-remark-3-counterexample", text, vanishes(conditions), printed)


def _log_evidence(scatter: np.ndarray, rows: int, dag: Dag, shape: float) -> float:
    """Of a DAG under (11), with one shape for every variance and 2β = λ = 1. Shared constants are left out."""
    padded, total = scatter + np.eye(len(dag)), 0.0
    for node in range(len(dag)):
        parents = parents_of(dag, node)
        among, family = (np.linalg.slogdet(padded[np.ix_(own, own)])[1] for own in (parents, [*parents, node]))
        total -= among / 2 + (shape + rows / 2) * (family - among)
    return total


def _remark_five(seed: int) -> Iterator[Check]:
    names, rows, shape = ("a", "b", "c"), 10**10, 3.0
    chain = LinearModel.from_edges(names, [("a", "b", 0.8), ("b", "c", -1.2)], {"a": 1.3, "b": 0.7})
    scatter = unpack(draw_scatter(stream(seed, "claims", "class"), chain.law(), rows, 1))[0]
    dags = from_parent_masks(all_dags(3))
    posterior = softmax([_log_evidence(scatter, rows, dag, shape) for dag in dags])
    members = (parse_dag(text, names) for text in ("[a][b|a][c|b]", "[b][a|b][c|b]", "[c][b|c][a|b]"))
    mass = np.array([posterior[(dags == member).all(axis=(1, 2))].sum() for member in members])

    # Each member turns one edge of the one before, so Theorem 3.1 gives their odds.
    prior, odds = BivariatePrior([shape] * 6), [1.0]
    for w, variances in ((0.8, (1.3, 0.7)), (-1.2, (chain.law().covariance[1, 1], 1.0))):
        odds.append(odds[-1] * (1 / observational_limit("S2", w, variances, prior) - 1))
    shares = ", ".join(f"{share:.3f}" for share in mass)
    text = f"With equal shapes, the class of a → b → c has the masses {shares} at n = 1e10. Their range."
    yield Check("A-remark-5-unequal", "A-remark-5-unequal", text, at_least(np.ptp(mass), DIFFERENCES.size, DIFFERENCES))
    text = "Largest gap between those masses and the limits that Theorem 3.1 gives."
    yield Check("A-remark-5-unequal", "A-remark-5-limits", text, vanishes(mass - odds / np.sum(odds), DIFFERENCES))


def checks(seed: int) -> Iterator[Check]:
    yield from _remark_three(seed)
    yield from _remark_five(seed)
