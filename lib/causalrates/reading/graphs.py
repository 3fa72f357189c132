"""Known graphs and background knowledge, in other tools' formats."""

import re
from itertools import permutations
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from causalrates.errors import InputError
from causalrates.graphs.dags import parse_dag, variables_in
from causalrates.graphs.knowledge import edge_matrix
from causalrates.reading.delimited import read_lines, split_lines
from causalrates.reading.matrices import Matrix, read_square
from causalrates.reading.tables import SPREADSHEETS, open_table, require_file
from causalrates.storage.spreadsheets import unguarded


def _tetrad_graph(lines: list[str], path: Path) -> Matrix:
    names = [unquote(name.strip()) for name in re.split("[;,]", "".join(lines[1:2])) if name.strip()]
    pairs = []
    for line in lines[3:]:
        if line.endswith(":"):  # the next section
            break
        edge = re.match(r"(?:\d+\.\s+)?(\S+)\s+(-->|---)\s+(\S+)", line)
        if edge is None:
            raise InputError(f"{line!r} in {path} is not an edge such as '1. a --> b' or '2. a --- b'.")
        pair = unquote(edge[1]), unquote(edge[3])
        pairs += [pair, pair[::-1]] if edge[2] == "---" else [pair]
    return names, edge_matrix(pairs, names, str(path))


def _edge_list(rows: list[list[str]], path: Path) -> Matrix | None:
    for top, row in enumerate(rows):
        header = [cell.strip().casefold() for cell in row]
        for ends in (("cause", "effect"), ("from", "to")):
            if set(ends) <= set(header):
                if "probability" in header:
                    raise InputError(f"{path} holds probabilities. A known graph lists only the edges that exist.")
                cells = [dict(zip(header, map(str.strip, each), strict=False)) for each in rows[top + 1 :]]
                pairs = [[unguarded(each[end]) for end in ends if each.get(end)] for each in cells]
                names = list(dict.fromkeys(name for pair in pairs for name in pair))
                return names, edge_matrix(filter(None, pairs), names, str(path))
    return None


def read_graph(path: Path) -> Matrix:
    """A Tetrad graph, a model string, a list with the columns cause and effect, or an adjacency matrix."""
    if require_file(path).suffix.lower() not in SPREADSHEETS:
        lines = [line.strip("\r\n") for line in read_lines(path) if line.strip()]
        if lines and lines[0].strip().casefold() == "graph nodes:":
            return _tetrad_graph([line.strip() for line in lines], path)
        if lines and lines[0].lstrip().startswith("["):
            names = list(variables_in("".join(lines)))
            return names, parse_dag("".join(lines), names)
        if edges := _edge_list(split_lines(lines, path)[1], path):
            return edges
    names, matrix = read_square(open_table(path))
    return names, np.nan_to_num(matrix) != 0


def read_knowledge(path: Path) -> dict[str, list[list[str]]]:
    """Tetrad's format, as the `tiers`, `forbidden` and `required` of an analysis."""
    sections = {"addtemporal": "tiers", "forbiddirect": "forbidden", "requiredirect": "required"}
    found: dict[str, list[list[str]]] = {key: [] for key in sections.values()}
    tiers: dict[int, list[str]] = {}
    section = None
    for number, line in enumerate(read_lines(require_file(path)), start=1):
        words = [unquote(word) for word in line.split()]
        if not words or words[0].startswith(("/", "#")):
            continue
        if len(words) == 1 and words[0].casefold() in sections:
            section = sections[words[0].casefold()]
        elif section == "tiers" and (tier := re.fullmatch(r"(\d+)(\*?)", words[0])):
            tiers.setdefault(int(tier[1]), []).extend(words[1:])
            found["forbidden"] += [list(pair) for pair in permutations(words[1:], 2) if tier[2]]
        elif section in ("forbidden", "required") and len(words) == 2:
            found[section].append(words)
        else:
            raise InputError(
                f"Line {number} of {path}, {line.strip()!r}, is not Tetrad knowledge: under addtemporal write a "
                "tier's number and its names, and under forbiddirect or requiredirect one pair a line."
            )
    if section is None:
        raise InputError(f"{path} has none of the sections of Tetrad knowledge: {', '.join(sections)}.")
    return found | {"tiers": [tiers[tier] for tier in sorted(tiers)]}
