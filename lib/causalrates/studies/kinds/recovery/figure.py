"""A recovery study at a glance, and its calibration curves."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator
from scipy.special import stdtrit

from causalrates.defaults import SURE
from causalrates.figures.style import GUIDE, MARKERS, WIDTH, Drawing, literal, panels
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.recovery.columns import ALL_WORLDS, COUNTS
from causalrates.studies.kinds.recovery.settings import RecoverySettings
from causalrates.studies.kinds.recovery.sweeps import columns_of

_AXES = {
    "shd": "Structural Hamming\ndistance",
    "sure_wrong_share": "Share of sure edges\nthat are wrong",
    "effect_coverage": "Coverage of\neffect intervals",
    "set_coverage": "Coverage of\nconfidence sets",
}
MOST_FACETS, MOST_WORLDS, MOST_METHODS = 12, 40, 14
_FEWEST_PAIRS = 10  # in a bin of the calibration curve that is drawn
_SUMMARY = {"estimator": "median", "errorbar": ("pi", 100)}
Looks = dict[str, tuple[str, str]]  # each method's colour and marker


def _names(table: pd.DataFrame, name: str | None, columns: Sequence[str]) -> pd.Series:
    """Each row's world or method, with the values that tell it from the others of that name."""
    texts = []
    for row in table.to_dict("records"):
        values = [f"{column} = {row[column]:g}" for column in columns if pd.notna(row[column])]
        texts.append(literal(", ".join([row[name], *values] if name else values)))
    return pd.Series(texts, table.index, dtype=str)


def _with_intervals(table: pd.DataFrame, value: str, error: str, most: float) -> pd.DataFrame:
    """Three rows for each estimate, so that seaborn's median and range show it with its 95% interval."""
    half_width = stdtrit(table["answered"] - 1, 0.975) * table[error]
    ends = [table[value] + side * half_width.fillna(0) for side in (-1, 0, 1)]
    return pd.concat([table.assign(value=end.clip(0, most)) for end in ends], ignore_index=True)


def _points(axes: Axes, table: pd.DataFrame, looks: Looks, **options: object) -> None:
    if table["value"].notna().any():
        colours, markers = zip(*looks.values(), strict=True)
        style = {"palette": list(colours), "markers": list(markers), "markersize": 2.8, "linewidth": 0.7}
        sns.pointplot(table, hue="series", hue_order=list(looks), legend=False, ax=axes, **style, **_SUMMARY, **options)
    axes.set(xlabel="", ylabel="")


def _by_world(axes: Axes, table: pd.DataFrame, looks: Looks, guide: float | None) -> None:
    worlds = table["setting"].unique().tolist()
    _points(axes, table, looks, x="value", y="setting", order=worlds, linestyle="none", dodge=0.5 * (len(looks) > 1))
    for place in range(0, len(worlds), 2):
        axes.axhspan(place - 0.5, place + 0.5, color="0.95", zorder=-1)
    axes.set_yticks(range(len(worlds)), worlds)
    axes.set_ylim(len(worlds) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    if guide is not None:
        axes.axvline(guide, **GUIDE)


def _by_rows(axes: Axes, table: pd.DataFrame, looks: Looks, guide: float | None) -> None:
    axes.set_xscale("log")
    _points(axes, table, looks, x="rows", y="value", native_scale=True)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlim(table["rows"].min() / 1.3, table["rows"].max() * 1.3)
    if guide is not None:
        axes.axhline(guide, **GUIDE)


def _limits(values: pd.Series, name: str, guide: float | None) -> tuple[float, float]:
    """From the best value there can be, so that neither a trifle nor a tie fills a panel."""
    always = (0, 1) if guide is None else (1 - 2 * (1 - guide), 1) if "coverage" in name else (0, 2 * guide)
    low, high = max(0, np.nanmin([*always, *values])), np.nanmax([*always, *values])
    return low - 0.04 * (high - low), high + 0.04 * (high - low)


def _labelled(table: pd.DataFrame, settings: RecoverySettings) -> pd.DataFrame:
    """With texts for each row's method, world, and size apart from its rows."""
    sizes = list(dict.fromkeys(["variables", *columns_of([settings.graphs, {"targets": settings.targets}])]))
    return table.assign(
        series=_names(table, "method", columns_of(settings.methods.values())),
        setting=_names(table, "world", columns_of(settings.worlds.values())),
        size=_names(table, None, sizes),
    )


def _first(table: pd.DataFrame, **most: int) -> pd.DataFrame:
    for column, count in most.items():
        table = table[table[column].isin(table[column].unique()[:count])]
    return table


def _looks(recovery: pd.DataFrame) -> Looks:
    names = recovery["series"].unique()[:MOST_METHODS]
    return {name: (f"C{index}", MARKERS[index % len(MARKERS)]) for index, name in enumerate(names)}


def _add_legend(figure: Figure, recovery: pd.DataFrame, looks: Looks, all_shown: bool) -> None:
    handles = []
    for series, (colour, marker) in looks.items():
        answered, *lost = recovery.loc[recovery["series"] == series, list(COUNTS)].sum()
        note = f" (no answer in {sum(lost)} of {answered + sum(lost)})" if sum(lost) else ""
        handles.append(Line2D([], [], color=colour, marker=marker, linestyle="none", label=series + note))
    longest = max(len(str(handle.get_label())) for handle in handles)
    columns = max(1, int(18 * figure.get_figwidth()) // (longest + 8))
    title = None if all_shown else "Only the first settings are shown. The tables have all."
    figure.legend(handles=handles, loc="outside upper center", ncols=columns, title=title)


def overview(study: FinishedStudy[RecoverySettings]) -> Drawing:
    """A column of panels for each outcome, and a row for each size.

    Worlds run down each panel. With more sample sizes than worlds, each world has a row and the sizes run along it.
    """
    settings = study.settings
    whole = _labelled(study.tables["recovery"], settings)
    by_world = whole["setting"].nunique() >= len(settings.sample_sizes)
    headings = (
        whole["size"] + ", rows = " + whole["rows"].astype(str) if by_world else whole["setting"] + ", " + whole["size"]
    )
    table = _first(whole.assign(facet=headings), facet=MOST_FACETS, setting=MOST_WORLDS, series=MOST_METHODS)
    looks, facets = _looks(whole), table["facet"].unique().tolist()
    outcomes = [name for name in _AXES if "coverage" not in name or table[name].notna().any()]
    guides = {"shd": None, "sure_wrong_share": 1 - SURE}

    height = 0.55 + table["setting"].nunique() * (0.09 + 0.03 * len(looks)) if by_world else 1.7
    figure, all_axes = panels(len(outcomes), len(facets), height=0.8 + height * len(facets), sharex="col")
    grid = np.reshape(all_axes, (len(facets), -1))
    for column, name in zip(grid.T, outcomes, strict=True):
        shown = _with_intervals(table, name, f"{name}_std_error", np.inf if name == "shd" else 1)
        guide = guides.get(name, settings.level)
        for axes, facet in zip(column, facets, strict=True):
            (_by_world if by_world else _by_rows)(axes, shown[shown["facet"] == facet], looks, guide)
            if by_world:
                axes.set_xlim(_limits(shown["value"], name, guide))
                axes.tick_params(labelleft=name == outcomes[0])
            else:
                axes.set(ylabel=_AXES[name], ylim=_limits(shown["value"], name, guide))
        column[-1].set_xlabel(_AXES[name] if by_world else "Rows a condition")
    for row, facet in zip(grid, facets, strict=True):
        row[0].set_title(" ")  # keeps room for a heading that may be wider than its panel
        row[0].annotate(facet, (0, 1), (0, 5), "axes fraction", "offset points", fontweight="bold", in_layout=False)
    _add_legend(figure, whole, looks, len(table) == len(whole))
    return figure, study.tables["recovery"].loc[table.index]


def calibration_curves(study: FinishedStudy[RecoverySettings]) -> Drawing:
    """A panel for each world and size or, if those are too many, for each size over all worlds."""
    recovery, bins = (_labelled(study.tables[name], study.settings) for name in ("recovery", "calibration"))
    pooled = recovery.groupby(["setting", "size", "rows"]).ngroups > MOST_FACETS
    bins = bins[(bins["world"] == ALL_WORLDS) == pooled]
    worlds = bins["setting"].replace(ALL_WORLDS, "all worlds")
    bins = bins.assign(facet=worlds + "\n" + bins["size"] + ", rows = " + bins["rows"].astype(str))
    looks, shown = _looks(recovery), _first(bins, facet=MOST_FACETS)
    facets = shown["facet"].unique().tolist()
    shown = shown[shown["series"].isin(list(looks))]
    all_shown, shown = len(shown) == len(bins), shown[shown["pairs"] >= _FEWEST_PAIRS]

    columns = min(4, len(facets)) or 1
    rows, side = math.ceil(len(facets) / columns) or 1, WIDTH / max(columns, 2.2)
    figure, grid = panels(columns, rows, 0.6 + side * rows, side * columns, sharex=True, sharey=True)
    for axes, facet in zip(grid, facets, strict=False):
        axes.plot([0, 1], [0, 1], **GUIDE)
        for series, curve in shown[shown["facet"] == facet].groupby("series", sort=False):
            colour, marker = looks[str(series)]
            ends = _with_intervals(curve.assign(answered=study.study.replicates), "frequency", "std_error", 1)
            style = {"color": colour, "marker": marker, "markeredgewidth": 0, "linewidth": 0.8, "err_style": "bars"}
            sns.lineplot(ends, x="probability", y="value", err_kws={"elinewidth": 0.6}, ax=axes, **style, **_SUMMARY)
        axes.set(xlabel="", ylabel="")
        heading = "\n".join(
            textwrap.fill(line.replace(" = ", "\xa0=\xa0"), int(17 * side)) for line in facet.splitlines()
        )
        axes.set_title(heading, fontsize="small")
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    for axes in grid[len(facets) :]:
        axes.set_axis_off()
    figure.supxlabel("Probability of an edge", fontsize="medium")
    figure.supylabel("Share of such edges that are true", fontsize="medium")
    _add_legend(figure, recovery, looks, all_shown)
    return figure, study.tables["calibration"].loc[shown.index]
