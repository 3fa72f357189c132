"""Tests every DAG on a few variables, or the DAGs that a user names, and lists those that are retained."""

from dataclasses import replace

import numpy as np
import pandas as pd

from causalrates.confidence.adaptive import AdaptiveRatio
from causalrates.confidence.ratio import Family, LikelihoodRatio, Outcomes
from causalrates.confidence.result import Columns, ConfidenceSet
from causalrates.confidence.scatters import ParentsIn
from causalrates.confidence.three_moments import is_nearly_gamma, pearson_p_values
from causalrates.errors import InputError
from causalrates.graphs.enumeration import all_classes, all_dags, class_keys
from causalrates.graphs.equivalence import essential_graph
from causalrates.graphs.knowledge import Knowledge
from causalrates.graphs.packing import from_parent_masks, packed
from causalrates.graphs.strings import model_strings
from causalrates.numerics.jit import kernel

MOST_LAWS = 5000  # that are all inverted. More arise from many targets that are each set to one value.
NEAR = 0.02  # times √(α (1 − α)): well above the error of a p-value from three moments


@kernel
def _screen(
    dags: np.ndarray, terms: np.ndarray, codes: np.ndarray, ceiling: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The DAGs with a statistic up to the ceiling: their rows, their statistics and the sums of their codes."""
    rows, sums = np.empty(len(dags), dtype=np.int64), np.zeros(len(dags), dtype=np.uint64)
    statistics, count = np.empty(len(dags)), 0
    for row in range(len(dags)):
        total = 0.0
        for node in range(dags.shape[1]):
            total += terms[node, dags[row, node]]
        if total <= ceiling:
            rows[count], statistics[count] = row, total
            for node in range(dags.shape[1]):
                sums[count] += codes[node, dags[row, node]]
            count += 1
    return rows[:count], statistics[:count], sums[:count]


def _law_codes(test: LikelihoodRatio, families: list[Family]) -> np.ndarray:
    """A number for each family, such that DAGs with the same sum have the same law.

    A law depends on which regressions there are, whatever their nodes. So each kind gets 64 random bits.
    """
    shape = *test.weights.shape, len(families[0].terms)
    degrees = np.reshape([family.degrees for family in families], shape)
    kinds, kind_of = np.unique(test.weights[..., None] + 1j * degrees, return_inverse=True)
    bits = np.random.default_rng(0).integers(2**64, size=len(kinds), dtype=np.uint64)
    compared = np.array([family.compared for family in families], dtype=np.uint64)
    return bits[kind_of.reshape(shape)].sum(axis=1, dtype=np.uint64) + compared


def _exact_near_the_level(
    test: LikelihoodRatio, statistics: np.ndarray, degrees: np.ndarray, laws: np.ndarray, level: float
) -> Outcomes:
    """Only p-values that could fall on the wrong side of the level are worth an inversion of their own."""
    constraints = test.laws.constraints(degrees)[laws]
    statistics = np.where(constraints > 0, np.maximum(statistics, 0.0), 0.0)
    p_values = np.where(constraints > 0, pearson_p_values(test.laws, degrees, statistics, laws), 1.0)
    near = abs(p_values - (1 - level)) < NEAR * np.sqrt(level * (1 - level))
    p_values[near] = test.laws.p_values(degrees, statistics[near], "exact", laws[near])
    return Outcomes(statistics, constraints, p_values)


def _test_all(test: LikelihoodRatio, dags: np.ndarray, level: float, calibration: str) -> tuple[np.ndarray, Columns]:
    """The rows of `dags`, which are parent masks, that are retained, and their results."""
    every_set = np.arange(1 << test.variables)[:, None] & ~(1 << np.arange(test.variables))
    parents = ParentsIn(from_parent_masks(every_set))
    families = [test.family(node, parents) for node in range(test.variables)]
    # One critical value that none exceeds rules out most DAGs at no cost.
    widest = np.array([[family.constraints.argmax() for family in families]])
    ceiling = test.critical_value(0, test.laws.constraints(test.degrees_of(families, widest))[0], level, calibration, 0)
    terms = np.array([family.terms for family in families])
    candidates, statistics, codes = _screen(dags, terms, _law_codes(test, families), ceiling)
    laws, distinct = pd.factorize(codes)
    examples = np.empty(len(distinct), dtype=int)
    examples[laws] = candidates
    degrees = test.degrees_of(families, dags[examples])
    too_many = isinstance(test, AdaptiveRatio) and calibration == "exact" and len(distinct) > MOST_LAWS
    if too_many and is_nearly_gamma(test.laws):
        found = _exact_near_the_level(test, statistics, degrees, laws, level)
    else:
        found = test.outcomes(statistics, degrees, laws, calibration, floor=1 - level)
    kept = np.flatnonzero(found.p_value >= 1 - level)
    edges = np.bitwise_count(dags[examples]).sum(axis=1, dtype=int)
    return candidates[kept], _columns(found, edges[laws], kept)


def _columns(found: Outcomes, edges: np.ndarray, chosen: np.ndarray) -> Columns:
    return {name: values[chosen] for name, values in (found._asdict() | {"edges": edges}).items()}


def _taken(columns: Columns, chosen: np.ndarray) -> Columns:
    return {name: values[chosen] for name, values in columns.items()}


def _sparsest_first(columns: Columns) -> np.ndarray:
    return np.argsort(2 * columns["edges"] - columns["p_value"])


def _by_class(
    test: LikelihoodRatio, level: float, tested: int, dags: np.ndarray, keys: np.ndarray, columns: Columns
) -> ConfidenceSet:
    """The set of these `packed` DAGs, each with its own results and with a key for its class."""
    order = _sparsest_first(columns)
    classes = pd.factorize(keys[order])[0]  # numbered as their best members appear
    order, sizes = order[np.argsort(classes, kind="stable")], np.bincount(classes)
    own = _taken(columns, order)
    best = _taken(own, np.cumsum(sizes) - sizes)
    return ConfidenceSet(test.statistics, level, tested, dags[order], sizes, best, own, tuple(test.notes))


def _eligible(dags: np.ndarray, max_edges: float, knowledge: Knowledge) -> np.ndarray:
    """Of rows of parent masks."""
    eligible = knowledge.allows(dags[..., None]) if knowledge else np.ones(len(dags), dtype=bool)
    if max_edges < np.inf:
        eligible &= np.einsum("dn->d", np.bitwise_count(dags)) <= max_edges
    if not eligible.any():
        raise InputError("There is no DAG to test: max_edges and the knowledge rule out every one.")
    return eligible


def over_all(
    test: LikelihoodRatio, level: float, calibration: str, max_edges: float, knowledge: Knowledge
) -> ConfidenceSet:
    """Where equivalent DAGs tie, one member of each class is tested."""
    data, restricted = test.statistics, bool(knowledge) or max_edges < np.inf
    if not test.ties:
        dags = all_dags(test.variables)
        dags = dags[_eligible(dags, max_edges, knowledge)] if restricted else dags
        kept, columns = _test_all(test, dags, level, calibration)
        retained = dags.take(kept, axis=0)
        return _by_class(test, level, len(dags), retained[..., None], class_keys(retained, data.targets), columns)

    classes = all_classes(test.variables, data.targets)
    members, sizes, firsts = classes.members_by_class, classes.sizes, classes.first_members
    if restricted:
        eligible = _eligible(members, max_edges, knowledge)
        members, sizes = members[eligible], np.add.reduceat(eligible, np.cumsum(sizes) - sizes, dtype=int)
        firsts, sizes = firsts[sizes > 0], sizes[sizes > 0]
    kept, columns = _test_all(test, firsts, level, calibration)
    order = _sparsest_first(columns)
    starts, sizes = (np.cumsum(sizes) - sizes)[kept[order]], sizes[kept[order]]
    rows = np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    retained = members.take(rows, axis=0)[..., None]
    return ConfidenceSet(data, level, len(members), retained, sizes, _taken(columns, order), notes=tuple(test.notes))


def over_named(test: LikelihoodRatio, level: float, calibration: str, dags: np.ndarray) -> ConfidenceSet:
    """`dags` is a stack of distinct DAGs."""
    data = test.statistics
    keys = pd.factorize(np.array([essential_graph(dag, data.targets).tobytes() for dag in dags], dtype=object))[0]
    if test.ties:  # so that rounding does not split a class
        firsts = np.unique(keys, return_index=True)[1]
        found = Outcomes(*(part[keys] for part in test.of_dags(dags[firsts], calibration)))
    else:
        found = test.of_dags(dags, calibration)
    kept, edges = found.p_value >= 1 - level, dags.sum(axis=(1, 2))
    result = _by_class(test, level, len(dags), packed(dags[kept]), keys[kept], _columns(found, edges, kept))
    rejected = {"dag": model_strings(packed(dags[~kept]), data.names), **_columns(found, edges, ~kept)}
    return replace(result, rejected=pd.DataFrame(rejected))
