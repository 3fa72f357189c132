"""`check_dag`: whether the data fit the user's own DAG, and where they do not."""

from dataclasses import dataclass
from typing import Any, Unpack

import pandas as pd

from causalrates import defaults
from causalrates.confidence.faults import Fault, in_brief, written
from causalrates.confidence.models import rows_to_test
from causalrates.confidence.regressions import additions, coefficients, independences
from causalrates.confidence.testing import check_level
from causalrates.confidence.verdict import Examiner, Verdict
from causalrates.data.dataset import Dataset
from causalrates.data.reduction import dataset_of
from causalrates.data.statistics import Statistics
from causalrates.data.tables import Selection, TableOptions
from causalrates.display import Displayed
from causalrates.graphs.dags import Dag, as_dag, model_string

CLOSER_WEIGHT = 0.01  # of the closer checks in the p-value, which therefore errs at most 1.01 times as often as it says


@dataclass(frozen=True, eq=False, repr=False)
class DagCheck(Displayed):
    """The result of `check_dag`. It prints as its findings.

    Attributes:
        status: "retained", "rejected", or "untested" if the DAG implies nothing that the data could contradict.
        p_value: of the DAG, or None if there is nothing to test. It is `joint_p_value`, unless one fault is far
            plainer than that test can show, as curvature may be, or one missing edge among thousands of pairs.
        joint_p_value, statistic, df: of the joint test, as in `confidence_set`. If no condition has more rows than
            variables there is no statistic, and the p-value is Bonferroni's over `df` separate tests.
        faults: where the DAG fails, the plainest first. One of them is enough to reject it.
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
    joint_p_value: float | None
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


def _overall_p_value(verdict: Verdict, kinds: int) -> float | None:
    closer = [min(fault.p_value * kinds / CLOSER_WEIGHT, 1.0) for fault in verdict.faults]
    return min(closer if verdict.p_value is None else [verdict.p_value, *closer], default=None)


def _in_words(verdict: Verdict, p_value: float | None, level: float) -> str:
    if p_value is None:
        return "The DAG implies nothing that these data could test."
    if p_value < 1 - level:
        return f"The data reject the DAG ({written(p_value)}). {in_brief(verdict.faults)}"
    if verdict.faults:
        return f"The DAG passes as a whole ({written(p_value)}), but fails a closer check. {in_brief(verdict.faults)}"
    return f"The data do not reject the DAG ({written(p_value)}). Other DAGs may fit as well."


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
    p_value = _overall_p_value(verdict, examiner.diagnostics.kinds)
    return DagCheck(
        statistics=data,
        graph=graph,
        level=level,
        model=model,
        means=examiner.means,
        status=verdict.status,
        text=_in_words(verdict, p_value, level),
        p_value=p_value,
        joint_p_value=verdict.p_value,
        statistic=verdict.statistic,
        df=verdict.df,
        faults=verdict.faults,
        independences=independences(data, pooled, graph),
        additions=additions(data, pooled, graph),
        coefficients=coefficients(data, pooled, graph, level),
        notes=(*data.notes, *examiner.notes),
    )
