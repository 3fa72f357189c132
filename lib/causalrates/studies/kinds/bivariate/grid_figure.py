"""The figure of a two-variable study with a grid."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes

from causalrates.figures.style import Drawing, panels, points, theory_over_simulation, title
from causalrates.studies.drawing import add_note, described, groups_of, spread_over, sweep_axis, sweep_columns
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.settings import BivariateSettings

MOST_SERIES, MOST_PANELS = 6, 3


def _draw_confident(axes: Axes, cells: pd.DataFrame, columns: list[str]) -> None:
    """In shades of their own, since the series of the first panel mean something else."""
    curves = spread_over(groups_of(cells.sort_values([*columns, "N"]), columns), MOST_SERIES)
    shades = colormaps["viridis"](np.linspace(0, 0.85, len(curves)))
    for series, ((label, rows), shade) in enumerate(zip(curves, shades, strict=True)):
        axes.plot(rows["N"], rows["mean"], ":", color=shade)
        points(axes, rows["N"], rows["mean"], series, 1.96 * rows["std_error"], described(label), color=shade)
    axes.set(xscale="log", xlabel="Sample size $N$", ylabel=r"Share of repeats with $P \geq 0.95$", ylim=(-0.03, 1.03))


def overview(study: FinishedStudy[BivariateSettings]) -> Drawing:
    """The rates along the longest list. Then, for some values of the other lists, how soon the truth is found."""
    x, others = sweep_columns(study.rates, study.swept)
    with_x = [x, *(name for name in study.swept if name not in (x, *others) and study.rates[name].nunique() > 1)]
    others += ["eta"] if len(study.settings.eta) > 1 else []
    groups = groups_of(study.rates, others)
    confident = spread_over(groups_of(study.outcome("confident"), others), MOST_PANELS)
    columns, rows = (2, 2) if len(confident) == MOST_PANELS else (1 + len(confident), 1)
    figure, (fitted, *rest) = panels(columns, rows, height=0.5 + 2.4 * rows)

    for series, (label, rates) in enumerate(spread_over(groups, MOST_SERIES)):
        theory_over_simulation(fitted, rates.sort_values(x), x, series, described(label))
    sweep_axis(fitted, study.rates[x])
    fitted.set_ylabel(study.rates["quantity"].iloc[0].capitalize())
    title(fitted, 0, "Fitted rates (lines: theory)")
    if others:
        fitted.legend()

    for index, (panel, (label, cells)) in enumerate(zip(rest, confident, strict=True)):
        _draw_confident(panel, cells, with_x)
        title(panel, 1 + index, described(label) or "How often the truth is sure")
    figure.legend(
        *rest[0].get_legend_handles_labels(), loc="outside lower center", ncols=MOST_SERIES // len(with_x) or 1
    )
    if len(groups) > MOST_PANELS or study.rates[x].nunique() > MOST_SERIES:
        add_note(figure, "Only some values of the lists are shown. rates.csv and cells.csv have them all.")
    shares = study.outcome("confident")[[*study.swept, "eta", "N", "mean", "std_error"]]
    return figure, pd.concat([study.rates, shares])
