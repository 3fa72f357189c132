"""Lays a DAG out in columns, causes on the left, with long edges routed between the boxes."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import networkx as nx

BOX_HEIGHT, ROW, LANE, GAP, LETTER, MARGIN = 26, 42, 16, 84, 8, 12
LONGEST_LABEL = 24


def _columns(graph: nx.DiGraph) -> list[list[Any]]:
    """Order each column by the mean place of its neighbours, sweeping back and forth."""
    columns: list[list[Any]] = [[] for _ in range(1 + max(column for _, column in graph.nodes("column")))]
    for node, column in graph.nodes("column"):
        columns[column].append(node)
    for sweep in range(9):
        neighbours = graph.successors if sweep % 2 else graph.predecessors
        for column in columns[:: -1 if sweep % 2 else 1]:
            place = {node: (row + 0.5) / len(each) for each in columns for row, node in enumerate(each)}
            pulls = {node: [place[other] for other in neighbours(node)] or [place[node]] for node in column}
            column.sort(key={node: sum(pull) / len(pull) for node, pull in pulls.items()}.__getitem__)
    return columns


def lay_out(names: Sequence[str], links: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Boxes and SVG paths. Variables without an edge are left out."""
    dag = nx.DiGraph((link["cause"], link["effect"]) for link in links)
    depth = {name: index for index, generation in enumerate(nx.topological_generations(dag)) for name in generation}
    for name in dag:  # a source moves up to its nearest child
        if not dag.in_degree(name):
            depth[name] = min(depth[child] for child in dag[name]) - 1
    graph, routes = nx.DiGraph(), []
    graph.add_nodes_from((name, {"column": depth[name]}) for name in names if name in dag)
    for index, link in enumerate(links):
        bends = [(index, column) for column in range(depth[link["cause"]] + 1, depth[link["effect"]])]
        graph.add_nodes_from((bend, {"column": bend[1]}) for bend in bends)
        routes.append([link["cause"], *bends, link["effect"]])
        graph.add_edges_from(pairwise(routes[-1]))
    columns = _columns(graph)
    labels = {name: name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…" for name in dag}
    width = LETTER * max(map(len, labels.values())) + 20
    heights = [[ROW if node in labels else LANE for node in column] for column in columns]
    tallest, spots = max(map(sum, heights)), {}
    for index, (column, own) in enumerate(zip(columns, heights, strict=True)):
        stretch = min(tallest / sum(own), 1.8)
        for row, node in enumerate(column):
            middle = sum(own[:row]) + own[row] / 2 - sum(own) / 2
            spots[node] = MARGIN + index * (width + GAP), MARGIN + tallest / 2 + stretch * middle

    def port(node: Any, other: Any, siblings: Any) -> float:
        """Edges meet a box at separate heights, in the order in which they arrive."""
        order = sorted(siblings(node), key=lambda sibling: spots[sibling][1])
        return spots[node][1] + (order.index(other) - (len(order) - 1) / 2) * min(7, (BOX_HEIGHT - 6) / len(order))

    paths = []
    for link, route in zip(links, routes, strict=True):
        steps: list[str] = []
        for start, end in pairwise(route):
            x, y, last = (
                spots[start][0] + width,
                port(start, end, graph.successors),
                port(end, start, graph.predecessors),
            )
            curve = f"C{x + GAP / 2},{y:.1f} {x + GAP / 2 - 8},{last:.1f} {x + GAP - 8},{last:.1f}"
            steps.append(f"{'L' if steps else 'M'}{x},{y:.1f}{curve}h8")
        paths.append({**link, "path": "".join(steps)})
    boxes = [{"name": name, "label": label, "x": spots[name][0], "y": spots[name][1]} for name, label in labels.items()]
    size = {"width": 2 * MARGIN + len(columns) * (width + GAP) - GAP, "height": 2 * MARGIN + tallest}
    return size | {"box_width": width, "box_height": BOX_HEIGHT, "boxes": boxes, "paths": paths}
