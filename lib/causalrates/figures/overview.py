"""The figure beside a user's own study."""

from collections.abc import Sequence

import numpy as np

from causalrates.bivariate.theory import exponent
from causalrates.figures.style import GUIDE, Drawing, literal, panels, points, theory_over_simulation, title
from causalrates.papers.figures.concentration import draw_log_odds
from causalrates.papers.figures.exponents import ETA
from causalrates.papers.figures.independence import DOUBT, draw_doubt
from causalrates.studies.bivariate.outcomes import parameters_of
from causalrates.studies.fitting import Results

_AXES = {
    "decay": "Decay $r$ of the signal",
    "signal": "Signal",
    "weight_1": "Weight of the first component",
    "n": "Sample size $n$",
}
MOST_PANELS, MOST_SERIES, MOST_SHARES = 12, 12, 4


def _bivariate(study: Results) -> Drawing:
    figure, (growth, fitted) = panels(2, height=2.9)
    rates = study.rates.sort_values("eta")
    shown = rates["eta"].iloc[np.linspace(0, len(rates) - 1, min(len(rates), MOST_SHARES)).round().astype(int)].tolist()
    if study.spec["truth"] == "S3":
        for series, eta in enumerate(shown):
            draw_doubt(growth, study, eta, series)
        growth.legend(growth.get_legend_handles_labels()[0], [rf"$\eta={eta:g}$" for eta in shown])
        growth.set_ylabel(DOUBT)
        fitted.axhline(-0.5, color="C1", label="Theory")
    else:
        draw_log_odds(growth, study, shown, paths=False)
        shares = np.linspace(0, 1, 101)
        fitted.plot(shares, exponent(*parameters_of(study.spec), shares), color="C1", label="Theory")
    points(fitted, rates["eta"], rates["estimate"], 0, 1.96 * rates["std_error"], "Fitted, with 95% interval")
    fitted.set(xlabel=ETA, ylabel=rates["quantity"].iloc[0].capitalize(), xlim=(-0.04, 1.04))
    fitted.legend()
    title(growth, 0, f"Truth $S^{study.spec['truth'][1]}$: medians and 90% ranges")
    title(fitted, 1, "Rates")
    return figure, study.outcome("against")


def _setting(name: str, value: object) -> str:
    return f"truth: {value}" if name == "truth" else f"{name.replace('_', ' ')} = {value:.10g}"


def _retention(study: Results) -> Drawing:
    rates = study.rates
    varied = [name for name in ("truth", "weight_decay", *_AXES) if name in rates and rates[name].nunique() > 1]
    if "decay" in rates and np.size(study.spec.get("signal", 1)) == 1 and "signal" in varied:
        varied.remove("signal")  # it follows from n and the decay
    if "weight_decay" in rates and "weight_1" in varied:
        varied.remove("weight_1")
    x = next((name for name in _AXES if name in varied), "n")
    others = [name for name in varied if name != x]
    groups = (list(rates.groupby(others, sort=False)) if others else [((), rates)])[:MOST_PANELS]
    columns = min(len(groups), 3)
    rows = -(-len(groups) // columns)
    figure, axes = panels(columns, rows, height=0.6 + 2.1 * rows, width=2.4 + 1.6 * columns, sharey=True)
    for index, (panel, (key, own)) in enumerate(zip(axes, groups, strict=False)):
        for series, (rival, line) in enumerate(list(own.groupby("rival", sort=False))[:MOST_SERIES]):
            theory_over_simulation(panel, line.sort_values(x), x, series, rival)
        panel.axhline(study.spec["level"], **GUIDE)
        panel.set(xlabel=_AXES[x], xscale="log" if x == "n" else "linear", ylim=(-0.03, 1.03))
        if others:
            title(panel, index, ", ".join(_setting(name, value) for name, value in zip(others, key, strict=True)))
    for panel in axes[len(groups) :]:
        panel.set_axis_off()
    figure.supylabel("Share retained (lines: predicted)", size="medium")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    return figure, rates


def _graph(study: Results) -> Drawing:
    figure, axes = panels(2, height=1.4 + 0.2 * len(study.rates))
    for index, (panel, quantity) in enumerate(zip(axes, ("exponent", "log-log slope"), strict=True)):
        rates = study.rates[study.rates["quantity"] == quantity]
        rows = -np.arange(len(rates))
        panel.plot(rates["theory"], rows, "|", color="C1", markersize=11, markeredgewidth=1.2, label="Theory")
        points(panel, rates["estimate"], rows, 0, xerr=1.96 * rates["std_error"], label="Fitted, with 95% interval")
        panel.set_yticks(rows, [literal(outcome).replace(" -> ", " → ") for outcome in rates["outcome"]])
        panel.locator_params(axis="x", nbins=4)
        panel.set(xlabel=quantity.capitalize(), ylim=(-max(len(rates), 1) + 0.4, 0.6))
        title(panel, index, ("Doubt that falls exponentially", "Doubt that falls as a power of $N$")[index])
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure, study.rates


def overview(studies: Sequence[Results]) -> Drawing:
    return {"bivariate": _bivariate, "retention": _retention, "graph": _graph}[studies[0].spec["kind"]](studies[0])
