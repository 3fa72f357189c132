"""`confidence_set`: every DAG that a likelihood-ratio test does not reject."""

import functools
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np
import pandas as pd

from causalrates.confidence.result import ConfidenceSet
from causalrates.confidence.strings import model_strings
from causalrates.confidence.testing import LikelihoodRatio, check_level
from causalrates.data.reduction import statistics_of
from causalrates.data.statistics import Statistics
from causalrates.data.tables import Selection
from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, as_dag
from causalrates.graphs.enumeration import MOST_VARIABLES, all_classes, all_dags
from causalrates.graphs.equivalence import essential_graph
from causalrates.graphs.knowledge import Knowledge, Pairs
from causalrates.numerics.jit import kernel

Results = dict[str, np.ndarray]


def _require_listable(variables: int) -> None:
    if variables > MOST_VARIABLES:
        raise InputError(
            f"Too many variables: all DAGs can be tested for up to {MOST_VARIABLES}, and at least {variables} columns "
            "vary. Choose columns with columns=, name the DAGs to test with dags=, or run `causalrates analyse`, "
            "which tests the most probable ones."
        )


@functools.lru_cache(maxsize=4)
def _listing(variables: int, targets: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All DAGs class by class, where each class starts, and its number of edges."""
    classes = all_classes(variables, targets)
    grouped = all_dags(variables)[np.argsort(classes.of_dag, kind="stable")]
    return (grouped, np.cumsum(classes.sizes) - classes.sizes, np.bitwise_count(classes.first_members).sum(axis=1))


@kernel
def _screen(
    dags: np.ndarray, eligible: np.ndarray, terms: np.ndarray, degrees: np.ndarray, kinds: np.ndarray, ceiling: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The eligible DAGs with a statistic up to the ceiling: their rows, statistics, degrees and laws.

    A law depends only on the multiset of the families' kinds, which is packed in sorted order into one number.
    """
    variables, count = dags.shape[1], 0
    rows, laws = np.empty(len(dags), dtype=np.int64), np.zeros(len(dags), dtype=np.int64)
    statistics, found = np.empty(len(dags)), np.empty(dags.shape)
    for row in range(len(dags)):
        total = 0.0
        for node in range(variables):
            total += terms[node, dags[row, node]]
        if eligible[row] and total <= ceiling:
            rows[count], statistics[count] = row, max(total, 0.0)
            for node in range(variables):
                kind, place = kinds[node, dags[row, node]], 0
                for other in range(variables):
                    place += kinds[other, dags[row, other]] < kind + (other < node)
                laws[count] |= kind << 8 * place
                found[count, node] = degrees[node, dags[row, node]]
            count += 1
    return rows[:count], statistics[:count], found[:count], laws[:count]


def _results(
    test: LikelihoodRatio, degrees: np.ndarray, statistics: np.ndarray, p_values: np.ndarray, edges: np.ndarray
) -> Results:
    constraints = test.laws.constraints(degrees)
    statistics = np.where(constraints > 0, statistics, 0.0)
    return {"statistic": statistics, "df": constraints, "p_value": p_values, "edges": edges.astype(int)}


def _retained(results: Results, level: float) -> tuple[np.ndarray, Results]:
    kept = np.flatnonzero(results["p_value"] >= 1 - level)
    kept = kept[np.argsort(2 * results["edges"][kept] - results["p_value"][kept])]
    return kept, {name: values[kept] for name, values in results.items()}


def _over_all(
    data: Statistics, test: LikelihoodRatio, level: float, calibration: str, max_edges: float, knowledge: Knowledge
) -> ConfidenceSet:
    variables, targets = len(data.names), tuple(sorted(set(data.targets) - {0}))
    nodes, classes = np.arange(variables), all_classes(variables, targets)
    grouped, starts, edges = _listing(variables, targets)
    sizes = classes.sizes
    if knowledge:
        allowed = knowledge.allows(grouped)
        grouped, sizes = grouped[allowed], np.add.reduceat(allowed, starts, dtype=int)
        starts = np.cumsum(sizes) - sizes
    eligible = (edges <= max_edges) & (sizes > 0)
    if not eligible.any():
        raise InputError("There is no DAG to test: max_edges and the knowledge rule out every one.")
    families = test.families((np.arange(1 << variables)[:, None] & ~(1 << nodes)).astype(np.uint8))
    # No law lies above the empty DAG's, so its critical value rules out most classes at no cost.
    ceiling = test.laws.critical_value(families.degrees[:, 0], level, calibration, steps=0)
    kinds = np.unique(test.laws.rows[:, None] + 1j * families.degrees, return_inverse=True)[1].reshape(variables, -1)
    candidates, statistics, degrees, laws = _screen(classes.first_members, eligible, *families, kinds, ceiling)
    laws = np.unique(laws, return_inverse=True)[1]
    p_values = test.laws.p_values(degrees, statistics, calibration, laws, floor=1 - level)
    kept, results = _retained(_results(test, degrees, statistics, p_values, edges[candidates]), level)
    tested, sizes = int(sizes[eligible].sum()), sizes[candidates[kept]]
    rows = np.arange(sizes.sum()) + np.repeat(starts[candidates[kept]] - (np.cumsum(sizes) - sizes), sizes)
    return ConfidenceSet(data, level, tested, grouped.take(rows, axis=0), sizes, results)


def _stacked(variables: int, dags: Iterable[Dag]) -> np.ndarray:
    return np.array(list(dags), dtype=np.int64 if variables < 63 else object).reshape(-1, variables)


def _over_named(
    data: Statistics, test: LikelihoodRatio, level: float, calibration: str, dags: Sequence[Dag]
) -> ConfidenceSet:
    by_class: dict[bytes, list[Dag]] = {}
    for dag in dags:
        by_class.setdefault(essential_graph(dag, data.targets).tobytes(), []).append(dag)
    classes = list(by_class.values())

    stacked = functools.partial(_stacked, len(data.names))
    terms, degrees = test.families(stacked(members[0] for members in classes))
    statistics, degrees = np.maximum(terms.sum(axis=0), 0.0), np.ascontiguousarray(degrees.T)
    edges = np.array([sum(mask.bit_count() for mask in members[0]) for members in classes])
    results = _results(test, degrees, statistics, test.laws.p_values(degrees, statistics, calibration), edges)
    kept, retained = _retained(results, level)
    lost = [(index, dag) for index in np.flatnonzero(results["p_value"] < 1 - level) for dag in classes[index]]
    rejected = pd.DataFrame({name: values[[index for index, _ in lost]] for name, values in results.items()})
    rejected.insert(0, "dag", model_strings(stacked(dag for _, dag in lost), data.names))
    members, sizes = (stacked(dag for index in kept for dag in classes[index]), [len(classes[index]) for index in kept])
    return ConfidenceSet(data, level, len(dags), members, np.array(sizes, dtype=int), retained, rejected)


def confidence_set(
    frame: pd.DataFrame | Statistics,
    level: float = 0.95,
    target: str | None = None,
    calibration: str = "exact",
    *,
    dags: Iterable[str | Dag] | None = None,
    max_edges: int | None = None,
    forbidden: Pairs = (),
    required: Pairs = (),
    tiers: Pairs = (),
    condition: str | None = None,
    means: str = "shared",
    columns: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
    log: bool = False,
) -> ConfidenceSet:
    """The DAGs that a likelihood-ratio test retains. The set holds the true DAG with probability `level`.

    Args:
        target, condition, forbidden, required, tiers, columns, ignore, log: as in `posterior`.
        calibration: "exact" in finite samples, or "chi2" for the asymptotic law, which covers too rarely.
        dags: model strings to test, for any number of variables. Without them all DAGs are, for up to six.
        max_edges: test only DAGs with at most this many edges.
        means: estimated and "shared" by all conditions, estimated "per-condition", or known to be "zero".

    >>> rng = np.random.default_rng(0)
    >>> a, b = rng.normal(size=(2, 200))
    >>> confidence_set(pd.DataFrame({"a": a, "b": b, "c": a + b + rng.normal(size=200)})).shared_edges
    [('a', 'c'), ('b', 'c')]
    """
    check_level(level, calibration)
    if max_edges is not None and max_edges < 0:
        raise InputError(f"max_edges must be at least 0, not {max_edges}.")
    selection = Selection(target, condition, columns, ignore, log)
    data = statistics_of(frame, selection, _require_listable) if dags is None else statistics_of(frame, selection)
    knowledge, test = Knowledge.of(data.names, required, forbidden, tiers), LikelihoodRatio(data, means)
    bound = np.inf if max_edges is None else max_edges
    if dags is None:
        return _over_all(data, test, level, calibration, bound, knowledge)
    given = [dags] if isinstance(dags, str) else dags
    parsed = list(dict.fromkeys(as_dag(dag, data.names) for dag in given))
    allowed = compress(parsed, knowledge.allows(_stacked(len(data.names), parsed)))
    named = [dag for dag in allowed if sum(mask.bit_count() for mask in dag) <= bound]
    if not named:
        raise InputError("There is no DAG to test: dags is empty, or max_edges or the knowledge rules out each.")
    return _over_named(data, test, level, calibration, named)
