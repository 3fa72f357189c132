"""Paper B's statements about models and the distances between them, which need no study."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import minimize

from causalrates.confidence.geometry import divergence, equivalence_order, mixture_covariance, projection
from causalrates.graphs.dags import Dag, parse_dag, variables_in
from causalrates.graphs.enumeration import all_classes
from causalrates.models.linear import Law, LinearModel
from causalrates.models.sampling import draw_mixture, unpack
from causalrates.numerics.streams import stream
from causalrates.papers.claims.verdicts import Check, near, vanishes
from causalrates.papers.claims.windows import DIFFERENCES, EXACT, ORDER

MODELS = {
    "m1": "[X][Y][Z|X:Y]",
    "m2": "[X][Z|X][Y|Z]",
    "m5": "[X][Z][Y|X:Z]",
    "chain": "[1][2|1][3|2][4|3]",
    "rival": "[1][4][2|1:4][3|1:2:4]",
}
SIGNAL, WEIGHT = 0.01, 0.01  # at which powers are read off


def dag_of(name: str) -> Dag:
    return parse_dag(MODELS[name], sorted(variables_in(MODELS[name])))


def law_of(name: str, signal: float) -> Law:
    return LinearModel.with_signal(dag_of(name), sorted(variables_in(MODELS[name])), signal).law()


def mixed(signal: float, weight: float) -> np.ndarray:
    """The covariance of model 1 with a share of model 2."""
    return mixture_covariance([law_of(name, signal).covariance for name in ("m1", "m2")], [1 - weight, weight])


def _power(function: Callable[[float], float], at: float) -> float:
    return math.log2(function(2 * at) / function(at))


def _from_truth(covariance: np.ndarray, rival: str) -> float:
    return float(np.linalg.norm(projection(covariance, dag_of(rival)) - covariance))


def _from_intersection(covariance: np.ndarray, rival: str) -> float:
    return float(np.linalg.norm(projection(covariance, dag_of(rival)) - np.eye(len(covariance))))


def _searched(covariance: np.ndarray, dag: Dag) -> np.ndarray:
    """The member of a DAG with the largest expected log likelihood, by a search that knows no closed form."""

    def precision(free: np.ndarray) -> np.ndarray:
        coefficients = np.eye(len(dag))
        coefficients[dag.T] = free[len(dag) :]
        return coefficients.T * np.exp(-free[: len(dag)]) @ coefficients

    def loss(free: np.ndarray) -> float:
        return float(free[: len(dag)].sum() + np.trace(precision(free) @ covariance))

    return np.linalg.inv(precision(minimize(loss, np.zeros(len(dag) + dag.sum())).x))


def _models(seed: int) -> Iterator[Check]:
    classes = all_classes(3)
    sizes = classes.sizes[classes.edges == 2]
    yield Check("B-twelve", "B-table-1-models", "Their number.", near(sizes.sum(), 12, EXACT))
    yield Check("B-table-1", "B-table-1-classes", "Their number.", near(len(sizes), 6, EXACT))
    covariance, complete = np.cov(stream(seed, "claims", "cox").normal(size=(3, 8))), np.tri(3, k=-1, dtype=bool)
    gaps = [projection(covariance, dag) - covariance for dag in (complete.T, complete)]
    yield Check("B-cox-wermuth", "B-cox-wermuth", "Largest error on mapping there and back.", vanishes(gaps))
    for truth, rival, order in (("m1", "m2", 2), ("m1", "m5", 1), ("m2", "m5", 1)):
        found, text = equivalence_order(MODELS[truth], MODELS[rival]), f"The order of {rival} against {truth}."
        yield Check("B-orders", f"B-order-{truth}-{rival}", text, near(found, order, EXACT))


def _nearest_member(
    claim: str, subject: str, truth: Callable[[float], np.ndarray], rival: str, order: int
) -> Iterator[Check]:
    for name, distance, power in (("truth", _from_truth, order), ("intersection", _from_intersection, 1)):
        found = math.log2(distance(truth(2 * SIGNAL), rival) / distance(truth(SIGNAL), rival))
        text = f"Under {subject}, the power of δ in the distance of the nearest member of {rival} from the {name}."
        yield Check(claim, f"{claim}-{rival}-{name}", text, near(found, power, ORDER))


def _fit_tends_there(claim: str, laws: list[Law], shares: list[float], seed: int) -> Check:
    rows, dag = 10**10, dag_of("m2")
    sample = unpack(draw_mixture(stream(seed, "claims", claim), laws, shares, rows, 1))[0] / rows
    gap = projection(sample, dag) - _searched(mixture_covariance([law.covariance for law in laws], shares), dag)
    text = "Largest gap between the fit of m2 to 1e10 rows, at δ = 0.5, and the minimum of the divergence by search."
    return Check(claim, f"{claim}-fit", text, vanishes(gap, DIFFERENCES))


def _single_truths(seed: int) -> Iterator[Check]:
    def covariance_of(truth: str) -> Callable[[float], np.ndarray]:
        return lambda signal: law_of(truth, signal).covariance

    for truth, rival, order in (("m1", "m5", 1), ("m1", "m2", 2), ("chain", "rival", 3)):
        yield from _nearest_member("B-proposition-5.2", truth, covariance_of(truth), rival, order)
    yield _fit_tends_there("B-proposition-5.2", [law_of("m1", 0.5)], [1], seed)


def _distances_of_mixture(rival: str, in_signal: int, in_weight: int) -> Iterator[Check]:
    def distance(signal: float, weight: float) -> float:
        return math.sqrt(divergence(mixed(signal, weight), dag_of(rival)))

    powers = {
        "signal": (_power(lambda signal: distance(signal, WEIGHT), SIGNAL), in_signal),
        "weight": (_power(lambda weight: distance(SIGNAL, weight), WEIGHT), in_weight),
    }
    for name, (found, power) in powers.items():
        text = f"The power of the {name} in the root of the divergence of {rival} from m1 with a little of m2."
        yield Check("B-proposition-6.1", f"B-proposition-6.1-{rival}-{name}", text, near(found, power, ORDER))


def _mixtures(seed: int) -> Iterator[Check]:
    laws, shares, rows = [law_of(name, 0.5) for name in ("m1", "m2")], [0.7, 0.3], 10**10
    sample = unpack(draw_mixture(stream(seed, "claims", "mixture"), laws, shares, rows, 1))[0] / rows
    text = "Largest gap between the covariance of 1e10 rows and the weighted mean of the two."
    yield Check("B-mixture-law", "B-mixture-covariance", text, vanishes(sample - mixed(0.5, 0.3), DIFFERENCES))
    for rival, in_signal, in_weight in (("m1", 2, 1), ("m2", 2, 0), ("m5", 1, 0)):
        yield from _distances_of_mixture(rival, in_signal, in_weight)
        yield from _nearest_member("B-proposition-6.2", "a mixture", lambda at: mixed(at, WEIGHT), rival, in_signal)
    found = _power(lambda weight: _from_truth(mixed(SIGNAL, weight), "m1"), WEIGHT)
    text = "Under a mixture, the power of θ in the distance of the nearest member of m1 from the truth."
    yield Check("B-proposition-6.2", "B-proposition-6.2-weight", text, near(found, 1, ORDER))
    yield _fit_tends_there("B-proposition-6.2", laws, shares, seed)


def checks(seed: int) -> Iterator[Check]:
    for part in (_models, _single_truths, _mixtures):
        yield from part(seed)
