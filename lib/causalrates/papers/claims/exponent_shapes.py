"""What paper A says of the exponents as functions of η, checked over random parameters."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import brute

from causalrates.bivariate.evidence import pairwise_log_odds
from causalrates.bivariate.prior import BivariatePrior
from causalrates.bivariate.simulation import simulate
from causalrates.bivariate.theory import best_eta, exponent, mixing_helps
from causalrates.numerics.streams import stream
from causalrates.papers.claims.formulas import THETA, Y
from causalrates.papers.claims.verdicts import Check, agrees, at_most, near
from causalrates.papers.claims.windows import DECIMALS, EXACT, EXPONENT

SETS = 300
SHARES = np.linspace(0, 1, 401)
QUOTED = {0.1: 0.53, 0.5: 0.30, 0.9: 0.07}
Parameters = tuple[float, Sequence[float], float]  # w, the variances and y


def _always(claim: str, key: str, text: str, holds: Sequence[bool] | np.ndarray) -> Check:
    text = f"{text} Share of {len(holds)} random sets of parameters."
    return Check(claim, key, text, near(float(np.mean(holds)), 1, EXACT))


def _concave(curves: np.ndarray) -> np.ndarray:
    return np.asarray(((curves[:, 1:-1] > 0) & (np.diff(curves, 2) < 1e-14)).all(axis=1))


def _falls(w: float, variances: Sequence[float], y: float) -> bool:
    return bool((np.diff(exponent("S1", w, variances, y, SHARES)) < 0).all())


def _shapes(sets: Sequence[Parameters]) -> Iterator[Check]:
    d12, d21 = (np.array([exponent(truth, *each, SHARES) for each in sets]) for truth in ("S1", "S2"))
    yield _always("A-lemma-4.1", "A-lemma-4.1-concave", "D12 is positive and concave.", _concave(d12))
    rises = np.array([exponent("S1", *each, 1e-7) for each in sets]) > d12[:, 0]
    as_stated = rises == [mixing_helps(*each) for each in sets]
    in_place = abs(SHARES[d12.argmax(axis=1)] - [best_eta("S1", *each) for each in sets]) <= SHARES[1]
    text = "D12 rises at first exactly when (10) holds, and peaks at the η of the closed form."
    yield _always("A-lemma-4.1", "A-lemma-4.1-maximum", text, as_stated & in_place)
    arched = _concave(d21) & (d21[:, [0, -1]] < 1e-12).all(axis=1)
    yield _always("A-lemma-4.2", "A-lemma-4.2", "D21 has that shape.", arched)
    falling = [_falls(w, variances, y) for w, variances, y in sets if y * y > variances[1]]
    yield _always("A-large-intervention", "A-large-intervention", "D12 falls.", falling)
    per_intervention = np.stack([d12, d21])[..., :-1] / (1 - SHARES[:-1])
    rising = (np.diff(per_intervention) > -1e-12).all(axis=(0, 2))
    yield _always("A-remark-6", "A-remark-6", "D/(1 − η) rises in both directions.", rising)
    inner = SHARES[1:-1]
    nearer = [
        all((exponent(truth, *each, inner) < exponent(truth, *each, inner, "S3")).all() for truth in ("S1", "S2"))
        for each in sets
    ]
    yield _always("A-other-rivals", "A-nearest-rival", "D12 < D13 and D21 < D23 at every inner η.", nearer)


def _signals(sets: Sequence[Parameters]) -> Iterator[Check]:
    """Both ends are judged alike: at a weight a thousand times from 1, which is more than any experiment has."""

    def share(w: float) -> float:
        return float(np.mean([_falls(w, variances, y) for _, variances, y in sets]))

    text = f"D12 falls for {share(0.1):.0%} of {SETS} random sets of parameters at w = 0.1. The share at w = 0.001."
    yield Check("A-weak-signal", "A-weak-signal", text, near(share(1e-3), 1, EXACT))
    # The left side of (10) stays below τ2²/y² − 1, so the condition fails once its right side passes that.
    beyond = [
        _falls(math.sqrt(first / second * math.exp(second / y**2 - 1)), (first, second), y)
        for _, (first, second), y in sets
    ]
    text = (
        f"D12 falls for {share(10):.0%} of {SETS} random sets of parameters at w = 10, and {share(1000):.0%} at "
        "w = 1,000. The share at w²τ2²/τ1² = exp(τ2²/y² − 1)."
    )
    comparisons = near(float(np.mean(beyond)), 1, EXACT), near(share(1000), 1, EXACT)
    yield Check("A-strong-signal", "A-strong-signal", text, *comparisons)


def _quoted() -> Check:
    """Parameters that were fitted to the quoted values cannot confirm them, but their absence can refute them."""

    def miss(logs: np.ndarray) -> float:
        # D12 depends on the parameters only through w²τ2²/τ1² and w²y²/τ1².
        rates = exponent("S1", 1, (1, math.exp(logs[0])), math.exp(logs[1] / 2), list(QUOTED))
        return float(abs(rates - list(QUOTED.values())).max())

    least = min(brute(miss, [(start, start + 2), (-2, 2)], Ns=12, full_output=True)[1] for start in range(-5, 5, 2))
    text = "The largest of the three misses, at the parameters that make it least."
    return Check("A-quoted", "A-quoted", text, at_most(least, DECIMALS.size, DECIMALS))


def _rates_of_independence(rng: np.random.Generator) -> Iterator[Check]:
    size, parameters = 10**10, (THETA[0], THETA[1:], Y)
    for key, truth, eta in (("A-equation-35", "S1", 1.0), ("A-D13", "S1", 0.5), ("A-D23", "S2", 0.5)):
        n, m = int(eta * size), int((1 - eta) * size)
        sums = simulate(truth, *parameters, n, m, 1000, rng)
        rates = pairwise_log_odds(*sums, n, m, BivariatePrior())[int(truth == "S2")] / size
        rate, error = exponent(truth, *parameters, eta, "S3"), rates.std(ddof=1) / np.sqrt(len(rates))
        text = f"The log odds of {truth} to S3 per row, at η = {eta:g} and N = 1e10."
        yield Check("A-other-rivals", key, text, agrees(rates.mean(), rate, EXPONENT, error, scale=rate))


def checks(seed: int) -> Iterator[Check]:
    rng = stream(seed, "claims", "shapes")
    drawn = rng.uniform((0.2, 0.3, 0.3, 0.2), (2, 3, 5, 2), (SETS, 4))
    sets = [(w, (first, second), y) for w, first, second, y in drawn]
    yield from _shapes(sets)
    yield from _signals(sets)
    yield _quoted()
    yield from _rates_of_independence(rng)
