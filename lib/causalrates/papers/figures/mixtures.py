"""Retention when rows come from several causal models."""

from collections.abc import Sequence

import numpy as np

from causalrates.figures.style import Drawing, panels, title
from causalrates.papers.figures.retention import RETAINED, draw_decay
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings

_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def mixture_retention(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    rates = studies[0].rates
    decays = sorted(set(rates["weight_decay"]))
    figure, axes = panels(3, len(decays), height=2.1 * len(decays) + 0.3, sharex=True, sharey=True)
    for row, decay in enumerate(decays):
        # The main component lies at a distance θδ², the minor at δ², and the outsider at δ.
        roles = {
            "m1": ("Main, model 1", max(0.5 - decay, 0) / 2),
            "m2": ("Minor, model 2", 0.25),
            "m5": ("Neither, model 5", 0.5),
        }
        for column, (rival, (text, transition)) in enumerate(roles.items()):
            index = 3 * row + column
            draw_decay(axes[index], rates[(rates["rival"] == rival) & (rates["weight_decay"] == decay)], transition)
            title(axes[index], index, rf"{text}; $\theta=n^{{-{decay:g}}}$")
        axes[3 * row].set_ylabel(RETAINED)
    for panel in axes[-3:]:
        panel.set_xlabel("Decay $r$ of the signal $n^{-r}$")
    axes[-3].legend(loc="lower right")
    return figure, rates


def mixture_simplex(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    study = studies[0]
    figure, axes = panels(2, 2, height=4.6, width=5.6)
    for index, (rival, rates) in enumerate(study.rates.groupby("rival", sort=False)):
        panel, (x, y) = axes[index], (rates[["weight_1", "weight_2", "weight_3"]].to_numpy() @ _CORNERS).T
        shading = panel.tripcolor(x, y, rates["estimate"], shading="gouraud", vmin=0, vmax=1, rasterized=True)
        step = 0.1 if np.ptp(rates["theory"]) > 0.3 else 0.02
        levels = np.arange(step, 1, step)
        lines = panel.tricontour(
            x,
            y,
            rates["theory"],
            levels,
            colors=["black" if level > 0.55 else "white" for level in levels],
            linewidths=0.5,
        )
        panel.clabel(lines, fontsize="x-small", fmt="%.2g")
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
    figure.colorbar(shading, ax=axes, label=RETAINED, shrink=0.6)
    return figure, study.rates
