"""`confidence_set`: every DAG that a likelihood-ratio test does not reject."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from causalrates import defaults
from causalrates.confidence.result import ConfidenceSet
from causalrates.confidence.testing import LikelihoodRatio, check_level
from causalrates.data.dataset import Dataset
from causalrates.data.reduction import dataset_of
from causalrates.data.statistics import Statistics
from causalrates.data.tables import Selection
from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, as_dag
from causalrates.graphs.enumeration import MOST_LISTED, all_classes
from causalrates.graphs.equivalence import essential_graph
from causalrates.graphs.knowledge import Knowledge, Pairs
from causalrates.graphs.packing import from_parent_masks, packed
from causalrates.graphs.strings import model_strings
from causalrates.numerics.jit import kernel

ByClass = dict[str, np.ndarray]  # statistic, df, p_value and edges


def _require_listable(variables: int) -> None:
    if variables > MOST_LISTED:
        raise InputError(
            f"Too many variables: all DAGs can be tested for up to {MOST_LISTED}, and at least {variables} columns "
            "vary. Choose columns with columns=, name the DAGs to test with dags=, or run `causalrates analyse`, "
            "which tests the most probable ones."
        )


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
) -> ByClass:
    constraints = test.laws.constraints(degrees)
    statistics = np.where(constraints > 0, statistics, 0.0)
    return {"statistic": statistics, "df": constraints, "p_value": p_values, "edges": edges.astype(int)}


def _retained(results: ByClass, level: float) -> tuple[np.ndarray, ByClass]:
    kept = np.flatnonzero(results["p_value"] >= 1 - level)
    kept = kept[np.argsort(2 * results["edges"][kept] - results["p_value"][kept])]
    return kept, {name: values[kept] for name, values in results.items()}


def _over_all(
    data: Statistics, test: LikelihoodRatio, level: float, calibration: str, max_edges: float, knowledge: Knowledge
) -> ConfidenceSet:
    variables = len(data.names)
    classes = all_classes(variables, data.targets)
    grouped, sizes = classes.members_by_class[..., None], classes.sizes
    edges = classes.edges
    if knowledge:
        allowed = knowledge.allows(grouped)
        grouped, sizes = grouped[allowed], np.add.reduceat(allowed, np.cumsum(sizes) - sizes, dtype=int)
    starts = np.cumsum(sizes) - sizes
    eligible = (edges <= max_edges) & (sizes > 0)
    if not eligible.any():
        raise InputError("There is no DAG to test: max_edges and the knowledge rule out every one.")
    every_set = np.arange(1 << variables)[:, None] & ~(1 << np.arange(variables))
    families = test.families(from_parent_masks(every_set))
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


def _over_named(
    data: Statistics, test: LikelihoodRatio, level: float, calibration: str, dags: np.ndarray
) -> ConfidenceSet:
    by_class: dict[bytes, list[int]] = {}
    for index, dag in enumerate(dags):
        by_class.setdefault(essential_graph(dag, data.targets).tobytes(), []).append(index)
    classes = list(by_class.values())
    firsts = dags[[members[0] for members in classes]]
    terms, degrees = test.families(firsts)
    statistics, degrees = np.maximum(terms.sum(axis=0), 0.0), np.ascontiguousarray(degrees.T)
    p_values = test.laws.p_values(degrees, statistics, calibration)
    results = _results(test, degrees, statistics, p_values, firsts.sum(axis=(1, 2)))
    kept, retained = _retained(results, level)

    def members_of(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        members = packed(dags[[member for index in chosen for member in classes[index]]])
        return members, np.array([len(classes[index]) for index in chosen], dtype=int)

    lost = np.flatnonzero(p_values < 1 - level)
    lost_members, lost_sizes = members_of(lost)
    rejected = pd.DataFrame({name: np.repeat(values[lost], lost_sizes) for name, values in results.items()})
    rejected.insert(0, "dag", model_strings(lost_members, data.names))
    return ConfidenceSet(data, level, len(dags), *members_of(kept), retained, rejected)


def confidence_set(
    frame: pd.DataFrame | Statistics | Dataset,
    level: float = defaults.LEVEL,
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
    data = (
        dataset_of(frame, selection, _require_listable) if dags is None else dataset_of(frame, selection)
    ).statistics
    knowledge, test = Knowledge.of(data.names, required, forbidden, tiers), LikelihoodRatio(data, means)
    bound = np.inf if max_edges is None else max_edges
    if dags is None:
        return _over_all(data, test, level, calibration, bound, knowledge)
    given = [dags] if isinstance(dags, str) else dags
    parsed = (as_dag(dag, data.names) for dag in given)
    distinct = {dag.tobytes(): dag for dag in parsed}
    named = np.array(list(distinct.values()), dtype=bool).reshape(-1, len(data.names), len(data.names))
    named = named[knowledge.allows(packed(named)) & (named.sum(axis=(1, 2)) <= bound)]
    if not len(named):
        raise InputError("There is no DAG to test: dags is empty, or max_edges or the knowledge rules out each.")
    return _over_named(data, test, level, calibration, named)
