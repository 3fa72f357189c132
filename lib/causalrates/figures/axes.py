"""Scales, axes and keys for a `Drawing`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from causalrates.figures.drawing import FAINT, GREY, Drawing, Mark, Shape, Text, line, text_width

SMALL = 11  # pixels, for ticks and keys
SAMPLE = 30  # the width of a sample in a key
Sample = Callable[[float, float], Sequence[Mark]]  # draws itself from a left edge and a middle height


def number(value: float) -> str:
    return f"{value:z,.10g}".replace("-", "−")


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Any, start: float, end: float) -> "Scale":
        """With a little room beyond the values."""
        low, high = float(np.min(values)), float(np.max(values))
        room = 0.05 * (high - low) or 1.0
        return cls(low - room, high + room, start, end)

    def __call__(self, values: Any) -> Any:
        return self.start + (values - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self, apart: float) -> list[float]:
        """Round values, at least so many pixels apart.

        >>> Scale(-0.3, 1.1, 0, 300).ticks(60)
        [0.0, 0.5, 1.0]
        """
        least = (self.high - self.low) * apart / abs(self.end - self.start)
        decade = 10.0 ** math.floor(math.log10(least))
        step = next(decade * times for times in (1, 2, 5, 10) if decade * times >= least)
        return [step * index for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def x_axis(scale: Scale, y: float, label: str, grid_to: float | None = None) -> list[Mark]:
    """It takes 38 pixels below `y`."""
    ticks = scale.ticks(max(36, text_width(number(round(scale.high)), SMALL) + 20))
    marks: list[Mark] = []
    if grid_to is not None:
        marks.append(Shape("".join(line((scale(tick), y), (scale(tick), grid_to)) for tick in ticks), FAINT, width=0.6))
    steps = line((scale.start, y), (scale.end, y)) + "".join(line((x, y), (x, y + 4)) for x in map(scale, ticks))
    marks += [Shape(steps, GREY), *(Text(scale(tick), y + 12, number(tick), "middle", SMALL) for tick in ticks)]
    return [*marks, Text((scale.start + scale.end) / 2, y + 29, label, "middle")]


def y_axis(scale: Scale, x: float, label: str) -> list[Mark]:
    """It takes 48 pixels to the left of `x`."""
    ticks = scale.ticks(20)
    steps = line((x, scale.start), (x, scale.end)) + "".join(line((x, y), (x - 4, y)) for y in map(scale, ticks))
    numbers = [Text(x - 6, scale(tick), number(tick), "end", SMALL) for tick in ticks]
    return [Shape(steps, GREY), *numbers, Text(x - 38, (scale.start + scale.end) / 2, label, "middle", upwards=True)]


def add_key(drawing: Drawing, entries: Sequence[tuple[Sample, str]], left: float = 10) -> None:
    """In rows below what is drawn, for which the drawing grows."""
    if not entries:
        return
    widths = [SAMPLE + 6 + text_width(label, SMALL) + 12 for _, label in entries]
    drawing.width = max(drawing.width, left + max(widths), min(left + sum(widths), 500))
    x, y = left, drawing.height + 12
    for (sample, label), width in zip(entries, widths, strict=True):
        if x + width > drawing.width + 0.5:
            x, y = left, y + 19
        drawing.add(*sample(x, y), Text(x + SAMPLE + 6, y, label, size=SMALL))
        x += width
    drawing.height = y + 14
