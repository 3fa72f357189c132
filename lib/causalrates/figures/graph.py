"""The summary graph, with its signs, its targets and a key."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from causalrates.analysis.links import Link
from causalrates.analysis.targets import Target
from causalrates.errors import count, listed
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

MOST_WITH_UNSURE = 15  # links; with more, only the sure ones are drawn
MOST_DRAWN, DRAWN_OF_MANY = 60, 40  # sure links


def _edge(points: np.ndarray, along: np.ndarray, sign: float, sure: bool, arrow: bool, tip: str = "") -> list[Mark]:
    """A chain of curves and then a stub, which is an arrowhead or more of the line."""
    colour = VERMILION if sign < 0 else BLUE if sign > 0 else GREY
    end, side = points[-1] + STUB * along, 3.6 * along[::-1]
    triples = (" ".join(f"{x:.1f},{y:.1f}" for x, y in triple) for triple in points[1:].reshape(-1, 3, 2))
    steps = line(points[0]) + "".join(f"C{triple}" for triple in triples) + f"L{end[0]:.1f},{end[1]:.1f}" * (not arrow)
    marks: list[Mark] = [Shape(steps, colour, width=1.6 if sure else 1.0, dashed=not sure, tip=tip)]
    if arrow:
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


def _edge_sample(sign: float, sure: bool, arrow: bool, x: float, y: float) -> list[Mark]:
    points = np.array([(x, y), (x, y), (x + SAMPLE - STUB, y), (x + SAMPLE - STUB, y)])
    return _edge(points, np.array([1.0, 0.0]), sign, sure, arrow) + (_minus(x + 11, y) if sign < 0 else [])


def _key(links: Sequence[Link], signs: Sequence[float], kinds: Sequence[str | None]) -> list[tuple[Sample, str]]:
    entries: list[tuple[bool, Sample, str]] = [
        (any(sign > 0 for sign in signs), partial(_edge_sample, 1, True, False), "Positive"),
        (any(sign < 0 for sign in signs), partial(_edge_sample, -1, True, False), "Negative"),
        (any(link.certainty == "sure edge" for link in links), partial(_edge_sample, 0, True, True), "Sure edge"),
        (
            any(link.certainty == "sure link" for link in links),
            partial(_edge_sample, 0, True, False),
            "Sure link, direction open",
        ),
        (any(not link.is_sure for link in links), partial(_edge_sample, 0, False, False), "Not sure"),
        (any(kind not in (None, "none") for kind in kinds), lambda x, y: _box(x + 6, y, 24, 12, "hard"), "Target"),
        ("none" in kinds, lambda x, y: _box(x + 6, y, 24, 12, "none"), "Target, no effect seen"),
    ]
    return [(sample, label) for used, sample, label in entries if used]


def _chosen(links: Sequence[Link], weights: Mapping[Link, float]) -> tuple[list[Link], str]:
    """As many as can be read, and a sentence on which they are."""
    sure = [link for link in links if link.is_sure]
    if len(links) <= MOST_WITH_UNSURE:
        return list(links), "Pairs that are more likely joined than not."
    if not sure:
        return list(links[:MOST_WITH_UNSURE]), f"The {MOST_WITH_UNSURE} likeliest of {len(links)} links. None is sure."
    if len(sure) <= MOST_DRAWN:
        others = f", without the {len(links) - len(sure)} that are only more likely than not" * (len(links) > len(sure))
        return sure, f"The {count(len(sure), 'sure link')}{others}."
    strongest = sorted(sure, key=lambda link: -abs(weights[link]))[:DRAWN_OF_MANY]
    return strongest, f"Only the {DRAWN_OF_MANY} strongest of the {len(sure):,} sure links; the heat map has them all."


def graph_drawing(
    names: Sequence[str], links: Sequence[Link], standardised: Sequence[float], targets: Sequence[Target]
) -> Drawing:
    """`standardised` has each link's coefficient, which gives its sign."""
    if not links:
        words = "No pair is more likely joined than not."
        return Drawing("The summary graph", text_width(words) + 20, 30, [Text(10, 15, words)])
    weights = dict(zip(links, np.nan_to_num(standardised).tolist(), strict=True))
    shown, which = _chosen(links, weights)
    widths = {name: max(text_width(shortened(name)) + 14, 34) for name in names}
    layout, along = lay_out([(link.cause, link.effect) for link in shown], widths)
    drawing = Drawing("The summary graph", *layout.size)
    for link in reversed(shown):  # the surest on top
        points = layout.curves[link.cause, link.effect]
        drawing.add(*_edge(points, along, weights[link], link.is_sure, not link.is_open, f"{link}: {link.claim:.2f}"))
    courses = [_course(layout.curves[link.cause, link.effect]) for link in shown]
    for index in (index for index, link in enumerate(shown) if weights[link] < 0):
        drawing.add(*_minus(*_clearest(courses, index)))
    kinds = {target.name: target.kind for target in targets}
    for name, (x, y) in layout.centres.items():
        width, height = layout.boxes[name]
        drawing.add(*_box(x - width / 2, y, width, height, kinds.get(name), name))
        drawing.add(Text(x, y, shortened(name), "middle", tip=name * (shortened(name) != name)))
    add_key(drawing, _key(shown, [weights[link] for link in shown], [kinds.get(name) for name in layout.centres]))
    linked = {end for link in links for end in (link.cause, link.effect)}
    alone = [name for name in names if name not in linked]
    return drawing.captioned(which, f"Without any link: {listed(alone)}." if alone else "")
