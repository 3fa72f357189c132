"""What is measured on each two-variable replicate."""

import math

import numpy as np

from causalrates.bivariate.evidence import log_odds_against, pairwise_log_odds
from causalrates.bivariate.structures import design, model
from causalrates.bivariate.theory import chi_squared_statistics, log_odds_variance
from causalrates.models.sampling import packed_entries
from causalrates.studies.kind import Evaluator, Outcome
from causalrates.studies.kinds.bivariate.settings import BivariateSettings
from causalrates.studies.scatters import ScatterCell

CONFIDENT = 0.95


def expected_statistics(settings: BivariateSettings, n: int, m: int) -> tuple[np.ndarray, np.ndarray]:
    truth, w, variances, y = settings.parameters
    laws = [model(truth, w, variances).law(each) for each in design(y)]
    sx, sy = ((law.covariance + np.outer(law.mean, law.mean))[*packed_entries(2).T][None] for law in laws)
    return n * sx, m * sy


def evaluator(settings: BivariateSettings, cell: ScatterCell) -> Evaluator:
    (truth, _, variances, y), prior = settings.parameters, settings.prior
    n, m, size = cell.label["n"], cell.label["m"], cell.label["N"]
    typical = expected_statistics(settings, n, m)
    centre = float(log_odds_against(truth, *typical, n, m, prior)[0])
    # Rounded, so that no last bit of a linear solve moves the bins.
    spread = float(f"{math.sqrt(size * log_odds_variance(*settings.parameters, n / size) + 1 / size):.2g}")

    def outcomes(packed: np.ndarray) -> dict[str, Outcome]:
        sx, sy = packed[:3].T, packed[3:].T
        against = log_odds_against(truth, sx, sy, n, m, prior)
        found = {
            "against": Outcome(against, centre, 0.25 if truth == "S3" else spread),
            "confident": Outcome(against <= math.log((1 - CONFIDENT) / CONFIDENT)),
        }
        if truth == "S3" and n:
            statistics = chi_squared_statistics(sx, sy, n, m, variances, y, prior)
            found |= {"chi_squared_S1": Outcome(statistics[:, 0]), "chi_squared_S2": Outcome(statistics[:, 1])}
        elif not m:
            middle = float(pairwise_log_odds(*typical, n, m, prior)[2, 0])
            found["direction"] = Outcome(pairwise_log_odds(sx, sy, n, m, prior)[2], middle, spread)
        return found

    return outcomes
