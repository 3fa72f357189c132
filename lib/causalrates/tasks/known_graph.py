"""The graph of `--truth` or `--dag`, matched to the variables by name."""

import difflib
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from causalrates.errors import InputError, listed
from causalrates.graphs.consensus import projected
from causalrates.graphs.dags import Dag, require_acyclic
from causalrates.graphs.notations import NamedGraph
from causalrates.names import find
from causalrates.reading.column_names import column_names, passed_over
from causalrates.reading.graphs import read_named_graph


class KnownGraph(NamedTuple):
    matrix: np.ndarray  # over the variables; an undirected edge stands in both directions
    notes: list[str]
    hidden_links: list[str]  # in words: what joins two variables in the file, and cannot in a graph on them alone


def _refuse_misspellings(
    graph: NamedGraph, path: Path, absent: list[str], strange: list[str], known: list[str]
) -> None:
    """`absent` variables are not in the graph, and `strange` nodes not in the data."""
    latent_hint = "" if graph.lists_nodes else " Mark an unmeasured node: (U) in an edge list, U [latent] in DOT."
    if absent and (strange or graph.lists_nodes or len(absent) == len(known)):
        has = f" It has {listed(strange, 24)}, which the data lack;" if strange else " Add to it, or"
        raise InputError(
            f"The graph {path} lacks {listed(absent)}.{has} match the names with --rename OLD=NEW.{latent_hint}"
        )
    for name in [] if graph.lists_nodes else strange:
        for close in difflib.get_close_matches(name, known, n=1):
            raise InputError(
                f"The graph {path} has {name!r}, which is no column of the data. Did you mean {close!r}?{latent_hint}"
            )


def matched_graph(path: Path, names: Sequence[str], spec: Mapping[str, Any] | None = None) -> KnownGraph:
    """The file's graph on the variables alone. A path through nodes that are not analysed becomes an edge.

    `spec` has the keys of an analysis, whose files say which other names are columns and no misspellings.
    """
    columns = column_names(spec) if spec else list(names)
    held = list(set(columns) - set(passed_over(spec or {}, columns)))  # these pass no effect on
    graph = read_named_graph(path)
    variable_of = {node: find(node, names) for node in graph.nodes}
    # Where both `a` and `A` are nodes, only the exact spelling is the variable.
    exact = set(graph.nodes) & set(names) if graph.lists_nodes else set()
    variable_of |= {node: None for node, at in variable_of.items() if at is not None and names[at] in exact - {node}}
    others = [node for node, variable in variable_of.items() if variable is None]
    absent = [name for variable, name in enumerate(names) if variable not in variable_of.values()]
    strange = [node for node in others if node not in graph.latent | graph.selected and find(node, columns) is None]
    _refuse_misspellings(graph, path, absent, strange, list(dict.fromkeys([*names, *columns])))

    fixed = {node for node in others if node in graph.selected or find(node, held) is not None}
    through = projected(graph.matrix, [graph.nodes.index(node) for node in others if node not in fixed])
    is_variable = np.array([[at == variable for variable in range(len(names))] for at in variable_of.values()], bool)
    is_variable = is_variable.reshape(len(graph.nodes), len(names))
    matrix = is_variable.T @ through @ is_variable
    np.fill_diagonal(matrix, False)

    hidden_links = []
    for node in others:
        ends = through[:, graph.nodes.index(node)] if node in fixed else through[graph.nodes.index(node)]
        if len(joined := list(compress(names, ends @ is_variable))) > 1:
            role = "a common effect that is held fixed" if node in fixed else "a hidden common cause"
            hidden_links.append(f"{node} is {role} of {listed(joined)}")
    notes = [f"The graph has no edge at {listed(absent)}."] if absent else []
    if strange:
        notes.append(f"The graph has {listed(strange)}, which the data lack; a path through them counts as an edge.")
    if hidden_links:
        notes.append(f"In the graph, {hidden_links[0]}. Such a link can show as a false edge.")
    return KnownGraph(matrix, notes, hidden_links)


def known_dag(path: Path, names: Sequence[str], spec: Mapping[str, Any] | None = None) -> Dag:
    """As `matched_graph`, where only a DAG on the variables will do."""
    matrix, _, hidden_links = matched_graph(path, names, spec)
    for a, b in np.argwhere(matrix & matrix.T):
        raise InputError(f"In {path}, the edge between {names[a]} and {names[b]} has no direction. Give a DAG.")
    for link in hidden_links:
        raise InputError(f"In {path}, {link}, so the graph is no DAG on the analysed variables alone.")
    require_acyclic(matrix, names, str(path))
    return matrix
