"""The posterior when there is no edge."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import chdtr, expit

from causalrates.figures.layout import area, flowing, key, label_axes, line, symbol
from causalrates.figures.style import GUIDE, Drawing, points, power_of_ten, title
from causalrates.papers.figures.numbers import stacked
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.figure import DOUBT, draw_doubt
from causalrates.studies.kinds.bivariate.readings import one_path, printed_offset
from causalrates.studies.kinds.bivariate.settings import BivariateSettings


def _doubt_panels(study: FinishedStudy[BivariateSettings], width: float) -> Drawing:
    shares = study.settings.eta
    figure, axes = flowing(len(shares), height=2.4, width=width, sharey=True)
    tables = []
    for index, (panel, eta) in enumerate(zip(axes, shares, strict=True)):
        doubt = draw_doubt(panel, study, eta, 0)
        doubt["theory"] = expit(study.outcome("against")["predicted"])
        panel.plot(doubt["N"], doubt["theory"], color="C1", zorder=1)
        sizes = np.geomspace(doubt["N"].min(), doubt["N"].max(), 150).astype(int)
        panel.plot(sizes, expit(one_path(study, eta, sizes)), color="0.25", linewidth=0.5)
        slope = study.rates.set_index("eta").at[eta, "estimate"]
        if len(shares) > 1:
            title(panel, index, rf"$\eta={eta:g}$, fitted slope ${slope:.3f}$")
        else:
            panel.set_title(f"Fitted slope ${slope:.3f}$")
        tables.append(doubt)
    label_axes(axes, "Sample size $N$", DOUBT)
    bands = area("50% of replicates", color="C0", alpha=0.32), area("90% of replicates", color="C0", alpha=0.13)
    lines = line("Median in theory", color="C1"), line("One growing data set", linewidth=0.5)
    key(figure, [], symbol("Median", color="C0"), *lines, *bands)
    return figure, pd.concat(tables)


def independence_observational(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, numbers = _doubt_panels(studies[0], 3.4)
    figure.axes[0].set_xlabel("Sample size $n$")
    return figure, numbers


def independence_mixed(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    return _doubt_panels(studies[0], 7.0)


def _distribution(panel: Axes, study: FinishedStudy[BivariateSettings], last: pd.Series, series: int) -> pd.DataFrame:
    """Of one rival's statistic at the largest size. The paper prints a form for observation alone."""
    rival, grid = ("S1", "S2")[series], np.linspace(-6, 10, 321)
    values, shares = study.summaries[last["cell"], last["outcome"]].distribution()
    curve = pd.DataFrame({"rival": rival, "eta": last["eta"], "N": last["N"], "statistic": grid})
    curve["corrected"], curve["chi_squared"] = np.interp(grid, values, shares), chdtr(1, np.maximum(grid, 0))
    panel.plot(grid, curve["chi_squared"], color="black", zorder=1, label=r"$\chi^2_1$")
    shown = curve.iloc[124 + 8 * series :: 16]
    points(panel, shown["statistic"], shown["corrected"], series, label=f"$S^{rival[1]}$, corrected")
    if last["eta"] == 1:
        curve["printed"] = np.interp(grid - printed_offset(study.settings, rival, last["n"], 0), values, shares)
        dashes = (4 * series, (3, 5))  # staggered, since the two curves may coincide
        panel.plot(grid, curve["printed"], color=f"C{series}", ls=dashes, label=f"$S^{rival[1]}$, as printed")
    return curve


def odds_chi_squared(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, axes = flowing(3, height=2.4)
    tables = []
    for index, study in enumerate(studies):
        eta, panel, curves = study.settings.eta[len(study.settings.eta) // 2], axes[index], []
        for series, rival in enumerate(("S1", "S2")):
            rows = study.outcome(f"chi_squared_{rival}").query("eta == @eta")
            points(axes[2], rows["N"], rows["distance"], series, markerfacecolor=("white", f"C{series}")[index])
            distances = rows[["eta", "N", "distance"]].assign(rival=rival)
            curves += [_distribution(panel, study, rows.iloc[-1], series), distances]
        panel.set(xlabel="Statistic", ylabel="Share of replicates below", xlim=(-6, 10))
        title(panel, index, rf"$\eta={eta:g},\ N={power_of_ten(rows['N'].max())}$")
        tables.append(pd.concat(curves))
    axes[2].plot(rows["N"], rows["N"] ** -0.25, **GUIDE, label="$N^{-1/4}$")
    axes[2].set(xscale="log", yscale="log", xlabel="Sample size $N$", ylabel="Kolmogorov distance")
    title(axes[2], 2, "Distance from the limit")
    key(figure, axes, symbol(r"In c: $\eta=1$"), symbol(rf"In c: $\eta={eta:g}$", markerfacecolor="0.25"))
    return figure, stacked(studies, tables)
