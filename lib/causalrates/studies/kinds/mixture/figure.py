"""The figure of a mixture study."""

from causalrates.figures.layout import flowing, key, label_axes
from causalrates.figures.style import GUIDE, Drawing, literal, points, title
from causalrates.studies.drawing import add_note
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.mixture.settings import MixtureSettings

MOST_PANELS, MOST_SERIES = 12, 7


def overview(study: FinishedStudy[MixtureSettings]) -> Drawing:
    rates = study.rates[~study.rates["outcome"].str.startswith("chi2:")]
    x = "n" if rates["n"].nunique() > rates["signal"].nunique() else "signal"
    fixed = "signal" if x == "n" else "n"
    groups, outcomes = list(rates.groupby(["truth", "weight", fixed], sort=False)), list(rates["outcome"].unique())
    figure, axes = flowing(min(len(groups), MOST_PANELS), most_columns=3, sharey=True)
    for index, (panel, ((truth, weight, value), own)) in enumerate(zip(axes, groups, strict=False)):
        for series, outcome in enumerate(outcomes[:MOST_SERIES]):
            line = own[own["outcome"] == outcome].sort_values(x)
            label = literal(outcome.removeprefix("guarded:")) if len(line) else None
            points(panel, line[x], line["estimate"], series, 1.96 * line["std_error"], label, linestyle="-")
        panel.axhline(study.settings.level, **GUIDE, label="Nominal level")
        panel.set(xscale="log" if x == "n" else "linear", ylim=(-0.03, 1.03))
        title(panel, index, f"{literal(truth)}, weight {weight:g},\n{fixed} {value:g}")
    label_axes(axes, "Sample size $n$" if x == "n" else "Signal", "Share of sets that retain it")
    key(figure, axes)
    if len(groups) > MOST_PANELS or len(outcomes) > MOST_SERIES:
        add_note(figure, f"At most {MOST_PANELS} panels and {MOST_SERIES} curves are shown. rates.csv has them all.")
    return figure, study.rates
