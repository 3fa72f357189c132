"""Which column of a table is a variable, a target list, a condition label or an indicator."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causalrates.data.covariates import declared
from causalrates.data.tables import Chunk, Selection, Table
from causalrates.data.values import numbers
from causalrates.errors import InputError, listed, suggestion
from causalrates.names import find

_NAMELESS = re.compile(r"|Unnamed: \d+|__index_level_\d+__")


@dataclass(frozen=True)
class Roles:
    variables: dict[str, int]  # by name, the position of each column to analyse
    unchosen: dict[str, int]  # columns that were neither chosen nor ignored
    indicators: dict[str, int]  # Benchpress's 0/1 columns, by the variable that each marks as a target
    target: int | None
    condition: int | None
    nameless: int  # the number of filled columns without a header
    covariates: list[tuple[int, str, str | None]]  # the position and name of each, and its kind if that is known
    control: Sequence[str]  # more labels that mean no target


def _position(name: str, header: Sequence[str], table: Table, purpose: str) -> int:
    index = find(name, header)
    if index is None:
        raise InputError(f"There is no column {name!r} ({purpose}) in {table.source}. {suggestion(name, header)}")
    return index


def _is_binary(chunk: Chunk, position: int, decimal: str) -> bool:
    values, text = numbers(chunk.columns[position], decimal)
    return not len(text) and bool(np.isin(values[~np.isnan(values)], (0, 1)).all())


def assign_roles(table: Table, first: Chunk, selection: Selection) -> Roles:
    header = list(table.header)
    for old, new in selection.rename.items():
        header[_position(old, table.header, table, "to rename")] = new
    target, condition = (
        None if name is None else _position(name, header, table, purpose)
        for name, purpose in ((selection.target, "for the targets"), (selection.condition, "for the conditions"))
    )
    covariates: list[tuple[int, str, str | None]] = []
    for entry in selection.adjust:
        name, kind = (entry, None) if entry in header else declared(entry)
        position = _position(name, header, table, "to adjust for")
        if position == target or find(name, selection.columns or ()) is not None:
            role = "the column of targets" if position == target else "a variable to analyse"
            raise InputError(f"{name} cannot be both a covariate and {role}.")
        if any(position == earlier for earlier, _, _ in covariates):
            raise InputError(f"{name} is given twice to --adjust (adjust=).")
        holds_levels = position == condition or position in table.factors
        covariates.append((position, header[position], kind or ("factor" if holds_levels else None)))
    taken = {target, condition, *(position for position, _, _ in covariates)} | {
        find(name, header) for name in selection.ignore
    }
    candidates: dict[str, int] = {}
    indicators: dict[str, int] = {}
    unnamed: dict[str, int] = {}
    nameless = 0
    for position, name in enumerate(header):
        if position in taken:
            continue
        # pandas renames a repeated `a` to `a.1`.
        stem = name if name in candidates or name in (selection.columns or ()) else name.removesuffix(".1")
        if _NAMELESS.fullmatch(name):
            values, text = numbers(first.columns[position], table.decimal)
            nameless += bool(len(text) or not np.isnan(values).all())
            unnamed[f"(column {position + 1})"] = position
        elif stem in candidates and stem not in indicators and _is_binary(first, position, table.decimal):
            indicators[stem] = position
        elif name in candidates:
            raise InputError(
                f"Two columns of {table.source} are called {name!r}. A name may be repeated only by a 0/1 "
                "column that marks interventions on it."
            )
        else:
            candidates[name] = position
    variables = dict(candidates)
    if selection.columns is not None:
        known = list(candidates)
        chosen = [known[_position(name, known, table, "to analyse")] for name in selection.columns]
        if len(set(chosen)) < len(chosen):
            raise InputError(f"A column is chosen twice among {listed(chosen)}.")
        variables = {name: candidates[name] for name in chosen}
    unchosen = {name: position for name, position in candidates.items() if name not in variables}
    return Roles(variables, unchosen | unnamed, indicators, target, condition, nameless, covariates, selection.control)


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
