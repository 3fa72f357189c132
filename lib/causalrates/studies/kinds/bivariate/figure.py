"""The figure of a two-variable study, and the panels that it shares with the papers' figures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import expit

from causalrates.bivariate.theory import exponent
from causalrates.figures.style import Drawing, band, panels, points, title
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.fitting import QUANTILES
from causalrates.studies.kinds.bivariate.readings import one_path
from causalrates.studies.kinds.bivariate.settings import BivariateSettings

Z90 = 1.6449
AGAINST = r"Log odds against the truth, $\log[(1-P)/P]$"
DOUBT = "$1 - P(S^3)$"
ETA = r"Observational share $\eta$"
MOST_SHARES = 4


def draw_log_odds(
    axes: Axes, study: FinishedStudy[BivariateSettings], shares: Sequence[float], paths: bool
) -> pd.DataFrame:
    cells = study.outcome("against").query("eta in @shares")
    for series, (eta, rows) in enumerate(cells.groupby("eta")):
        rate, reach = exponent(*study.settings.parameters, eta), Z90 * rows["predicted_deviation"]
        band(axes, rows["N"], rows["predicted"] - reach, rows["predicted"] + reach, series)
        axes.plot(rows["N"], -rate * rows["N"], "--", color=f"C{series}", zorder=3)
        spread = [rows["median"] - rows["q05"], rows["q95"] - rows["median"]]
        points(axes, rows["N"], rows["median"], series, spread, rf"$\eta={eta:g},\ D={rate:.3f}$")
        if paths:
            sizes = np.linspace(0, rows["N"].max(), 101).astype(int)
            axes.plot(sizes, one_path(study, eta, sizes), color=f"C{series}", linewidth=0.5)
    axes.set(xlabel="Sample size $N$", ylabel=AGAINST, xlim=(0, None))
    axes.legend(loc="lower left")
    return cells


def draw_doubt(axes: Axes, study: FinishedStudy[BivariateSettings], eta: float, series: int) -> pd.DataFrame:
    rows = study.outcome("against").query("eta == @eta")
    doubt = expit(rows[list(QUANTILES)]).assign(eta=eta, N=rows["N"])
    fitted = study.rates.set_index("eta").loc[eta]
    band(axes, doubt["N"], doubt["q05"], doubt["q95"], series, 0.13)
    band(axes, doubt["N"], doubt["q25"], doubt["q75"], series, 0.22)
    points(axes, doubt["N"], doubt["median"], series, label=f"Median, slope ${fitted['estimate']:.3f}$")
    axes.set(xscale="log", yscale="log", xlabel="Sample size $N$")
    return doubt[["eta", "N", *QUANTILES]]


def overview(study: FinishedStudy[BivariateSettings]) -> Drawing:
    figure, (growth, fitted) = panels(2, height=2.9)
    rates = study.rates.sort_values("eta")
    shown = rates["eta"].iloc[np.linspace(0, len(rates) - 1, min(len(rates), MOST_SHARES)).round().astype(int)].tolist()
    if study.settings.truth == "S3":
        for series, eta in enumerate(shown):
            draw_doubt(growth, study, eta, series)
        growth.legend(growth.get_legend_handles_labels()[0], [rf"$\eta={eta:g}$" for eta in shown])
        growth.set_ylabel(DOUBT)
        fitted.axhline(-0.5, color="C1", label="Theory")
    else:
        draw_log_odds(growth, study, shown, paths=False)
        shares = np.linspace(0, 1, 101)
        fitted.plot(shares, exponent(*study.settings.parameters, shares), color="C1", label="Theory")
    points(fitted, rates["eta"], rates["estimate"], 0, 1.96 * rates["std_error"], "Fitted, with 95% interval")
    fitted.set(xlabel=ETA, ylabel=rates["quantity"].iloc[0].capitalize(), xlim=(-0.04, 1.04))
    fitted.legend()
    title(growth, 0, f"Truth $S^{study.settings.truth[1]}$: medians and 90% ranges")
    title(fitted, 1, "Rates")
    return figure, study.outcome("against")
