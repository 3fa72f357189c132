"""A graph, with its signs, its targets and a key."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from causalrates.figures.axes import SAMPLE, Sample, add_key
from causalrates.figures.drawing import (
    BLUE,
    GREY,
    INK,
    VERMILION,
    WHITE,
    YELLOW,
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
from causalrates.figures.graph_layout import STUB, lay_out

MOST_DRAWN, DRAWN_OF_MANY = 60, 30  # edges: up to which a graph can be read, and how many of a larger one to show


class Meanings(NamedTuple):
    """What the key calls each style of edge."""

    arrow: str
    line: str = ""
    dashed: str = ""


class Stroke(NamedTuple):
    """How an edge looks. Its sign is 0 where none is known."""

    sign: float = 0.0
    solid: bool = True
    arrow: bool = True


def _edge(points: np.ndarray, along: np.ndarray, stroke: Stroke, tip: str = "") -> list[Mark]:
    """A chain of curves and then a stub, which is an arrowhead or more of the line."""
    colour = VERMILION if stroke.sign < 0 else BLUE if stroke.sign > 0 else GREY
    end, side = points[-1] + STUB * along, 3.6 * along[::-1]
    triples = (" ".join(f"{x:.1f},{y:.1f}" for x, y in triple) for triple in points[1:].reshape(-1, 3, 2))
    steps = line(points[0]) + "".join(f"C{triple}" for triple in triples)
    steps += f"L{end[0]:.1f},{end[1]:.1f}" * (not stroke.arrow)
    marks: list[Mark] = [Shape(steps, colour, width=1.6 if stroke.solid else 1.0, dashed=not stroke.solid, tip=tip)]
    if stroke.arrow:
        marks.append(Shape(line(points[-1] + side, end, points[-1] - side) + "Z", fill=colour))
    return marks


def _minus(x: float, y: float) -> list[Mark]:
    """So that the sign survives a print in black and white."""
    return [dot(x, y, VERMILION, 10), Shape(line((x - 3, y), (x + 3, y)), WHITE, width=1.5)]


def _course(points: np.ndarray) -> np.ndarray:
    """Points along a chain of cubic curves."""
    t = np.linspace(0, 1, 17)[:, None]
    bernstein = np.array([1, 3, 3, 1]) * t ** np.arange(4) * (1 - t) ** np.arange(3, -1, -1)
    return np.concatenate([bernstein @ points[start : start + 4] for start in range(0, len(points) - 1, 3)])


def _clearest(courses: Sequence[np.ndarray], index: int) -> np.ndarray:
    """The place on one edge that is farthest from the others and from its own ends, and else nearest its middle."""
    own = courses[index]
    others = np.concatenate([*courses[:index], *courses[index + 1 :], own[[0, -1]]])
    clearance = np.linalg.norm(own[:, None] - others, axis=2).min(axis=1).clip(max=14)
    return own[np.argmax(clearance - 0.001 * np.linalg.norm(own - (own[0] + own[-1]) / 2, axis=1))]


def _box(left: float, middle: float, width: float, height: float, kind: str | None, tip: str = "") -> list[Mark]:
    steps, acted = rectangle(left, middle - height / 2, width, height), kind not in (None, "none")
    return [Shape(steps, INK if kind else GREY, YELLOW if acted else WHITE, 1.7 if kind else 0.9, kind == "none", tip)]


def _edge_sample(stroke: Stroke, x: float, y: float) -> list[Mark]:
    points = np.array([(x, y), (x, y), (x + SAMPLE - STUB, y), (x + SAMPLE - STUB, y)])
    return _edge(points, np.array([1.0, 0.0]), stroke) + (_minus(x + 11, y) if stroke.sign < 0 else [])


def _key(strokes: Collection[Stroke], kinds: Collection[str | None], meanings: Meanings) -> list[tuple[Sample, str]]:
    """Of what is drawn, and no more."""
    styles = [
        (any(each.sign > 0 for each in strokes), Stroke(1, arrow=False), "Positive"),
        (any(each.sign < 0 for each in strokes), Stroke(-1, arrow=False), "Negative"),
        (any(each.solid and each.arrow for each in strokes), Stroke(), meanings.arrow),
        (any(each.solid and not each.arrow for each in strokes), Stroke(arrow=False), meanings.line),
        (any(not each.solid for each in strokes), Stroke(solid=False, arrow=False), meanings.dashed),
    ]
    key: list[tuple[Sample, str]] = [(partial(_edge_sample, style), label) for used, style, label in styles if used]
    if set(kinds) - {None, "none"}:
        key.append((lambda x, y: _box(x + 6, y, 24, 12, "hard"), "Target"))
    if "none" in kinds:
        key.append((lambda x, y: _box(x + 6, y, 24, 12, "none"), "Target, no effect seen"))
    return key


def graph_drawing(
    title: str, strokes: Mapping[tuple[str, str], Stroke], kinds: Mapping[str, str], meanings: Meanings
) -> Drawing:
    """`strokes` are by (cause, effect), and have no cycle. `kinds` says what was done to each target."""
    if not strokes:
        return Drawing(title, 160, 30, [Text(10, 15, "There is no link to draw.")])
    widths = {name: max(text_width(shortened(name)) + 14, 34) for edge in strokes for name in edge}
    layout, along = lay_out(list(strokes), widths)
    drawing = Drawing(title, *layout.size)
    for edge, stroke in reversed(list(strokes.items())):  # the first on top
        drawing.add(*_edge(layout.curves[edge], along, stroke, (" → " if stroke.arrow else " – ").join(edge)))
    courses = [_course(layout.curves[edge]) for edge in strokes]
    for index, stroke in enumerate(strokes.values()):
        if stroke.sign < 0:
            drawing.add(*_minus(*_clearest(courses, index)))
    for name, (x, y) in layout.centres.items():
        width, height = layout.boxes[name]
        drawing.add(*_box(x - width / 2, y, width, height, kinds.get(name), name))
        drawing.add(Text(x, y, shortened(name), "middle", tip=name * (shortened(name) != name)))
    add_key(drawing, _key(strokes.values(), [kinds.get(name) for name in widths], meanings))
    return drawing
