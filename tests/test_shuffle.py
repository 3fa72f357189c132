import numpy as np
import pytest

from causalrates import InputError, analyse, posterior
from causalrates.analysis.shuffle import shuffled
from oracles import frame_of

# a → c ← b is a collider, which any rows show; only the experiment on d directs d → e.
WEIGHTS = np.zeros((5, 5))
WEIGHTS[0, 2] = WEIGHTS[1, 2] = WEIGHTS[3, 4] = 1


@pytest.fixture
def result(rng):
    return posterior(frame_of(rng, WEIGHTS, [(2000, {}), (1000, {3: 1.0})], spread=2.0), "target")


def test_arrows_that_owe_nothing_to_the_experiments_remain(result):
    found = analyse(result, shuffle=True)
    assert found.shuffle.remaining == [("a", "c"), ("b", "c")] and found.shuffle.lost == [("d", "e")]
    assert "2 of 3 sure arrows stay sure: a → c, b → c" in repr(found)


def test_shuffling_keeps_every_row_and_the_sizes_of_the_conditions(result):
    mixed = shuffled(result.dataset, 1)
    before, after = (np.vstack([block.values for block in data.blocks()]) for data in (result.dataset, mixed))
    assert np.array_equal(np.sort(before, axis=0), np.sort(after, axis=0))
    assert list(mixed.statistics.conditions.rows) == [2000, 1000]
    assert np.ptp(mixed.statistics.conditions.means[:, 3]) < 4 * before[:, 3].std() * np.sqrt(1 / 2000 + 1 / 1000)


def test_one_condition_cannot_be_shuffled(rng):
    with pytest.raises(InputError, match="at least two conditions"):
        analyse(posterior(frame_of(rng, WEIGHTS, [(50, {})]), "target"), shuffle=True)
