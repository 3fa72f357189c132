"""The figure of a many-variable study."""

import numpy as np

from causalrates.figures.style import Drawing, literal, panels, points, title
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.graph.settings import GraphSettings


def overview(study: FinishedStudy[GraphSettings]) -> Drawing:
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
