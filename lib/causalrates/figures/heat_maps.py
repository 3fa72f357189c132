"""The probability of every edge, and every variable's response to every intervention."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalrates.analysis.responses import NO_PATH, NO_RESPONSE
from causalrates.figures.axes import SMALL, Sample, add_key, number
from causalrates.figures.drawing import (
    FAINT,
    GREY,
    INK,
    WHITE,
    Drawing,
    Mark,
    Shape,
    Text,
    dot,
    line,
    rectangle,
    shortened,
    text_width,
)
from causalrates.graphs.dags import Dag

WIDEST = 760  # pixels, for the cells
MOST_RESPONSES = 60  # conditions, and variables
# Bounds, and the colours between them. The blues and oranges grow darker away from zero, so they print in grey.
PROBABILITIES = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1), (WHITE, "#dcebf5", "#a6cde6", "#56a5d4", "#0072B2", "#003a5c")
CHANGES = (
    (-math.inf, -2, -1, -0.5, 0, 0.5, 1, 2, math.inf),
    ("#a84a00", "#e07b2c", "#f0b07e", "#fadfca", "#d3e6f3", "#9bc7e3", "#4a9dcf", "#005f96"),
)
Palette = tuple[Sequence[float], Sequence[str]]


@dataclass(frozen=True)
class Grid:
    left: float
    top: float
    cell: float

    def centre(self, row: int, column: int) -> tuple[float, float]:
        return self.left + (column + 0.5) * self.cell, self.top + (row + 0.5) * self.cell

    def square(self, row: int, column: int, least: float = 0) -> str:
        (x, y), side = self.centre(row, column), max(self.cell, least)
        return rectangle(x - side / 2, y - side / 2, side, side)


def _frame(title: str, rows: Sequence[str], columns: Sequence[str], axes: tuple[str, str]) -> tuple[Drawing, Grid]:
    """Labels and rules. Where the cells are smaller than text, only some are labelled."""
    cell = min(28.0, WIDEST / max(len(rows), len(columns)))
    size = SMALL if cell >= 13 else 10
    every = math.ceil((size + 1) / cell)
    left, top = (30 + max(text_width(shortened(name), size) for name in names) for names in (rows, columns))
    grid, width, height = Grid(left, top, cell), cell * len(columns), cell * len(rows)
    drawing = Drawing(title, left + width + 10, top + max(height, text_width(axes[0])) + 4)
    drawing.add(Text(10, top + max(height, text_width(axes[0])) / 2, axes[0], "middle", upwards=True))
    drawing.add(Text(left + width / 2, 10, axes[1], "middle"))
    rules = []
    for index, name in list(enumerate(rows))[::every]:
        drawing.add(Text(left - 5, grid.centre(index, 0)[1], shortened(name), "end", size, tip=name))
        rules.append(line((left, top + index * cell), (left + width, top + index * cell)))
    for index, name in list(enumerate(columns))[::every]:
        drawing.add(Text(grid.centre(0, index)[0], top - 5, shortened(name), size=size, upwards=True, tip=name))
        rules.append(line((left + index * cell, top), (left + index * cell, top + height)))
    drawing.add(Shape("".join(rules), FAINT, width=0.5), Shape(rectangle(left, top, width, height), GREY, width=0.8))
    return drawing, grid


def _fill(drawing: Drawing, grid: Grid, values: np.ndarray, palette: Palette, label: str) -> None:
    """Colour the cells that have a value, and put the colours' key below."""
    bounds, colours = palette
    levels = np.where(np.isnan(values), -1, np.digitize(values, bounds[1:-1]))
    left, top, swatch = 24, drawing.height + 8, 34
    for level, colour in enumerate(colours):
        if colour != WHITE and (cells := np.argwhere(levels == level).tolist()):
            drawing.add(Shape("".join(grid.square(row, column, least=2.5) for row, column in cells), fill=colour))
        drawing.add(Shape(rectangle(left + level * swatch, top + 18, swatch, 10), GREY, colour, 0.5))
    for place, bound in enumerate(bounds):
        if math.isfinite(bound):
            drawing.add(Text(left + place * swatch, top + 38, number(bound), "middle", SMALL))
    drawing.add(Text(left, top + 7, label, size=SMALL))
    drawing.width = max(drawing.width, left + 16 + max(swatch * len(colours), text_width(label, SMALL)))
    drawing.height = top + 48


def causal_order(graph: Dag) -> list[int]:
    """Causes before their effects, and near them where possible. Variables without an edge come last.

    >>> causal_order(np.array([[0, 0, 0], [0, 0, 0], [0, 1, 0]], dtype=bool))
    [2, 1, 0]
    """
    lacking, order = graph.sum(axis=0), []
    placed = np.zeros(len(graph), dtype=bool)
    waiting = np.flatnonzero(graph.any(axis=1) & (lacking == 0))[::-1].tolist()
    while waiting:
        if placed[node := waiting.pop()]:
            continue
        order.append(node)
        placed[node] = True
        lacking -= graph[node]
        children = np.flatnonzero(graph[node])
        # Next come the children that are ready, and after them the other sources that the rest wait for.
        waiting += np.flatnonzero(graph[:, children].any(axis=1) & (lacking == 0) & ~placed)[::-1].tolist()
        waiting += children[lacking[children] == 0][::-1].tolist()
    return order + np.flatnonzero(~placed).tolist()


def edge_map(edges: pd.DataFrame, graph: Dag) -> Drawing:
    order = causal_order(graph)
    names, values = [edges.index[node] for node in order], edges.to_numpy()[np.ix_(order, order)].round(6)
    drawing, grid = _frame("The probability of every edge", names, names, ("Cause", "Effect"))
    side = grid.cell * len(names)
    drawing.add(Shape(line((grid.left, grid.top), (grid.left + side, grid.top + side)), FAINT))
    _fill(drawing, grid, values, PROBABILITIES, "Probability of the edge")
    numbered = grid.cell >= 26
    for row, column in np.argwhere(values >= (0.05 if numbered else 0.25)).tolist():
        value = values[row, column]
        tip = f"{names[row]} → {names[column]}: {value:.2f}"
        if numbered:
            digits = ">.99" if value > 0.995 else f"{value:.2f}"[1:]
            drawing.add(Text(*grid.centre(row, column), digits, "middle", 10, WHITE if value >= 0.75 else INK, tip=tip))
        else:  # unseen, and only there to be pointed at
            drawing.add(Shape(grid.square(row, column, least=4), fill="#00000000", tip=tip))
    return drawing.captioned(
        "The probability of every edge. Causes stand before their effects, so a cell below the diagonal "
        "is a direction that is open.",
        "Only some variables are labelled; edges.csv has every number." * (grid.cell < 11),
    )


def _own(x: float, y: float, side: float = 12) -> list[Mark]:
    return [Shape(rectangle(x - side / 2, y - side / 2, side, side), INK, width=1.8)]


def _cross(x: float, y: float) -> list[Mark]:
    steps = line((x - 3, y - 3), (x + 3, y + 3)) + line((x - 3, y + 3), (x + 3, y - 3))
    return [Shape(steps, WHITE, width=3.4), Shape(steps, INK, width=1.4)]


def _ring(x: float, y: float) -> list[Mark]:
    return [dot(x, y, INK, 8), dot(x, y, WHITE, 5)]


def response_map(responses: pd.DataFrame, names: Sequence[str], graph: Dag, level: float) -> Drawing:
    """`responses` is `Analysis.responses`, with at least one row."""

    def matrix(column: str) -> np.ndarray:
        return responses[column].to_numpy().reshape(-1, len(names))

    own, responds, order = matrix("is_target"), matrix("responds"), causal_order(graph)
    busiest = [set(np.argsort(-(responds | own).sum(axis), kind="stable")[:MOST_RESPONSES].tolist()) for axis in (1, 0)]
    rows = [row for row in np.argsort(own[:, order].argmax(axis=1), kind="stable").tolist() if row in busiest[0]]
    columns = [column for column in order if column in busiest[1]]
    shown, labels = np.ix_(rows, columns), matrix("condition")[rows, 0].tolist()
    drawing, grid = _frame("Responses", labels, [names[column] for column in columns], ("Condition", "Variable"))
    changes = np.where(responds | own, matrix("standardised"), np.nan)[shown]
    _fill(drawing, grid, changes, CHANGES, "Change in the mean (sd of the controls)")
    for row, column in np.argwhere(own[shown]).tolist():
        drawing.add(*_own(*grid.centre(row, column), grid.cell))
    key: list[tuple[Sample, str]] = [(lambda x, y: _own(x + 20, y), "Target")]
    for kind, mark, label in ((NO_PATH, _cross, "Responds without a path"), (NO_RESPONSE, _ring, "Path, no response")):
        if cells := np.argwhere(matrix("disagreement")[shown] == kind).tolist():
            drawing.add(*(each for cell in cells for each in mark(*grid.centre(*cell))))
            key.append((lambda x, y, mark=mark: mark(x + 20, y), label))  # type: ignore[misc]
    add_key(drawing, key)
    return drawing.captioned(
        "Each intervention against the controls. Targets are coloured, and so are the other variables that respond "
        f"at a false discovery rate of {100 * (1 - level):g}%.",
        f"It shows at most {MOST_RESPONSES} conditions and variables: those with most changes."
        * (changes.size < own.size),
    )
