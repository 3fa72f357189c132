"""`mixture_set`: every single DAG, and every mixture of two, that a test does not reject."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Unpack

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from causalrates import defaults
from causalrates.confidence import mixture_tests as tests
from causalrates.confidence.mixture_fit import MixtureLikelihood
from causalrates.confidence.mixture_limits import LEAST_ROWS, LEAST_WEIGHT, MOST_ROWS
from causalrates.data.reduction import dataset_of
from causalrates.data.tables import Selection, TableOptions
from causalrates.errors import InputError, listed
from causalrates.graphs.dags import model_string


@dataclass(frozen=True)
class MixtureSet:
    """What `mixture_set` finds.

    Attributes:
        tested: A row for each of 11 Markov classes and 66 pairs of them, the sparsest first. `first` and `second` name
            a DAG of each class, and `second` is empty for a single DAG. `weight` is the fitted share of the second.
            The others are `edges`, `statistic`, `p_value` and `retained`.
        level: The confidence.
    """

    tested: pd.DataFrame
    level: float

    @property
    def table(self) -> pd.DataFrame:
        """The rows of `tested` that are retained."""
        return self.tested[self.tested["retained"]].drop(columns="retained").reset_index(drop=True)

    @property
    def single_dag_fits(self) -> bool:
        """False if the rows cannot all come from one Gaussian DAG, not even a complete one."""
        return bool((self.table["second"] == "").any())


def _rows(frame: pd.DataFrame, selection: Selection) -> tuple[np.ndarray, tuple[str, ...]]:
    if selection.adjust:
        raise InputError("mixture_set cannot adjust for covariates. Give it their residuals, or one group's rows.")
    dataset = dataset_of(frame, selection)
    names = dataset.statistics.names
    if dataset.blocks is None:
        raise InputError("A mixture shows in the rows and not in their covariance, so mixture_set needs the rows.")
    if len(names) != 3:
        raise InputError(f"mixture_set takes three variables, not {listed(names)}. Choose them with columns=.")
    if dataset.statistics.targets.any():
        raise InputError("mixture_set takes observational rows alone.")
    rows = np.concatenate([np.array(block.values) for block in dataset.blocks()])
    if not LEAST_ROWS <= len(rows) <= MOST_ROWS:
        raise InputError(f"mixture_set takes {LEAST_ROWS} to {MOST_ROWS:,} rows, not {len(rows):,}.")
    return rows, tuple(names)


def mixture_set(
    frame: pd.DataFrame,
    level: float = defaults.LEVEL,
    *,
    least_weight: float = LEAST_WEIGHT,
    means: str = "shared",
    calibration: str = "guarded",
    **options: Unpack[TableOptions],
) -> MixtureSet:
    """Which single DAGs, and which mixtures of two, may have made these rows of three variables?

    Each row comes from one of two linear Gaussian DAGs with the same mean, and its label is unknown. Heavy tails
    look like a mixture, so a rejected single DAG need not mean that there are two mechanisms.

    Args:
        frame: 100 to 100,000 observational rows.
        level: The confidence.
        least_weight: Each component of a mixture holds at least this share of the rows, and 30 rows. It is fitted.
        means: "shared" by the components and estimated, or known to be "zero".
        calibration: "guarded" holds its level when the components are alike, and errs on the safe side when they
            are not. "chi2" is the textbook law, which covers too rarely when they are alike.
        options: `columns`, `ignore`, `log` and the others of docs/data.md, but for `adjust`.

    Returns:
        A `MixtureSet`.

    Example:
        >>> rng = np.random.default_rng(0)
        >>> x, y, z = rng.normal(size=(3, 1000))
        >>> first = rng.random(1000) < 0.5  # x → z ← y in these rows, and x → y ← z in the others
        >>> frame = pd.DataFrame({"x": x, "y": y + ~first * (x + z), "z": z + first * (x + y)})
        >>> found = mixture_set(frame)
        >>> found.single_dag_fits, sorted(found.table.loc[0, ["first", "second"]])
        (False, ['[x][y][z|x:y]', '[x][y|x:z][z]'])

    Source:
        The open question in paper B's section 7. docs/mixtures.md gives the tests and their coverage.
    """
    if not 0 < level < 1:
        raise InputError(f"level is the confidence, between 0 and 1 (such as 0.95), not {level}.")
    if not 0.01 <= least_weight <= 0.5:
        raise InputError(f"least_weight must lie between 0.01 and 0.5, not {least_weight}.")
    if means not in ("shared", "zero"):
        raise InputError(f"means must be 'shared' or 'zero', not {means!r}.")
    if calibration not in tests.MIXTURE_CALIBRATIONS:
        raise InputError(f"calibration must be 'guarded' or 'chi2', not {calibration!r}.")
    (rows, names), centred, dags = _rows(frame, Selection(**options)), means == "shared", tests.three_variable_classes()
    rows = rows - centred * rows.mean(axis=0)
    rows = rows / np.sqrt((rows**2).mean(axis=0))

    by_covariance = tests.covariance_p_values(rows[None], dags, centred)
    alone = tests.single_p_values(dags, by_covariance, tests.gaussian_p_values(rows[None], centred))[:, 0]
    records = [(model_string(dag, names), "", np.nan, dag.sum(), np.nan, p) for dag, p in zip(dags, alone, strict=True)]
    likelihood = MixtureLikelihood(rows, least_weight)
    for pair in combinations_with_replacement(dags, 2):
        statistic, weight = likelihood.ratio(*pair)
        degrees = tests.mixture_degrees(tests.missing_edges(*pair), calibration)
        p_value = chdtrc(degrees, statistic) if degrees else 1.0
        first, second = (model_string(dag, names) for dag in pair)
        records.append((first, second, weight, np.sum(pair), statistic, p_value))

    table = pd.DataFrame(records, columns=["first", "second", "weight", "edges", "statistic", "p_value"])
    table = table.assign(retained=table["p_value"] > 1 - level)
    return MixtureSet(table.sort_values(["edges", "p_value"], ascending=[True, False], ignore_index=True), level)
