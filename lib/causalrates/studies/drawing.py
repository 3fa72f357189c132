"""A study's own figures, and what those of a grid share."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from causalrates.figures.style import Drawing, literal
from causalrates.studies.finished import FinishedStudy

Item = TypeVar("Item")


def described(label: Mapping[str, Any]) -> str:
    """Settings by their columns, for a title or a legend.

    >>> described({"w": 0.5, "prior_beta": 2.0})
    'w = 0.5, prior_beta = 2'
    """
    values = {
        name: value if isinstance(value, str) else f"{value:.10g}" for name, value in label.items() if pd.notna(value)
    }
    return literal(", ".join(f"{name} = {value}" for name, value in values.items()))


def draw(study: FinishedStudy[Any], name: str = "") -> Drawing:
    """The overview, or one of the kind's further figures."""
    kind, points = study.study.kind, len(study.study.grid)
    one_point = getattr(kind, name or "figure")
    if points == 1:
        return one_point(study)
    if not name and (drawing := kind.grid_figure(study)):
        return drawing
    figure, numbers = one_point(study.at_point(0))
    add_note(figure, f"At {described(study.study.label)}, the first of {points} points. The tables have them all.")
    return figure, numbers


def add_note(figure: Any, text: str) -> None:
    """Above the figure, to say what it leaves out."""
    lines = [figure.get_suptitle(), *textwrap.wrap(text, int(17 * figure.get_figwidth()))]
    figure.suptitle("\n".join(filter(None, lines)), size="small")


def spread_over(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, evenly spaced, with the first and the last.

    >>> spread_over("abcde", 3)
    ['a', 'c', 'e']
    """
    return [items[index] for index in np.linspace(0, len(items) - 1, min(len(items), most)).round().astype(int)]


def sweep_columns(table: pd.DataFrame, columns: Sequence[str]) -> tuple[str, list[str]]:
    """The column with the most values, for the horizontal axis, and the others that vary independently of it."""
    x = max(columns, key=lambda name: table[name].nunique(dropna=False))
    chosen = [x]
    for name in columns:
        if name not in chosen and len(table[[*chosen, name]].drop_duplicates()) > len(table[chosen].drop_duplicates()):
            chosen.append(name)
    return x, chosen[1:]


def groups_of(table: pd.DataFrame, columns: Sequence[str]) -> list[tuple[dict[str, Any], pd.DataFrame]]:
    """The rows with each combination of these columns' values, which may be no column at all."""
    if not columns:
        return [({}, table)]
    groups = table.groupby(list(columns), sort=False, dropna=False)
    return [(dict(zip(columns, key, strict=True)), rows) for key, rows in groups]


def sweep_axis(axes: Axes, values: pd.Series) -> None:
    """Named after its column, and logarithmic if the values span two decades."""
    wide = values.dtype.kind in "if" and values.min() > 0 and values.max() / values.min() >= 100
    axes.set_xlabel(literal(str(values.name)))
    if wide:
        axes.set_xscale("log")
