"""The figure of a many-variable study."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from causalrates.defaults import SURE
from causalrates.figures.style import Drawing, literal, panels, points, title
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.graph.settings import SURE_OF, GraphSettings

QUANTITIES = {"exponent": "Doubt that falls exponentially", "log-log slope": "Doubt that falls as a power of $N$"}
SURE_SHARE = rf"Share of repeats with $P \geq {SURE:g}$"


def outcome_name(outcome: str) -> str:
    return literal(outcome.removeprefix(SURE_OF)).replace(" -> ", " → ")


def _row_name(outcome: str, estimate: float, needed: float) -> str:
    if pd.notna(estimate):
        return outcome_name(outcome)
    return f"{outcome_name(outcome)}\n" + (f"(needs N ≥ {needed:,.0f})" if pd.notna(needed) else "(does not set in)")


def _draw_rates(axes: Axes, rates: pd.DataFrame) -> None:
    rows = -np.arange(len(rates))
    axes.plot(rates["theory"], rows, "|", color="C1", markersize=11, markeredgewidth=1.2, label="Theory")
    points(axes, rates["estimate"], rows, 0, xerr=1.96 * rates["std_error"], label="Fitted, with 95% interval")
    axes.set_yticks(rows, list(map(_row_name, rates["outcome"], rates["estimate"], rates["needed_N"])))
    axes.locator_params(axis="x", nbins=4)
    axes.set(xlabel=rates["quantity"].iloc[0].capitalize(), ylim=(-len(rates) + 0.4, 0.6))
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4.5, ncols=2)


def _draw_sure(axes: Axes, cells: pd.DataFrame) -> None:
    for series, (edge, rows) in enumerate(cells.groupby("outcome", sort=False)):
        axes.plot(rows["N"], rows["mean"], ":", color=f"C{series}")
        points(axes, rows["N"], rows["mean"], series, 1.96 * rows["std_error"], outcome_name(edge))
    axes.set(xscale="log", xlabel="Sample size $N$", ylabel=SURE_SHARE, ylim=(-0.03, 1.03))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), ncols=1 + cells["outcome"].nunique() // 12)


def overview(study: FinishedStudy[GraphSettings]) -> Drawing:
    """The rates of each regime that occurs, and below them how often each edge is sure."""
    # Tables of format 1 need not have `needed_N`.
    regimes = list(study.rates.assign(needed_N=study.rates.get("needed_N")).groupby("quantity"))
    sure = study.cells[study.cells["outcome"].str.startswith(SURE_OF)]
    heights = [1.3 + 0.3 * max(len(rates) for _, rates in regimes), *([2.2] if len(sure) else [])]
    figure, (placeholder,) = panels(1, height=sum(heights))
    placeholder.remove()
    # Each row has its own margins, since the names of the rates are long.
    rows = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    for index, (panel, (quantity, rates)) in enumerate(
        zip(rows[0].subplots(1, len(regimes), squeeze=False).flat, regimes, strict=True)
    ):
        _draw_rates(panel, rates)
        title(panel, index, QUANTITIES[quantity])
    if len(sure):
        panel = rows[1].subplots()
        _draw_sure(panel, sure)
        title(panel, len(regimes), "How often each edge is sure")
    return figure, pd.concat([study.rates, sure[["outcome", "N", "mean", "std_error"]]])
