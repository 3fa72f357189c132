"""Quantities that figures and claims both read off a finished two-variable study."""

import math

import numpy as np
import pandas as pd

from causalrates.bivariate.evidence import log_odds_against
from causalrates.bivariate.simulation import simulate_paths
from causalrates.bivariate.theory import chi_squared_shifts, exponent
from causalrates.numerics.streams import stream
from causalrates.studies.finished import FinishedStudy
from causalrates.studies.kinds.bivariate.fit import log_odds_at_nodes
from causalrates.studies.kinds.bivariate.outcomes import CONFIDENT
from causalrates.studies.kinds.bivariate.settings import BivariateSettings

LOG_ODDS = math.log(CONFIDENT / (1 - CONFIDENT))


def one_path(study: FinishedStudy[BivariateSettings], eta: float, sizes: np.ndarray) -> np.ndarray:
    """The log odds against the truth as one data set grows."""
    settings = study.settings
    n = np.rint(eta * sizes).astype(int)
    rng = stream(study.study.seed, study.study.name, "path", f"{eta:g}")
    path = zip(
        *simulate_paths(*settings.parameters, n.tolist(), (sizes - n).tolist(), 1, rng), n, sizes - n, strict=True
    )
    return np.array([log_odds_against(settings.truth, *step, settings.prior)[0] for step in path])


def predicted_confidence(study: FinishedStudy[BivariateSettings]) -> np.ndarray:
    """The chance of reaching 0.95 in each cell, by quadrature. At small N the log odds are far from normal."""
    cells = study.outcome("against")[["n", "m"]].itertuples(index=False)
    return np.array([np.mean(log_odds_at_nodes(study.settings, n, m) <= -LOG_ODDS) for n, m in cells])


def sample_sizes(study: FinishedStudy[BivariateSettings], power: float = 0.9) -> pd.DataFrame:
    """For each η: N = log(19)/D, the share of repeats that reach 0.95 there, and the N that gives the power."""
    records = {}
    for eta, rows in study.outcome("confident").groupby("eta"):
        sizes, asymptotic = np.log(rows["N"]), LOG_ODDS / exponent(*study.settings.parameters, eta)
        reached, error = (np.interp(math.log(asymptotic), sizes, rows[name]) for name in ("mean", "std_error"))
        needed = np.exp(np.interp(power, np.maximum.accumulate(rows["mean"]), sizes, right=np.nan))
        records[eta] = {"asymptotic_N": asymptotic, "reached": reached, "reached_error": error, "needed_N": needed}
    return pd.DataFrame.from_dict(records, orient="index")


def printed_offset(settings: BivariateSettings, rival: str, n: int, m: int) -> float:
    """Remark 4's statistic as printed, less the corrected one."""
    prior, theta = settings.prior, (0.0, settings.variances[0], settings.variances[1])
    printed = math.log(n + m) + prior.log_density(rival, theta) - prior.log_density("S3", theta)
    return (
        printed - chi_squared_shifts(settings.variances, settings.intervention_value, n, m, prior)[int(rival == "S2")]
    )
