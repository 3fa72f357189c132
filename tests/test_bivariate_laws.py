"""The law of the log odds at a finite size, and the slope under S3 that rests on it."""

import numpy as np
import pandas as pd
import pytest

from causalrates import bivariate
from causalrates.studies.kinds.bivariate.fit import log_odds_at_nodes, predicted_median
from causalrates.studies.kinds.bivariate.settings import BivariateSettings
from oracles import rows
from projects import run

S3 = {"truth": "S3", "variances": [1.3, 0.7], "eta": [0.5], "sample_sizes": [10, 100, 1000, 10**4, 10**6]}


@pytest.mark.parametrize(("truth", "w"), [("S1", 0.8), ("S2", 0.5), ("S3", 0.0)])
@pytest.mark.parametrize(("n", "m"), [(1, 9), (6, 0), (0, 4), (12, 1)])
def test_the_nodes_give_the_law_of_plain_rows(rng, truth, w, n, m):
    weights, repeats = np.array([[0, w * (truth == "S2")], [w * (truth == "S1"), 0]]), 20_000
    tables = rows(rng, weights, n * repeats), rows(rng, weights, m * repeats, set_to={1: 1.5})
    sx, sy = (
        (table[:, [0, 1, 0]] * table[:, [0, 1, 1]]).reshape(repeats, size, 3).sum(axis=1)
        for table, size in zip(tables, (n, m), strict=True)
    )
    simulated = bivariate.log_odds_against(truth, sx, sy, n, m)
    for share in (0.1, 0.5, 0.9):
        quantile = np.quantile(log_odds_at_nodes(BivariateSettings(truth, (10,), w), n, m), share)
        assert np.mean(simulated <= quantile) == pytest.approx(share, abs=4 * 0.5 / np.sqrt(repeats))


def test_the_median_has_its_predicted_term_in_one_over_n():
    settings = BivariateSettings("S3", (10,), variances=(1.3, 0.7))

    def bend(size):
        return predicted_median(settings, size // 2, size // 2) + np.log(size) / 2

    odds = bivariate.log_odds_against("S3", *bivariate.simulate("S3", 0, [1.3, 0.7], 1.5, 50, 50, 10**6, 1), 50, 50)
    # The median of a million has a standard error of 0.0005, and the term is a hundred times that.
    assert np.median(odds) == pytest.approx(predicted_median(settings, 50, 50), abs=0.002)
    assert abs(bend(100) - bend(10**10)) > 0.05
    assert 1000 * (bend(1000) - bend(10**10)) == pytest.approx(4000 * (bend(4000) - bend(10**10)), rel=0.1)


def slopes(changes):
    """Over 400 seeds: how far each fit is from −½, and its predicted bias, both in standard errors."""
    fits = pd.concat(run(S3 | {"replicates": 2000} | changes, seed).rates for seed in range(2000, 2400))
    z, bias = (fits["estimate"] + 0.5) / fits["std_error"], fits["predicted_bias"] / fits["std_error"]
    print(f"coverage {np.mean(abs(z) < 1.96):.4f}, mean z {z.mean():.3f}, sd {z.std():.3f}, bias {bias.mean():.3f}")
    assert np.mean(abs(z) < 1.96) == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / 400))
    return z, bias


def test_intervals_of_the_slope_under_s3_cover():
    # The mean is the sharper check: a bias that costs 3% of coverage moves it by ten standard errors.
    assert abs(slopes({})[0].mean()) < 3 / np.sqrt(400)


@pytest.mark.slow
def test_close_sizes_keep_no_more_bias_than_is_allowed():
    z, bias = slopes({"eta": [1], "sample_sizes": [10, 30, 100, 300, 1000, 3000, 10**4, 10**5]})
    assert abs(bias.mean()) <= 0.1 and abs((z - bias).mean()) < 3 / np.sqrt(400)


@pytest.mark.slow
def test_they_still_cover_when_no_size_is_large_enough():
    z, bias = slopes({"eta": [0.1], "variances": [4, 0.3], "replicates": 20_000})
    assert abs(bias.mean()) > 0.3 and abs((z - bias).mean()) < 3 / np.sqrt(400)
