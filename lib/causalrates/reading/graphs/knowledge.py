"""Tetrad's knowledge files."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from causalrates.errors import InputError, listed, suggestion
from causalrates.names import find
from causalrates.reading.delimited import read_lines
from causalrates.reading.tables import require_file

_TIERED = ("addtemporal", "tierstructure")
_PAIRED = {"forbiddirect": "forbidden", "requiredirect": "required"}
_GROUPED = {"forbiddengroup": "forbidden", "requiredgroup": "required"}
_SECTIONS = (*_TIERED, *_PAIRED, *_GROUPED)


@dataclass
class _Tier:
    names: list[str] = field(default_factory=list)
    flags: str = ""  # * forbids edges inside the tier, and - those to any but the next


def _pairs(causes: Sequence[str], effects: Sequence[str]) -> list[list[str]]:
    return [[cause, effect] for cause, effect in product(causes, effects) if cause != effect]


def _forbidden_by(tiers: dict[int, _Tier], backwards_too: bool) -> Iterator[list[str]]:
    for (number, tier), (other_number, other) in product(sorted(tiers.items()), repeat=2):
        inside = number == other_number and "*" in tier.flags
        too_far = other_number > number + 1 and "-" in tier.flags
        if inside or too_far or (backwards_too and other_number < number):
            yield from _pairs(tier.names, other.names)


def _words(text: str, by_commas: bool) -> list[str]:
    spaced = text if by_commas else " ".join(text.split())
    cells = next(csv.reader([spaced], delimiter="," if by_commas else " ", skipinitialspace=True), [])
    return [unquote(cell.strip()) for cell in cells if cell.strip()]


def _meant(word: str, columns: Sequence[str], where: str) -> list[str]:
    """The columns that a name or a pattern such as X* stands for. Tetrad writes a space in a name as a period."""
    if not columns:
        return [word]
    for spellings in (columns, [column.replace(" ", ".") for column in columns]):
        if (index := find(word, spellings)) is not None:
            return [columns[index]]
    pattern = re.compile(".*".join(map(re.escape, word.split("*"))))
    if matching := [column for column in columns if pattern.fullmatch(column)]:
        return matching
    raise InputError(f"{where} has {word!r}, which matches no column of the data. {suggestion(word, columns)}")


def read_knowledge(path: Path, columns: Sequence[str] = ()) -> dict[str, list[list[str]]]:
    """The `tiers`, `forbidden` and `required` of an analysis. Names and wildcards are matched to the `columns`."""
    found: dict[str, list[list[str]]] = {"forbidden": [], "required": []}
    structures: list[dict[int, _Tier]] = [{}]  # addtemporal's tiers, and then those of each tierstructure
    section, by_commas = None, False
    causes: list[str] | None = None  # a group's first line, while its second is to come
    for number, line in enumerate(map(str.strip, read_lines(require_file(path))), start=1):
        where, (first, rest) = f"Line {number} of {path}", [*line.split(maxsplit=1), "", ""][:2]
        by_commas |= first.casefold() == "/knowledge" and "comma" in rest.casefold()
        if not line.strip("\x1a") or line.startswith(("/", "#")):
            continue
        if causes is None and (line.casefold() in _SECTIONS or first.casefold() == "tierstructure"):
            section = first.casefold()
            structures += [{}] if section == "tierstructure" else []
            continue
        label = re.fullmatch(r"(\d+)([*-]*)", first) if section in _TIERED else None
        words = _words(rest if label else line, by_commas)
        if not (label or section in _GROUPED or (section in _PAIRED and len(words) == 2)):
            raise InputError(
                f"{where}, {line!r}, is not Tetrad knowledge: under addtemporal write a tier's number and its "
                "names, and under forbiddirect or requiredirect one pair a line."
            )
        meant = [_meant(word, columns, where) for word in words]
        names = [name for each in meant for name in each]
        if label:
            tier = structures[0 if section == "addtemporal" else -1].setdefault(int(label[1]), _Tier())
            tier.names += names
            tier.flags += label[2]
        elif section in _PAIRED:
            found[_PAIRED[section]] += _pairs(*meant)
        elif causes is None:
            causes = names
        else:
            found[_GROUPED[str(section)]] += _pairs(causes, names)
            causes = None
    if section is None:
        raise InputError(f"{path} has none of the sections of Tetrad knowledge: {listed(_SECTIONS)}.")
    if causes is not None:
        raise InputError(f"The last group of {path} lacks its second line, the effects of {listed(causes)}.")
    by_tiers = [pair for index, tiers in enumerate(structures) for pair in _forbidden_by(tiers, index > 0)]
    tiers = [tier.names for _, tier in sorted(structures[0].items())]
    return {"tiers": tiers, "forbidden": by_tiers + found["forbidden"], "required": found["required"]}
