"""The figure of a many-variable study with a grid."""

import pandas as pd

from causalrates.figures.style import Drawing, panels, points, theory_over_simulation, title
from causalrates.studies.drawing import add_note, described, groups_of, spread_over, sweep_axis, sweep_columns
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.graph.figure import SURE_SHARE, outcome_name
from causalrates.studies.kinds.graph.settings import SURE_OF, GraphSettings

MOST_ROWS = 3


def overview(study: FinishedStudy[GraphSettings]) -> Drawing:
    """Along the longest list: the rates of each regime, and how often each edge is sure. Other lists make rows."""
    x, others = sweep_columns(study.rates, study.swept)
    size = study.settings.sample_sizes[0]
    sure = study.cells[study.cells["outcome"].str.startswith(SURE_OF) & (study.cells["N"] == size)]
    sure = sure.assign(outcome=sure["outcome"].str.removeprefix(SURE_OF))
    sure_by_group = {described(label): rows for label, rows in groups_of(sure, others)}
    groups = groups_of(study.rates, others)
    shown, quantities = spread_over(groups, MOST_ROWS), sorted(set(study.rates["quantity"]))
    series = {outcome: number for number, outcome in enumerate(study.rates["outcome"].unique())}
    columns = len(quantities) + bool(len(sure))
    figure, axes = panels(columns, len(shown), height=0.7 + 2.1 * len(shown), sharey="col")
    for row, (label, rates) in enumerate(shown):
        own = axes[row * columns : (row + 1) * columns]
        for panel, quantity in zip(own, quantities, strict=False):
            for outcome, line in rates[rates["quantity"] == quantity].groupby("outcome", sort=False):
                theory_over_simulation(panel, line.sort_values(x), x, series[outcome], outcome_name(outcome))
            panel.set_ylabel(f"{quantity.capitalize()} (lines: theory)")
        if len(sure):
            for outcome, line in sure_by_group[described(label)].sort_values(x).groupby("outcome", sort=False):
                own[-1].plot(line[x], line["mean"], ":", color=f"C{series[outcome]}")
                points(own[-1], line[x], line["mean"], series[outcome], 1.96 * line["std_error"])
            own[-1].set(ylabel=f"{SURE_SHARE}\nat N = {size:,}", ylim=(-0.03, 1.03))
        for column, panel in enumerate(own):
            sweep_axis(panel, study.rates[x])
            title(panel, row * columns + column, "" if column else described(label))
    keys = {name: mark for panel in axes for mark, name in zip(*panel.get_legend_handles_labels(), strict=True)}
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=5)
    if study.rates["estimate"].isna().any():
        add_note(figure, "A rate that has not set in has no point. rates.csv says which N it needs.")
    if len(shown) < len(groups):
        add_note(figure, f"{len(shown)} of {len(groups)} rows are shown. rates.csv has them all.")
    return figure, pd.concat([study.rates, sure[[*study.swept, "outcome", "N", "mean", "std_error"]]])
