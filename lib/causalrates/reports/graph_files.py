"""A DAG in other tools' formats. Every name stays one piece of text in each."""

import re
from collections.abc import Sequence
from urllib.parse import quote

import networkx as nx
import numpy as np
import pandas as pd

from causalrates.storage.spreadsheets import as_csv


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def graph_files(names: Sequence[str], graph: np.ndarray, probabilities: np.ndarray) -> dict[str, str]:
    """The contents of each file, by its name."""
    edges = [(int(cause), int(effect)) for cause, effect in np.argwhere(graph)]
    quoted = [_quoted(name) for name in names]
    statements = [*quoted, *(f"{quoted[cause]} -> {quoted[effect]}" for cause, effect in edges)]
    # Tetrad has no quoting, so what would split a name is percent-encoded.
    plain = [re.sub(r"[\s;,%]", lambda found: quote(found[0]), name) for name in names]
    numbered = [
        f"{number}. {plain[cause]} --> {plain[effect]}\n" for number, (cause, effect) in enumerate(edges, start=1)
    ]
    network = nx.DiGraph()
    network.add_nodes_from(names)
    network.add_edges_from((names[a], names[b], {"probability": float(probabilities[a, b])}) for a, b in edges)
    return {
        "graph.dot": "digraph {\n" + "".join(f"  {statement};\n" for statement in statements) + "}\n",
        "graph.gml": "\n".join(nx.generate_gml(network)) + "\n",
        "graph.dagitty": "dag {\n" + "".join(f"  {statement}\n" for statement in statements) + "}\n",
        "graph.tetrad.txt": f"Graph Nodes:\n{';'.join(plain)}\n\nGraph Edges:\n{''.join(numbered)}",
        "graph.adjacency.csv": as_csv(
            pd.DataFrame(graph.astype(int), columns=names).set_axis(names).reset_index(names="")
        ),
    }
