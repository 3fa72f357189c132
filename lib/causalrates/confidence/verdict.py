"""The whole test of one DAG: its p-value, and its faults."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from causalrates.confidence.faults import Diagnostics, Fault
from causalrates.confidence.models import likelihood_ratio, means_under
from causalrates.confidence.ratio import LikelihoodRatio, Untestable
from causalrates.confidence.regressions import independences
from causalrates.data.dataset import Dataset
from causalrates.graphs.dags import Dag


@dataclass(frozen=True)
class Verdict:
    """On one DAG. `p_value` is None if it implies nothing to test, and `statistic` if rows are too few for one."""

    p_value: float | None
    statistic: float | None
    df: int
    fails: bool  # the main test
    faults: tuple[Fault, ...]

    @property
    def status(self) -> str:
        """One of "retained", "rejected" and "untested"."""
        return "rejected" if self.fails or self.faults else "untested" if self.p_value is None else "retained"


class Examiner:
    """Tests DAGs on one data set, under a `model` and `means` as in `confidence_set`."""

    def __init__(self, dataset: Dataset, level: float, model: str, means: str | None) -> None:
        self.level, self.model, self.means = level, model, means_under(model, means)
        self.statistics, self.diagnostics = dataset.statistics, Diagnostics(dataset, model, self.means)

    @cached_property
    def ratio(self) -> LikelihoodRatio | None:
        """The likelihood-ratio test, or None if no condition has the rows for it to see a missing edge."""
        try:
            test = likelihood_ratio(self.statistics, self.model, self.means)
        except Untestable:
            return None
        return test if test.sees_missing_edges else None

    @property
    def notes(self) -> list[str]:
        """What could not be tested."""
        separately = (
            "The independences could not be tested jointly, since no condition has the rows for so many variables. "
            "A p-value is the smallest of the separate tests of independences and slopes, times their number."
        )
        notes = [separately] if self.ratio is None else list(self.ratio.notes)
        if not self.diagnostics.rows:
            notes.append("Curvature and noise were not checked: that takes rows, and more than ten in a condition.")
        return notes

    def _separate_tests(self, dag: Dag) -> tuple[float | None, int]:
        """Bonferroni's p-value over the implied independences and the slopes, and the number of tests."""
        pairs = independences(self.statistics, self.diagnostics.pooled, dag)["adjusted_p_value"].dropna().tolist()
        slopes = [check.p_value for check in self.diagnostics.slopes(dag)]
        tests = len(pairs) + len(slopes)
        # Each family is adjusted for its own size already.
        smallest = [min(family) * tests / len(family) for family in (pairs, slopes) if family]
        return min(*smallest, 1.0) if smallest else None, tests

    def verdict(self, dag: Dag) -> Verdict:
        if self.ratio is None:
            (p_value, df), statistic = self._separate_tests(dag), None
        else:
            found = self.ratio.of_dags(np.array([dag]))
            statistic, df = float(found.statistic[0]), int(found.df[0])
            p_value = float(found.p_value[0]) if df else None
        fails = p_value is not None and p_value < 1 - self.level
        return Verdict(p_value, statistic, df, fails, tuple(self.diagnostics.faults(dag, self.level, fails)))
