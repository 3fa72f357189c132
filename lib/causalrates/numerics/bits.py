"""Tables indexed by parent set. A node's own bit is left out of its index, which halves them."""

from causalrates.numerics.jit import helper


@helper
def without_bit(mask: int, node: int) -> int:
    """The column of a set in the table of a node that it does not hold."""
    below = (1 << node) - 1
    return (mask & below) | (mask >> 1 & ~below)


@helper
def with_gap(column: int, node: int) -> int:
    """The set that a column of a node's table stands for."""
    below = (1 << node) - 1
    return (column & below) | (column & ~below) << 1


@helper
def size_of(mask: int) -> int:
    size = 0
    while mask:
        mask &= mask - 1
        size += 1
    return size


@helper
def lowest_node(mask: int) -> int:
    """Of a set that is not empty."""
    return size_of((mask & -mask) - 1)
