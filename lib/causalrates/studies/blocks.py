"""Replicates come in fixed blocks, each with its own random stream. Changing them changes every result."""

from collections.abc import Iterator

# (first replicate, block size): small at first, so that small studies can be split into shards too.
_TIERS = ((1_000_000, 50_000), (10_000, 10_000), (0, 500))
_BATCH_NUMBERS = 400_000


def next_boundary(position: int) -> int:
    """The first block boundary beyond a position.

    >>> next_boundary(0), next_boundary(9_999), next_boundary(10_000)
    (500, 10000, 20000)
    """
    size = next(size for start, size in _TIERS if position >= start)
    return (position // size + 1) * size


def batches(first: int, stop: int, width: int) -> Iterator[list[int]]:
    """The block boundaries from `first` to `stop`, in runs that are held in memory at once."""
    run = [first]
    while run[-1] < stop:
        following = min(next_boundary(run[-1]), stop)
        if len(run) > 1 and (following - run[0]) * width > _BATCH_NUMBERS:
            yield run
            run = run[-1:]
        run.append(following)
    yield run
