"""Panels that wrap to suit the width and the font, and the key that names each mark."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from causalrates.figures.style import WIDTH

DESIGN_FONT = 8  # points; sizes in inches are given for this font, and grow with it
NEUTRAL = "0.25"  # in a key, for a mark that comes in each series' colour


def arrangement(
    count: int, most_columns: int, height: float, width: float = WIDTH, least_width: float = 2.25
) -> tuple[int, tuple[float, float]]:
    """The columns that fit, and the size of the figure. `height` is that of a row, and `least_width` of a panel."""
    scale, full = rcParams["font.size"] / DESIGN_FONT, rcParams["figure.figsize"][0]
    width = full if width == WIDTH else min(full, width * scale)
    columns = max(1, min(count, most_columns, int(width / (least_width * scale))))
    return columns, (width, scale * height * math.ceil(count / columns))


def flowing(
    count: int,
    most_columns: int = 3,
    height: float = 2.4,
    width: float = WIDTH,
    least_width: float = 2.25,
    **options: Any,
) -> tuple[Figure, list[Any]]:
    """A figure whose panels go on to a new row where they would be too narrow for their text."""
    columns, size = arrangement(count, most_columns, height, width, least_width)
    figure = Figure(figsize=size)
    axes = list(figure.subplots(math.ceil(count / columns), columns, squeeze=False, **options).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def label_axes(axes: Sequence[Any], x: str, y: str) -> None:
    """For panels that show the same quantities: x under each, and y at the start of each row."""
    for panel in axes:
        panel.set(xlabel=x, ylabel=y if panel.get_subplotspec().is_first_col() else "")


def line(label: str, **look: Any) -> Artist:
    look.setdefault("color", NEUTRAL)
    return Line2D([], [], label=label, **look)


def symbol(label: str, **look: Any) -> Artist:
    return line(label, **{"marker": "o", "markerfacecolor": "white", "linestyle": "none"} | look)


def area(label: str, color: str = NEUTRAL, alpha: float = 0.18) -> Artist:
    return Patch(label=label, color=color, alpha=alpha)


def key(figure: Any, axes: Sequence[Axes], *more: Artist) -> None:
    """One key for the labelled marks of these panels, and for `more`: in a spare cell, or else below."""
    marks = {name: mark for panel in axes for mark, name in zip(*panel.get_legend_handles_labels(), strict=True)}
    marks |= {str(mark.get_label()): mark for mark in more}
    last = figure.axes[-1].get_subplotspec()
    if last is not None and not last.is_last_col():
        spare = figure.add_subplot(last.get_gridspec()[-1, -1])
        spare.set_axis_off()
        spare.legend(marks.values(), marks.keys(), loc="center right").set_in_layout(False)
        return
    for rows in range(1, len(marks) + 1):
        legend = figure.legend(marks.values(), marks.keys(), loc="outside lower center", ncols=-(-len(marks) // rows))
        box = legend.get_window_extent()
        if box.width <= 0.97 * figure.bbox.width or rows == len(marks):
            break
        legend.remove()
    figure.set_figheight(figure.get_figheight() + box.height / figure.dpi)
