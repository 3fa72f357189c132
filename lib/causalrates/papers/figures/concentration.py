"""The posterior of a true edge as N grows."""

from collections.abc import Sequence

import numpy as np

from causalrates.bivariate.theory import observational_limit
from causalrates.figures.layout import area, flowing, key, label_axes, line, symbol
from causalrates.figures.style import GUIDE, Drawing, band, points, title
from causalrates.papers.figures.numbers import stacked
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.figure import draw_log_odds
from causalrates.studies.kinds.bivariate.readings import predicted_confidence, sample_sizes
from causalrates.studies.kinds.bivariate.settings import BGE, BivariateSettings


def concentration(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, axes = flowing(2, height=2.7)
    tables = []
    for index, (panel, study) in enumerate(zip(axes, studies, strict=True)):
        tables.append(draw_log_odds(panel, study, study.settings.eta, paths=True))
        title(panel, index, f"Truth $S^{study.settings.truth[1]}$")
    label_axes(axes, "Sample size $N$", "Log odds against the truth")
    marks = [
        symbol("Median, with a bar over 90% of replicates"),
        area("Predicted 90% range"),
        line(r"$-N\,D$", linestyle="--"),
        line("One growing data set", linewidth=0.5),
    ]
    key(figure, [], *marks)
    return figure, stacked(studies, tables)


def direction_odds(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, axes = flowing(len(studies), most_columns=2, height=2.0, sharey=True)
    tables = []
    for index, (panel, study) in enumerate(zip(axes, studies, strict=True)):
        (truth, w, variances, _), rows = study.settings.parameters, study.outcome("direction")
        chance = observational_limit(truth, w, variances, study.settings.prior)
        limit = (chance / (1 - chance)) ** (1 if truth == "S1" else -1)
        odds = np.exp(rows[["q05", "median", "q95"]]).assign(n=rows["n"], limit=limit)
        band(panel, odds["n"], odds["q05"], odds["q95"], 0)
        points(panel, odds["n"], odds["median"], 0, label="Median")
        panel.axhline(limit, color="C1", label="Limit in theory", zorder=1)
        panel.axhline(1, **GUIDE, label="Even odds")
        panel.set(xscale="log", yscale="log")
        prior = "BGe prior" if study.settings.prior == BGE else f"prior for $S^{1 if limit > 1 else 2}$"
        title(panel, index, f"Truth $S^{truth[1]}$, {prior}: limit {limit:.3g}")
        tables.append(odds[["n", "q05", "median", "q95", "limit"]])
    label_axes(axes, "Sample size $n$", "Odds of $S^1$ to $S^2$")
    key(figure, axes, area("90% of replicates", color="C0"))
    return figure, stacked(studies, tables)


def sample_size(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, axes = flowing(2, height=2.7, sharey=True)
    tables, triangle = [], {"marker": "v", "markersize": 7, "linestyle": "none"}
    for index, (panel, study) in enumerate(zip(axes, studies, strict=True)):
        rows = study.outcome("confident").assign(predicted=predicted_confidence(study))
        sizes = sample_sizes(study)
        for series, (eta, own) in enumerate(rows.groupby("eta")):
            marks, colour = sizes.loc[eta], f"C{series}"
            panel.plot(own["N"], own["predicted"], color=colour, zorder=1)
            points(panel, own["N"], own["mean"], series, 1.96 * own["std_error"], rf"Simulated, $\eta={eta:g}$")
            panel.plot(marks["asymptotic_N"], marks["reached"], color=colour, mfc="white", zorder=4, **triangle)
            panel.plot(marks["needed_N"], 0.9, color=colour, zorder=4, **triangle)
        panel.axhline(0.9, **GUIDE)
        panel.set(xscale="log")
        title(panel, index, f"Truth $S^{study.settings.truth[1]}$")
        tables.append(rows[["eta", "N", "mean", "std_error", "predicted"]].join(sizes, on="eta"))
    label_axes(axes, "Sample size $N$", r"Share of repeats with $P \geq 0.95$")
    asymptotic = symbol(r"$N=\log(19)/D$", **triangle)
    needed = symbol("$N$ for 90% of repeats", markerfacecolor="0.25", **triangle)
    key(figure, axes, line("By quadrature"), asymptotic, needed, line("90%", **GUIDE))
    return figure, stacked(studies, tables)
