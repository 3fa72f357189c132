"""The shuffle control: which sure arrows remain when the rows are dealt out to the conditions at random.

Those arrows come from the pattern of correlations, through colliders, and owe nothing to the experiments.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from causalrates.data.dataset import Block, Dataset, moments_of
from causalrates.errors import InputError, count, listed
from causalrates.inference.fitting import posterior
from causalrates.inference.result import Posterior
from causalrates.numerics.streams import stream
from causalrates.progress import Progress, silent


@dataclass(frozen=True)
class ShuffleControl:
    """The sure arrows as (cause, effect) pairs, by whether they are still sure with shuffled labels."""

    remaining: list[tuple[str, str]]
    lost: list[tuple[str, str]]
    converged: bool

    def __str__(self) -> str:
        total, arrows = len(self.remaining) + len(self.lost), [" → ".join(pair) for pair in self.remaining]
        text = (
            f"With the conditions' labels shuffled, {len(self.remaining):,} of {count(total, 'sure arrow')} stay sure"
        )
        text += f": {listed(arrows)}. Those do not come from the experiments." if arrows else "."
        return text + " The sampler did not converge on the shuffled rows, so there may be more." * (not self.converged)


def shuffled(dataset: Dataset, seed: int) -> Dataset:
    """Each condition keeps its label, its targets and its number of rows. Memory stays flat."""
    statistics, blocks = dataset.statistics, dataset.blocks
    if blocks is None or len(statistics.labels) < 2:
        raise InputError("The shuffle control needs rows in at least two conditions.")

    def dealt() -> Iterator[Block]:
        rng, wanted = stream(seed, "shuffle"), statistics.conditions.rows.astype(np.int64)
        for block in blocks():
            counts = rng.multivariate_hypergeometric(wanted, len(block.values))
            wanted = wanted - counts
            for condition, rows in enumerate(np.split(rng.permutation(len(block.values)), counts.cumsum()[:-1])):
                if len(rows):
                    yield Block(condition, block.values[rows], block.source, block.rows[rows])

    return Dataset(replace(statistics, moments=moments_of(dealt(), len(statistics.labels))), dealt)


def shuffle_control(result: Posterior, seed: int, progress: Progress = silent) -> ShuffleControl:
    """The same analysis again, on rows that have been checked already."""
    again = posterior(
        shuffled(result.dataset, seed),
        means=result.means,
        model=result.model,
        engine=result.engine,
        effort=result.effort,
        prior=result.prior,
        trust_rows=True,
        seed=seed,
        progress=progress,
        required=(known := result.knowledge.as_pairs(result.names))["required"],
        forbidden=known["forbidden"],
    )

    def pairs(arrows: np.ndarray) -> list[tuple[str, str]]:
        return [(result.names[cause], result.names[effect]) for cause, effect in np.argwhere(arrows)]

    before, after = result.sure.to_numpy(), again.sure.to_numpy()
    return ShuffleControl(pairs(before & after), pairs(before & ~after), again.converged)
