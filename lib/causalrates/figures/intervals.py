"""The standardised coefficients with their intervals, as a forest plot."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from causalrates.analysis.coefficients import STANDARDISED
from causalrates.analysis.links import Link
from causalrates.figures.axes import SMALL, Sample, Scale, add_key, x_axis
from causalrates.figures.drawing import (
    BLUE,
    GREY,
    VERMILION,
    WHITE,
    Drawing,
    Mark,
    Shape,
    Text,
    dot,
    line,
    shortened,
    text_width,
)

MOST_ROWS, ROW, PLOT_WIDTH = 40, 17, 340


def _marker(x: float, y: float, colour: str, sure: bool) -> list[Mark]:
    return [dot(x, y, colour, 7)] if sure else [dot(x, y, colour, 7), dot(x, y, WHITE, 4.4)]


def forest_plot(links: Sequence[Link], coefficients: pd.DataFrame, level: float) -> Drawing:
    """Some link must have a coefficient."""
    values = coefficients[STANDARDISED].to_numpy()
    known = np.flatnonzero(np.isfinite(values).all(axis=1)).tolist()
    kept = sorted(known, key=lambda index: (not links[index].is_sure, -abs(values[index, 0])))[:MOST_ROWS]
    kept.sort(key=lambda index: (not links[index].is_sure, -values[index, 0]))
    labels = [
        f"{shortened(link.cause, 16)} {'–' if link.is_open else '→'} {shortened(link.effect, 16)}"
        for link in (links[index] for index in kept)
    ]
    left, bottom = 16 + max(text_width(label, SMALL) for label in labels), 10 + ROW * len(kept)
    scale = Scale.around(np.append(values[kept], 0), left, left + PLOT_WIDTH)
    drawing = Drawing("Direct coefficients", left + PLOT_WIDTH + 16, bottom + 38)
    drawing.add(*x_axis(scale, bottom, f"Standardised coefficient, with {100 * level:g}% interval", grid_to=4))
    drawing.add(Shape(line((scale(0), 4), (scale(0), bottom)), GREY))
    for row, (index, label) in enumerate(zip(kept, labels, strict=True)):
        (middle, lower, upper), y = scale(values[index]), 6 + ROW * (row + 0.5)
        colour = BLUE if values[index, 0] > 0 else VERMILION
        drawing.add(Text(left - 6, y, label, "end", SMALL, tip=str(links[index])))
        drawing.add(Shape(line((lower, y), (upper, y)), colour, width=1.6))
        drawing.add(*_marker(middle, y, colour, links[index].is_sure))
    if not all(links[index].is_sure for index in kept):
        key: list[tuple[Sample, str]] = [
            (lambda x, y: _marker(x + 22, y, GREY, True), "Sure"),
            (lambda x, y: _marker(x + 22, y, GREY, False), "Not sure"),
        ]
        add_key(drawing, key, left)
    return drawing.captioned(
        "Direct coefficients. Where the direction is open, the second variable is regressed on the first.",
        f"These are the {len(kept)} largest of {len(known):,}, sure links first." * (len(kept) < len(known)),
    )
