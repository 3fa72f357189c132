import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from causalrates import InputError, bivariate
from causalrates.data.statistics import Conditions
from causalrates.scores.prior import Hyperparameters
from causalrates.scores.textbook import score_table
from oracles import rows

LOPSIDED = bivariate.Prior([3, 2, 4, 2.5, 3, 3], 0.7, 2)
positive = st.floats(0.2, 5)


def statistics(table):
    return np.array([[(table[:, 0] ** 2).sum(), (table[:, 1] ** 2).sum(), (table[:, 0] * table[:, 1]).sum()]])


def integrated(effect, cause, shape, prior):
    """One node's evidence by quadrature over its log variance and its weight."""

    def density(w, log_variance):
        variance = np.exp(log_variance)
        residuals = effect - (0 if cause is None else w * cause)
        value = shape * np.log(prior.beta / variance) - prior.beta / variance - float(mp.loggamma(shape))
        value -= (residuals @ residuals / variance + len(effect) * np.log(2 * np.pi * variance)) / 2
        if cause is not None:
            value -= (w * w / (prior.lam * variance) + np.log(2 * np.pi * prior.lam * variance)) / 2
        return np.exp(value)

    if cause is None:
        return np.log(integrate.quad(lambda v: density(0, v), -8, 10, epsabs=0, epsrel=1e-10)[0])
    return np.log(integrate.dblquad(density, -6, 8, -np.inf, np.inf, epsabs=0, epsrel=1e-8)[0])


@pytest.mark.parametrize(("n", "m"), [(6, 0), (0, 5), (4, 3)])
def test_evidence_matches_quadrature(rng, n, m):
    weights = np.array([[0, 0], [0.8, 0]])
    x, y = rows(rng, weights, n), rows(rng, weights, m, set_to={1: 1.5})
    both, a = np.vstack([x, y]), LOPSIDED.alpha
    expected = [
        integrated(both[:, 0], both[:, 1], a[0], LOPSIDED) + integrated(x[:, 1], None, a[1], LOPSIDED),
        integrated(both[:, 0], None, a[2], LOPSIDED) + integrated(x[:, 1], x[:, 0], a[3], LOPSIDED),
        integrated(both[:, 0], None, a[4], LOPSIDED) + integrated(x[:, 1], None, a[5], LOPSIDED),
    ]
    assert bivariate.log_evidence(statistics(x), statistics(y), n, m, LOPSIDED)[0] == pytest.approx(expected, abs=1e-6)


def precise_log_posterior(sx, sy, n, m, prior):
    (x1, x2, x12), (y1, y2, y12) = ([mp.mpf(float(value)) for value in part] for part in (sx, sy))
    beta, lam = mp.mpf(prior.beta), mp.mpf(prior.lam)

    def node(count, shape, own, parent=None, cross=0):
        shape, precision = mp.mpf(shape), 1 / lam + (parent or 0)
        left = 2 * beta + own - cross**2 / precision
        value = shape * mp.log(2 * beta) + mp.loggamma(shape + mp.mpf(count) / 2) - mp.loggamma(shape)
        return value - (shape + mp.mpf(count) / 2) * mp.log(left) - mp.log(lam * precision) / 2

    a = prior.alpha
    logs = [
        node(n + m, a[0], x1 + y1, x2 + y2, x12 + y12) + node(n, a[1], x2),
        node(n + m, a[2], x1 + y1) + node(n, a[3], x2, x1, x12),
        node(n + m, a[4], x1 + y1) + node(n, a[5], x2),
    ]
    return [float(-mp.log(sum(mp.exp(other - own) for other in logs))) for own in logs]


@pytest.mark.parametrize("truth", bivariate.STRUCTURES)
@pytest.mark.parametrize("prior", [bivariate.Prior(), LOPSIDED])
@pytest.mark.parametrize("w", [0.8, 1e-5, 30])
def test_log_posterior_matches_mpmath(truth, prior, w):
    for size in (1, 10, 2000, 10**6, 10**9, 10**12):
        for n in {size, size - 1, size // 2, max(size - 10**6, 0), min(size, 10), 0}:
            sx, sy = bivariate.simulate(truth, w, [1.3, 0.7], 1.5, n, size - n, 4, size)
            expected = [precise_log_posterior(x, y, n, size - n, prior) for x, y in zip(sx, sy, strict=True)]
            found = bivariate.log_posterior(sx, sy, n, size - n, prior)
            assert found == pytest.approx(np.array(expected), rel=1e-8, abs=1e-8), (size, n)
            others = np.delete(expected, index := bivariate.STRUCTURES.index(truth), axis=1)
            against = np.logaddexp(*others.T) - np.array(expected)[:, index]
            assert bivariate.log_odds_against(truth, sx, sy, n, size - n, prior) == pytest.approx(against, 1e-8, 1e-8)


def test_two_variables_are_a_case_of_the_general_score():
    sx, sy = bivariate.simulate("S1", 0.8, [1.3, 0.7], 1.5, 30, 20, 1, 0)
    scatters = np.array([[[s[0], s[2]], [s[2], s[1]]] for s in (sx[0], sy[0])])
    conditions = Conditions(np.array([30.0, 20.0]), np.array([[0, 0], [0, 1]], bool), np.zeros((2, 2)), scatters)
    table, empty = score_table(conditions, False, Hyperparameters(2.5, 1.0, np.inf))
    assert bivariate.log_evidence(sx, sy, 30, 20)[0] == pytest.approx(empty + np.array([*table[:, 1], 0]), abs=1e-11)


@given(st.floats(-3, 3), positive, positive)
def test_gamma_has_its_inverse_and_jacobian(w, first, second):
    theta = np.array([w, first, second])
    assert bivariate.gamma_inverse(bivariate.gamma(theta)) == pytest.approx(theta, abs=1e-12)
    slopes = [
        np.subtract(bivariate.gamma(theta + step), bivariate.gamma(theta - step)) / 2e-6 for step in 1e-6 * np.eye(3)
    ]
    assert abs(np.linalg.det(slopes)) == pytest.approx(bivariate.gamma_jacobian(theta), rel=1e-6)


@pytest.mark.parametrize("structure", bivariate.STRUCTURES)
def test_mle_maximises_the_likelihood_of_rows(rng, structure):
    weights = np.array([[0, 0.7], [0, 0]])
    x, y = rows(rng, weights, 30), rows(rng, weights, 20, set_to={1: 1.5})
    both = np.vstack([x, y])

    def loss(theta):
        first = stats.norm.logpdf(both[:, 0], theta[0] * both[:, 1] * (structure == "S1"), np.exp(theta[1] / 2))
        return (
            -first.sum()
            - stats.norm.logpdf(x[:, 1], theta[0] * x[:, 0] * (structure == "S2"), np.exp(theta[2] / 2)).sum()
        )

    w, *logs = optimize.minimize(loss, np.zeros(3)).x
    assert bivariate.mle(structure, statistics(x), statistics(y), 30, 20)[0] == pytest.approx(
        [w, *np.exp(logs)], abs=1e-5
    )


def test_known_exponents():
    eta = [0.1, 0.5, 0.9]
    assert bivariate.exponent("S1", 1, [1, 1], 1.5, eta) == pytest.approx([0.535, 0.309, 0.065], abs=5e-4)
    assert bivariate.exponent("S2", 0.8, [1.3, 0.7], 1.5, eta) == pytest.approx([0.03725, 0.13755, 0.07992], abs=5e-6)


@given(st.sampled_from(["S1", "S2"]), st.floats(0.2, 2), positive, positive, st.floats(0.1, 2))
def test_best_eta_beats_a_grid(truth, w, first, second, y):
    parameters = truth, w, [first, second], y
    best = bivariate.exponent(*parameters, bivariate.best_eta(*parameters))
    assert best >= bivariate.exponent(*parameters, np.linspace(0, 1, 501)).max() - 1e-12


@pytest.mark.parametrize("truth", ["S1", "S2"])
def test_variance_of_the_log_odds_matches_simulation(truth):
    parameters, n, m = (truth, 0.8, [1.3, 0.7], 1.5), 300_000, 700_000
    odds = bivariate.log_odds_against(truth, *bivariate.simulate(*parameters, n, m, 200_000, 3), n, m)
    assert odds.var() / (n + m) == pytest.approx(bivariate.log_odds_variance(*parameters, 0.3), rel=0.015)


@pytest.mark.parametrize("m", [0, 10**11])
def test_corrected_statistic_is_chi_squared(m):
    sx, sy = bivariate.simulate("S3", 0, [1.3, 0.7], 1.5, 10**11, m, 20_000, 4)
    for column in bivariate.chi_squared_statistics(sx, sy, 10**11, m, [1.3, 0.7], 1.5, LOPSIDED).T:
        assert stats.kstest(column, stats.chi2(1).cdf).pvalue > 1e-3


@pytest.mark.parametrize(
    "call",
    [
        lambda: bivariate.simulate("S4", 1, [1, 1], 1, 5, 5, 2, 0),
        lambda: bivariate.simulate("S1", 1, [1, -1], 1, 5, 5, 2, 0),
        lambda: bivariate.simulate("S1", 1, [1, 1], 1, 5.5, 5, 2, 0),
        lambda: bivariate.simulate_paths("S1", 1, [1, 1], 1, [5, 4], [1, 1], 2, 0),
        lambda: bivariate.log_posterior(np.ones((2, 3)), np.ones((3, 3)), 5, 5),
        lambda: bivariate.exponent("S1", 1, [1, 1], 1, 1.2),
        lambda: bivariate.Prior([1, 2, 3], 1, 1),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InputError):
        call()
