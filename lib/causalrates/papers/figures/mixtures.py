"""Retention when rows come from several causal models."""

from collections.abc import Sequence

import numpy as np

from causalrates.figures.layout import flowing, key, line
from causalrates.figures.style import Drawing, title
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings

_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def mixture_simplex(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    study = studies[0]
    figure, axes = flowing(4, most_columns=2, height=2.1, width=5.6, least_width=1.5)
    for index, (rival, rates) in enumerate(study.rates.groupby("rival", sort=False)):
        panel, (x, y) = axes[index], (rates[["weight_1", "weight_2", "weight_3"]].to_numpy() @ _CORNERS).T
        shading = panel.tripcolor(x, y, rates["estimate"], shading="gouraud", vmin=0, vmax=1, rasterized=True)
        levels = np.arange(0.5, 1, 0.2) if np.ptp(rates["theory"]) > 0.3 else np.arange(0.02, 1, 0.03)
        lines = panel.tricontour(
            x,
            y,
            rates["theory"],
            levels,
            colors=["black" if level > 0.55 else "white" for level in levels],
            linewidths=0.5,
        )
        panel.clabel(lines, fontsize="small", fmt="%.2g")
        for corner, component in zip(_CORNERS, study.settings.simulated, strict=True):
            above = corner[1] > 0
            panel.annotate(
                f"Model {component[1:]}",
                corner,
                (0, 3 if above else -3),
                textcoords="offset points",
                ha="center",
                va="bottom" if above else "top",
                size="small",
            )
        panel.set(aspect="equal", xlim=(-0.12, 1.12), ylim=(-0.08, 0.96))
        panel.set_axis_off()
        title(panel, index, f"Retention of model {rival[1:]}")
    figure.colorbar(shading, ax=axes, label="Share of sets that retain it", shrink=0.6)
    key(figure, [], line(r"Contours: noncentral $\chi^2$ prediction", linewidth=0.5))
    return figure, study.rates
