"""Tangential and transversal intersections of models at the empty graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from causalrates.confidence.geometry import divergence, equivalence_order, mixture_covariance
from causalrates.figures.layout import flowing, key
from causalrates.figures.style import Drawing, title
from causalrates.graphs.dags import parse_dag, variables_in
from causalrates.models.linear import LinearModel
from causalrates.models.sampling import draw_scatter, unpack
from causalrates.numerics.streams import stream
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings

_FOUR = "[1][2|1][3|2][4|3]", "[1][4][2|1:4][3|1:2:4]"
_ABOVE: dict[str, Any] = {"xytext": (-2, 14), "textcoords": "offset points", "va": "bottom", "size": "small"}


def _model(text: str, signal: float) -> LinearModel:
    names = sorted(variables_in(text))
    return LinearModel.with_signal(parse_dag(text, names), names, signal)


def _correlations(covariances: np.ndarray) -> pd.DataFrame:
    def between(a: int, b: int) -> np.ndarray:
        return covariances[:, a, b] / np.sqrt(covariances[:, a, a] * covariances[:, b, b])

    return pd.DataFrame({"rho_XZ": between(0, 2), "rho_XY": between(0, 1)})


def local_geometry(studies: Sequence[FinishedStudy[RetentionSettings]]) -> Drawing:
    settings = studies[0].settings
    models = settings.models
    figure, (crossing, touching, orders) = flowing(3, height=2.5)

    def covariance(signal: float, *names: str) -> np.ndarray:
        return mixture_covariance([_model(models[name], signal).law().covariance for name in names], [1] * len(names))

    signals, tables = np.linspace(-0.8, 0.8, 81), {}
    curves = [
        ("Model 1", ("m1",), "C0", "-", (crossing, touching)),
        ("Model 5", ("m5",), "C1", "-", (crossing,)),
        ("Model 2", ("m2",), "C2", "-", (touching,)),
        ("Half of 1, half of 2", ("m1", "m2"), "C3", "--", (touching,)),
    ]
    for label, names, colour, dashes, shown in curves:
        tables[label] = _correlations(np.array([covariance(signal, *names) for signal in signals])).assign(
            signal=signals
        )
        for panel in shown:
            panel.plot("rho_XZ", "rho_XY", data=tables[label], color=colour, linestyle=dashes, label=label)
    truth = _model(models["m1"], settings.signal[0]).law()
    tables["Samples"] = _correlations(
        unpack(draw_scatter(stream(studies[0].study.seed, "geometry"), truth, settings.sample_sizes[0], 150))
    )
    for index, (panel, text) in enumerate(((crossing, "Transversal, $c=1$"), (touching, "Tangential, $c=2$"))):
        panel.plot(
            *tables["Samples"].to_numpy().T, ".", color="0.65", markersize=2, zorder=0, label="Samples of 100 rows"
        )
        panel.plot(
            *_correlations(truth.covariance[None]).to_numpy().T, "*", color="black", markersize=7, label="Their truth"
        )
        panel.set(
            xlabel=r"Correlation $\rho_{XZ}$", ylabel=r"Correlation $\rho_{XY}$", xlim=(-0.52, 0.52), ylim=(-0.45, 0.45)
        )
        title(panel, index, text)

    signals = np.geomspace(0.02, 0.5, 30)
    pairs = {"1 to 5": (models["m1"], models["m5"]), "1 to 2": (models["m1"], models["m2"]), "Four variables": _FOUR}
    for (label, (true, rival)), colour in zip(pairs.items(), ("C1", "C2", "C4"), strict=True):
        values = [divergence(_model(true, signal).law().covariance, _model(rival, 1).dag) for signal in signals]
        tables[label] = pd.DataFrame({"signal": signals, "divergence": values})
        orders.plot(signals, values, color=colour, label="Four variables" if colour == "C4" else None)
        orders.annotate(f"$c={equivalence_order(true, rival)}$", (signals[0], values[0]), **_ABOVE, color=colour)
    mixed = [divergence(covariance(signal, "m1", "m2"), _model(models["m1"], 1).dag) for signal in signals]
    tables["Mixture to 1"] = pd.DataFrame({"signal": signals, "divergence": mixed})
    orders.plot(signals, mixed, "--", color="C3")
    orders.set(
        xscale="log", yscale="log", xlabel=r"Signal $\delta$", ylabel="Kullback–Leibler divergence", ylim=(1e-13, 1)
    )
    title(orders, 2, "Slopes of $2c$")
    key(figure, [crossing, touching, orders])
    return figure, pd.concat(tables, names=["series"]).reset_index(level=0)
