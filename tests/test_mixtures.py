"""Confidence sets of mixtures: the fit against a plain search, and coverage through the chain."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from causalrates import InputError, mixture_set
from causalrates.confidence import mixture_tests as tests
from causalrates.confidence.mixture_fit import COMPLETE, MixtureLikelihood
from causalrates.figures.style import render
from causalrates.graphs.dags import parse_dag
from causalrates.studies.drawing import draw
from paper_studies import finish_from_rows
from projects import study_of

MODELS = {
    "empty": "[X][Y][Z]",
    "xy": "[X][Y|X][Z]",
    "xz": "[X][Y][Z|X]",
    "m1": "[X][Y][Z|X:Y]",
    "m2": "[X][Z|X][Y|Z]",
    "m5": "[X][Z][Y|X:Z]",
    "m6": "[X][Y|X][Z|Y]",
    "full": "[X][Y|X][Z|X:Y]",
}
DAGS = {name: parse_dag(text, "XYZ") for name, text in MODELS.items()}


def mixed_rows(rng, size, weight=0.3):
    """Model 1, with a share of model 5."""
    (x, y, z), second = rng.normal(size=(3, size)), rng.random(size) < weight
    return np.column_stack([x, y + second * (1.2 * x - z), z + ~second * (x + 0.8 * y)])


def searched(rows, dags, extra):
    """The penalised log likelihood's maximum and its weight, by quasi-Newton steps on densities from SciPy."""

    def covariance(dag, free):
        weights = np.zeros((3, 3))
        weights[dag] = free[3 : 3 + dag.sum()]
        effects = np.linalg.inv(np.eye(3) - weights)
        return effects.T * np.exp(free[:3]) @ effects

    def loss(free):
        weight = 1 / (1 + np.exp(-free[12]))
        first, second = (covariance(dag, own) for dag, own in zip(dags, (free[:6], free[6:12]), strict=True))
        logs = [stats.multivariate_normal.logpdf(rows, cov=each) for each in (first, second)]
        penalty = sum(np.linalg.slogdet(each)[1] + np.trace(np.linalg.solve(each, extra)) for each in (first, second))
        return penalty / 2 - np.logaddexp(np.log(1 - weight) + logs[0], np.log(weight) + logs[1]).sum()

    starts = np.random.default_rng(0).normal(scale=0.3, size=(3, 13))
    fits = (optimize.minimize(loss, start, method="L-BFGS-B", bounds=[(-5, 5)] * 13) for start in starts)
    best = min(fits, key=lambda fit: fit.fun)
    return -best.fun, 1 / (1 + np.exp(-best.x[12]))


def test_the_statistic_matches_a_plain_search(rng):
    rows, pair = mixed_rows(rng, 700), (DAGS["m1"], DAGS["m5"])
    rows /= np.sqrt((rows**2).mean(axis=0))
    likelihood = MixtureLikelihood(rows, 0.1)
    extra = likelihood.extra_row[[[1, 4, 5], [4, 2, 6], [5, 6, 3]]]
    (top, _), (reached, weight) = searched(rows, (COMPLETE, COMPLETE), extra), searched(rows, pair, extra)
    assert likelihood.ratio(*pair) == pytest.approx((2 * (top - reached), weight), abs=0.01)


def test_the_kurtosis_statistic_matches_its_definition(rng):
    rows = mixed_rows(rng, 50)
    white, unit = rows @ np.linalg.inv(np.linalg.cholesky(rows.T @ rows / 50)).T, np.eye(3)
    cumulants = [
        white[:, [a, b, c, d]].prod(axis=1).mean()
        - (unit[a, b] * unit[c, d] + unit[a, c] * unit[b, d] + unit[a, d] * unit[b, c])
        for a, b, c, d in np.ndindex(3, 3, 3, 3)
    ]
    assert tests.kurtosis_statistics(rows[None])[0] == pytest.approx(50 / 24 * np.square(cumulants).sum())


@pytest.mark.parametrize("centred", [False, True])
def test_a_single_dag_has_a_uniform_p_value(rng, centred):
    x, y, z = rng.normal(size=(3, 3000, 30))
    tables, dags = np.stack([x, y, z + x - 2 * y], axis=-1), [DAGS["m1"], DAGS["full"]]
    tables = tables - centred * tables.mean(axis=1, keepdims=True)
    by_covariance, gaussian = tests.covariance_p_values(tables, dags, centred), tests.gaussian_p_values(tables, centred)
    for p_values in tests.single_p_values(dags, by_covariance, gaussian):
        # Kolmogorov's bound at 0.001 for two samples, since the law of the kurtosis is itself drawn.
        assert stats.kstest(p_values, "uniform").statistic < 1.95 * np.sqrt(1 / 3000 + 1 / tests.NULL_DRAWS)


def test_units_and_origins_change_nothing(rng):
    frame = pd.DataFrame(mixed_rows(rng, 400), columns=list("XYZ"))
    plain, rescaled = (mixture_set(each).tested for each in (frame, frame * [1e-6, 1, 1e5] + [0, 1e4, -3]))
    plain, rescaled = (each.sort_values(["first", "second"]) for each in (plain, rescaled))
    assert len(plain) == 77 and rescaled["p_value"].to_numpy() == pytest.approx(plain["p_value"].to_numpy(), abs=0.01)


def test_gaussian_rows_keep_a_single_dag_and_mixed_rows_their_pair(rng):
    assert mixture_set(pd.DataFrame(mixed_rows(rng, 500, 0), columns=list("XYZ")), 0.999).single_dag_fits
    found = mixture_set(pd.DataFrame(mixed_rows(rng, 2000), columns=list("XYZ")), 0.999)
    sparsest = found.table.query("edges == edges.min()")
    assert not found.single_dag_fits and len(sparsest) == 1
    assert set(sparsest.iloc[0][["first", "second"]]) == {"[X][Y][Z|X:Y]", "[X][Y|X:Z][Z]"}


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda frame: frame.head(20), {}, "100 to 100,000 rows"),
        (lambda frame: frame[["X", "Y"]], {}, "three variables"),
        (lambda frame: frame.assign(Z=frame["X"] - frame["Y"]), {}, "collinear"),
        (lambda frame: frame, {"level": 95}, "level"),
        (lambda frame: frame, {"least_weight": 0}, "least_weight"),
        (lambda frame: frame, {"means": "auto"}, "means"),
        (lambda frame: frame, {"calibration": "exact"}, "calibration"),
        (lambda frame: frame, {"adjust": ["X"]}, "covariates"),
    ],
)
def test_bad_input_is_refused(rng, change, options, message):
    with pytest.raises(InputError, match=message):
        mixture_set(change(pd.DataFrame(mixed_rows(rng, 100), columns=list("XYZ"))), **options)


def coverage(truths, replicates, **settings):
    """The least coverage of the guarded set and of the χ² one, on a seed that played no part in choosing the guard."""
    given = {"kind": "mixture", "models": MODELS, "truths": truths, "replicates": replicates, **settings}
    study = finish_from_rows(study_of(given, seed=77))
    rates = study.rates
    guarded, plain = (rates[rates["outcome"] == f"{name}:" + rates["truth"]] for name in ("guarded", "chi2"))
    print(f"{len(guarded)} cells: guarded {guarded['estimate'].min():.3f} at least, {guarded['estimate'].mean():.3f}")
    print(f"on average; chi2 {plain['estimate'].min():.3f} at least, {plain['estimate'].mean():.3f} on average")
    print(guarded.nsmallest(4, "estimate").to_string())
    assert guarded["estimate"].min() > 0.95 - 3 * np.sqrt(0.95 * 0.05 / replicates)
    return study, plain["estimate"].min()


def test_the_guard_is_needed_where_the_components_are_equal():
    study, plain = coverage(["empty+empty"], 400, sample_sizes=[200], signal=0)
    assert plain < 0.95 - 3 * np.sqrt(0.95 * 0.05 / 400)
    assert render(lambda: draw(study), {"font_size": 8, "dpi": 50}).png


def test_a_tight_component_keeps_its_dag():
    coverage(["empty+m2", "m1+m5"], 100, sample_sizes=[200], signal=[3, 30], weight=0.2)


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "least"), [(100, 0.3), (300, 0.1)])
def test_coverage_over_pairs_signals_and_weights(rows, least):
    pairs = ["m1+m1", "m1+m2", "m1+m5", "m2+m6", "m1+full", "xy+xz", "xy+m1", "m2+empty", "empty+xy"]
    coverage(pairs, 200, sample_sizes=[rows], signal=[0, 0.5, 1, 3, 30], weight=[least, 0.5])


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "replicates"), [(10_000, 150), (100_000, 40)])
def test_coverage_on_many_rows(rows, replicates):
    # The fourth moments tell the components apart from a signal of about n^−¼.
    coverage(["m1+m5", "xy+xy"], replicates, sample_sizes=[rows], signal=[0, 1.5 * rows**-0.25])


def test_a_study_can_grow():
    given = {"kind": "mixture", "models": MODELS, "truths": ["m1+m5"], "sample_sizes": [100], "replicates": 50}
    study = study_of(given)
    few, many = (study.kind.simulate(study.settings, study.cells[0], study.block(0, stop)) for stop in (7, 50))
    assert np.array_equal(few, many[:7])
