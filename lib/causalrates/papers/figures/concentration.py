"""The posterior of a true edge as N grows."""

from collections.abc import Sequence

import numpy as np

from causalrates.bivariate.theory import observational_limit
from causalrates.figures.style import GUIDE, Drawing, band, panels, points, title
from causalrates.papers.figures.numbers import stacked
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.figure import draw_log_odds
from causalrates.studies.kinds.bivariate.readings import predicted_confidence, sample_sizes
from causalrates.studies.kinds.bivariate.settings import BGE, BivariateSettings


def concentration(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, axes = panels(2, height=2.9)
    tables = [
        draw_log_odds(panel, study, study.settings.eta, paths=True) for panel, study in zip(axes, studies, strict=True)
    ]
    for index, study in enumerate(studies):
        title(axes[index], index, f"Truth $S^{study.settings.truth[1]}$")
    return figure, stacked(studies, tables)


def direction_odds(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, axes = panels(len(studies), height=2.4, sharey=True)
    tables = []
    for index, (panel, study) in enumerate(zip(axes, studies, strict=True)):
        (truth, w, variances, _), rows = study.settings.parameters, study.outcome("direction")
        chance = observational_limit(truth, w, variances, study.settings.prior)
        limit = (chance / (1 - chance)) ** (1 if truth == "S1" else -1)
        odds = np.exp(rows[["q05", "median", "q95"]]).assign(n=rows["n"], limit=limit)
        band(panel, odds["n"], odds["q05"], odds["q95"], 0)
        points(panel, odds["n"], odds["median"], 0, label="Simulation")
        panel.axhline(limit, color="C1", label=f"Limit, {limit:.3g}", zorder=3)
        panel.axhline(1, **GUIDE)
        panel.set(xscale="log", yscale="log", xlabel="Sample size $n$")
        panel.legend(loc="center right")
        title(panel, index, f"Truth $S^{truth[1]}$, {'BGe prior' if study.settings.prior == BGE else 'unequal priors'}")
        tables.append(odds[["n", "q05", "median", "q95", "limit"]])
    axes[0].set_ylabel(r"Posterior odds of $S^1$ to $S^2$")
    return figure, stacked(studies, tables)


def sample_size(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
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
        title(panel, index, f"Truth $S^{study.settings.truth[1]}$")
        tables.append(rows[["eta", "N", "mean", "std_error", "predicted"]].join(sizes, on="eta"))
    axes[0].set_ylabel(r"Share of repeats with $P \geq 0.95$")
    return figure, stacked(studies, tables)
