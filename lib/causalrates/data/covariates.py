"""The columns that every variable is adjusted for: numbers as they are, and levels as 0/1 columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from causalrates.data.tables import CellError, Chunk, Table
from causalrates.data.values import labels, numbers
from causalrates.errors import InputError

MOST_LEVELS = 200  # of all the factors together; each is a column of every condition's scatter matrix
# Whole numbers are levels if they are this few and recur this often. Levels fit any trend, at a small cost.
FEW_CODES, ROWS_PER_CODE = 20, 4
_DECLARED = re.compile(r"(?i)(factor|numeric)\((.+)\)")
_NAMES_A_GROUP = re.compile(
    r"(?i)(.*[\W_])?(batch|plate|site|cent(er|re)|lab|lane|run|block|group|gemgroup|cohort|donor|subject|patient"
    r"|animal|cage|litter|rep|replicate|session|operator|machine|cluster|id|code)([\W_]?(id|no|number))?"
)
_WORDS_THAT_ARE_LEVELS = ("none", "-")  # as in none, low and high; or in + and -


def declared(entry: str) -> tuple[str, str | None]:
    """The column that an entry of `adjust` names, and its kind if that is given.

    >>> declared("factor(day)"), declared("age")
    (('day', 'factor'), ('age', None))
    """
    match = _DECLARED.fullmatch(entry.strip())
    return (match[2].strip(), match[1].lower()) if match else (entry, None)


def _cells(table: Table, chunk: Chunk, position: int) -> tuple[np.ndarray, list[str], np.ndarray]:
    """A column's numbers, its distinct words, and which word each row holds (-1 for none)."""
    column = chunk.columns[position]
    values, text = numbers(column, table.notation)
    held = np.full(len(values), -1)
    if isinstance(column, np.ndarray) or not np.isnan(values).any():
        return values, [], held
    cells, codes = labels(column)
    levels = set(_WORDS_THAT_ARE_LEVELS) - {code.casefold() for code in table.notation.missing}
    worded = np.isin(codes, [code for code, cell in enumerate(cells) if cell.casefold() in levels])
    worded[text] = True
    used, held[worded] = np.unique(codes[worded], return_inverse=True)
    return values, [cells[code] for code in used], held


@dataclass(frozen=True)
class Covariate:
    name: str
    levels: dict[float | str, str] | None  # from each number or lower-case word to its label; None for a quantity

    @property
    def columns(self) -> list[str]:
        return [self.name] if self.levels is None else [f"{self.name}={label}" for label in self.levels.values()]

    def read(self, table: Table, chunk: Chunk, position: int) -> np.ndarray:
        """A row for each of `columns`, with NaN where the cell is missing."""
        values, words, held = _cells(table, chunk, position)
        if self.levels is None:
            for row in np.flatnonzero(abs(values) > 1e150):
                raise CellError(f"The value in {table.place(position, chunk.rows[row])} is infinite or too large.")
            return values[None]
        dummies = np.empty((len(self.levels), len(values)))
        for index, level in enumerate(self.levels):
            spellings = [code for code, word in enumerate(words) if word.casefold() == level]
            dummies[index] = np.isin(held, spellings) if isinstance(level, str) else values == level
        dummies[:, ~dummies.any(axis=0)] = np.nan
        return dummies


@dataclass
class Survey:
    """What a covariate holds over all the tables, so that its levels depend on no order of rows."""

    name: str
    kind: str | None
    rows: int = 0
    whole: bool = True
    codes: set[float] = field(default_factory=set)
    words: dict[str, str] = field(default_factory=dict)
    first_word: str = ""  # and its place, for messages

    def add(self, table: Table, chunk: Chunk, position: int) -> None:
        values, words, held = _cells(table, chunk, position)
        distinct = np.unique(values[~np.isnan(values)])
        self.rows += int((~np.isnan(values) | (held >= 0)).sum())
        self.whole &= bool((distinct == distinct.round()).all())
        if len(self.codes) <= MOST_LEVELS:
            self.codes.update(distinct[: MOST_LEVELS + 1].tolist())
        for code, word in enumerate(words):
            self.words[word.casefold()] = min(word, self.words.get(word.casefold(), word))
            if not self.first_word and word.casefold() not in _WORDS_THAT_ARE_LEVELS:
                self.first_word = f"{word!r} in {table.place(position, chunk.rows[np.argmax(held == code)])}"
            if len(self.words) > MOST_LEVELS:
                raise _too_many_levels([self.name])

    def _looks_like_codes(self) -> bool:
        few = len(self.codes) <= FEW_CODES and self.rows >= ROWS_PER_CODE * len(self.codes)
        return self.whole and (few or bool(_NAMES_A_GROUP.fullmatch(self.name)))

    def covariate(self) -> Covariate:
        is_factor = self.kind == "factor" or (self.kind is None and (not self.codes or self._looks_like_codes()))
        if self.first_word and not is_factor:
            raise CellError(
                f"{self.first_word} is not a number. Correct the cell, or adjust for factor({self.name}) if the "
                "column holds levels."
            )
        if not is_factor or not (self.codes or self.words):
            return Covariate(self.name, None)
        levels: dict[float | str, str] = {code: f"{code:.15g}" for code in sorted(self.codes)}
        if self.first_word or not self.codes:  # among numbers alone, a dash marks a missing cell
            levels |= dict(sorted(self.words.items()))
        return Covariate(self.name, levels)


def _too_many_levels(names: Iterable[str]) -> InputError:
    return InputError(
        f"There are more than {MOST_LEVELS} levels in {' and '.join(names)}, which is the limit of --adjust (adjust=). "
        "Merge some levels, or write numeric(NAME) for a column that holds a quantity."
    )


def covariates_of(surveys: Sequence[Survey]) -> list[Covariate]:
    covariates = [survey.covariate() for survey in surveys]
    if sum(len(covariate.levels or ()) for covariate in covariates) > MOST_LEVELS:
        raise _too_many_levels(covariate.name for covariate in covariates if covariate.levels)
    return covariates


def informative(covariates: Sequence[Covariate], varies: np.ndarray) -> tuple[list[int], list[str]]:
    """The covariates' columns that vary, less each factor's first level; and the covariates that have none."""
    kept, constant, start = [], [], 0
    for covariate in covariates:
        stop = start + len(covariate.columns)
        own = [column for column in range(start, stop) if varies[column]]
        kept += own if covariate.levels is None else own[1:]
        if not own:
            constant.append(covariate.name)
        start = stop
    return kept, constant
