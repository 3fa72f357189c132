"""Meek's (1995) rules on a partly directed graph of any size. A set of nodes is the bits of a Python integer."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from causalrates.graphs.dags import Edge


def members(nodes: int) -> Iterator[int]:
    """
    >>> list(members(0b1010))
    [1, 3]
    """
    while nodes:
        lowest = nodes & -nodes
        yield lowest.bit_length() - 1
        nodes ^= lowest


def _sets(matrix: np.ndarray) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(matrix, axis=1, bitorder="little")]


@dataclass
class Pattern:
    """For each node: its parents, its children, its neighbours along undirected `lines`, and all three together."""

    parents: list[int]
    children: list[int]
    lines: list[int]
    adjacent: list[int]

    @classmethod
    def of(cls, graph: np.ndarray) -> "Pattern":
        """From a boolean matrix in which an undirected edge stands in both directions."""
        arrows = graph & ~graph.T
        return cls(_sets(arrows.T), _sets(arrows), _sets(graph & graph.T), _sets(graph | graph.T))

    def matrix(self) -> np.ndarray:
        size, width = len(self.lines), (len(self.lines) + 7) // 8
        rows = (children | lines for children, lines in zip(self.children, self.lines, strict=True))
        octets = np.frombuffer(b"".join(row.to_bytes(width, "little") for row in rows), np.uint8)
        return np.unpackbits(octets.reshape(size, width), axis=1, count=size, bitorder="little").view(bool)

    def copy(self) -> "Pattern":
        return Pattern(self.parents.copy(), self.children.copy(), self.lines.copy(), self.adjacent)

    def lines_at(self, nodes: Iterable[int]) -> list[Edge]:
        return [(node, other) for node in nodes for other in members(self.lines[node])]

    def is_compelled(self, a: int, b: int) -> bool:
        """Whether one of the four rules turns a - b into a -> b."""
        if self.parents[a] & ~self.adjacent[b] or self.children[a] & self.parents[b]:
            return True
        into_b = self.lines[a] & self.parents[b]
        if any(into_b & ~self.adjacent[node] & ~(1 << node) for node in members(into_b)):
            return True
        apart_from_b = self.lines[a] & ~self.adjacent[b] & ~(1 << b)
        return any(self.parents[node] & apart_from_b for node in members(self.adjacent[a] & self.parents[b]))

    def drop_line(self, a: int, b: int) -> None:
        """The pair stays adjacent, but no rule will direct it."""
        self.lines[a] &= ~(1 << b)
        self.lines[b] &= ~(1 << a)

    def _point(self, cause: int, effect: int) -> list[Edge]:
        """Returns the lines at which a rule may now apply."""
        self.drop_line(cause, effect)
        self.children[cause] |= 1 << effect
        self.parents[effect] |= 1 << cause
        return self.lines_at([cause, effect, *members(self.lines[cause] & self.adjacent[effect])])

    def close(self, lines: Iterable[Edge]) -> list[Edge]:
        """Apply the rules at these lines, and wherever that leads. Returns the new arrows."""
        waiting, arrows = deque(lines), []
        while waiting:
            line = waiting.popleft()
            for a, b in (line, line[::-1]):
                if self.lines[a] >> b & 1 and self.is_compelled(a, b):
                    arrows.append((a, b))
                    waiting += self._point(a, b)
        return arrows

    def direct(self, arrows: Iterable[Edge]) -> list[Edge]:
        """Turn these lines into arrows. Returns the further arrows that follow."""
        return self.close([line for arrow in arrows for line in self._point(*arrow)])

    def completions(self) -> Iterator["Pattern"]:
        """Each way to direct all the lines. The first points from earlier to later nodes where it can."""
        waiting: list[tuple[Pattern, list[Edge]]] = [(self, [])]
        while waiting:
            earlier, choice = waiting.pop()
            pattern = earlier.copy()
            pattern.direct(choice)
            node = next((node for node, lines in enumerate(pattern.lines) if lines), None)
            if node is None:
                yield pattern
            else:
                other = next(members(pattern.lines[node]))
                waiting += [(pattern, [(other, node)]), (pattern, [(node, other)])]
