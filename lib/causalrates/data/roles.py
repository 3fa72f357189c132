"""Which column of a table is a variable, a covariate, a target list, a condition label or an indicator."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from causalrates.data.covariates import declared
from causalrates.data.tables import Chunk, Selection, Table
from causalrates.data.values import numbers
from causalrates.errors import InputError, listed, suggestion
from causalrates.names import find

_NAMELESS = re.compile(r"|Unnamed: \d+|__index_level_\d+__")


class Adjusted(NamedTuple):
    position: int
    name: str
    kind: str | None  # "factor" or "numeric", where that is known before the cells are read


@dataclass(frozen=True)
class Roles:
    variables: dict[str, int]  # by name, the position of each column to analyse
    unchosen: dict[str, int]  # columns that were neither chosen nor ignored
    others: list[str]  # all that is named but not analysed, which may still have been a target
    indicators: dict[str, int]  # Benchpress's 0/1 columns, by the variable that each marks as a target
    target: int | None
    condition: int | None
    covariates: list[Adjusted]
    nameless: int  # the number of filled columns without a header


def _position(name: str, header: Sequence[str], table: Table, purpose: str) -> int:
    index = find(name, header)
    if index is None:
        raise InputError(f"There is no column {name!r} ({purpose}) in {table.source}. {suggestion(name, header)}")
    return index


def _is_binary(table: Table, first: Chunk, position: int) -> bool:
    """A few rows may hold totals or counts of levels. If they are no such thing, they are refused later."""
    values, text = numbers(first.columns[position], table.notation._replace(missing=()))
    others = len(text) + (~np.isin(values[~np.isnan(values)], (0, 1))).sum()
    return bool(others <= min(len(values) // 10, 12))


def _indicators(table: Table, first: Chunk, selection: Selection) -> dict[int, int]:
    """From the position of each indicator to that of its variable, by the names that the table itself gives them."""
    named = {*(selection.columns or ()), *selection.rename, *selection.adjust, selection.target, selection.condition}
    earlier: dict[str, int] = {}
    marked: dict[int, int] = {}
    for position, name in enumerate(table.header):
        if _NAMELESS.fullmatch(name):
            continue
        # pandas renames a repeated `a` to `a.1`.
        stem = name if name in earlier or name in named else name.removesuffix(".1")
        if stem in earlier and earlier[stem] not in marked.values() and _is_binary(table, first, position):
            marked[position] = earlier[stem]
        elif name in earlier and earlier[name] not in marked.values() and _is_binary(table, first, earlier[name]):
            marked[earlier[name]] = position  # the indicator came first
            earlier[name] = position
        else:
            earlier.setdefault(name, position)
    return marked


def _covariates(
    table: Table, header: Sequence[str], selection: Selection, target: int | None, condition: int | None
) -> list[Adjusted]:
    covariates: list[Adjusted] = []
    for entry in selection.adjust:
        name, kind = (entry, None) if entry in header else declared(entry)
        position = _position(name, header, table, "to adjust for")
        if position == target or position in {find(chosen, header) for chosen in selection.columns or ()}:
            role = "the column of targets" if position == target else "a variable to analyse"
            raise InputError(f"{name} cannot be both a covariate and {role}.")
        if any(position == earlier.position for earlier in covariates):
            raise InputError(f"{name} is given twice to --adjust (adjust=).")
        holds_levels = position == condition or position in table.factors
        covariates.append(Adjusted(position, header[position], kind or ("factor" if holds_levels else None)))
    return covariates


def _candidates(table: Table, header: Sequence[str], taken: Collection[int | None]) -> dict[str, int]:
    candidates: dict[str, int] = {}
    for position, name in enumerate(header):
        if position in taken or _NAMELESS.fullmatch(name):
            continue
        if candidates.setdefault(name, position) != position:
            raise InputError(
                f"Two columns of {table.source} are called {name!r}. A name may be repeated only by a 0/1 "
                "column that marks interventions on it."
            )
    return candidates


def _variables(table: Table, candidates: dict[str, int], selection: Selection) -> dict[str, int]:
    if selection.columns is None:
        aside = {*table.annotations, *table.unreadable}
        return {name: position for name, position in candidates.items() if position not in aside}
    known = list(candidates)
    chosen = [known[_position(name, known, table, "to analyse")] for name in selection.columns]
    if len(set(chosen)) < len(chosen):
        raise InputError(f"A column is chosen twice among {listed(chosen)}.")
    return {name: candidates[name] for name in chosen}


def _is_filled(table: Table, first: Chunk, position: int) -> bool:
    values, text = numbers(first.columns[position], table.notation)
    return bool(len(text) or not np.isnan(values).all())


def assign_roles(table: Table, first: Chunk, selection: Selection) -> Roles:
    marked = _indicators(table, first, selection)
    header = list(table.header)
    for old, new in selection.rename.items():
        if old not in table.unread:
            header[_position(old, table.header, table, "to rename")] = new
    ignored = {find(name, header) for name in selection.ignore}
    # An indicator follows its variable. It is left out only under a name of its own, such as `a.1`.
    indicators = {
        header[variable]: position
        for position, variable in marked.items()
        if position not in ignored or table.header[position] == table.header[variable]
    }
    header = ["" if position in marked else name for position, name in enumerate(header)]
    target, condition = (
        None if name is None else _position(name, header, table, purpose)
        for name, purpose in ((selection.target, "for the targets"), (selection.condition, "for the conditions"))
    )
    covariates = _covariates(table, header, selection, target, condition)
    design = {target, condition, *(covariate.position for covariate in covariates)}
    taken = {*design, *marked, *(find(name, header) for name in selection.ignore)}
    candidates = _candidates(table, header, taken)
    variables = _variables(table, candidates, selection)
    for position in table.unreadable.keys() & {*design, *variables.values()}:
        kind = table.unreadable[position]
        raise InputError(
            f"Column {header[position]!r} of {table.source} holds {kind}, which is neither numbers nor text."
        )

    unnamed = [position for position, name in enumerate(header) if position not in taken and _NAMELESS.fullmatch(name)]
    unchosen = {name: position for name, position in candidates.items() if name not in variables}
    unchosen |= {f"(column {position + 1})": position for position in unnamed}
    no_target = {target, condition, *unnamed, *marked, *variables.values()}
    others = [name for position, name in enumerate(header) if position not in no_target]
    others += [selection.rename.get(name, name) for name in table.unread]
    nameless = sum(_is_filled(table, first, position) for position in unnamed)
    return Roles(variables, unchosen, others, indicators, target, condition, covariates, nameless)


def match_columns(names: Sequence[str], first_source: str, table: Table, roles: Roles) -> list[int]:
    """The positions in this table of the variables that the first table has."""
    own = list(roles.variables)
    found = [find(name, own) for name in names]
    lacking = [name for name, index in zip(names, found, strict=True) if index is None]
    extra = [name for index, name in enumerate(own) if index not in found]
    if lacking or extra or len(own) != len(names):
        differences = [f"{verb} {listed(which)}" for verb, which in (("lacks", lacking), ("adds", extra)) if which]
        raise InputError(
            f"The files must have the same columns, but beside {first_source}, {table.source} "
            f"{' and '.join(differences) or 'merges two names'}. Choose the shared ones with --columns."
        )
    return [roles.variables[own[index]] for index in found if index is not None]
