"""Coverage and retention against the number of rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from causalrates.confidence.testing import NullLaws, observational_critical_value
from causalrates.figures.layout import flowing, key, line
from causalrates.figures.style import GUIDE, Drawing, theory_over_simulation, title
from causalrates.graphs.dags import in_degrees
from causalrates.graphs.equivalence import essential_graph
from causalrates.papers.figures.numbers import stacked
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings


def vee(graph: np.ndarray, names: Sequence[str]) -> str:
    """Two edges that share a node, written in a row."""
    middle = int((graph | graph.T).sum(axis=0).argmax())
    left, right = (node for node in range(3) if node != middle)
    links = [
        "–" if graph[a, b] and graph[b, a] else "→" if graph[a, b] else "←"
        for a, b in ((left, middle), (middle, right))
    ]
    return f"{names[left]} {links[0]} {names[middle]} {links[1]} {names[right]}"


def _exact_coverage(dag: np.ndarray, rows: int, level: float, calibration: str) -> float:
    degrees = in_degrees(dag)
    critical = np.array([observational_critical_value(degrees, rows, level, calibration)])
    return 1 - NullLaws.observational(len(dag), rows).p_values(rows - np.array([degrees], float), critical, "exact")[0]


def coverage(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    figure, axes = flowing(2, height=2.4, sharex=True)
    tables = []
    for series, study in enumerate(studies):
        ((name, dag),), parts = study.settings.dags.items(), []
        for panel, calibration in zip(axes, ("chi2", "exact"), strict=True):
            rows = study.outcome(f"{calibration}:{name}").rename(columns={"mean": "estimate"})
            theory = [_exact_coverage(dag, n, study.settings.level, calibration) for n in rows["n"]]
            rows = rows[["n", "estimate", "std_error"]].assign(theory=theory, calibration=calibration)
            # The exact coverages all lie on one line, so their points are set a little apart.
            apart = 1.08 ** (series - 1) if calibration == "exact" else 1
            theory_over_simulation(panel, rows.assign(n=apart * rows["n"]), "n", series, f"$d={len(dag)}$")
            parts.append(rows.assign(variables=len(dag)))
        tables.append(pd.concat(parts))
    for index, text in enumerate((r"Calibrated by $\chi^2$", "Calibrated exactly, magnified")):
        axes[index].axhline(0.95, **GUIDE, label="Nominal 95%")
        axes[index].set(xscale="log", xlabel="Sample size $n$", ylabel="Coverage of the true DAG")
        title(axes[index], index, text)
    axes[0].set_ylim(0, 1)
    axes[1].set(ylim=(0.93, 0.97), yticks=[0.93, 0.94, 0.95, 0.96, 0.97])
    key(figure, axes, line("From the exact null law"))
    return figure, stacked(studies, tables)


def triangulation(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    study, names = studies[0], studies[0].settings.variables
    figure, (axes,) = flowing(1, width=4.2)
    for series, (rival, rates) in enumerate(study.rates.groupby("rival", sort=False)):
        order = rates["order"].iloc[0]
        note = "the truth" if order == np.inf else f"$c={order:.0f}$"
        theory_over_simulation(
            axes, rates, "n", series, f"{vee(essential_graph(study.settings.dags[rival]), names)},  {note}"
        )
    axes.axhline(0.95, **GUIDE, label="Nominal 95%")
    axes.set(xscale="log", xlabel="Size of the study, $n$", ylabel="Share that retain the class")
    key(figure, [axes], line(r"Noncentral $\chi^2$ prediction"))
    return figure, study.rates
