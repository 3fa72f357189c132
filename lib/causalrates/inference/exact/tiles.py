"""How a pass of the sum over DAGs is laid out, so that it works on whole vectors in the processor's nearest cache.

A set of nodes is split into its `own` low bits and a block of high bits. Each of its terms adds some low nodes, which
gives the term's row; some of the block's first three free nodes, which gives its lane in a vector; and some of the
other free nodes, which gives its tile. The product Π −A_j over the added nodes has a factor for each of the three.
"""

from typing import NamedTuple

import numpy as np

from causalrates.inference.exact.scaled import NOTHING, split_all
from causalrates.numerics.bits import without_bit
from causalrates.numerics.jit import kernel, lean
from causalrates.numerics.vectors import WIDTH, aligned

MOST_LOW_BITS = 8  # a tile then takes 32 kB
LANE_BITS = WIDTH.bit_length() - 1


class Workspace(NamedTuple):
    """Each number is a mantissa and a shift. A pair is an own with a row, which is one of its supersets."""

    first_pairs: np.ndarray  # by own
    pairs: np.ndarray  # where the row starts, the pair without its last added node, and that node's place in `factors`
    factors: np.ndarray  # by node and own: A_j
    factor_shifts: np.ndarray
    of_pair: np.ndarray  # by pair: the product over the low nodes
    pair_shifts: np.ndarray
    of_lane: np.ndarray  # by own and lane: the product over the lane's nodes
    lane_shifts: np.ndarray
    of_tile: np.ndarray  # by own: the product over the nodes of the tile at hand
    tile_shifts: np.ndarray
    lane_sets: np.ndarray  # by lane, the nodes that it adds
    values: np.ndarray  # the tile at hand, by row and lane
    scales: np.ndarray


def high_bits(variables: int) -> int:
    """There are 2 ** high_bits blocks."""
    return variables - _low_bits.py_func(variables)


@lean
def _low_bits(variables: int) -> int:
    return min(MOST_LOW_BITS, max(variables - LANE_BITS, 0))


@kernel
def workspace(variables: int) -> Workspace:
    low = _low_bits(variables)
    owns = 1 << low
    first_pairs, pairs = np.zeros(owns + 1, np.uint16), np.zeros((3, 3**low), np.uint16)
    for own in range(owns):
        first, size = np.int64(first_pairs[own]), 1
        pairs[0, first] = own * WIDTH
        for node in range(low):
            if not own >> node & 1:
                for lacking in range(first, first + size):
                    pairs[0, lacking + size] = pairs[0, lacking] + (WIDTH << node)
                    pairs[1, lacking + size] = lacking
                    pairs[2, lacking + size] = node * owns + without_bit(own, node)
                size *= 2
        first_pairs[own + 1] = first + size
    return Workspace(
        first_pairs,
        pairs,
        aligned(variables * owns),
        aligned(variables * owns).view(np.int64),
        aligned(3**low),
        aligned(3**low).view(np.int64),
        aligned(owns * WIDTH),
        aligned(owns * WIDTH).view(np.int64),
        aligned(owns),
        aligned(owns).view(np.int64),
        aligned(WIDTH).view(np.int64),
        aligned(owns * WIDTH),
        aligned(owns * WIDTH).view(np.int64),
    )


@lean
def _double_lanes(space: Workspace, lanes: int, node: int) -> None:
    owns = len(space.of_tile)
    for lane in range(lanes):
        space.lane_sets[lanes + lane] = space.lane_sets[lane] | 1 << node
        for own in range(owns):
            old, factor = np.uint64(own * WIDTH + lane), np.uint64(node * owns + own)
            space.of_lane[old + np.uint64(lanes)] = -space.of_lane[old] * space.factors[factor]
            space.lane_shifts[old + np.uint64(lanes)] = space.lane_shifts[old] + space.factor_shifts[factor]


@lean
def open_block(log_subset_sums: np.ndarray, scale: np.ndarray, base: int, space: Workspace) -> tuple[int, int]:
    """Work out what the tiles of the block at `base` share.

    Returns the number of lanes, which is 0 if the block plays no part, and the set of the nodes that give tiles.
    """
    owns, top = len(space.of_tile), NOTHING
    for own in range(owns):
        top = max(top, scale[np.uint64(base + own)])
    if top == NOTHING:
        return 0, 0
    for at in range(owns * WIDTH):  # lanes that stay unused add nothing
        space.of_lane[at], space.lane_shifts[at] = 1.0, 8 * NOTHING if at % WIDTH else 0
    lanes, tile_nodes = np.int64(1), 0
    for node in range(len(log_subset_sums)):
        if base >> node & 1:
            continue
        is_low, column = 1 << node < owns, without_bit(base, node)
        logs = log_subset_sums[node, column : column + (owns // 2 if is_low else owns)]
        split_all(logs, space.factors[node * owns :], space.factor_shifts[node * owns :])
        if lanes == WIDTH:
            tile_nodes |= 1 << node
        elif not is_low:
            _double_lanes(space, lanes, node)
            lanes *= 2
    for own in range(owns):
        if scale[base + own] != NOTHING:
            first = space.first_pairs[own]
            space.of_pair[first], space.pair_shifts[first] = 1.0, 0
            for pair in range(np.uint64(first + 1), np.uint64(space.first_pairs[own + 1])):
                lacking, factor = space.pairs[1, pair], space.pairs[2, pair]
                space.of_pair[pair] = -space.of_pair[lacking] * space.factors[factor]
                space.pair_shifts[pair] = space.pair_shifts[lacking] + space.factor_shifts[factor]
    return int(lanes), tile_nodes


@lean
def open_tile(values: np.ndarray, scale: np.ndarray, base: int, tile: int, space: Workspace, unused: int) -> None:
    """Copy in the tile that adds these nodes. Sets that play no part get the scale `unused`."""
    owns, node = len(space.of_tile), 0
    for own in range(owns):
        space.of_tile[own], space.tile_shifts[own] = 1.0, 0
    while tile >> node:
        if tile >> node & 1:
            for own in range(owns):
                space.of_tile[own] *= -space.factors[np.uint64(node * owns + own)]
                space.tile_shifts[own] += space.factor_shifts[np.uint64(node * owns + own)]
        node += 1
    for lane in range(WIDTH):
        first = base | tile | space.lane_sets[lane]
        for row in range(owns):
            source, at = np.uint64(first + row), np.uint64(row * WIDTH + lane)
            space.values[at] = values[source]
            space.scales[at] = unused if scale[source] == NOTHING else scale[source]


@lean
def close_tile(values: np.ndarray, base: int, tile: int, lanes: int, space: Workspace) -> None:
    """Copy the tile back."""
    for lane in range(lanes):
        first = base | tile | space.lane_sets[lane]
        for row in range(len(space.of_tile)):
            values[np.uint64(first + row)] = space.values[np.uint64(row * WIDTH + lane)]
