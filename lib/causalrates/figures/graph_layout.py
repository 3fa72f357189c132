"""Boxes and curves for a DAG, running rightwards or downwards, whichever suits a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from causalrates.figures.layers import Layers, Node, centres_across, layered

WIDEST = 880  # pixels
BOX_HEIGHT, MARGIN = 24, 10
LANE, PORT = 12, 9  # between edges that pass through a layer, and between those that meet a box
STUB = 9  # the straight end of a curve, which holds its arrowhead


@dataclass
class GraphLayout:
    """The boxes' `centres` and sizes, and for each edge a chain of cubic curves: a start, then three points each."""

    size: np.ndarray
    centres: dict[str, np.ndarray] = field(default_factory=dict)
    boxes: dict[str, np.ndarray] = field(default_factory=dict)
    curves: dict[tuple[str, str], np.ndarray] = field(default_factory=dict)


def _components(edges: Sequence[tuple[str, str]]) -> list[list[tuple[str, str]]]:
    """The edges of each connected part, largest first."""
    label = {end: end for edge in edges for end in edge}
    for cause, effect in edges:
        old, new = label[effect], label[cause]
        label = {name: new if own == old else own for name, own in label.items()}
    parts = [[edge for edge in edges if label[edge[0]] == own] for own in dict.fromkeys(label.values())]
    return sorted(parts, key=len, reverse=True)


def _placed(found: Layers, widths: Mapping[str, float], downwards: bool, airy: float) -> GraphLayout:
    """Coordinates are (along the edges, across them) until the end."""
    extents = dict.fromkeys(found.before, (0.0, 0.0))
    for name in widths.keys() & found.before.keys():
        depth, breadth = (BOX_HEIGHT, widths[name]) if downwards else (widths[name], BOX_HEIGHT)
        extents[name] = depth, max(breadth, PORT * max(len(found.before[name]), len(found.after[name])))
    sizes = {node: breadth + 14 * airy if breadth else LANE for node, (_, breadth) in extents.items()}
    across, reached = centres_across(found, sizes), 0.0
    along: dict[Node, float] = {}
    depths: dict[Node, float] = {}
    for layer in found.layers:
        # Edges that run far across need a wider gap, or they would run together.
        slant = max((abs(across[node] - across[other]) for node in layer for other in found.before[node]), default=None)
        reached += 0 if slant is None else airy * min((34 if downwards else 44) + slant / 7, 90)
        depth = max(extents[node][0] for node in layer)
        along |= dict.fromkeys(layer, reached + depth / 2)
        depths |= dict.fromkeys(layer, depth)
        reached += depth

    def port(node: Node, other: Node, siblings: Sequence[Node]) -> float:
        """Edges meet a box at separate places, in the order in which they arrive."""
        order = sorted(siblings, key=across.__getitem__)
        return across[node] + (order.index(other) - (len(order) - 1) / 2) * PORT

    order = slice(None, None, -1 if downwards else 1)
    layout = GraphLayout(np.array([reached, max(across[node] + size / 2 for node, size in sizes.items())])[order])
    layout.centres = {node: np.array([along[node], across[node]])[order] for node in sizes if isinstance(node, str)}
    layout.boxes = {name: np.array(extents[name])[order] for name in layout.centres}
    for route in found.routes:
        points = [(along[route[0]] + extents[route[0]][0] / 2, port(route[0], route[1], found.after[route[0]]))]
        for start, end in pairwise(route):
            leaves = along[start] + depths[start] / 2, points[-1][1]
            arrives = along[end] - depths[end] / 2 - STUB * isinstance(end, str), port(end, start, found.before[end])
            middle = (leaves[0] + arrives[0]) / 2
            points += [points[-1], leaves, leaves, (middle, leaves[1]), (middle, arrives[1]), arrives]
        last = along[route[-1]] - extents[route[-1]][0] / 2 - STUB, points[-1][1]
        layout.curves[str(route[0]), str(route[-1])] = np.array([*points, points[-1], last, last])[:, order]
    return layout


def _shelved(parts: Sequence[GraphLayout]) -> GraphLayout:
    """Side by side, in as many rows as it takes."""
    whole, corner = GraphLayout(np.zeros(2)), np.array([MARGIN, MARGIN], dtype=float)
    widest = max(WIDEST - MARGIN, *(part.size[0] + MARGIN for part in parts))
    for part in parts:
        if corner[0] + part.size[0] > widest:
            corner = np.array([MARGIN, whole.size[1]])
        whole.centres |= {name: corner + centre for name, centre in part.centres.items()}
        whole.boxes |= part.boxes
        whole.curves |= {edge: corner + points for edge, points in part.curves.items()}
        whole.size = np.maximum(whole.size, corner + part.size + MARGIN)
        corner = corner + np.array([part.size[0] + 3 * MARGIN, 0])
    return whole


def lay_out(edges: Sequence[tuple[str, str]], widths: Mapping[str, float]) -> tuple[GraphLayout, np.ndarray]:
    """The layout of at least one edge, with boxes of these widths, and the unit vector along which edges arrive."""
    parts = [layered(part) for part in _components(edges)]
    # The first that fits the page, or else the narrowest.
    tried = []
    for downwards, airy in ((False, 1.7), (False, 1.3), (False, 1.0), (True, 1.3), (True, 1.0)):
        layout = _shelved([_placed(part, widths, downwards, airy) for part in parts])
        tried.append((layout, np.array([not downwards, downwards], dtype=float)))
        if layout.size[0] <= WIDEST:
            break
    return min(tried, key=lambda each: each[0].size[0])
