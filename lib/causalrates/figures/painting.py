"""A `Drawing` in Matplotlib, for formats other than SVG and for those who want to alter it."""

import re
from pathlib import Path

import matplotlib
import matplotlib.path
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch

from causalrates.figures.drawing import Dots, Drawing, Shape, Text

POINTS = 72 / 96  # in a pixel
_CODES = {"M": "MOVETO", "L": "LINETO", "C": "CURVE4", "Z": "CLOSEPOLY"}


def _shape(axes: Axes, mark: Shape, order: int) -> None:
    vertices: list[list[float]] = []
    codes = []
    for step, numbers in re.findall(r"([MLCZ])([^MLCZ]*)", mark.steps):
        points = np.array(numbers.replace(",", " ").split() or [0, 0], dtype=float).reshape(-1, 2).tolist()
        vertices += points
        codes += [getattr(matplotlib.path.Path, _CODES[step])] * len(points)
    if codes:
        path, dashes = matplotlib.path.Path(vertices, codes), (0, (4 / mark.width, 3 / mark.width))
        patch = PathPatch(path, edgecolor=mark.stroke, facecolor=mark.fill, linewidth=POINTS * mark.width, zorder=order)
        patch.set_linestyle(dashes if mark.dashed else "solid")
        axes.add_artist(patch)


def _text(axes: Axes, mark: Text, order: int) -> None:
    axes.text(
        mark.x,
        mark.y,
        mark.text,
        horizontalalignment={"start": "left", "middle": "center", "end": "right"}[mark.anchor],
        verticalalignment="center_baseline",
        rotation=90 * mark.upwards,
        rotation_mode="anchor",
        fontsize=POINTS * mark.size,
        fontweight="bold" if mark.bold else "normal",
        color=mark.colour,
        parse_math=False,
        usetex=False,
        zorder=order,
    )


def painted(drawing: Drawing) -> Figure:
    figure = Figure(figsize=(drawing.width / 96, drawing.height / 96), facecolor="white")
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, drawing.width), ylim=(drawing.height, 0))
    axes.set_axis_off()
    for order, mark in enumerate(drawing.marks):
        if isinstance(mark, Dots):
            area = (POINTS * mark.diameter) ** 2
            axes.scatter(mark.xs, mark.ys, area, mark.colour, alpha=mark.opacity, linewidths=0, zorder=order)
        elif isinstance(mark, Shape):
            _shape(axes, mark, order)
        else:
            _text(axes, mark, order)
    return figure


def save(drawing: Drawing, path: Path, kind: str, dpi: float) -> None:
    """With TrueType fonts, since journals refuse Matplotlib's default of Type 3."""
    with matplotlib.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
        painted(drawing).savefig(path, format=kind, dpi=dpi)
