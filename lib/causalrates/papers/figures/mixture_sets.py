"""Confidence sets of the mixtures themselves."""

from collections.abc import Sequence
from itertools import product

from causalrates.figures.layout import flowing, key, label_axes
from causalrates.figures.style import GUIDE, Drawing, points, title
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.mixture.settings import ANY_SINGLE, SPARSE_BY_COVARIANCE, MixtureSettings

SIGNAL = r"Signal $\delta$"


def _models(pair: str) -> str:
    return "models " + pair.replace("m", "").replace("+", " and ")


def mixture_coverage(studies: Sequence[FinishedStudy[MixtureSettings]]) -> Drawing:
    rates, settings = studies[0].rates, studies[0].settings
    figure, axes = flowing(2 * len(settings.truths), most_columns=2, height=2.1)
    own_pair = rates[rates["outcome"].str.partition(":")[2] == rates["truth"]]
    lowest = min((own_pair["estimate"] - 2.5 * own_pair["std_error"]).min(), 0.9)
    for index, (wrong, truth) in enumerate(product((False, True), settings.truths)):
        panel, pair = axes[index], settings.rivals[0] if wrong else truth
        for series, (name, calibration) in enumerate((("Guarded", "guarded"), (r"$\chi^2$", "chi2"))):
            own = rates[(rates["truth"] == truth) & (rates["outcome"] == f"{calibration}:{pair}")]
            for filled, (weight, rows) in enumerate(own.groupby("weight")):
                look = {"markerfacecolor": f"C{series}", "linestyle": "-"} if filled else {"linestyle": "--"}
                apart, label = 0.015 * (2 * series + filled - 1.5), rf"{name}, $\theta={weight:g}$"
                errors = 1.96 * rows["std_error"]
                points(panel, rows["signal"] + apart, rows["estimate"], series, errors, label, linewidth=0.7, **look)
        panel.axhline(settings.level, **GUIDE, label=f"Nominal {settings.level:.0%}")
        retained = "Wrong pair retained" if wrong else "True pair retained"
        panel.set(xlabel=SIGNAL, ylabel=retained, ylim=(-0.03, 1.03) if wrong else (lowest, 1.01))
        title(panel, index, f"Truth: {_models(truth)}")
    key(figure, axes)
    return figure, rates


def mixture_or_single(studies: Sequence[FinishedStudy[MixtureSettings]]) -> Drawing:
    rates, settings = studies[0].rates, studies[0].settings
    figure, axes = flowing(len(settings.truths), height=2.4, sharey=True)
    tests = {SPARSE_BY_COVARIANCE: "Sparse DAGs, by covariance", ANY_SINGLE: "All DAGs, by both tests"}
    for index, (panel, truth) in enumerate(zip(axes, settings.truths, strict=True)):
        for series, (outcome, name) in enumerate(tests.items()):
            own = rates[(rates["truth"] == truth) & (rates["outcome"] == outcome)]
            for filled, (n, rows) in enumerate(own.groupby("n")):
                look = {"markerfacecolor": f"C{series}", "linestyle": "-"} if filled else {"linestyle": "--"}
                errors, label = 1.96 * rows["std_error"], f"{name}, $n={n}$"
                points(panel, rows["signal"], 1 - rows["estimate"], series, errors, label, linewidth=0.7, **look)
        panel.axhline(1 - settings.level, **GUIDE, label="Level of the test")
        panel.set_ylim(-0.03, 1.03)
        title(panel, index, f"Truth: {_models(truth)}")
    label_axes(axes, SIGNAL, "Share of sets that reject them all")
    key(figure, axes)
    return figure, rates
