"""Paper A's identities and closed forms, checked on simulated statistics against the likelihood itself."""

import math
from collections.abc import Iterator

import numpy as np

from causalrates.bivariate.evidence import log_evidence, pairwise_log_odds
from causalrates.bivariate.prior import BivariatePrior
from causalrates.bivariate.simulation import simulate
from causalrates.bivariate.structures import STRUCTURES, gamma, gamma_jacobian, mle, model
from causalrates.numerics.streams import stream
from causalrates.papers.claims.verdicts import Check, Claim, at_most, near

THETA, Y = (0.8, 1.3, 0.7), 1.5
LOPSIDED = BivariatePrior((3, 2, 4, 2.5, 3, 3), 0.7, 2)


def _zero(differences: object, tolerance: float = 1e-9) -> Check:
    return at_most(float(np.abs(np.asarray(differences)).max()), tolerance)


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


def _draw(seed: int, truth: str, n: int, m: int, replicates: int = 1) -> tuple[np.ndarray, np.ndarray]:
    return simulate(truth, THETA[0], THETA[1:], Y, n, m, replicates, stream(seed, "claims", truth, n, m))


def _structures(seed: int) -> Iterator[Claim]:
    w, first, second = THETA
    stated = np.array([[w * w * second + first, w * second], [w * second, second]])
    gaps = {name: _zero(model(name, w, THETA[1:]).law().covariance - stated) for name in ("S1", "S2")}
    text = "S1 is X2 → X1 (printed: X1 → X2). Largest gap to the covariance in Appendix A.1."
    yield Claim("A-direction", "Paper A, §3", text, gaps["S1"], gaps["S2"])
    thetas = stream(seed, "claims", "thetas").uniform((-2, 0.2, 0.2), (2, 3, 3), (200, 3))
    laws = [
        model("S1", t[0], t[1:]).law().covariance - model("S2", gamma(t)[0], gamma(t)[1:]).law().covariance
        for t in thetas
    ]
    text = "θ under S1 and γ(θ) under S2 give the same law. Largest gap over 200 random θ."
    yield Claim("A-lemma-3.1", "Paper A, Lemma 3.1", text, _zero(laws))
    bge = BivariatePrior()
    ratios = [bge.log_density("S2", gamma(t)) + math.log(gamma_jacobian(t)) - bge.log_density("S1", t) for t in thetas]
    text = "Under the BGe prior the pushed-forward prior of S2 equals that of S1. Largest log ratio."
    yield Claim("A-remark-3", "Paper A, Remark 3", text, _zero(ratios))
    sx, sy = _draw(seed, "S1", 30, 0, 200)
    mapped = np.array([gamma(t) for t in mle("S1", sx, sy, 30, 0)])
    text = "The MLE under S2 is γ of that under S1. Largest gap."
    yield Claim("A-lemma-A.1", "Paper A, Lemma A.1", text, _zero(mapped - mle("S2", sx, sy, 30, 0)))
    fits = mle("S1", *_draw(seed, "S1", 10**10, 0, 200), 10**10, 0)
    yield Claim(
        "A-lemma-A.2",
        "Paper A, Lemma A.2",
        "The MLE is consistent. Largest error at n = 1e10.",
        _zero(fits - THETA, 1e-3),
    )


def _laplace(seed: int) -> Iterator[Claim]:
    n, m = 300_000, 700_000
    (sx,), (sy,) = _draw(seed, "S1", n, m)
    exact, errors, slopes = log_evidence(sx[None], sy[None], n, m, LOPSIDED)[0], [], []
    for index, structure in enumerate(STRUCTURES):
        peak, gradient, curvature = _derivatives(structure, sx, sy, n, m)
        prior = LOPSIDED.log_density(structure, tuple(mle(structure, sx, sy, n, m)))
        errors.append(peak + prior - np.linalg.slogdet(curvature / (2 * math.pi))[1] / 2 - exact[index])
        slopes += list(gradient / (n + m))
    text = "Laplace's method gives the evidence. Largest error in nats at N = 1e6."
    yield Claim("A-lemma-A.3", "Paper A, Lemma A.3", text, _zero(errors, 1e-3))
    text = "The stated MLEs maximise the likelihood of mixed data. Largest gradient per row."
    yield Claim("A-lemma-A.4", "Paper A, Lemma A.4", text, _zero(slopes, 1e-6))

    n, m, (_, first, second), eta = 3 * 10**9, 7 * 10**9, THETA, 0.3
    (sx,), (sy,) = _draw(seed, "S3", n, m)
    stated = {
        55: eta * (eta * second + (1 - eta) * Y**2) / (4 * first**3 * second**2),
        56: eta**2 / (4 * second**3 * first),
        57: eta / (4 * first**2 * second**2),
    }
    for structure, (number, value) in zip(STRUCTURES, stated.items(), strict=True):
        found = float(np.linalg.det(_derivatives(structure, sx, sy, n, m)[2] / (n + m)))
        printed = near(found, value * (1 - eta) / eta, value / 100) if number == 57 else None
        text = f"The determinant of the information under {structure}{' has η, not 1 − η' if printed else ''}."
        yield Claim(f"A-equation-{number}", f"Paper A, ({number})", text, near(found, value, value / 100), printed)

    n, m = 20, 30
    (sx,), (sy,) = _draw(seed, "S1", n, m)
    peaks = [_derivatives(structure, sx, sy, n, m)[0] for structure in STRUCTURES]
    pooled, observed = (math.log1p(-(s[2] ** 2) / (s[0] * s[1])) for s in (sx + sy, sx))
    for number, found, right, printed_form, text in (
        (58, peaks[2] - peaks[0], (n + m) / 2 * pooled, (n + m) / 2 * pooled + n / 2 * observed, "has no second term"),
        (59, 2 * (peaks[2] - peaks[1]), n * observed, n / 2 * observed, "has the factor n, not n/2"),
    ):
        checks = near(found, right, 1e-8), near(found, printed_form, 1e-8)
        yield Claim(f"A-equation-{number}", f"Paper A, ({number})", f"The log-likelihood difference {text}.", *checks)


def _closed_forms(seed: int) -> Iterator[Claim]:
    (a1, a2, _, _, a5, a6), two_beta, lam = LOPSIDED.alpha, 2 * LOPSIDED.beta, LOPSIDED.lam
    for name, n, m in (("G.1", 20, 0), ("G.2", 20, 20)):
        sx, sy = _draw(seed, "S1", n, m, 50)
        (all1, all2, all12), own = (sx + sy).T, np.log(sx[:, 1] + two_beta)
        shapes = (a1, n + m, 1), (a2, n, 1), (a5, n + m, -1), (a6, n, -1)
        odds = sum(
            sign * (a * math.log(two_beta) + math.lgamma(a + rows / 2) - math.lgamma(a)) for a, rows, sign in shapes
        )
        odds += (
            (a1 + (n + m - 1) / 2) * np.log(all2 + 1 / lam)
            + (a6 - a2) * own
            + (a5 + (n + m) / 2) * np.log(all1 + two_beta)
        )
        odds -= (a1 + (n + m) / 2) * np.log((all1 + two_beta) * (all2 + 1 / lam) - all12**2)
        gap = odds - pairwise_log_odds(sx, sy, n, m, LOPSIDED)[0]
        text = "The closed form has √λ, not √η. Largest error in the log odds of S1 to S3."
        yield Claim(
            f"A-theorem-{name}",
            f"Paper A, Theorem {name}",
            text,
            *(_zero(gap - math.log(root) / 2) for root in (lam, n / (n + m))),
        )

    n, alpha = 20, BivariatePrior().alpha
    sx, sy = _draw(seed, "S1", n, 0, 200)
    ties = [_zero(pairwise_log_odds(sx, sy, n, 0, BivariatePrior(alpha, beta, 2.0))[2]) for beta in (0.25, 1.0)]
    text = "S1 and S2 tie when 2β = 1/λ (printed: 2β = λ). Largest log odds at λ = 2."
    yield Claim("A-remark-7", "Paper A, Remark 7", text, *ties)
    nu, first, second = 2 * alpha[0] + n, np.log(sx[:, 0] + 1), np.log(sx[:, 1] + 1)
    linked = pairwise_log_odds(sx, sy, n, 0, BivariatePrior())[0] + nu / 2 * np.log(
        (sx[:, 0] + 1) * (sx[:, 1] + 1) - sx[:, 2] ** 2
    )
    gammas = math.lgamma(nu / 2) - math.lgamma((nu - 1) / 2) - math.lgamma(alpha[0]) + math.lgamma(alpha[0] - 0.5)
    checks = (
        _zero(linked - (nu - 1) / 2 * (first + second) - gammas),
        _zero(linked - (nu - 1) / 2 * first - nu / 2 * second),
    )
    text = "The S3 term has the power (1 − ν)/2 on both sums, and a ratio of gamma functions. Largest error in nats."
    yield Claim("A-equation-12", "Paper A, (12)", text, *checks)


def claims(seed: int) -> Iterator[Claim]:
    yield from _structures(seed)
    yield from _laplace(seed)
    yield from _closed_forms(seed)
