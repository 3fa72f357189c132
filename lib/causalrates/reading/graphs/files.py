"""A graph from a file, whose content says which format it has."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import ParseError

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs import notations
from causalrates.graphs.consensus import projected
from causalrates.graphs.dags import parse_dag, variables_in
from causalrates.graphs.notations import ARROW, CIRCLE, TAIL, NamedGraph
from causalrates.names import locate
from causalrates.reading.delimited import read_lines, split_lines
from causalrates.reading.graphs.dot import is_dot, parse_dot
from causalrates.reading.headers import is_numeric
from causalrates.reading.matrices import read_square
from causalrates.reading.tables import SPREADSHEETS, cell_text, open_table, require_file, sheet_rows
from causalrates.storage.spreadsheets import unguarded

_TETRAD_EDGE = re.compile(r"(?:\d+\.\s+)?(\S+)\s+([-<o])-([->o])\s+(\S+)")
_TETRAD_MARKS = {"-": TAIL, "<": ARROW, ">": ARROW, "o": CIRCLE}
_BARE_EDGE = re.compile(r'("[^"]*"|[^,;\t"]+?)\s*(->|<-|→|-- )')
_GML = re.compile(r"^\s*graph\s*\[", re.MULTILINE)


def _tetrad_graph(lines: list[str], source: str) -> NamedGraph:
    """In the list of nodes, (L) is latent and [S] is selected on."""
    headings = [index for index, line in enumerate(lines) if line.endswith(":")] + [len(lines)]
    if len(headings) < 3 or lines[headings[1]].casefold() != "graph edges:":
        raise InputError(f"In {source}, the line 'Graph Edges:' should follow the nodes.")
    written = [name.strip() for line in lines[1 : headings[1]] for name in re.split("[;,]", line) if name.strip()]
    brackets = {name: name[0] + name[-1] for name in written}
    nodes = {name: unquote(name[1:-1] if brackets[name] in ("()", "[]") else name) for name in written}
    names, edges = list(nodes.values()), []
    for line in lines[headings[1] + 1 : headings[2]]:
        if (edge := _TETRAD_EDGE.match(line)) is None:
            raise InputError(f"{line!r} in {source} is not an edge such as '1. a --> b' or '2. a --- b'.")
        left, right = (names[locate(nodes.get(end, unquote(end)), names, source)] for end in (edge[1], edge[4]))
        edges.append((left, _TETRAD_MARKS[edge[2]], _TETRAD_MARKS[edge[3]], right))
    graph = notations.from_marks(nodes.values(), edges, source, lists_nodes=True)
    latent, selected = ({nodes[name] for name in written if brackets[name] == pair} for pair in ("()", "[]"))
    return replace(graph, latent=graph.latent | latent, selected=frozenset(selected))


def _through_networkx(text: str, source: str, kind: str) -> NamedGraph:
    import networkx as nx

    parse: Callable[[str], Any] = nx.parse_graphml if kind == "GraphML" else lambda gml: nx.parse_gml(gml, label="id")
    try:
        graph = parse(text)
    except (nx.NetworkXError, ParseError, ValueError, KeyError) as error:
        raise InputError(f"{source} cannot be read as {kind}: {error}.") from None
    # networkx keeps a name in `label` or as the id itself, and igraph in `name`.
    names = {node: str(own.get("name", own.get("label", node))) for node, own in graph.nodes(data=True)}
    if len(set(names.values())) < len(names):
        raise InputError(f"Two nodes of {source} have the same name.")
    return replace(notations.from_networkx(nx.relabel_nodes(graph, names), source), lists_nodes=True)


def _model_string(text: str, source: str) -> NamedGraph:
    names = variables_in(text)
    return notations.from_adjacency(names, parse_dag(text, names), source)


def _edge_list(rows: list[list[str]], source: str) -> NamedGraph | None:
    """None without the header of one. As in Tetrad, (L) is latent."""
    rows = [[unguarded(cell.strip()) for cell in row] for row in rows if any(cell.strip() for cell in row)]
    top, ends = next(((top, ends) for top, row in enumerate(rows) if (ends := notations.end_columns(row))), (0, None))
    if ends is None:
        return None
    header = [cell.casefold() for cell in rows[top]]
    body = [row for row in rows[top + 1 :] if not row[0].startswith("#") or len(row) > 1]
    if len(body) == sum(map(bool, header)) and all(sum(map(is_numeric, row)) == len(body) for row in body):
        return None  # a matrix, with variables that are called source and target
    if body and all(any(row[len(header) :]) and row[0].isdigit() for row in body):
        header.insert(0, "")  # R's write.table gives the row numbers no heading
    for row in body:
        if any(row[len(header) :]):
            raise InputError(f"The row {row} of {source} has more cells than the header. Give one edge a row.")
    cells = [dict(zip(header, row, strict=False)) for row in body]
    for row, named in zip(body, cells, strict=True):
        filled = [column for column, cell in named.items() if column and cell]
        isolated = len(row) > 1 and len(filled) == 1 and filled[0] in ends
        if not (isolated or set(ends) <= set(filled)):
            raise InputError(
                f"The row {row} of {source} is no edge. Give its {ends[0]} and its {ends[1]}, or delete it: "
                "a node without edges needs no row."
            )
    latent = {row[end][1:-1] for row in cells for end in ends if re.fullmatch(r"\([^()]+\)", row.get(end, ""))}
    bare = {f"({name})": name for name in latent}
    cells = [{column: bare.get(cell, cell) for column, cell in row.items()} for row in cells]
    return replace(notations.from_edge_rows(cells, ends, source), latent=frozenset(latent))


def _table_graph(rows: list[list[str]], path: Path) -> NamedGraph:
    if edges := _edge_list(rows, str(path)):
        return edges
    try:
        names, cells = read_square(open_table(path))
    except InputError as error:
        raise InputError(
            f"{path} is no edge list, which has the header cause,effect, and no adjacency matrix either: {error}"
        ) from None
    return notations.from_adjacency(names, cells, str(path))


def read_named_graph(path: Path) -> NamedGraph:
    """Any of the formats of docs/graphs.md."""
    source = str(require_file(path))
    if path.suffix.lower() in SPREADSHEETS:
        return _table_graph([[cell_text(cell) for cell in row] for row in sheet_rows(path, None)], path)
    raw = [line.rstrip("\r\n\x1a") for line in read_lines(path)]
    text, lines = "\n".join(raw), [line.strip() for line in raw if line.strip()]
    if not lines:
        raise InputError(f"{path} is empty.")
    if lines[0].casefold() == "graph nodes:":
        return _tetrad_graph(lines, source)
    if lines[0].startswith("<") and "<graphml" in text:
        return _through_networkx(text.strip(), source, "GraphML")
    if is_dot(text):
        return parse_dot(text, source)
    if _GML.search(text):
        return _through_networkx(text, source, "GML")
    # R prints a string as [1] "...".
    if found := re.fullmatch(r'(?:\[1\] (?="))?("?)(\[.*\])\1', "".join(lines)):
        return _model_string(found[2], source)
    if _BARE_EDGE.match(next((line for line in lines if not line.startswith("#")), "")):
        return parse_dot(text, source)
    return _table_graph(split_lines([line for line in raw if line.strip()], path)[1], path)


def read_graph(path: Path) -> tuple[list[str], np.ndarray]:
    """The names of the nodes that are neither latent nor selected on, and their graph, whose row is the cause."""
    graph = read_named_graph(path)
    kept = [index for index, name in enumerate(graph.nodes) if name not in graph.latent | graph.selected]
    hidden = [index for index, name in enumerate(graph.nodes) if name in graph.latent]
    return [graph.nodes[index] for index in kept], projected(graph.matrix, hidden)[np.ix_(kept, kept)]
