"""How often confidence sets retain true and wrong DAGs."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from causalrates.figures.layout import flowing
from causalrates.figures.style import Drawing, title
from causalrates.graphs.dags import edges_of
from causalrates.graphs.equivalence import essential_graph
from causalrates.papers.figures.decays import decay_facets
from causalrates.papers.figures.numbers import stacked
from causalrates.papers.figures.sample_sizes import vee
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings


def _table_one(study: FinishedStudy[RetentionSettings]) -> pd.DataFrame:
    names, dags = study.settings.variables, study.settings.dags
    classes = pd.factorize(pd.Series([essential_graph(dag).tobytes() for dag in dags.values()]))[0] + 1
    orderings = [sorted(nx.all_topological_sorts(nx.DiGraph(edges_of(dag)))) for dag in dags.values()]
    columns = {"Model": range(1, len(dags) + 1), "Class": classes}
    written = [", ".join("".join(names[node] for node in order) for order in orders) for orders in orderings]
    return pd.DataFrame(
        columns | {"Graph": [vee(dag, names) for dag in dags.values()], "Orderings": written}, list(dags)
    )


def _draw_table(axes: Axes, table: pd.DataFrame) -> None:
    for x, (heading, cells) in zip((0.0, 0.18, 0.35, 0.7), table.items(), strict=True):
        axes.text(x, len(table), heading, weight="bold", va="center", size="small")
        for row, cell in enumerate(cells):
            axes.text(x, len(table) - 1 - row, cell, va="center", size="small")
    for edge in np.flatnonzero(np.diff(table["Class"])) + 0.5:
        axes.axhline(len(table) - 1 - edge, color="0.7", linewidth=0.4)
    for edge in (-0.5, len(table) - 0.5, len(table) + 0.5):
        axes.axhline(edge, color="black", linewidth=0.7, clip_on=False)
    axes.set(ylim=(-0.5, len(table) + 0.5))
    axes.set_axis_off()


def retention_matrix(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    rates, table = studies[0].rates, _table_one(studies[0])
    figure, (text, heat) = flowing(2, height=2.7, least_width=3.3)
    percent = 100 * rates.pivot(index="truth", columns="rival", values="estimate").loc[table.index, table.index]
    ticks = {"xticklabels": list(table["Model"]), "yticklabels": list(table["Model"])}
    numbers = {"annot": True, "fmt": ".0f", "annot_kws": {"size": "small"}}
    bar = {"label": "Sets that retain it (%)", "aspect": 30}
    sns.heatmap(percent, vmin=0, vmax=100, cmap="cividis", cbar_kws=bar, ax=heat, **ticks, **numbers)
    for edge in np.flatnonzero(np.diff(table["Class"])) + 1:
        heat.axhline(edge, color="white", linewidth=1.2)
        heat.axvline(edge, color="white", linewidth=1.2)
    heat.set(xlabel="Model tested", ylabel="True model")
    heat.tick_params(rotation=0, length=0)
    _draw_table(text, table)
    title(text, 0, "The twelve models")
    title(heat, 1, "Retention in %")
    return figure, rates.join(table.rename(columns=lambda name: f"truth_{name.lower()}"), on="truth")


def retention_by_decay(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    rates = pd.concat([study.rates for study in studies], ignore_index=True)
    pairs = {"m5": "Model 5 against 1", "m2": "Model 2 against 1", "rival": "Four variables"}
    rates = rates[rates["rival"].isin(pairs)].sort_values("order", kind="stable")
    names = rates["rival"].map(pairs) + rates["order"].map(", $c={:.0f}$".format)
    figure = decay_facets(rates.assign(panel=names, transition=0.5 / rates["order"]))
    return figure, stacked(studies, [study.rates for study in studies])
