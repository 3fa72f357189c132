"""The words with which people label a summary row."""

import re
from typing import NamedTuple

_WORDS = {
    "sum": r"(grand |sub-?)?totals?|sum|summe|gesamt|somme|suma",
    "standard error": r"s\.?e\.?m?|std\.? ?err(or)?|standard error",
    "mean": r"mean|average|avg|mittelwert|moyenne",
    "SD": r"s\.?d|std|st(d|and)?\.? ?dev|standard deviation",
    "variance": r"var|variance",
    "count": r"count|^n(?=\W*$)",
    "minimum": r"min|minimum",
    "maximum": r"max|maximum",
    "median": r"median|50%",
    "lower quartile": r"q1|25%|1st qu",
    "upper quartile": r"q3|75%|3rd qu",
    "summary": r"cv|rsd|ci|iqr|range|mode|skew(ness)?|kurtosis|(5|10|90|95|99)%",
}
_KINDS = {kind: re.compile(rf"(?<![^\W_])(?:{words})(?![^\W_])") for kind, words in _WORDS.items()}
_ANY = re.compile(rf"(?<![^\W_])(?:{'|'.join(_WORDS.values())})(?![^\W_])", re.MULTILINE)
_TOTAL = re.compile(r"(grand )?totals?\W*(\(.*\))?")


class Label(NamedTuple):
    text: str
    kind: str
    alone: bool  # no other row has it
    among_levels: bool  # other words recur in its column, so it may be a level too, such as the rating "average"

    @property
    def is_telling(self) -> bool:
        return self.alone and not self.among_levels

    @property
    def is_proof(self) -> bool:
        return self.alone and bool(_TOTAL.fullmatch(self.text.lower()))


def summary_kinds(cells: list[str]) -> dict[int, str]:
    """For each cell that names a summary, its kind.

    >>> summary_kinds(["s1", "Group A mean", "Std. Dev.", "summer"])
    {1: 'mean', 2: 'SD'}
    """
    if not _ANY.search("\n".join(cells).lower()):
        return {}
    named = {index: cell.lower() for index, cell in enumerate(cells) if _ANY.search(cell.lower())}
    kinds = {index: [kind for kind, words in _KINDS.items() if words.search(cell)] for index, cell in named.items()}
    return {index: found[0] for index, found in kinds.items() if found}
