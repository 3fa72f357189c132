"""Sorts the rows of a chunk into conditions, each with its set of targets."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from causalrates.data.roles import Roles
from causalrates.data.tables import Chunk, Table
from causalrates.data.values import labels, named_targets, numbers
from causalrates.errors import InputError, suggestion


def targets_in(cell: str, names: Sequence[str], roles: Roles, place: str) -> frozenset[int]:
    known = [*names, *roles.unchosen]
    targets = named_targets(cell, known, roles.control)
    if targets is None:
        parts = (part.strip() for part in re.split("[+,;]", cell))
        wrong = next((part for part in parts if named_targets(part, known, roles.control) is None), cell)
        raise InputError(
            f"Unknown target {wrong!r} in {place}. A target is the name of a variable, and is left empty for an "
            f"observational row. {suggestion(wrong, names)} If it labels a control, give it to --control (control=)."
        )
    for target in targets:
        if target >= len(names):
            raise InputError(
                f"{known[target]} is a target in {place}, but is not among the chosen columns. The intervention "
                "may move the other variables, so choose it too, or leave those rows out."
            )
    return frozenset(targets)


def split_rows(
    table: Table, chunk: Chunk, roles: Roles, names: Sequence[str]
) -> Iterator[tuple[str | None, frozenset[int], np.ndarray | slice]]:
    """The label (None without a condition column), targets and rows of each condition in the chunk."""
    sources: list[tuple[list[str], np.ndarray, int]] = []
    if roles.target is not None:
        sources.append((*labels(chunk.columns[roles.target]), roles.target))
    for name, position in roles.indicators.items():
        values, text = numbers(chunk.columns[position], table.decimal)
        for row in [*text, *np.flatnonzero(~np.isnan(values) & (values != 0) & (values != 1))]:
            raise InputError(f"The indicator in {table.place(position, chunk.rows[row])} must be 0 or 1.")
        sources.append((["", name], (values == 1).astype(int), position))
    everywhere = (
        targets_in(table.targets, names, roles, f"the targets of {table.source}") if table.targets else frozenset()
    )
    if not sources and roles.condition is None:
        yield None, everywhere, slice(None)
        return
    named = None if roles.condition is None else labels(chunk.columns[roles.condition])
    groups = np.zeros(len(chunk.rows), dtype=np.int64) if named is None else named[1].astype(np.int64)
    for cells, codes, _ in sources:
        groups = np.unique(groups * len(cells) + codes, return_inverse=True)[1]
    order = np.argsort(groups, kind="stable")
    for rows in sorted(np.split(order, np.flatnonzero(np.diff(groups[order])) + 1), key=lambda rows: rows[0]):
        targets, first = everywhere, rows[0]
        for cells, codes, position in sources:
            targets |= targets_in(cells[codes[first]], names, roles, table.place(position, chunk.rows[first]))
        yield None if named is None else named[0][named[1][first]], targets, rows
