"""Paper A's exponents against η, and the fitted rates against theory."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from causalrates.bivariate import theory
from causalrates.figures.layout import flowing, key, line, symbol
from causalrates.figures.style import GUIDE, Drawing, points, title
from causalrates.papers.figures.numbers import stacked
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.figure import ETA
from causalrates.studies.kinds.bivariate.settings import BivariateSettings


def _parameters(study: FinishedStudy[BivariateSettings]) -> str:
    truth, w, (first, second), y = study.settings.parameters
    return rf"$S^{truth[1]}$: $w={w:g},\ \tau^2=({first:g}, {second:g}),\ y={y:g}$"


def _curves(
    studies: Sequence[FinishedStudy[BivariateSettings]], rate: Callable[..., Any], eta: np.ndarray, label: str
) -> Drawing:
    figure, axes = flowing(2, height=2.5)
    tables = []
    for series, study in enumerate(studies):
        parameters, rates = study.settings.parameters, study.rates
        panel, factor = axes[parameters[0] == "S2"], rate(*parameters, rates["eta"]) / rates["theory"]
        panel.plot(eta, rate(*parameters, eta), color=f"C{series}", zorder=3)
        fitted = rates[["theory", "estimate", "std_error"]].mul(factor, axis=0).assign(eta=rates["eta"])
        points(panel, fitted["eta"], fitted["estimate"], series, 1.96 * fitted["std_error"], _parameters(study))
        if rate is theory.exponent and (best := theory.best_eta(*parameters)):
            panel.plot(best, rate(*parameters, best), "*", color=f"C{series}", markersize=8, zorder=4)
        tables.append(pd.concat([pd.DataFrame({"eta": eta, "theory": rate(*parameters, eta)}), fitted]))
    for index, (panel, pair) in enumerate(zip(axes, ("12", "21"), strict=True)):
        title(panel, index, (r"Truth $S^1$: the cause is set", r"Truth $S^2$: the effect is set")[index])
        panel.set(xlabel=ETA, ylabel=label.replace("##", pair), xlim=(0, 1), ylim=(0, None))
    star = symbol("Inner maximum", marker="*", markersize=8, markerfacecolor="0.25")
    key(figure, axes, line("Theory; points are fitted"), *([star] if rate is theory.exponent else []))
    return figure, stacked(studies, tables)


def exponents(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    return _curves(studies, theory.exponent, np.linspace(0, 1, 201), r"Exponent $D_{##}(\eta)$")


def exponents_per_intervention(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    return _curves(
        studies, theory.exponent_per_intervention, np.linspace(0, 0.995, 200), r"$D_{##}(\eta)\,/\,(1-\eta)$"
    )


def fitted_rates(studies: Sequence[FinishedStudy[BivariateSettings]]) -> Drawing:
    figure, (scatter, errors, slopes) = flowing(3, height=2.5)
    for series, study in enumerate(studies):
        rates, truth = study.rates, study.settings.truth
        if truth == "S3":
            points(slopes, rates["eta"], rates["estimate"], 6, 1.96 * rates["std_error"], "$S^3$", marker="o")
            continue
        points(scatter, rates["theory"], rates["estimate"], series, label=_parameters(study))
        relative = 100 * rates[["estimate", "std_error"]].div(rates["theory"], axis=0)
        points(
            errors,
            rates["eta"] + 0.014 * (series - 1.5),
            relative["estimate"] - 100,
            series,
            1.96 * relative["std_error"],
        )
    scatter.set(xscale="log", yscale="log", xlabel="Exponent in theory", ylabel="Fitted exponent")
    scatter.axline((0.1, 0.1), (0.2, 0.2), **GUIDE)
    errors.axhline(0, **GUIDE)
    errors.set(xlabel=ETA, ylabel="Fitted less theory (%)")
    slopes.axhline(-0.5, **GUIDE)
    slopes.set(xlabel=ETA, ylabel="Log-log slope of the median", ylim=(-0.505, -0.495), xlim=(0, 1.08))
    slopes.set_yticks([-0.504, -0.5, -0.496])
    for index, text in enumerate(("Exponents", "Their relative error", "Slope under $S^3$")):
        title((scatter, errors, slopes)[index], index, text)
    key(figure, [scatter, slopes], line("Theory", **GUIDE), line("95% interval", linestyle="none", marker="|", ms=8))
    return figure, stacked(studies, [study.rates for study in studies])
