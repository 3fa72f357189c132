"""Looks for summary rows where people put them: above the table, below it, and below each group of its rows.

A cheap screen on a few columns comes first, so that a table without any costs little.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from causalrates.data.summaries.arithmetic import Match, SummarisedRows, Tally, last_digit, summaries
from causalrates.data.summaries.labels import Label

NEGLIGIBLE = 1e-5  # rows are set aside only if true rows would look like this more rarely
UNLIKELY = 0.01  # what a single row must reach, to count along with others
LABELLED = 1e-4  # the chance that a true row has a summary's name, and no other row has
EDGE_ROWS = 16  # the most summary rows in one block
GROUP_ROWS = 5000  # the most rows that a subtotal is looked for under
FEWEST_ROWS = 3  # that a summary describes
PROBES = 6  # columns in a screen
Found = dict[int, str]  # the kind of each summary row


def _could_be_rare(tolerance: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """False for coarse cells, such as 0 and 1, which agree with a summary all the time."""
    return np.fmin(2 * tolerance / spread, 1.0).prod(axis=-1) < 5 * UNLIKELY


def _edge_screen(probes: np.ndarray, whole: Tally, most: int) -> np.ndarray:
    """For the top and the bottom, and each size of block, whether a row in it agrees with a summary of the rest."""
    edges = np.stack([probes[:most], probes[::-1][:most]])
    missing = np.isnan(edges)
    centred = np.where(missing, 0.0, edges - whole.mean)
    rows = whole.rows - np.cumsum(~missing, axis=1)
    shift = -np.cumsum(centred, axis=1) / rows
    squares = whole.squares - np.cumsum(centred * centred, axis=1) - rows * shift * shift
    digits = np.where(missing, 1.0, last_digit(edges))
    digit = digits.min(axis=(0, 1))
    expected = list(summaries(rows.astype(float), whole.mean + shift, squares, digit).values())
    # A row that holds the median leaves the median as it was.
    ordered, filled = np.sort(probes, axis=0), (~np.isnan(probes)).sum(axis=0)
    median = ordered[[(filled - 1) // 2, filled // 2], np.arange(len(filled))].mean(axis=0)
    expected.append((median + 0 * shift, np.where(digit < 1, digit, 0.0) + 0 * shift))
    values, slacks = (np.array(part) for part in zip(*expected, strict=True))

    # Most tables end here, on one column. The axes are summary, end, size of block, and row.
    rounding = np.where(missing, np.inf, 0.5 * digits + 1e-9 * abs(edges))
    cells = np.where(missing, 0.0, edges)
    gaps = abs(values[..., 0, None] - cells[:, None, :, 0]) - slacks[..., 0, None]
    kind, end, size, row = np.nonzero((gaps <= rounding[:, None, :, 0]) & np.tri(most, dtype=bool))
    tolerance = slacks[kind, end, size] + rounding[end, row]
    agrees = (abs(values[kind, end, size] - cells[end, row]) <= tolerance).all(axis=1)
    spread = np.maximum(np.sqrt(whole.squares / whole.rows), abs(centred[end, row]))
    hits = agrees & _could_be_rare(tolerance, spread)
    screen = np.zeros((2, most), dtype=bool)
    screen[end[hits], size[hits]] = True
    return screen


def _group_screen(probes: np.ndarray) -> np.ndarray:
    """The rows that agree with the sum or the mean of all the rows above them."""
    missing = np.isnan(probes)
    cells, counts = probes, np.arange(1.0, len(probes))[:, None]
    if missing.any():
        cells, counts = np.where(missing, 0.0, probes), np.cumsum(~missing, axis=0)[:-1]
    sums = np.cumsum(cells, axis=0)[:-1]
    gaps = np.fmin(abs(cells[1:] - sums), abs(cells[1:] - sums / counts))
    gaps[missing[1:]] = 0.0
    spread = abs(cells[1:] - cells[:-1]).mean(axis=0)  # about the SD, and blind to differences between groups
    rows = np.flatnonzero((gaps <= 0.15 * spread).all(axis=1))
    if len(rows):
        digits = np.where(missing[rows + 1], np.inf, last_digit(cells[rows + 1]))
        digit = last_digit(cells[:20]).min(axis=0)
        slack = np.where(digit < 1, 1.2 * digit, 0.0) * np.sqrt(counts[rows]) + 1e-5 * abs(cells[rows + 1])
        agrees = (gaps[rows] <= 0.5 * digits + slack).all(axis=1)
        rows = rows[agrees & _could_be_rare(0.5 * digits, np.maximum(spread, abs(cells[rows + 1] - cells[rows])))]
    return rows + 1


class SummarySearch:
    """`values` holds the first `unbroken` rows of a table and its last ones, and `middle` tallies any between."""

    def __init__(self, values: np.ndarray, labels: Mapping[int, Label], unbroken: int, middle: Tally | None) -> None:
        self.values, self.labels, self.unbroken, self.middle = values, labels, unbroken, middle
        self.found: Found = {}
        self.has_subtotals = False
        tally = Tally.of(values)
        varying = np.flatnonzero(tally.lowest < tally.highest)
        # The fullest columns, but for row numbers.
        varying = varying[(np.diff(values[:8, varying], axis=0) != 1).any(axis=0)]
        self.probes = varying[np.argsort(-tally.rows[varying], kind="stable")[:PROBES]]
        self._probe_columns = values.T[self.probes]

    def _data(self) -> np.ndarray:
        rows = np.arange(len(self.values))
        return np.delete(rows, list(self.found)) if self.found else rows

    def _probed(self, rows: np.ndarray) -> np.ndarray:
        return self._probe_columns.take(rows, axis=1).T

    def _judge(self, row: int, body: SummarisedRows) -> Match | None:
        match, label = body.match(self.values[row]), self.labels.get(row)
        if label is None:
            return match
        if label.is_telling and body.is_roughly(self.values[row], label.kind):
            return Match(label.kind, LABELLED * min(UNLIKELY, match.chance if match else 1.0))
        if match is None:
            return Match(label.kind, 1.0)
        return match._replace(chance=match.chance * UNLIKELY) if label.alone and match.chance < UNLIKELY else match

    def _repeats(self, row: int, match: Match, found: Found) -> bool:
        """A second mean in one block is more likely a true row that ties with the first."""
        return match.kind in found.values() and row not in self.labels

    def _block(self, rows: np.ndarray, body: SummarisedRows) -> tuple[float, Found]:
        """The chance that true rows would all look like summaries. `rows` start with the one next to the data."""
        chance = 1.0
        found: Found = {}
        for row in rows.tolist():
            match = self._judge(row, body)
            if match is None and (~np.isnan(self.values[row])).sum() < 2:
                continue  # such as "n = 40" below the table
            if match is None or (not found and match.chance > UNLIKELY) or self._repeats(row, match, found):
                return 1.0, {}
            chance, found[row] = chance * match.chance, match.kind
        return chance, found

    def _edges(self) -> Found:
        data = self._data()
        most = min(EDGE_ROWS, len(data) - FEWEST_ROWS)
        if most < 1:
            return {}
        probes = self._probed(data)
        middle = None if self.middle is None else Tally(*(part[self.probes] for part in self.middle))
        screen = _edge_screen(probes, Tally.of(probes).joined(middle), most)
        ends = data, data[::-1]
        if self.labels:
            screen |= [[row in self.labels and self.labels[row].alone for row in rows[:most].tolist()] for rows in ends]
        blocks = [
            self._block(ends[end][size::-1], SummarisedRows(self.values[np.sort(ends[end][size + 1 :])], self.middle))
            for end, size in np.argwhere(screen)
        ]
        chance, found = min(blocks, key=lambda block: (block[0], -len(block[1])), default=(1.0, {}))
        return found if chance < NEGLIGIBLE else {}

    def _group_ends(self, data: np.ndarray) -> Iterator[int]:
        """Where in `data` the first subtotal could be. After the first group a short window is tried first."""
        done = FEWEST_ROWS
        if len(data) <= done:
            return
        for size in (300, GROUP_ROWS + 1) if data[0] else (GROUP_ROWS + 1,):
            if done < len(data):
                rows = data[:size]
                ends = set(_group_screen(self._probed(rows)).tolist())
                if self.labels:
                    ends.update([end for end, row in enumerate(rows.tolist()) if row in self.labels][:EDGE_ROWS])
                yield from sorted(end for end in ends if end >= done)
                done = size

    def _group(self, data: np.ndarray) -> tuple[float, Found]:
        """The block of summaries below the first group of `data`, with its chance among all the places it could be."""
        labelled = 0
        for end in self._group_ends(data):
            labelled += data[end] in self.labels
            places = labelled if data[end] in self.labels else end
            body = SummarisedRows(self.values[data[:end]])
            first = body.match(self.values[data[end]])
            if first is None or first.chance * places > 10 * UNLIKELY:
                continue
            chance, found = first.chance * places, {int(data[end]): first.kind}
            for row in data[end + 1 : end + EDGE_ROWS].tolist():
                match = body.match(self.values[row])
                if match is None or (match.chance > UNLIKELY / 10 and row not in self.labels):
                    break
                if self._repeats(row, match, found):
                    break
                chance, found[row] = chance * match.chance, match.kind
            return chance * (UNLIKELY if data[end] in self.labels and labelled == 1 else 1.0), found
        return 1.0, {}

    def _groups(self) -> Found:
        """Subtotals vouch for each other: one that could be chance is certain among several."""
        data = self._data()
        data = data[data < self.unbroken]
        chance = 1.0
        found: Found = {}
        while (block := self._group(data))[1]:
            chance *= block[0]
            found |= block[1]
            data = data[np.searchsorted(data, max(block[1])) + 1 :]
        return found if chance < NEGLIGIBLE else {}

    def _level_counts(self) -> Found:
        """Benchpress starts a categorical table with each column's number of levels, and codes them from 0."""
        counts, codes = self.values[0], self.values[1:]
        if not ((counts >= 2) & (counts % 1 == 0)).all():
            return {}
        tally = Tally.of(codes).joined(self.middle)
        if (codes % 1 > 0).any() or (tally.lowest < 0).any() or (tally.highest >= counts).any():
            return {}
        # In each column, a true row would have to be the one that exceeds the many at the highest level.
        # Columns may move together, so only three of them count.
        at_highest = np.sort((codes == counts - 1).sum(axis=0))[-3:]
        chance = np.prod(1 / (1.0 + at_highest)) / len(self.values)
        from_zero = np.median(tally.lowest) == 0
        return {0: "count of levels"} if from_zero and chance < 10 * NEGLIGIBLE else {}

    def run(self) -> "SummarySearch":
        self.found = {row: label.kind for row, label in self.labels.items() if label.is_proof}
        if len(self.probes) < 2:
            return self
        self.found |= self._level_counts()
        while True:
            if found := self._edges():
                self.found |= found
            elif found := self._groups():
                self.found |= found
                self.has_subtotals = True
            else:
                return self
