"""Where a DAG fails to fit, and in what way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from causalrates.confidence.departures import DepartureTest, cut_checks, intercept_checks, slope_checks
from causalrates.confidence.regressions import additions, pooled_scatters
from causalrates.confidence.residuals import Rows, curvature_checks, noise_checks, rows_of
from causalrates.confidence.scatters import Scatter, scatter_of
from causalrates.data.dataset import Dataset
from causalrates.graphs.dags import Dag

Kind = Literal["knowledge", "curvature", "missing edge", "slopes", "noise", "intercept", "intervention"]
SIDE_SHARE = 0.2  # of 1 − level: the chance that any of these checks faults a true DAG which passed the main test
MOST_FAULTS = 5  # of each kind
PARENT_FAVOUR = 1.25  # on the scale of z
MOST_TOLD = 3  # in a summary


@dataclass(frozen=True)
class Fault:
    """A place where the data contradict a DAG.

    Attributes:
        kind: "missing edge", "slopes", "noise", "curvature", "intercept", "intervention" or "knowledge".
        variable: the node whose equation fails.
        other: the missing parent, or the variable in which the node is curved.
        condition: the one that stands out.
        p_value: multiplied by the number of places at which this kind was looked for.
        text: the same in a sentence.
    """

    kind: Kind
    variable: str
    other: str | None
    condition: str | None
    p_value: float
    text: str


def written(p_value: float) -> str:
    """
    >>> written(0.01234), written(0.0)
    ('p = 0.012', 'p < 1e-300')
    """
    return f"p = {p_value:.2g}" if p_value > 1e-300 else "p < 1e-300"


def in_brief(faults: Sequence[Fault]) -> str:
    """The first few. Curvature causes faults of other kinds, which are then not worth telling."""
    told = [fault for fault in faults if fault.kind == "curvature"] or faults
    nowhere = "No one place stands out: that may be chance, or many weak edges."
    return " ".join(fault.text for fault in told[:MOST_TOLD]) or nowhere


def _sentence(kind: Kind, variable: str, other: str | None, there: str, against: str, larger: bool) -> str:
    return {
        "curvature": f"{variable} is curved in {other}",
        "missing edge": f"An edge is missing: {variable} depends on {other}, given its parents",
        "slopes": f"The slopes of {variable} on its parents are not the same {there} as {against}",
        "noise": f"The noise of {variable} is {'larger' if larger else 'smaller'} {there} than {against}",
        "intercept": f"The intercept of {variable} is not the same {there} as {against}",
        "intervention": f"{variable} still follows its parents {there}, so that intervention is not a hard one",
    }[kind]


def _adjusted(checks: Iterable[DepartureTest]) -> list[DepartureTest]:
    """By Bonferroni's rule, strongest first."""
    made = sorted((check for check in checks if check.p_value >= 0), key=lambda check: (check.p_value, -check.strength))
    return [check._replace(p_value=min(float(check.p_value) * len(made), 1.0)) for check in made]


class Diagnostics:
    """The local checks of DAGs on one data set. They are those that the `model` and the `means` call for."""

    def __init__(self, dataset: Dataset, model: str, means: str) -> None:
        self.dataset, self.statistics, self.model, self.means = dataset, dataset.statistics, model, means
        self.pooled = pooled_scatters(self.statistics, means)

    @cached_property
    def rows(self) -> Rows:
        return rows_of(self.dataset)

    @cached_property
    def within(self) -> list[Scatter]:
        conditions = self.statistics.conditions
        return [scatter_of(conditions, [index], "per-condition") for index in range(len(conditions.rows))]

    def curvature(self, dag: Dag) -> list[DepartureTest]:
        """Strongest first, and each pair once. A bend in a parent shows in its kin too, so the parent is preferred."""
        checks = list(curvature_checks(self.rows, self.statistics.targets, dag))
        checks.sort(key=lambda check: -check.strength * (PARENT_FAVOUR if dag[check.other, check.node] else 1))
        pairs: dict[frozenset[int | None], DepartureTest] = {}
        for check in checks:
            pairs.setdefault(frozenset((check.node, check.other)), check)
        return list(pairs.values())

    def slopes(self, dag: Dag) -> list[DepartureTest]:
        return _adjusted(slope_checks(self.statistics, self.within, dag))

    def missing_edges(self, dag: Dag, threshold: float) -> list[DepartureTest]:
        """The most needed, and then the most needed with that one added, since one lack shows in many places."""
        found: list[DepartureTest] = []
        grown = dag.copy()
        while len(found) < MOST_FAULTS and (not found or found[-1].p_value < threshold):
            table = additions(self.statistics, self.pooled, grown).dropna()
            if table.empty:
                break
            best = table.iloc[0]
            cause, effect = self.statistics.names.index(best["cause"]), self.statistics.names.index(best["effect"])
            found.append(DepartureTest(float(best["adjusted_p_value"]), best["gain"], effect, cause))
            grown[cause, effect] = True
        return found

    def _checks(self, dag: Dag, level: float) -> dict[Kind, list[DepartureTest]]:
        checks: dict[Kind, list[DepartureTest]] = {
            "curvature": self.curvature(dag),
            "missing edge": self.missing_edges(dag, 1 - level),
            "slopes": self.slopes(dag),
            "noise": _adjusted(noise_checks(self.rows, self.statistics.targets, dag)),
        }
        if self.means != "per-condition":
            checks["intercept"] = _adjusted(intercept_checks(self.statistics, self.pooled, dag))
        if self.model == "textbook":
            checks["intervention"] = _adjusted(cut_checks(self.statistics, self.within, dag))
        return checks

    @property
    def kinds(self) -> int:
        """How many kinds of fault are looked for."""
        return 4 + (self.means != "per-condition") + (self.model == "textbook")

    def threshold(self, level: float) -> float:
        """The adjusted p-value below which one check alone faults a DAG."""
        return SIDE_SHARE * (1 - level) / self.kinds

    def faults(self, dag: Dag, level: float, rejected: bool) -> list[Fault]:
        """At most one of a kind for each node, the plainest first, but curvature before all: it mimics the others.

        If the main test has `rejected` the DAG, what that test looks at needs less evidence to be named.
        """
        unseen = ("curvature", "noise") if self.model == "adaptive" else ("curvature",)
        found: list[tuple[Kind, DepartureTest]] = []
        for kind, checks in self._checks(dag, level).items():
            threshold = 1 - level if rejected and kind not in unseen else self.threshold(level)
            places: dict[object, DepartureTest] = {}
            for check in checks:
                if check.p_value < threshold:
                    places.setdefault((check.node, check.other) if kind == "missing edge" else check.node, check)
            found += [(kind, check) for check in list(places.values())[:MOST_FAULTS]]
        found.sort(key=lambda each: -1 if each[0] == "curvature" else each[1].p_value)
        return [self._fault(kind, check) for kind, check in found]

    def _fault(self, kind: Kind, check: DepartureTest) -> Fault:
        names, labels = self.statistics.names, self.statistics.labels
        other = None if check.other is None else names[check.other]
        condition = None if check.condition is None else labels[check.condition]
        against = "in the others" if check.against is None else f"in {labels[check.against]!r}"
        sentence = _sentence(kind, names[check.node], other, f"in the condition {condition!r}", against, check.larger)
        text = f"{sentence} ({written(check.p_value)})."
        return Fault(kind, names[check.node], other, condition, check.p_value, text)
