"""The posterior when there is no edge."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtr, expit

from causalrates.figures.style import Drawing, panels, points, power_of_ten, title
from causalrates.papers.figures.numbers import stacked
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.figure import DOUBT, draw_doubt
from causalrates.studies.kinds.bivariate.readings import one_path, printed_offset
from causalrates.studies.kinds.bivariate.settings import BivariateSettings


def _doubt_panels(study: FinishedStudy[BivariateSettings], width: float) -> Drawing:
    shares = study.settings.eta
    figure, axes = panels(len(shares), width=width, sharey=True)
    tables = []
    for index, (panel, eta) in enumerate(zip(axes, shares, strict=True)):
        doubt = draw_doubt(panel, study, eta, 0)
        # Theory gives the slope; the line is drawn through the last median.
        doubt["theory"] = doubt["median"].iloc[-1] * np.sqrt(doubt["N"].iloc[-1] / doubt["N"])
        panel.plot(doubt["N"], doubt["theory"], color="C1", label="Theory, slope $-1/2$", zorder=3)
        sizes = np.geomspace(doubt["N"].min(), doubt["N"].max(), 150).astype(int)
        panel.plot(sizes, expit(one_path(study, eta, sizes)), color="0.25", linewidth=0.5, label="One data set")
        panel.legend(loc="lower left")
        if len(shares) > 1:
            title(panel, index, rf"$\eta={eta:g}$")
        tables.append(doubt)
    axes[0].set_ylabel(DOUBT)
    return figure, pd.concat(tables)


def independence_observational(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, numbers = _doubt_panels(studies[0], 3.4)
    figure.axes[0].set_xlabel("Sample size $n$")
    return figure, numbers


def independence_mixed(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    return _doubt_panels(studies[0], 7.0)


def odds_chi_squared(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, axes = panels(3, height=2.9)
    grid, tables = np.linspace(-6, 10, 321), []
    for index, study in enumerate(studies):
        eta, panel, curves = study.settings.eta[len(study.settings.eta) // 2], axes[index], []
        for series, rival in enumerate(("S1", "S2")):
            rows = study.outcome(f"chi_squared_{rival}").query("eta == @eta")
            last = rows.iloc[-1]
            values, shares = study.summaries[last["cell"], last["outcome"]].distribution()
            offset = printed_offset(study.settings, rival, last["n"], last["m"])
            curve = pd.DataFrame({"rival": rival, "eta": eta, "N": last["N"], "statistic": grid})
            curve["corrected"], curve["printed"] = (np.interp(grid - shift, values, shares) for shift in (0, offset))
            shown, name = curve.iloc[124 + 8 * series :: 16], f"$S^{rival[1]}$"
            points(panel, shown["statistic"], shown["corrected"], series, label=None if index else f"{name}, corrected")
            dashes = (4 * series, (3, 5))
            panel.plot(
                grid, curve["printed"], color=f"C{series}", ls=dashes, label=None if index else f"{name}, as printed"
            )
            points(axes[2], rows["N"], rows["distance"], series, markerfacecolor=("white", f"C{series}")[index])
            curves += [
                curve.assign(chi_squared=chdtr(1, np.maximum(grid, 0))),
                rows[["eta", "N", "distance"]].assign(rival=rival),
            ]
        panel.plot(grid, chdtr(1, np.maximum(grid, 0)), color="black", zorder=3, label=None if index else r"$\chi^2_1$")
        panel.set(xlabel="Statistic", ylabel="Share of replicates below", xlim=(-6, 10))
        title(panel, index, rf"$\eta={eta:g},\ N={power_of_ten(last['N'])}$")
        tables.append(pd.concat(curves))
    axes[2].set(xscale="log", yscale="log", xlabel="Sample size $N$", ylabel=r"Kolmogorov distance from $\chi^2_1$")
    title(axes[2], 2, rf"Open: $\eta=1$; filled: $\eta={eta:g}$")
    figure.legend(loc="outside lower center", ncols=5)
    return figure, stacked(studies, tables)
