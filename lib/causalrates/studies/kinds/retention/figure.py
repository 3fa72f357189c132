"""The figure of a retention study."""

import math
import textwrap

from causalrates.figures.style import GUIDE, Drawing, panels, theory_over_simulation, title
from causalrates.studies.drawing import add_note, described, groups_of, sweep_axis
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.retention.settings import RetentionSettings

_AXES = {
    "decay": "Decay $r$ of the signal",
    "signal": "Signal",
    "weight_1": "Weight of the first component",
    "n": "Sample size $n$",
}
MOST_PANELS, MOST_SERIES = 12, 12


def _varied(study: FinishedStudy[RetentionSettings]) -> list[str]:
    """The columns that take several values, but for those that follow from others."""
    rates = study.rates
    varied = [name for name in ("truth", "weight_decay", *study.swept, *_AXES) if name in rates]
    if "decay" in rates and len(study.settings.signal) == 1:
        varied.remove("signal")
    if "weight_decay" in rates:
        varied.remove("weight_1")
    return [name for name in varied if rates[name].nunique(dropna=False) > 1]


def overview(study: FinishedStudy[RetentionSettings]) -> Drawing:
    rates, varied = study.rates, _varied(study)
    # A decay or a mixture's weight is what such a study is about. Otherwise the longest list makes the best curves.
    lists = [name for name in (*_AXES, *study.swept) if name in varied] or ["n"]
    x = next(
        (name for name in ("decay", "weight_1") if name in lists), max(lists, key=lambda name: rates[name].nunique())
    )
    groups = groups_of(rates, [name for name in varied if name != x])
    shown = groups[:MOST_PANELS]
    columns = min(len(shown), 3)
    rows = math.ceil(len(shown) / columns)
    figure, axes = panels(columns, rows, height=0.6 + 2.1 * rows, width=2.4 + 1.6 * columns, sharey=True)
    for index, (panel, (label, own)) in enumerate(zip(axes, shown, strict=False)):
        for series, (rival, line) in enumerate(list(own.groupby("rival", sort=False))[:MOST_SERIES]):
            theory_over_simulation(panel, line.sort_values(x), x, series, rival)
        if x != "level":
            panel.axhline(label.get("level", study.settings.level), **GUIDE)
        if x in _AXES:
            panel.set(xlabel=_AXES[x], xscale="log" if x == "n" else "linear")
        else:
            sweep_axis(panel, rates[x])
        panel.set_ylim(-0.03, 1.03)
        if label:
            lines = textwrap.wrap(described(label).replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"), 32)
            title(panel, index, "\n".join(lines))
    for panel in axes[len(shown) :]:
        panel.set_axis_off()
    figure.supylabel("Share retained (lines: predicted)", size="medium")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2 * columns)
    if len(shown) < len(groups) or rates["rival"].nunique() > MOST_SERIES:
        add_note(figure, f"At most {MOST_PANELS} panels and {MOST_SERIES} rivals are shown. rates.csv has them all.")
    return figure, rates
