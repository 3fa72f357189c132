"""Fitted rates for many variables against theory."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from causalrates.figures.layout import area, flowing, key, line
from causalrates.figures.style import GUIDE, Drawing, band, points, title
from causalrates.papers.figures.numbers import stacked
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.graph.settings import OUTSIDE, GraphSettings


def _description(study: FinishedStudy[GraphSettings]) -> str:
    edges, conditions = len(study.settings.edges), len(study.settings.conditions)
    rows = f"{conditions} conditions" if conditions > 1 else "observed"
    return f"{len(study.settings.variables)} variables, {edges or 'no'} edges, {rows}"


def many_variable_rates(studies: Sequence[FinishedStudy[GraphSettings]]) -> Drawing:
    figure, (scatter, errors, outside) = flowing(3, height=2.5)
    tables = []
    for series, study in enumerate(studies):
        rates, doubt = study.rates.query("quantity == 'exponent'"), study.outcome(OUTSIDE)
        points(scatter, rates["theory"], rates["estimate"], series)
        relative = 100 * rates[["estimate", "std_error"]].div(rates["theory"], axis=0)
        points(errors, rates["theory"], relative["estimate"] - 100, series, 1.96 * relative["std_error"])
        odds = np.exp(doubt[["q25", "median", "q75"]]).assign(N=doubt["N"], outcome=OUTSIDE)
        band(outside, odds["N"], odds["q25"], odds["q75"], series, 0.12)
        outside.plot(
            odds["N"], odds["median"].iloc[-1] * np.sqrt(odds["N"].iloc[-1] / odds["N"]), color=f"C{series}", lw=0.7
        )
        points(outside, odds["N"], odds["median"], series, label=_description(study))
        tables.append(pd.concat([study.rates, odds]))
    scatter.set(xscale="log", yscale="log", xlabel="Exponent in theory", ylabel="Fitted exponent")
    scatter.axline((0.05, 0.05), (0.1, 0.1), **GUIDE)
    errors.axhline(0, **GUIDE)
    errors.set(xscale="log", xlabel="Exponent in theory", ylabel="Fitted less theory (%)")
    outside.set(xscale="log", yscale="log", xlabel="Sample size $N$", ylabel="Odds against the true class")
    for index, text in enumerate(("Exponents", "Their relative error", "Doubt about the class")):
        title((scatter, errors, outside)[index], index, text)
    marks = line("Theory", **GUIDE), line("Slope $-1/2$, through the last median", lw=0.7), area("50% of replicates")
    key(figure, [outside], *marks)
    return figure, stacked(studies, tables)
