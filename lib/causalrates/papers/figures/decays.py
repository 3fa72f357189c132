"""Retention against the decay of the signal, in facets."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from causalrates.figures.layout import arrangement, key, label_axes, line
from causalrates.figures.style import GUIDE, MARKERS, Drawing, points, power_of_ten, title
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings


def _draw_size(data: pd.DataFrame, color: Any, marker: str, label: int) -> None:
    plt.plot(data["decay"], data["theory"], color=color, zorder=1)
    look = {"color": color, "marker": marker, "label": f"$n={power_of_ten(float(label))}$"}
    points(plt.gca(), data["decay"], data["estimate"], 0, 1.96 * data["std_error"], **look)


def decay_facets(rates: pd.DataFrame) -> Figure:
    """A facet for each value of `panel`, with a line at its `transition`."""
    columns, size = arrangement(rates["panel"].nunique(), most_columns=3, height=2.2)
    series = {"hue": "n", "palette": "colorblind", "hue_kws": {"marker": list(MARKERS)}}
    plt.switch_backend("agg")
    with plt.rc_context({"figure.constrained_layout.use": False}):  # seaborn lays out in its own way meanwhile
        grid = sns.FacetGrid(rates, col="panel", col_wrap=columns, sharex=False, ylim=(-0.03, 1.03), **series)
        grid.map_dataframe(_draw_size).set_titles("")
    plt.close(grid.figure)
    grid.figure.set(size_inches=size, layout_engine="constrained")
    for index, (name, panel) in enumerate(grid.axes_dict.items()):
        if transition := rates.loc[rates["panel"] == name, "transition"].iloc[0]:
            panel.axvline(transition, **GUIDE | {"linestyle": "--"}, label="Predicted transition")
        panel.axhline(0.95, **GUIDE, label="Nominal 95%")
        title(panel, index, name)
    label_axes(grid.axes, "Decay $r$ of the signal $n^{-r}$", "Share of sets that retain it")
    key(grid.figure, grid.axes, line(r"Noncentral $\chi^2$ prediction"))
    return grid.figure


def mixture_retention(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    rates = studies[0].rates.sort_values(["weight_decay", "rival"], kind="stable")
    roles = rates["rival"].map({"m1": "Main, model 1", "m2": "Minor, model 2", "m5": "Neither, model 5"})
    # The main component lies at a distance θδ², the minor at δ², and the outsider at δ.
    transitions = rates["rival"].map({"m2": 0.25, "m5": 0.5}).fillna((0.5 - rates["weight_decay"]).clip(0) / 2)
    names = roles + rates["weight_decay"].map(r"; $\theta=n^{{-{:g}}}$".format)
    return decay_facets(rates.assign(panel=names, transition=transitions)), studies[0].rates
