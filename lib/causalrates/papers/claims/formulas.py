"""Paper A's identities and closed forms, checked on simulated statistics against the likelihood itself."""

import math
from collections.abc import Iterator

import numpy as np

from causalrates.bivariate.evidence import log_evidence, pairwise_log_odds
from causalrates.bivariate.prior import BivariatePrior
from causalrates.bivariate.simulation import simulate
from causalrates.bivariate.structures import STRUCTURES, gamma, mle, model
from causalrates.numerics.streams import stream
from causalrates.papers.claims.verdicts import Check, near, vanishes
from causalrates.papers.claims.windows import DIFFERENCES, ROUNDING

# No two of these are equal and none is 1, so that no slip in a formula can hide.
THETA, Y = (0.8, 1.3, 0.7), 1.5
LOPSIDED = BivariatePrior((3, 2, 4, 2.5, 3.5, 3.2), 0.7, 2)
ETA, MANY = 0.3, (3 * 10**9, 7 * 10**9)  # rows at which a fit is its limit, to 1e-4


def _log_likelihood(structure: str, theta: np.ndarray, sx: np.ndarray, sy: np.ndarray, n: int, m: int) -> float:
    (x1, x2, x12), (all1, all2, all12) = sx, sx + sy
    w1, w2 = theta[0] * (structure == "S1"), theta[0] * (structure == "S2")
    squares = (all1 - 2 * w1 * all12 + w1**2 * all2) / theta[1] + (x2 - 2 * w2 * x12 + w2**2 * x1) / theta[2]
    return -(squares + (n + m) * math.log(2 * math.pi * theta[1]) + n * math.log(2 * math.pi * theta[2])) / 2


def _derivatives(
    structure: str, sx: np.ndarray, sy: np.ndarray, n: int, m: int
) -> tuple[float, np.ndarray, np.ndarray]:
    """The log likelihood at the MLE, its gradient, and minus its Hessian, by differences."""
    theta, step = mle(structure, sx, sy, n, m), 1e-4
    moves = step * np.eye(3)[int(structure == "S3") :]

    def at(move: np.ndarray | float) -> float:
        return _log_likelihood(structure, theta + move, sx, sy, n, m)

    curvature = [[at(a - b) + at(b - a) - at(a + b) - at(-a - b) for a in moves] for b in moves]
    return (at(0.0), np.array([at(a) - at(-a) for a in moves]) / (2 * step), np.array(curvature) / (4 * step**2))


def draw(seed: int, truth: str, n: int, m: int, replicates: int = 1) -> tuple[np.ndarray, np.ndarray]:
    return simulate(truth, THETA[0], THETA[1:], Y, n, m, replicates, stream(seed, "claims", truth, n, m))


def random_thetas(seed: int) -> np.ndarray:
    return stream(seed, "claims", "thetas").uniform((-2, 0.2, 0.2), (2, 3, 3), (200, 3))


def _structures(seed: int) -> Iterator[Check]:
    def covariance(structure: str, theta: tuple[float, float, float]) -> np.ndarray:
        return model(structure, theta[0], theta[1:]).law().covariance

    w, first, second = THETA
    stated = np.array([[w * w * second + first, w * second], [w * second, second]])
    text = "Largest gap between the covariance of X2 → X1 and that of S1 in Appendix A.1."
    yield Check(
        "A-direction", "A-direction", text, *(vanishes(covariance(each, THETA) - stated) for each in ("S1", "S2"))
    )
    gaps = [covariance("S1", theta) - covariance("S2", gamma(theta)) for theta in random_thetas(seed)]
    yield Check("A-lemma-3.1", "A-lemma-3.1", "Largest gap between the two laws, over 200 random θ.", vanishes(gaps))
    sx, sy = draw(seed, "S1", 30, 0, 200)
    gaps = np.array([gamma(theta) for theta in mle("S1", sx, sy, 30, 0)]) - mle("S2", sx, sy, 30, 0)
    yield Check("A-lemma-A.1", "A-lemma-A.1", "Largest gap between the fit of S2 and γ of that of S1.", vanishes(gaps))
    errors = mle("S1", *draw(seed, "S1", 10**10, 0, 200), 10**10, 0) - THETA
    yield Check("A-lemma-A.2", "A-lemma-A.2", "Largest error at n = 1e10.", vanishes(errors, DIFFERENCES))


def _limits_of_fits(seed: int) -> Iterator[Check]:
    w, first, second = THETA
    pooled_first = ETA * (w * w * second + first) + (1 - ETA) * (w * w * Y * Y + first)
    effect = w * w * first + second
    pooled_second = ETA * effect + (1 - ETA) * Y * Y
    left = first * (ETA * second + ETA * (1 - ETA) * w * w * first + (1 - ETA) * Y * Y)
    stated = {
        41: ("S1", "S2", np.add(gamma(THETA), (0, (1 - ETA) * w * w * (Y * Y - second), 0))),
        42: ("S1", "S3", (0, pooled_first, second)),
        51: ("S2", "S1", (ETA * w * first / pooled_second, left / pooled_second, effect)),
        52: ("S2", "S3", (0, first, effect)),
    }
    for number, (truth, fitted, limit) in stated.items():
        errors = mle(fitted, *draw(seed, truth, *MANY), *MANY) - limit
        text = f"Largest gap between the fit of {fitted} under {truth} and ({number}), at N = 1e10."
        yield Check("A-pseudo-true", f"A-equation-{number}", text, vanishes(errors, DIFFERENCES))
    sx, sy = draw(seed, "S2", *MANY)
    all_squares, _, all_products = (sx + sy)[0]
    pooled = (near(all_products / all_squares, limit, DIFFERENCES) for limit in (ETA * w, w))
    yield Check("A-equation-49", "A-equation-49", f"The ratio in (49) at η = {ETA} and N = 1e10.", *pooled)
    fitted_weight = near(mle("S2", sx, sy, *MANY)[0, 0], w, DIFFERENCES)
    yield Check("A-equation-49", "A-equation-50", "The weight of Lemma A.4 on the same data.", fitted_weight)


def _laplace(seed: int) -> Iterator[Check]:
    n, m = 300_000, 700_000
    (sx,), (sy,) = draw(seed, "S1", n, m)
    exact, errors, slopes = log_evidence(sx[None], sy[None], n, m, LOPSIDED)[0], [], []
    for index, structure in enumerate(STRUCTURES):
        peak, gradient, curvature = _derivatives(structure, sx, sy, n, m)
        prior = LOPSIDED.log_density(structure, tuple(mle(structure, sx, sy, n, m)))
        errors.append(peak + prior - np.linalg.slogdet(curvature / (2 * math.pi))[1] / 2 - exact[index])
        slopes += list(gradient / (n + m))
    yield Check("A-lemma-A.3", "A-lemma-A.3", "Largest error in nats at N = 1e6.", vanishes(errors, DIFFERENCES))
    text = "Largest gradient per row of the likelihood of mixed data, at the stated fits."
    yield Check("A-lemma-A.1", "A-lemma-A.4", text, vanishes(slopes, DIFFERENCES))


def _information(seed: int) -> Iterator[Check]:
    _, first, second = THETA
    (sx,), (sy,) = draw(seed, "S3", *MANY)
    stated = {
        55: ETA * (ETA * second + (1 - ETA) * Y**2) / (4 * first**3 * second**2),
        56: ETA**2 / (4 * second**3 * first),
        57: ETA / (4 * first**2 * second**2),
    }
    for structure, (number, value) in zip(STRUCTURES, stated.items(), strict=True):
        found = float(np.linalg.det(_derivatives(structure, sx, sy, *MANY)[2] / sum(MANY)))
        printed = near(found, value * (1 - ETA) / ETA, DIFFERENCES, scale=value) if number == 57 else None
        claim, text = f"A-equation-{57 if printed else 55}", f"The determinant under {structure}, by differences."
        yield Check(claim, f"A-equation-{number}", text, near(found, value, DIFFERENCES, scale=value), printed)


def _likelihood_ratios(seed: int) -> Iterator[Check]:
    n, m = 20, 30
    (sx,), (sy,) = draw(seed, "S1", n, m)
    peaks = [_derivatives(structure, sx, sy, n, m)[0] for structure in STRUCTURES]
    pooled, observed = (math.log1p(-(sums[2] ** 2) / (sums[0] * sums[1])) for sums in (sx + sy, sx))
    forms = {  # what the likelihood gives, the right form and the printed one
        "A-equation-58": (peaks[2] - peaks[0], (n + m) / 2 * pooled, (n + m) / 2 * pooled + n / 2 * observed),
        "A-equation-59": (2 * (peaks[2] - peaks[1]), n * observed, n / 2 * observed),
    }
    for key, (found, *stated) in forms.items():
        yield Check(key, key, "Its left side on 50 rows.", *(near(found, form, ROUNDING) for form in stated))


def _closed_forms(seed: int) -> Iterator[Check]:
    (a1, a2, _, _, a5, a6), two_beta, lam = LOPSIDED.alpha, 2 * LOPSIDED.beta, LOPSIDED.lam

    def constant(shape: float, rows: int) -> float:
        return shape * math.log(two_beta) + math.lgamma(shape + rows / 2) - math.lgamma(shape)

    for name, n, m in (("G.1", 20, 0), ("G.2", 20, 20)):
        sx, sy = draw(seed, "S1", n, m, 50)
        all1, all2, all12 = (sx + sy).T
        odds = constant(a1, n + m) + constant(a2, n) - constant(a5, n + m) - constant(a6, n)
        odds += (a1 + (n + m - 1) / 2) * np.log(all2 + 1 / lam) + (a6 - a2) * np.log(sx[:, 1] + two_beta)
        odds += (a5 + (n + m) / 2) * np.log(all1 + two_beta)
        odds -= (a1 + (n + m) / 2) * np.log((all1 + two_beta) * (all2 + 1 / lam) - all12**2)
        gap = odds - pairwise_log_odds(sx, sy, n, m, LOPSIDED)[0]
        text = f"Largest error of Theorem {name} in the log odds of S1 to S3."
        roots = (vanishes(gap - math.log(root) / 2) for root in (lam, n / (n + m)))
        yield Check("A-theorem-G", f"A-theorem-{name}", text, *roots)


def _bge(seed: int) -> Iterator[Check]:
    n, alpha = 20, BivariatePrior().alpha
    sx, sy = draw(seed, "S1", n, 0, 200)
    ties = [vanishes(pairwise_log_odds(sx, sy, n, 0, BivariatePrior(alpha, beta, 2.0))[2]) for beta in (0.25, 1.0)]
    yield Check("A-remark-7", "A-remark-7", "Largest log odds of S1 to S2 at λ = 2.", *ties)
    nu, first, second = 2 * alpha[0] + n, np.log(sx[:, 0] + 1), np.log(sx[:, 1] + 1)
    determinant = (sx[:, 0] + 1) * (sx[:, 1] + 1) - sx[:, 2] ** 2
    # Minus the log of the S3 term, on the scale on which that of S1 is the determinant to the power −ν/2.
    third = pairwise_log_odds(sx, sy, n, 0, BivariatePrior())[0] + nu / 2 * np.log(determinant)
    gammas = math.lgamma(nu / 2) - math.lgamma((nu - 1) / 2) - math.lgamma(alpha[0]) + math.lgamma(alpha[0] - 0.5)
    right, printed = (nu - 1) / 2 * (first + second) + gammas, (nu - 1) / 2 * first + nu / 2 * second
    text = "Largest error of the S3 term in nats, at n = 20."
    yield Check("A-equation-12", "A-equation-12", text, vanishes(third - right), vanishes(third - printed))


def checks(seed: int) -> Iterator[Check]:
    for part in (_structures, _limits_of_fits, _laplace, _information, _likelihood_ratios, _closed_forms, _bge):
        yield from part(seed)
