"""What a target cell says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from causalrates.data.tables import CellError
from causalrates.data.values import MISSING
from causalrates.errors import suggestion
from causalrates.names import find, plain

_CONTROLS = ("control", "ctrl", "non-targeting", "non_targeting", "nontargeting", "ntc", "unperturbed", "untreated")
NO_TARGET = (*MISSING, *_CONTROLS, "0", "obs", "observation", "observational", "observed")
_SEPARATOR = re.compile("[+,;]")
MOST_TARGETS = 500  # in one cell; longer text is no list of targets


def _letters(text: str) -> str:
    return plain(text).replace(" ", "")


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """`*` stands for any text within one target."""
    choices = ["[^+,;]*".join(map(re.escape, _letters(pattern).split("*"))) for pattern in patterns]
    return re.compile("|".join(choices) if choices else "(?!)")


class TargetNames:
    """The names that a target cell may hold, among which are the 20,000 genes of a screen.

    >>> known = TargetNames(["b", "CD4+"], control=["NT_*"])
    >>> known.within("CD4+ + B"), known.within("b+ctrl"), known.within("nt_7"), known.within("z")
    (['CD4+', 'b'], ['b'], [], None)
    """

    def __init__(self, names: Iterable[str], control: Sequence[str] = (), unmeasured: Sequence[str] = ()) -> None:
        self.names = list(dict.fromkeys(names))
        self._alike: defaultdict[str, list[str]] = defaultdict(list)
        for name in self.names:
            self._alike[_letters(name)].append(name)
        self._control, self._unmeasured = _any_of(control), _any_of(unmeasured)

    def _single(self, part: str) -> list[str] | None:
        letters = _letters(part)
        alike = self._alike.get(letters, [])
        if (index := find(part, alike)) is not None:
            return [alike[index]]
        if letters in NO_TARGET or self._control.fullmatch(letters):
            return []
        return [part.strip()] if not alike and self._unmeasured.fullmatch(letters) else None

    def within(self, cell: str) -> list[str] | None:
        """The targets in a cell, or None if it holds anything else. Names may themselves hold + or a comma."""
        if (whole := self._single(cell)) is not None:
            return whole
        ends = [*(separator.start() for separator in _SEPARATOR.finditer(cell)), len(cell)]
        if len(ends) > MOST_TARGETS:
            return None
        # From the right: the targets in the rest of the cell, for each place at which a name could start.
        rests: dict[int, list[str]] = {len(cell) + 1: []}
        for start in reversed([0, *(end + 1 for end in ends[:-1])]):
            for after in list(rests):  # the longest name first
                if (first := self._single(cell[start : after - 1])) is not None:
                    rests[start] = first + rests[after]
                    break
        return rests.get(0)

    def read(self, cell: str, place: str) -> list[str]:
        targets = self.within(cell)
        if targets is None:
            wrong = next((part.strip() for part in _SEPARATOR.split(cell) if self._single(part) is None), cell)
            raise CellError(
                f"Unknown target {wrong!r} in {place}. A target is the name of a column, and is left empty for an "
                f"observational row. {suggestion(wrong, self.names)} Give a control's label to --control (control=), "
                "and a target without a column to --unmeasured (unmeasured=)."
            )
        return targets
