"""Lays a connected DAG out in layers, with few crossings (after Sugiyama, Tagawa and Toda 1981)."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean

Node = Hashable  # a variable's name, or (edge, layer) where an edge passes through a layer
Neighbours = Mapping[Node, list[Node]]
SWEEPS = 12


@dataclass(frozen=True)
class Layers:
    layers: list[list[Node]]
    routes: list[list[Node]]  # of each edge, with a node in every layer on its way
    before: Neighbours
    after: Neighbours


def _depths(edges: Sequence[tuple[str, str]]) -> dict[str, int]:
    """Each node lies below its parents, and as near to its children as it can if it has more of those."""
    parents: dict[str, list[str]] = {end: [] for edge in edges for end in edge}
    children: dict[str, list[str]] = {name: [] for name in parents}
    for cause, effect in edges:
        parents[effect].append(cause)
        children[cause].append(effect)
    order, depth = list(TopologicalSorter(parents).static_order()), dict.fromkeys(parents, 0)
    for name in order:
        depth[name] = max((depth[parent] + 1 for parent in parents[name]), default=0)
    for name in reversed(order):
        if len(children[name]) > len(parents[name]):
            depth[name] = min(depth[child] for child in children[name]) - 1
    top = min(depth.values())
    return {name: value - top for name, value in depth.items()}


def _places(layers: Sequence[Sequence[Node]]) -> dict[Node, int]:
    return {node: place for layer in layers for place, node in enumerate(layer)}


def _crossings(first: Node, second: Node, sides: Sequence[Neighbours], places: Mapping[Node, int]) -> int:
    """Between the edges of two nodes of one layer, if they stand in this order."""
    return sum(places[a] > places[b] for side in sides for a in side[first] for b in side[second])


def _untangled(layers: list[list[Node]], before: Neighbours, after: Neighbours) -> list[list[Node]]:
    """Sort each layer by its neighbours' mean place, swap what still crosses, and keep the best of the sweeps."""
    best, fewest = layers, float("inf")
    for sweep in range(SWEEPS):
        side, places = (after if sweep % 2 else before), _places(layers)
        for layer in layers[:: -1 if sweep % 2 else 1]:
            pulls = {node: fmean(places[other] for other in side[node]) for node in layer if side[node]}
            pulled = iter(sorted(pulls, key=pulls.__getitem__))
            layer[:] = [next(pulled) if node in pulls else node for node in layer]
            places |= _places([layer])
        for layer in layers * 2:
            for place in range(len(layer) - 1):
                a, b = layer[place : place + 2]
                if _crossings(b, a, (before, after), places) < _crossings(a, b, (before, after), places):
                    layer[place : place + 2], places[a], places[b] = (b, a), place + 1, place
        pairs = ((a, b) for layer in layers for place, a in enumerate(layer) for b in layer[place + 1 :])
        if (total := sum(_crossings(a, b, [after], places) for a, b in pairs)) < fewest:
            best, fewest = [layer.copy() for layer in layers], total
        if not fewest:
            break
    return best


def layered(edges: Sequence[tuple[str, str]]) -> Layers:
    depth = _depths(edges)
    layers: list[list[Node]] = [[] for _ in range(max(depth.values()) + 1)]
    for name, own in depth.items():
        layers[own].append(name)
    routes: list[list[Node]] = []
    for index, (cause, effect) in enumerate(edges):
        bends = [(index, layer) for layer in range(depth[cause] + 1, depth[effect])]
        for bend in bends:
            layers[bend[1]].append(bend)
        routes.append([cause, *bends, effect])
    before: dict[Node, list[Node]] = {node: [] for layer in layers for node in layer}
    after: dict[Node, list[Node]] = {node: [] for node in before}
    for start, end in (step for route in routes for step in pairwise(route)):
        after[start].append(end)
        before[end].append(start)
    return Layers(_untangled(layers, before, after), routes, before, after)


def _spread(wanted: Sequence[float], sizes: Sequence[float]) -> list[float]:
    """The centres nearest to those wanted that keep their order and do not overlap, by pooling adjacent violators.

    >>> _spread([0, 0, 10], [2, 2, 2])
    [-1.0, 1.0, 10.0]
    """
    packed = [sum(sizes[:place]) + size / 2 for place, size in enumerate(sizes)]
    pools: list[list[float]] = []
    for centre, least in zip(wanted, packed, strict=True):
        pools.append([centre - least])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    shifts = [fmean(pool) for pool in pools for _ in pool]
    return [least + shift for least, shift in zip(packed, shifts, strict=True)]


def centres_across(found: Layers, sizes: Mapping[Node, float]) -> dict[Node, float]:
    """Where each node stands within its layer: near its neighbours, with the first side at 0."""
    centres = dict.fromkeys(sizes, 0.0)
    for sweep in range(2 * SWEEPS):
        for layer in found.layers[:: -1 if sweep % 2 else 1]:
            wanted = [fmean(centres[other] for other in found.before[node] + found.after[node]) for node in layer]
            centres |= zip(layer, _spread(wanted, [sizes[node] for node in layer]), strict=True)
    side = min(centres[node] - size / 2 for node, size in sizes.items())
    return {node: centre - side for node, centre in centres.items()}
