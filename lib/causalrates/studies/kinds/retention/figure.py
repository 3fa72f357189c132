"""The figure of a retention study."""

from causalrates.figures.style import GUIDE, Drawing, panels, theory_over_simulation, title
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings

_AXES = {
    "decay": "Decay $r$ of the signal",
    "signal": "Signal",
    "weight_1": "Weight of the first component",
    "n": "Sample size $n$",
}
MOST_PANELS, MOST_SERIES = 12, 12


def _setting(name: str, value: object) -> str:
    return f"truth: {value}" if name == "truth" else f"{name.replace('_', ' ')} = {value:.10g}"


def overview(study: FinishedStudy[RetentionSettings]) -> Drawing:
    rates = study.rates
    varied = [name for name in ("truth", "weight_decay", *_AXES) if name in rates and rates[name].nunique() > 1]
    if "decay" in rates and len(study.settings.signal) == 1 and "signal" in varied:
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
        panel.axhline(study.settings.level, **GUIDE)
        panel.set(xlabel=_AXES[x], xscale="log" if x == "n" else "linear", ylim=(-0.03, 1.03))
        if others:
            title(panel, index, ", ".join(_setting(name, value) for name, value in zip(others, key, strict=True)))
    for panel in axes[len(groups) :]:
        panel.set_axis_off()
    figure.supylabel("Share retained (lines: predicted)", size="medium")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    return figure, rates
