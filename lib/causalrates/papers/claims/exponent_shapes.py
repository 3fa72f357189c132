"""What paper A says of the exponents as functions of η, checked over random parameters."""

from collections.abc import Iterator

import numpy as np

from causalrates.bivariate.evidence import pairwise_log_odds
from causalrates.bivariate.prior import BivariatePrior
from causalrates.bivariate.simulation import simulate
from causalrates.bivariate.theory import best_eta, exponent, mixing_helps
from causalrates.numerics.streams import stream
from causalrates.papers.claims.verdicts import Claim, near

SETS = 300


def claims(seed: int) -> Iterator[Claim]:
    rng, eta = stream(seed, "claims", "shapes"), np.linspace(0, 1, 401)
    sets = [
        (w, [first, second], y) for w, first, second, y in rng.uniform((0.2, 0.3, 0.3, 0.2), (2, 3, 5, 2), (SETS, 4))
    ]
    d12, d21 = (np.array([exponent(truth, *each, eta) for each in sets]) for truth in ("S1", "S2"))
    helps, best = (np.array([mixing_helps(*each) for each in sets]), np.array([best_eta("S1", *each) for each in sets]))
    large = np.array([y * y > variances[1] for _, variances, y in sets])
    rises = np.array([exponent("S1", *each, 1e-7) for each in sets]) > d12[:, 0]

    def concave(curves: np.ndarray) -> np.ndarray:
        return np.asarray(((curves[:, 1:-1] > 0) & (np.diff(curves, 2) < 1e-14)).all(axis=1))

    def falls(w: float, variances: list[float], y: float) -> bool:
        return bool((np.diff(exponent("S1", w, variances, y, eta)) < 0).all())

    shares = {
        "lemma-4.1-concave": ("Lemma 4.1", "D12 is positive and concave.", concave(d12)),
        "lemma-4.1-maximum": (
            "Lemma 4.1",
            "D12 has an inner maximum exactly when (10) holds, at the η of the closed form.",
            (rises == helps) & (abs(eta[d12.argmax(axis=1)] - best) <= eta[1]),
        ),
        "lemma-4.2": (
            "Lemma 4.2",
            "D21 is positive and concave, vanishes at both ends, and so has an inner maximum.",
            concave(d21) & (d21[:, [0, -1]] < 1e-12).all(axis=1),
        ),
        "large-intervention": ("§5.1", "D12 falls throughout when y² > τ2².", (np.diff(d12[large]) < 0).all(axis=1)),
        "strong-signal": (
            "§5.1",
            "D12 falls throughout at a high SNR (w = 1e60).",
            [falls(1e60, *each[1:]) for each in sets],
        ),
        "weak-signal": (
            "§5.1",
            "D12 falls throughout at a low SNR (w = 0.01).",
            [falls(0.01, *each[1:]) for each in sets],
        ),
        "remark-6": (
            "Remark 6",
            "D/(1 − η) rises with η in both directions.",
            (np.diff(np.stack([d12, d21])[..., :-1] / (1 - eta[:-1])) > -1e-12).all(axis=(0, 2)),
        ),
        "nearest-rival": (
            "Appendices D and E",
            "The reversed edge is nearer than no edge: D12 < D13 and D21 < D23.",
            [
                all(exponent(truth, *each, 0.5) < exponent(truth, *each, 0.5, "S3") for truth in ("S1", "S2"))
                for each in sets
            ],
        ),
    }
    for name, (source, text, holds) in shares.items():
        statement = f"{text} Share of {len(holds)} random sets of parameters."
        yield Claim(f"A-{name}", f"Paper A, {source}", statement, near(float(np.mean(holds)), 1, 0))

    half, parameters = 5 * 10**9, (0.8, [1.3, 0.7], 1.5)
    for index, (truth, source) in enumerate((("S1", "(47)"), ("S2", "(54)"))):
        odds = pairwise_log_odds(*simulate(truth, *parameters, half, half, 1000, rng), half, half, BivariatePrior())[
            index
        ] / (2 * half)
        rate = exponent(truth, *parameters, 0.5, "S3")
        check = near(odds.mean(), rate, 0.005 * rate, odds.std(ddof=1) / np.sqrt(len(odds)))
        yield Claim(
            f"A-D{index + 1}3",
            f"Paper A, {source}",
            f"The odds of S3 to {truth} fall at the rate D{index + 1}3.",
            check,
        )
