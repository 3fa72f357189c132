"""`confidence_set`: every DAG that a likelihood-ratio test does not reject."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from causalrates import defaults
from causalrates.confidence.listing import over_all, over_named
from causalrates.confidence.models import likelihood_ratio, rows_to_test
from causalrates.confidence.result import ConfidenceSet
from causalrates.confidence.testing import check_level
from causalrates.data.dataset import Dataset
from causalrates.data.reduction import dataset_of
from causalrates.data.statistics import Statistics
from causalrates.data.tables import Selection, TableOptions
from causalrates.errors import InputError
from causalrates.graphs.dags import as_dag
from causalrates.graphs.enumeration import MOST_LISTED
from causalrates.graphs.knowledge import Knowledge, Pairs
from causalrates.graphs.notations import is_one_dag
from causalrates.graphs.packing import packed


def _require_listable(variables: int) -> None:
    if variables > MOST_LISTED:
        raise InputError(
            f"Too many variables: all DAGs can be tested for up to {MOST_LISTED}, and at least {variables} columns "
            "vary. Choose columns with columns=, name the DAGs to test with dags=, or use `statements`, which "
            "says what all retained DAGs have without listing them."
        )


def confidence_set(
    frame: pd.DataFrame | Statistics | Dataset,
    level: float = defaults.LEVEL,
    target: str | None = None,
    calibration: str = "exact",
    *,
    dags: Any = None,
    max_edges: int | None = None,
    forbidden: Pairs = (),
    required: Pairs = (),
    tiers: Pairs = (),
    condition: str | None = None,
    model: str = defaults.MODEL,
    means: str | None = None,
    trust_rows: bool = False,
    **options: Unpack[TableOptions],
) -> ConfidenceSet:
    """The DAGs that a likelihood-ratio test retains. The set holds the true DAG with probability `level`.

    Args:
        frame, target, condition, forbidden, required, tiers, trust_rows: as in `posterior`.
        level: the confidence.
        calibration: "exact" in finite samples, or "chi2" for the asymptotic law, which covers too rarely.
        dags: one or several to test, for any number of variables, each in any notation of `check_dag`.
            Without them all DAGs are tested, for up to six variables.
        max_edges: test only DAGs with at most this many edges.
        model: "adaptive" stays valid when an intervention only shifts its target or fails, and when the noise has
            heavy tails. "textbook" assumes hard interventions and Gaussian noise, and rejects more wrong DAGs.
        means: estimated "per-condition" (adaptive's default), "shared" by all conditions (textbook's), or "zero".
        options: `columns`, `ignore`, `log`, `adjust`, `control` and the others of docs/data.md.

    Returns:
        A `ConfidenceSet`. docs/confidence.md gives the two tests, their exact laws and their sources.

    >>> rng = np.random.default_rng(0)
    >>> a, b = rng.normal(size=(2, 200))
    >>> confidence_set(pd.DataFrame({"a": a, "b": b, "c": a + b + rng.normal(size=200)})).shared_edges
    [('a', 'c'), ('b', 'c')]
    """
    check_level(level, calibration)
    if max_edges is not None and max_edges < 0:
        raise InputError(f"max_edges must be at least 0, not {max_edges}.")
    selection = Selection(target, condition, **options)
    dataset = dataset_of(frame, selection, _require_listable) if dags is None else dataset_of(frame, selection)
    data = rows_to_test(dataset, frame, model, trust_rows).statistics
    knowledge = Knowledge.of(data.names, required, forbidden, tiers, columns=getattr(frame, "columns", ()))
    test = likelihood_ratio(data, model, means)
    bound = np.inf if max_edges is None else max_edges
    if dags is None:
        return over_all(test, level, calibration, bound, knowledge)
    given = [dags] if is_one_dag(dags) else dags
    parsed = (as_dag(dag, data.names) for dag in given)
    distinct = {dag.tobytes(): dag for dag in parsed}
    named = np.array(list(distinct.values()), dtype=bool).reshape(-1, len(data.names), len(data.names))
    named = named[knowledge.allows(packed(named)) & (named.sum(axis=(1, 2)) <= bound)]
    if not len(named):
        raise InputError("There is no DAG to test: dags is empty, or max_edges or the knowledge rules out each.")
    return over_named(test, level, calibration, named)
