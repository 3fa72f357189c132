"""`check_dag`: whether the data fit the user's own DAG, and where they do not."""

from dataclasses import dataclass
from typing import Any, Unpack

import pandas as pd

from causalrates import defaults
from causalrates.confidence.faults import MOST_TOLD, NO_PLACE, Fault, written
from causalrates.confidence.models import rows_to_test
from causalrates.confidence.regressions import additions, coefficients, independences
from causalrates.confidence.testing import check_level
from causalrates.confidence.verdict import Examiner, Verdict
from causalrates.data.dataset import Dataset
from causalrates.data.reduction import dataset_of
from causalrates.data.statistics import Statistics
from causalrates.data.tables import Selection, TableOptions
from causalrates.graphs.dags import Dag, as_dag, model_string


@dataclass(frozen=True, eq=False, repr=False)
class DagCheck:
    """The result of `check_dag`. It prints as its findings.

    Attributes:
        status: "retained", "rejected", or "untested" if the DAG implies nothing that the data could contradict.
        p_value, statistic, df: of the joint test, as in `confidence_set`. `p_value` is None where there is nothing
            to test. If no condition has more rows than variables, it is Bonferroni's over `df` separate tests.
        faults: where the DAG fails, the plainest first. They include curvature and unequal noise, which the joint
            test does not look at, so a DAG with a large `p_value` can be rejected.
        independences: for each pair `a` and `b` without an edge, the t-test that they are independent `given` the
            parents of both: `partial_correlation`, `df`, `p_value` and Holm's `adjusted_p_value`.
        additions: each edge that could be added, the most needed first, with its `coefficient` and its `gain` in
            twice the log likelihood. Its direction is only one that closes no cycle.
        coefficients: for each edge, the direct `coefficient` with its `std_error`, `lower`, `upper` and `p_value`,
            the same `standardised`, and the effect's `r_squared`. They hold if the DAG does.
        graph: the DAG, as a boolean matrix whose row is the cause.
        notes: what was set aside, and what could not be tested.

    >>> import numpy as np
    >>> a, noise = np.random.default_rng(0).normal(size=(2, 200))
    >>> check_dag(pd.DataFrame({"a": a, "b": a + noise}), "[a][b]").faults[0].kind
    'missing edge'
    """

    statistics: Statistics
    graph: Dag
    level: float
    model: str
    means: str
    status: str
    text: str
    p_value: float | None
    statistic: float | None
    df: int
    faults: tuple[Fault, ...]
    independences: pd.DataFrame
    additions: pd.DataFrame
    coefficients: pd.DataFrame
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n".join([self.text, *self.notes])

    @property
    def dag(self) -> str:
        """As a model string."""
        return model_string(self.graph, self.statistics.names)


def _in_words(verdict: Verdict) -> str:
    where = " ".join(fault.text for fault in verdict.faults[:MOST_TOLD]) or NO_PLACE
    if verdict.p_value is None:
        opening = "The DAG implies no independence that these data could test"
        return f"{opening}, but they reject its equations. {where}" if verdict.faults else f"{opening}."
    if verdict.fails:
        return f"The data reject the DAG ({written(verdict.p_value)}). {where}"
    if verdict.faults:
        return f"The DAG passes the joint test ({written(verdict.p_value)}), but closer checks reject it. {where}"
    return f"The data do not reject the DAG ({written(verdict.p_value)}). Other DAGs may fit as well."


def check_dag(
    frame: pd.DataFrame | Statistics | Dataset,
    dag: Any,
    target: str | None = None,
    condition: str | None = None,
    level: float = defaults.LEVEL,
    model: str = defaults.MODEL,
    *,
    means: str | None = None,
    trust_rows: bool = False,
    **options: Unpack[TableOptions],
) -> DagCheck:
    """Test a DAG of your own, on any number of variables, as `causalrates test` does.

    The p-values hold for a DAG that was drawn without a look at these data.

    Args:
        frame, target, condition, trust_rows: as in `posterior`.
        dag: a model string, (cause, effect) pairs, a networkx graph, a DataFrame with the columns cause and effect,
            or an adjacency matrix whose row is the cause.
        level: of the test and of the intervals.
        model, means: as in `confidence_set`.
        options: `columns`, `ignore`, `log`, `adjust`, `control` and the others of docs/data.md.

    Returns:
        A `DagCheck`. The independences are Shipley's (2000); docs/confidence.md gives the other methods.

    >>> import numpy as np
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 200))
    >>> frame = pd.DataFrame({"a": a, "b": b, "c": a + b + noise})
    >>> check_dag(frame, "[a][b][c|a:b]").status, check_dag(frame, [("a", "c"), ("c", "b")]).status
    ('retained', 'rejected')
    """
    check_level(level, "exact")
    dataset = dataset_of(frame, Selection(target, condition, **options))
    graph = as_dag(dag, dataset.statistics.names)
    examiner = Examiner(rows_to_test(dataset, frame, model, trust_rows), level, model, means)
    data, pooled, verdict = examiner.statistics, examiner.diagnostics.pooled, examiner.verdict(graph)
    return DagCheck(
        statistics=data,
        graph=graph,
        level=level,
        model=model,
        means=examiner.means,
        status=verdict.status,
        text=_in_words(verdict),
        p_value=verdict.p_value,
        statistic=verdict.statistic,
        df=verdict.df,
        faults=verdict.faults,
        independences=independences(data, pooled, graph),
        additions=additions(data, pooled, graph),
        coefficients=coefficients(data, pooled, graph, level),
        notes=(*data.notes, *examiner.notes),
    )
