import numpy as np
import pytest
from scipy.stats import ks_2samp

from causalrates import Intervention, LinearModel, bivariate
from causalrates.models.sampling import draw_mixture, draw_moments, draw_scatter, unpack
from causalrates.numerics.streams import stream
from oracles import letters, random_weights, rows

REPLICATES = 20_000
WEIGHTS = {"S1": np.array([[0, 0], [0.8, 0]]), "S2": np.array([[0, 0.8], [0, 0]]), "S3": np.zeros((2, 2))}
VARIANCES = np.array([1.3, 0.7])


def assert_same_law(first, second):
    """Entry by entry, and along random directions and products, which see the joint law."""
    first, second = first.reshape(len(first), -1), second.reshape(len(second), -1)
    directions = np.random.default_rng(5).normal(size=(first.shape[1], 3))

    def views(values):
        mixed = values @ directions
        return np.column_stack([values, mixed, mixed[:, 0] * mixed[:, 1]]).T

    for a, b in zip(views(first), views(second), strict=True):
        if np.ptp(b) < 1e-9:
            assert np.allclose(a, b[0], atol=1e-9)
        else:
            assert ks_2samp(a, b).pvalue > 1e-5  # about 700 comparisons in all


def sums(table):
    return np.stack([(table[..., a] * table[..., b]).sum(-1) for a, b in ((0, 0), (1, 1), (0, 1))], axis=-1)


@pytest.mark.parametrize("truth", WEIGHTS)
@pytest.mark.parametrize(("n", "m"), [(0, 0), (0, 1), (1, 0), (1, 2), (2, 1), (2, 2), (3, 7), (40, 25)])
def test_two_variables_match_rows(rng, truth, n, m):
    sx, sy = bivariate.simulate(truth, 0.8, VARIANCES, 1.5, n, m, REPLICATES, 1)
    plain_x = sums(rows(rng, WEIGHTS[truth], n, VARIANCES, replicates=[REPLICATES]))
    plain_y = sums(rows(rng, WEIGHTS[truth], m, VARIANCES, {1: 1.5}, replicates=[REPLICATES]))
    assert_same_law(np.hstack([sx, sy]), np.hstack([plain_x, plain_y]))
    if n == 1:
        assert np.allclose(sx[:, 0] * sx[:, 1], sx[:, 2] ** 2)


def test_the_comparison_can_fail(rng):
    sx, _ = bivariate.simulate("S1", 0.8, VARIANCES, 1.5, 11, 0, REPLICATES, 1)
    with pytest.raises(AssertionError):
        assert_same_law(sx, sums(rows(rng, WEIGHTS["S1"], 10, VARIANCES, replicates=[REPLICATES])))


def test_paths_match_growing_rows(rng):
    n, m = [1, 2, 2, 9], [0, 1, 3, 4]
    sx, sy = bivariate.simulate_paths("S1", 0.8, VARIANCES, 1.5, n, m, REPLICATES, 2)
    x, y = (rows(rng, WEIGHTS["S1"], 9, VARIANCES, set_to, replicates=[REPLICATES]) for set_to in ({}, {1: 1.5}))
    plain = np.stack([np.hstack([sums(x[:, :a]), sums(y[:, :b])]) for a, b in zip(n, m, strict=True)], axis=1)
    assert_same_law(np.concatenate([sx, sy], axis=2).transpose(1, 0, 2), plain)


@pytest.mark.parametrize("n", [1, 2, 3, 12])
@pytest.mark.parametrize("spread", [0.0, 0.7])
def test_many_variables_match_rows(rng, n, spread):
    weights, variances, intercepts = random_weights(rng, 4, 0.8), rng.uniform(0.5, 2, 4), rng.normal(size=4)
    law = LinearModel(tuple(letters(4)), weights, variances, intercepts).law(Intervention({"b": 2.0}, spread))
    plain = rows(rng, weights, n, variances, {1: 2.0}, spread, intercepts, [REPLICATES])
    upper = (slice(None), *np.triu_indices(4))
    assert_same_law(
        unpack(draw_scatter(stream(1), law, n, REPLICATES))[upper], (plain.transpose(0, 2, 1) @ plain)[upper]
    )
    means, scatters = draw_moments(stream(2), law, n, REPLICATES)
    centred = plain - plain.mean(axis=1, keepdims=True)
    expected = np.hstack([plain.mean(axis=1), (centred.transpose(0, 2, 1) @ centred)[upper]])
    assert_same_law(np.hstack([means, scatters[upper]]), expected)


@pytest.mark.parametrize("n", [1, 2, 15])
def test_mixtures_match_rows(rng, n):
    parts, shares = [random_weights(rng, 3, 0.7, 1, 2) for _ in range(3)], [0.6, 0.3, 0.1]
    laws = [LinearModel(tuple("abc"), weights, np.ones(3)).law() for weights in parts]
    candidates = np.array([rows(rng, weights, n, replicates=[REPLICATES]) for weights in parts])
    plain = np.take_along_axis(candidates, rng.choice(3, (1, REPLICATES, n, 1), p=shares), axis=0)[0]
    assert_same_law(unpack(draw_mixture(stream(3), laws, shares, n, REPLICATES)), plain.transpose(0, 2, 1) @ plain)


def test_a_seed_fixes_the_draws():
    first, again, other = (bivariate.simulate("S2", 1, [1, 1], 1, 10, 10, 300, seed)[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.isin(first, other).any()
