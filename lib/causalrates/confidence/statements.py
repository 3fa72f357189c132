"""`statements`: what every retained DAG has, found without listing the DAGs."""

from typing import Unpack

import numpy as np
import pandas as pd

from causalrates import defaults
from causalrates.confidence.adjacencies import adjacency_p_values
from causalrates.confidence.guarantees import Statements
from causalrates.confidence.models import likelihood_ratio, rows_to_test
from causalrates.confidence.programme import NEVER, fewest_edges_without, least_sums, tables_of
from causalrates.confidence.ratio import LikelihoodRatio
from causalrates.confidence.regressions import holm, pooled_scatters
from causalrates.confidence.scatters import AllParentSets
from causalrates.confidence.sparsest import sparsest_dags
from causalrates.confidence.testing import check_level
from causalrates.data.dataset import Dataset
from causalrates.data.reduction import dataset_of
from causalrates.data.statistics import Statistics
from causalrates.data.tables import Selection, TableOptions
from causalrates.errors import InputError
from causalrates.graphs.knowledge import Knowledge, Pairs
from causalrates.graphs.packing import packed, parent_masks
from causalrates.graphs.strings import model_strings
from causalrates.numerics.bits import with_gap
from causalrates.numerics.threads import checkpoint, interruptibly

MOST_STATED = 18  # variables
SLOW_FROM = 16  # variables from which Ctrl-C should not have to wait


def _require_feasible(variables: int) -> None:
    if variables > MOST_STATED:
        raise InputError(
            f"Too many variables: statements cover all DAGs on up to {MOST_STATED}, and at least {variables} columns "
            "vary. Choose columns with columns=, or test a DAG of your own with `check_dag`."
        )


def _allowed_sets(knowledge: Knowledge) -> np.ndarray:
    """For each node and parent set."""
    variables = len(knowledge.required)
    sets = with_gap.py_func(np.arange(1 << variables - 1), np.arange(variables)[:, None])
    required, forbidden = parent_masks(knowledge.required)[:, None], parent_masks(knowledge.forbidden)[:, None]
    return (sets & required == required) & (sets & forbidden == 0)


def _most_constraints(changes: np.ndarray) -> np.ndarray:
    """For each number of edges, the most that a DAG adds to the empty one's degrees of freedom."""
    variables, per_edge = len(changes), changes[0, 1]
    if (changes == per_edge * np.bitwise_count(np.arange(changes.shape[1]))).all():
        return per_edge * np.arange(variables * (variables - 1) // 2 + 1)
    return -least_sums(tables_of(-changes, with_tails=False))


def _terms_and_critical_values(
    test: LikelihoodRatio, parents: AllParentSets, level: float
) -> tuple[np.ndarray, np.ndarray]:
    terms, changes = np.empty((2, test.variables, len(parents)))
    for node in range(test.variables):
        checkpoint()
        family = test.family(node, parents)
        terms[node], changes[node] = family.terms, family.constraints - family.constraints[0]
    empty = test.of_dags(np.zeros((1, test.variables, test.variables), dtype=bool)).df[0]
    constraints = empty + _most_constraints(changes).astype(int)
    return terms, np.array([test.critical_value(edges, most, level) for edges, most in enumerate(constraints)])


def _feature_table(names: tuple[str, ...], reversed_: np.ndarray, apart: np.ndarray, stated: bool) -> pd.DataFrame:
    ordered, labels = ~np.eye(len(names), dtype=bool), np.array(names, dtype=object)
    kinds = {
        "adjacent": (np.triu(ordered), np.minimum(apart, apart.T)),
        "edge": (ordered, np.minimum(apart, reversed_)),
        "ancestor": (ordered, reversed_),
    }
    causes, effects = np.concatenate([np.argwhere(pairs) for pairs, _ in kinds.values()]).T
    edges = np.concatenate([fewest[pairs] for pairs, fewest in kinds.values()])
    return pd.DataFrame(
        {
            "cause": labels[causes],
            "effect": labels[effects],
            "kind": np.repeat(list(kinds), [pairs.sum() for pairs, _ in kinds.values()]),
            "certain": (edges == NEVER) & stated,
            "unless_edges": np.where(edges == NEVER, np.inf if stated else np.nan, edges),
        }
    )


def _adjacency_table(test: LikelihoodRatio, parents: AllParentSets, knowledge: Knowledge) -> pd.DataFrame:
    p_values = adjacency_p_values(pooled_scatters(test.statistics, test.means), parents, _allowed_sets(knowledge))
    p_values[knowledge.required | knowledge.required.T] = np.nan  # assumed, not tested
    names, (a, b) = np.array(test.statistics.names, dtype=object), np.triu_indices(test.variables, 1)
    table = {"a": names[a], "b": names[b], "p_value": p_values[a, b], "adjusted_p_value": holm(p_values[a, b])}
    return pd.DataFrame(table).sort_values("p_value", kind="stable", ignore_index=True)


def _state(test: LikelihoodRatio, knowledge: Knowledge, level: float, model: str) -> Statements:
    names, parents = test.statistics.names, AllParentSets(test.variables)
    terms, critical = _terms_and_critical_values(test, parents, level)
    adjacencies = _adjacency_table(test, parents, knowledge)
    del parents  # and its tables, before the larger ones are made
    terms[~_allowed_sets(knowledge)] = np.inf
    tables, finite = tables_of(terms), np.minimum(critical, 1e300)
    retained = np.flatnonzero(least_sums(tables) <= finite).tolist()
    fewest, dags, is_whole = None, np.empty((0, len(names), len(names)), dtype=bool), True
    if retained:
        fewest = retained[0]
        dags, is_whole = sparsest_dags(terms, tables, fewest, finite[fewest])
    sparsest = pd.DataFrame({"dag": model_strings(packed(dags), names), **test.of_dags(dags)._asdict()})
    reversed_, apart = fewest_edges_without(*tables, finite)
    return Statements(
        level=level,
        model=model,
        means=test.means,
        table=_feature_table(names, reversed_, apart, stated=bool(retained)),
        adjacencies=adjacencies,
        fewest_edges=fewest,
        sparsest=sparsest.sort_values("statistic", kind="stable", ignore_index=True),
        all_sparsest=is_whole,
        critical_values=critical,
        notes=tuple(test.notes),
    )


def statements_of(test: LikelihoodRatio, knowledge: Knowledge, level: float, model: str) -> Statements:
    """`statements`, for a test that is at hand."""
    return interruptibly(lambda: _state(test, knowledge, level, model), test.variables >= SLOW_FROM)


def statements(
    frame: pd.DataFrame | Statistics | Dataset,
    target: str | None = None,
    condition: str | None = None,
    level: float = defaults.LEVEL,
    model: str = defaults.MODEL,
    *,
    means: str | None = None,
    forbidden: Pairs = (),
    required: Pairs = (),
    tiers: Pairs = (),
    trust_rows: bool = False,
    **options: Unpack[TableOptions],
) -> Statements:
    """What can be said of the true DAG with confidence `level`, over all DAGs on up to 18 variables.

    The guarantee needs no prior and no faithfulness: only that some linear DAG without hidden causes is true.

    Args:
        frame, target, condition, forbidden, required, tiers, trust_rows: as in `posterior`.
        level: the least probability that all the statements hold at once.
        model, means: as in `confidence_set`. "textbook" assumes more, and directs many more edges.
        options: `columns`, `ignore`, `log`, `adjust`, `control` and the others of docs/data.md.

    Returns:
        `Statements`. docs/confidence.md gives the method and its proof.

    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    >>> statements(pd.DataFrame({"a": a, "b": b, "c": a + b + noise}))
    With 95% confidence, the true DAG has at least 2 edges; it joins a – c, b – c.
    """
    check_level(level, "exact")
    dataset = dataset_of(frame, Selection(target, condition, **options), _require_feasible)
    data = rows_to_test(dataset, frame, model, trust_rows).statistics
    knowledge = Knowledge.of(data.names, required, forbidden, tiers, columns=getattr(frame, "columns", ()))
    return statements_of(likelihood_ratio(data, model, means), knowledge, level, model)
