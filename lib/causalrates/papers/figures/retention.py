"""How often confidence sets retain true and wrong DAGs."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from causalrates.confidence.testing import NullLaws, observational_critical_value
from causalrates.figures.style import GUIDE, Drawing, panels, points, power_of_ten, theory_over_simulation, title
from causalrates.graphs.dags import edges_of
from causalrates.graphs.equivalence import essential_graph
from causalrates.papers.figures.numbers import stacked
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings

RETAINED = "Share of sets that retain it"


def _vee(graph: np.ndarray, names: Sequence[str]) -> str:
    """Two edges that share a node, written in a row."""
    middle = int((graph | graph.T).sum(axis=0).argmax())
    left, right = (node for node in range(3) if node != middle)
    links = [
        "–" if graph[a, b] and graph[b, a] else "→" if graph[a, b] else "←"
        for a, b in ((left, middle), (middle, right))
    ]
    return f"{names[left]} {links[0]} {names[middle]} {links[1]} {names[right]}"


def _table_one(study: FinishedStudy[RetentionSettings]) -> pd.DataFrame:
    names, dags = study.settings.variables, study.settings.dags
    classes = pd.factorize(pd.Series([essential_graph(dag).tobytes() for dag in dags.values()]))[0] + 1
    orderings = [sorted(nx.all_topological_sorts(nx.DiGraph(edges_of(dag)))) for dag in dags.values()]
    columns = {"Model": range(1, len(dags) + 1), "Class": classes}
    written = [", ".join("".join(names[node] for node in order) for order in orders) for orders in orderings]
    return pd.DataFrame(
        columns | {"Graph": [_vee(dag, names) for dag in dags.values()], "Orderings": written}, list(dags)
    )


def retention_matrix(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    rates, table = studies[0].rates, _table_one(studies[0])
    figure, (text, heat) = panels(2, height=3.9, width_ratios=[0.72, 1])
    estimate, theory = (
        rates.pivot(index="truth", columns="rival", values=name).loc[table.index, table.index]
        for name in ("estimate", "theory")
    )
    figure.colorbar(heat.imshow(estimate, vmin=0, vmax=1, aspect="auto"), label=RETAINED, aspect=30)
    for (row, column), value in np.ndenumerate(estimate):
        colour = "black" if value > 0.6 else "white"
        heat.text(column, row - 0.12, f"{100 * value:.0f}", ha="center", va="center", color=colour, size="small")
        heat.text(
            column,
            row + 0.27,
            f"({100 * theory.iloc[row, column]:.0f})",
            ha="center",
            va="center",
            color=colour,
            size="xx-small",
        )
    heat.set(xlabel="Model tested", ylabel="True model")
    heat.set_xticks(range(len(table)), table["Model"])
    heat.set_yticks(range(len(table)), table["Model"])
    heat.spines[:].set_visible(False)
    for x, (heading, cells) in zip((0.0, 0.18, 0.36, 0.7), table.items(), strict=True):
        text.text(x, len(table), heading, weight="bold", va="center", size="small")
        for row, cell in enumerate(cells):
            text.text(x, len(table) - 1 - row, cell, va="center")
    for edge in np.flatnonzero(np.diff(table["Class"])) + 0.5:
        heat.axhline(edge, color="white", linewidth=1.2)
        heat.axvline(edge, color="white", linewidth=1.2)
        text.axhline(len(table) - 1 - edge, color="0.7", linewidth=0.4)
    for edge in (-0.5, len(table) - 0.5, len(table) + 0.5):
        text.axhline(edge, color="black", linewidth=0.7, clip_on=False)
    text.set(ylim=(-0.5, len(table) + 0.5))
    text.set_axis_off()
    title(text, 0, "The twelve models")
    title(heat, 1, "Retention in % (predicted in brackets)")
    return figure, rates.join(table.rename(columns=lambda name: f"truth_{name.lower()}"), on="truth")


def draw_decay(axes: Axes, rates: pd.DataFrame, transition: float | None) -> None:
    for series, (rows, own) in enumerate(rates.groupby("n")):
        theory_over_simulation(axes, own, "decay", series, f"$n={power_of_ten(rows)}$")
    if transition:
        axes.axvline(transition, **GUIDE)
    axes.axhline(0.95, **GUIDE)
    axes.set(ylim=(-0.03, 1.03))


def retention_by_decay(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    figure, axes = panels(3, height=2.7, sharey=True)
    rates = pd.concat([study.rates for study in studies])
    pairs = {"m5": "Model 5 against 1", "m2": "Model 2 against 1", "rival": "Four variables"}
    for index, (rival, text) in enumerate(pairs.items()):
        own = rates[rates["rival"] == rival]
        order = int(own["order"].iloc[0])
        draw_decay(axes[index], own, 1 / (2 * order))
        axes[index].set_xlabel("Decay $r$ of the signal $n^{-r}$")
        title(axes[index], index, f"{text}, $c={order}$")
    axes[0].set_ylabel(RETAINED)
    axes[-1].legend(loc="lower right")
    return figure, stacked(studies, [study.rates for study in studies])


def coverage(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    figure, axes = panels(2, sharey=True, sharex=True)
    tables = []
    for series, study in enumerate(studies):
        ((name, dag),) = study.settings.dags.items()
        in_degrees, level, parts = tuple(dag.sum(axis=0).tolist()), study.settings.level, []
        for panel, calibration in zip(axes, ("chi2", "exact"), strict=True):
            rows = study.outcome(f"{calibration}:{name}").rename(columns={"mean": "estimate"})
            theory = []
            for n in rows["n"]:
                critical = np.array([observational_critical_value(in_degrees, n, level, calibration)])
                theory.append(
                    1
                    - NullLaws.observational(len(dag), n).p_values(
                        n - np.array([in_degrees], float), critical, "exact"
                    )[0]
                )
            rows = rows[["n", "estimate", "std_error"]].assign(
                theory=theory, calibration=calibration, variables=len(dag)
            )
            theory_over_simulation(panel, rows, "n", series, f"$d={len(dag)}$")
            parts.append(rows)
        tables.append(pd.concat(parts))
    for index, text in enumerate((r"Calibrated by $\chi^2$", "Calibrated exactly")):
        axes[index].axhline(0.95, **GUIDE)
        axes[index].set(xscale="log", xlabel="Sample size $n$", ylim=(0, 1))
        title(axes[index], index, text)
    axes[0].set_ylabel("Coverage of the true DAG")
    axes[0].legend(loc="lower right")
    close = axes[1].inset_axes((0.22, 0.14, 0.75, 0.58), xscale="log", ylim=(0.94, 0.96), yticks=[0.94, 0.95, 0.96])
    close.axhline(0.95, **GUIDE)
    for series, table in enumerate(tables):
        exact = table[table["calibration"] == "exact"]
        points(close, exact["n"] * 1.08 ** (series - 1), exact["estimate"], series, 1.96 * exact["std_error"])
    close.tick_params(labelsize="small")
    return figure, stacked(studies, tables)


def triangulation(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    study, names = studies[0], studies[0].settings.variables
    figure, (axes,) = panels(1, width=5.0)
    for series, (rival, rates) in enumerate(study.rates.groupby("rival", sort=False)):
        order = rates["order"].iloc[0]
        note = "the truth" if order == np.inf else f"$c={order:.0f}$"
        theory_over_simulation(
            axes, rates, "n", series, f"{_vee(essential_graph(study.settings.dags[rival]), names)},  {note}"
        )
    axes.axhline(0.95, **GUIDE)
    axes.set(xscale="log", xlabel="Size of the study, $n$", ylabel="Share of studies that retain the class")
    figure.legend(loc="outside right center")
    return figure, study.rates
