"""Runs the checks, sets wild rows aside, and words what it found."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from causalrates.data.checks.excerpt import Excerpt, distinct_counts, excerpt_of
from causalrates.data.checks.order import drifting, row_counters
from causalrates.data.checks.repeats import repeated_share
from causalrates.data.checks.wild import RowDistances, Rule, far_cells, strangest_cell
from causalrates.data.dataset import Block, Dataset, moments_of
from causalrates.errors import InputError, count, listed

MOST_ROUNDS = 6  # one wild row can hide a milder one, which the next round finds
MOST_NAMED = 5
OVERRULE = "If the rows are right as they are, add --trust-rows (trust_rows=True)."


def _named(dataset: Dataset, block: Block, row: int) -> str:
    node = strangest_cell(dataset.statistics, block, row)
    return f"row {block.rows[row]} of {block.source} ({dataset.statistics.names[node]} = {block.values[row, node]:.6g})"


def _without(dataset: Dataset, rule: Rule | None, named: list[str]) -> Dataset:
    """The same object if the rule finds no row. The first few rows that it finds are added to `named`."""
    blocks, statistics = dataset.blocks, dataset.statistics
    if rule is None or blocks is None:
        return dataset
    lost = np.zeros(len(statistics.labels))
    for block in blocks():
        wild = np.flatnonzero(rule(block))
        lost[block.condition] += len(wild)
        named += [_named(dataset, block, row) for row in wild[: MOST_NAMED - len(named)]]
    if not lost.any():
        return dataset
    way_on = (
        f"See {listed(named)}. If a value is a code for missing cells, give it with --missing (missing=). {OVERRULE}"
    )
    for label in compress(statistics.labels, 2 * lost > statistics.conditions.rows):
        raise InputError(f"Most rows of the condition {label!r} hold a value far from all others. {way_on}")

    def kept() -> Iterator[Block]:
        for block in blocks():
            tame = ~rule(block)
            if tame.any():
                yield block._replace(values=block.values.T[:, tame].T, rows=block.rows[tame])

    left = replace(statistics, moments=moments_of(kept(), len(lost)))
    before, after = (each.conditions.scatters.sum(axis=0).diagonal() > 0 for each in (statistics, left))
    for name in compress(statistics.names, before & ~after):
        raise InputError(f"{name} varies only in rows that lie far from all others. {way_on}")
    return Dataset(left, kept)


def _sorted_variables(dataset: Dataset, excerpt: Excerpt) -> list[np.ndarray]:
    return [np.sort(table[: len(dataset.statistics.names)]) for table in excerpt.tables]


def _trimmed(dataset: Dataset, ordered: list[np.ndarray], gross_only: bool, named: list[str]) -> Dataset:
    for _ in range(MOST_ROUNDS):
        if (rule := RowDistances(dataset, ordered).rule(gross_only)) is None:
            break
        dataset = _without(dataset, rule, named)
    return dataset


def _noted(dataset: Dataset, tamed: Dataset, named: list[str]) -> Dataset:
    if not (lost := dataset.statistics.rows - tamed.statistics.rows):
        return tamed
    more = f" and {lost - len(named):,} more" if lost > len(named) else ""
    rows = ", ".join(named) + more
    return tamed.noting(f"{count(lost, 'wild row')} set aside, far from the rest of the same condition: {rows}.")


def _without_wild_rows(dataset: Dataset, excerpt: Excerpt, ordered: list[np.ndarray]) -> tuple[Dataset, Excerpt]:
    named_cells: list[str] = []
    without_cells = _without(dataset, far_cells(dataset.statistics, ordered), named_cells)
    tamed = _trimmed(without_cells, ordered, False, named := list(named_cells))
    if tamed is not without_cells and RowDistances(tamed, ordered).has_long_tails():
        # Long tails are measurements and carry signal, so only rows that could decide an edge alone go.
        tamed = _trimmed(without_cells, ordered, True, named := named_cells)
    return (dataset, excerpt) if tamed is dataset else (_noted(dataset, tamed, named), excerpt_of(tamed))


def _two_valued(dataset: Dataset, ordered: list[np.ndarray]) -> list[str]:
    names, targeted = dataset.statistics.names, dataset.statistics.targets.any(axis=0)
    coarse = np.all([distinct_counts(table) <= 2 for table in ordered], axis=0) & ~targeted
    return [
        names[node]
        for node in np.flatnonzero(coarse & (dataset.statistics.rows >= 10))
        if len(np.unique(np.concatenate([table[node] for table in ordered]))) == 2
    ]


def without_far_cells(dataset: Dataset) -> Dataset:
    """Only the check that judges each column alone. It must come before any cell is imputed from the others."""
    named: list[str] = []
    tamed = _without(dataset, far_cells(dataset.statistics, _sorted_variables(dataset, excerpt_of(dataset))), named)
    return _noted(dataset, tamed, named)


def checked_rows(dataset: Dataset) -> Dataset:
    """The data set without its wild rows, with notes on what was found. Stops where rows are not independent."""
    if dataset.blocks is None:
        return dataset
    excerpt = excerpt_of(dataset)
    ordered = _sorted_variables(dataset, excerpt)
    if counters := row_counters(dataset.statistics, excerpt):
        raise InputError(
            f"The column {counters[0]!r} only counts the rows, in even steps, and is no measurement. Leave it out with "
            f"--ignore (ignore=), or adjust for it with --adjust (adjust=). {OVERRULE}"
        )
    dataset, excerpt = _without_wild_rows(dataset, excerpt, ordered)
    if share := repeated_share(dataset.statistics, excerpt):
        raise InputError(
            f"{share:.0%} of the distinct rows are repeated, value for value, as when a file is given twice. "
            f"Duplicates would count as new evidence, so delete them. {OVERRULE}"
        )
    if columns := drifting(dataset.statistics, excerpt):
        raise InputError(
            f"The rows depend on each other: in {listed(columns, 6)}, each resembles the one before, as in a time "
            "series or in batches that are not declared. Unrelated variables would then look surely joined. Name the "
            "batches with --condition-column (condition=) or --adjust (adjust=), or analyse the changes from row to "
            f"row, or rows far apart. {OVERRULE}"
        )
    if coarse := _two_valued(dataset, ordered):
        dataset = dataset.noting(
            f"Two-valued columns: {listed(coarse)}. The model is linear with normal noise, so edges into them are "
            "approximate."
        )
    return dataset
