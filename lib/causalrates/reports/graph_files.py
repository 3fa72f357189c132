"""The summary graph in other tools' formats. Every name stays one piece of text in each."""

import re
from collections.abc import Sequence
from urllib.parse import quote

import networkx as nx
import numpy as np
import pandas as pd

from causalrates.graphs.consensus import partly_directed
from causalrates.storage.spreadsheets import as_csv

Edges = list[tuple[int, int, bool]]  # the two ends, and whether the edge is directed


def _dot(names: Sequence[str], edges: Edges) -> str:
    """Unnamed and with semicolons, as DoWhy needs it."""
    quoted = ['"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"' for name in names]
    links = [f"{quoted[a]} -> {quoted[b]}{'' if directed else ' [dir=none, style=dashed]'}" for a, b, directed in edges]
    return "digraph {\n" + "".join(f"  {statement};\n" for statement in [*quoted, *links]) + "}\n"


def _dagitty(names: Sequence[str], edges: Edges) -> str:
    # dagitty refuses its keywords even in quotes, and cannot end a name in a backslash. A space mends both.
    padded = [f"{name} " if name in ("graph", "node") or name.endswith("\\") else name for name in names]
    quoted = ['"' + name.replace('"', '\\"') + '"' for name in padded]
    links = [f"{quoted[a]} {'->' if directed else '--'} {quoted[b]}" for a, b, directed in edges]
    kind = "dag" if all(directed for _, _, directed in edges) else "pdag"
    return f"{kind} {{\n" + "".join(f"  {statement}\n" for statement in [*quoted, *links]) + "}\n"


def _tetrad(names: Sequence[str], edges: Edges) -> str:
    # Tetrad has no quoting, so what would split a name, mark it as latent or end a heading is percent-encoded.
    plain = [re.sub(r"[\s;,%]|^[(\[]|:$", lambda found: quote(found[0]), name) for name in names]
    links = [f"{plain[a]} {'-->' if directed else '---'} {plain[b]}" for a, b, directed in edges]
    numbered = "".join(f"{number}. {link}\n" for number, link in enumerate(links, start=1))
    return f"Graph Nodes:\n{';'.join(plain)}\n\nGraph Edges:\n{numbered}"


def _network(names: Sequence[str], graph: np.ndarray, probabilities: np.ndarray) -> nx.DiGraph:
    # networkx writes a smaller number as 1.E-05 in GML, which igraph refuses.
    chances = np.where(probabilities < 1e-4, 0.0, probabilities).tolist()
    network = nx.DiGraph()
    network.add_nodes_from((name, {"name": name}) for name in names)  # where igraph and Cytoscape look for it
    for a, b in np.argwhere(graph):
        network.add_edge(names[a], names[b], probability=chances[a][b], reverse=chances[b][a])
    return network


def _in_each_format(names: Sequence[str], graph: np.ndarray, probabilities: np.ndarray) -> dict[str, str]:
    """By the file's ending. An undirected edge of `graph` stands in both directions."""
    edges = [(a, b, not graph[b, a]) for a, b in np.argwhere(graph).tolist() if a < b or not graph[b, a]]
    network, table = _network(names, graph, probabilities), pd.DataFrame(graph.astype(int), names, names)
    return {
        "dot": _dot(names, edges),
        "gml": "\n".join(nx.generate_gml(network)) + "\n",
        "graphml": "\n".join(nx.generate_graphml(network)) + "\n",
        "dagitty": _dagitty(names, edges),
        "tetrad.txt": _tetrad(names, edges),
        "adjacency.csv": as_csv(table.reset_index(names="")),
    }


def graph_files(names: Sequence[str], graph: np.ndarray, probabilities: np.ndarray) -> dict[str, str]:
    """The contents of each file, by its name: graph.* is the summary DAG, and pdag.* directs only what is clear."""
    names, graphs = list(names), {"graph": graph, "pdag": partly_directed(graph, probabilities)}
    return {
        f"{stem}.{ending}": text
        for stem, each in graphs.items()
        for ending, text in _in_each_format(names, each, probabilities).items()
    }
