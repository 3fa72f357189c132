"""The posterior of a true edge as N grows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from causalrates.bivariate.theory import exponent, observational_limit
from causalrates.figures.style import GUIDE, Drawing, band, panels, points, stacked, title
from causalrates.studies.bivariate.outcomes import parameters_of, prior_of
from causalrates.studies.bivariate.readings import one_path, predicted_confidence, sample_sizes
from causalrates.studies.fitting import Results

Z90 = 1.6449
AGAINST = r"Log odds against the truth, $\log[(1-P)/P]$"


def draw_log_odds(axes: Axes, study: Results, shares: Sequence[float], paths: bool) -> pd.DataFrame:
    cells = study.outcome("against").query("eta in @shares")
    for series, (eta, rows) in enumerate(cells.groupby("eta")):
        rate, reach = exponent(*parameters_of(study.spec), eta), Z90 * rows["predicted_deviation"]
        band(axes, rows["N"], rows["predicted"] - reach, rows["predicted"] + reach, series)
        axes.plot(rows["N"], -rate * rows["N"], "--", color=f"C{series}", zorder=3)
        spread = [rows["median"] - rows["q05"], rows["q95"] - rows["median"]]
        points(axes, rows["N"], rows["median"], series, spread, rf"$\eta={eta:g},\ D={rate:.3f}$")
        if paths:
            sizes = np.linspace(0, rows["N"].max(), 101).astype(int)
            axes.plot(sizes, one_path(study.spec, eta, sizes), color=f"C{series}", linewidth=0.5)
    axes.set(xlabel="Sample size $N$", ylabel=AGAINST, xlim=(0, None))
    axes.legend(loc="lower left")
    return cells


def concentration(studies: Sequence[Results]) -> Drawing:
    figure, axes = panels(2, height=2.9)
    tables = [
        draw_log_odds(panel, study, study.spec["eta"], paths=True) for panel, study in zip(axes, studies, strict=True)
    ]
    for index, study in enumerate(studies):
        title(axes[index], index, f"Truth $S^{study.spec['truth'][1]}$")
    return figure, stacked(studies, tables)


def direction_odds(studies: Sequence[Results]) -> Drawing:
    figure, axes = panels(len(studies), height=2.4, sharey=True)
    tables = []
    for index, (panel, study) in enumerate(zip(axes, studies, strict=True)):
        (truth, w, variances, _), rows = parameters_of(study.spec), study.outcome("direction")
        chance = observational_limit(truth, w, variances, prior_of(study.spec))
        limit = (chance / (1 - chance)) ** (1 if truth == "S1" else -1)
        odds = np.exp(rows[["q05", "median", "q95"]]).assign(n=rows["n"], limit=limit)
        band(panel, odds["n"], odds["q05"], odds["q95"], 0)
        points(panel, odds["n"], odds["median"], 0, label="Simulation")
        panel.axhline(limit, color="C1", label=f"Limit, {limit:.3g}", zorder=3)
        panel.axhline(1, **GUIDE)
        panel.set(xscale="log", yscale="log", xlabel="Sample size $n$")
        panel.legend(loc="center right")
        title(panel, index, f"Truth $S^{truth[1]}$, {'unequal priors' if study.spec['prior'] else 'BGe prior'}")
        tables.append(odds[["n", "q05", "median", "q95", "limit"]])
    axes[0].set_ylabel(r"Posterior odds of $S^1$ to $S^2$")
    return figure, stacked(studies, tables)


def sample_size(studies: Sequence[Results]) -> Drawing:
    figure, axes = panels(2, height=3.0, sharey=True)
    tables = []
    for index, (panel, study) in enumerate(zip(axes, studies, strict=True)):
        rows = study.outcome("confident").assign(predicted=predicted_confidence(study))
        sizes = sample_sizes(study)
        for series, (eta, own) in enumerate(rows.groupby("eta")):
            marks, colour = sizes.loc[eta], f"C{series}"
            label = rf"$\eta={eta:g}$: asymptotic $N={marks['asymptotic_N']:.0f}$, needed ${marks['needed_N']:.0f}$"
            panel.plot(own["N"], own["predicted"], color=colour, zorder=3)
            points(panel, own["N"], own["mean"], series, 1.96 * own["std_error"], label)
            panel.plot(marks["asymptotic_N"], marks["reached"], "v", color=colour, mfc="white", ms=7, zorder=4)
            panel.plot(marks["needed_N"], 0.9, "v", color=colour, ms=7, zorder=4)
        panel.axhline(0.9, **GUIDE)
        panel.set(xscale="log", xlabel="Sample size $N$")
        panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.22))
        title(panel, index, f"Truth $S^{study.spec['truth'][1]}$")
        tables.append(rows[["eta", "N", "mean", "std_error", "predicted"]].join(sizes, on="eta"))
    axes[0].set_ylabel(r"Share of repeats with $P \geq 0.95$")
    return figure, stacked(studies, tables)
