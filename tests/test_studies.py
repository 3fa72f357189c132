import dataclasses
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalrates.studies.kind import Outcome
from causalrates.studies.sharding import shard_spans
from causalrates.studies.summary import merge
from causalrates.studies.tally import summarise
from oracles import letters, random_weights
from projects import finish, run, study_of

PAIR = {
    "truth": "S1",
    "w": 0.8,
    "variances": [1.3, 0.7],
    "eta": [0.3],
    "sample_sizes": [1000, 10_000],
    "replicates": 3000,
}


@given(st.integers(0, 1000), st.floats(-1e6, 1e6), st.floats(0.01, 100))
def test_summaries_match_numpy_in_any_grouping(seed, centre, scale):
    values = centre + scale * np.random.default_rng(seed).standard_t(4, 3000)
    bounds = list(range(0, 3001, 500))
    whole, parts = summarise(Outcome(values, centre, scale), bounds), {}
    for first, stop in [(4, 6), (0, 1), (1, 4)]:
        merge(
            parts,
            {0: summarise(Outcome(values[bounds[first] : bounds[stop]], centre, scale), bounds[first : stop + 1])},
        )
    assert (parts[0].mean, parts[0].deviation, parts[0].quantile(0.3)) == (
        whole.mean,
        whole.deviation,
        whole.quantile(0.3),
    )
    assert whole.mean == pytest.approx(values.mean(), abs=1e-8) and whole.deviation == pytest.approx(values.std(ddof=1))
    for share in (0.05, 0.5, 0.95):
        assert whole.quantile(share) == pytest.approx(np.quantile(values, share), abs=0.03 * scale)


def test_shards_and_other_cells_change_no_number():
    one, seven = run(PAIR | {"replicates": 23_456}), run(PAIR | {"replicates": 23_456, "shards": 7})
    assert one.cells.equals(seven.cells) and one.rates.equals(seven.rates)
    assert run(PAIR | {"replicates": 23_456, "eta": [0.1, 0.3]}).rates.iloc[1].equals(one.rates.iloc[0])


def test_the_seed_the_name_and_the_model_each_change_the_stored_statistics():
    studies = [study_of(PAIR), study_of(PAIR, seed=2), study_of(PAIR, name="another"), study_of(PAIR | {"w": 0.7})]
    assert len({str(study.simulation_record()) for study in studies}) == 4
    assert len({finish(study).rates["estimate"].item() for study in studies}) == 4


@given(st.integers(2, 3_000_000), st.integers(2, 3_000_000), st.integers(1, 9))
def test_shards_tile_the_replicates_and_stay_put(before, after, count):
    old, new = (dataclasses.replace(study_of(PAIR), replicates=size, shards=count) for size in (before, after))
    finished = shard_spans(old)
    spans = shard_spans(new, finished)
    assert spans[0][0] == 0 and spans[-1][1] == after and all(a[1] == b[0] for a, b in itertools.pairwise(spans))
    # Jobs on a cluster plan again while shards appear, in any order.
    assert shard_spans(new, finished + spans[::2]) == spans


@pytest.mark.parametrize("truth", ["S1", "S2"])
def test_exponents_lie_within_half_a_percent(truth):
    rates = run(
        PAIR
        | {"truth": truth, "eta": [round(0.1 * k, 1) for k in range(1, 10)], "sample_sizes": [1001, 10_007, 100_003]}
    ).rates
    assert abs(rates["estimate"] / rates["theory"] - 1).max() < 0.005


@pytest.mark.parametrize(
    "changes",
    [
        {"sample_sizes": [33, 101, 1003, 5001]},
        {"truth": "S2", "eta": [0.1], "sample_sizes": [100, 1000, 3000, 10_000, 30_000]},
    ],
)
@pytest.mark.parametrize("seeds", [100, pytest.param(400, marks=pytest.mark.slow)])
def test_standard_errors_cover_at_their_nominal_rate(changes, seeds):
    study = study_of(PAIR | {"replicates": 2000} | changes)
    fits = [finish(dataclasses.replace(study, seed=seed)).rates.iloc[0] for seed in range(seeds)]
    z = np.array([(fit["estimate"] - fit["theory"]) / fit["std_error"] for fit in fits])
    print(f"coverage {np.mean(abs(z) < 1.96):.3f}, mean z {z.mean():.2f}, sd {z.std():.2f}")
    # Three standard errors of a share, and of a standard deviation.
    assert np.mean(abs(z) < 1.96) == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / seeds))
    assert z.std() == pytest.approx(1, abs=3 / np.sqrt(2 * seeds))


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 8))])
def test_fitted_rates_of_random_dags(seed):
    rng, d = np.random.default_rng(seed), 3 + seed % 4
    weights, names = random_weights(rng, d), letters(d)
    edges = [{"cause": names[a], "effect": names[b], "weight": weights[a, b]} for a, b in np.argwhere(weights)]
    conditions = [{"share": 2}] + [{"target": name, "value": 1.5} for name in rng.permutation(names)[: d - 1]]
    spec = {"kind": "graph", "variables": names, "edges": edges, "conditions": conditions}
    rates = run(spec | {"sample_sizes": [10**6, 10**7, 10**8], "replicates": 500}).rates.query("quantity == 'exponent'")
    print(f"largest relative error {abs(rates['estimate'] / rates['theory'] - 1).max():.2g}")
    assert len(rates) > 1 and abs(rates["estimate"] / rates["theory"] - 1).max() < 0.01


def test_known_retention_values():
    models = {
        "1": "[X][Y][Z|X:Y]",
        "2": "[X][Z|X][Y|Z]",
        "5": "[X][Z][Y|X:Z]",
        "9": "[Y][Z][X|Y:Z]",
        "12": "[X][Y|X][Z|X]",
    }
    spec = {"kind": "retention", "models": models, "truths": ["1"], "signal": 0.25, "calibration": "chi2"}
    rates = run(spec | {"sample_sizes": [100], "replicates": 100_000}).rates
    assert list(rates["estimate"]) == pytest.approx([0.95, 0.91, 0.33, 0.33, 0.30], abs=0.01)
