"""Other people's methods, behind the interface that a user's function has. Each runs in its own environment.

None of them takes missing cells, so they get the complete rows.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd

warnings.simplefilter("ignore", FutureWarning)  # between the peers and their own dependencies
warnings.filterwarnings("ignore", ".*still needs to be tested")  # causaldag says so at each interventional_cpdag


def _conditions(frame: pd.DataFrame) -> tuple[list[np.ndarray], list[list[int]]]:
    """Each condition's rows and declared targets, with the observational condition first."""
    names = frame.columns.drop(["target", "condition"]).tolist()
    parts = [part for _, part in frame.dropna(subset=names).groupby(["condition", "target"], sort=False)]
    targets = [[names.index(name) for name in part["target"].iloc[0].split("+") if name] for part in parts]
    order = sorted(range(len(parts)), key=lambda index: bool(targets[index]))
    return [parts[index][names].to_numpy(dtype=float) for index in order], [targets[index] for index in order]


def _pooled(frame: pd.DataFrame, observational: bool) -> np.ndarray:
    """For a method that knows no interventions: the rows centred within conditions, and then standardised."""
    conditions = _conditions(frame)[0]
    rows = np.vstack([rows - rows.mean(axis=0) for rows in (conditions[:1] if observational else conditions)])
    return rows / rows.std(axis=0)


def gies(frame: pd.DataFrame, seed: int, penalty: float = 1.0) -> np.ndarray:
    """Greedy interventional equivalence search. `penalty` multiplies that of BIC."""
    from gies import fit
    from gies.scores.gauss_int_l0_pen import GaussIntL0Pen

    conditions, targets = _conditions(frame)
    score = GaussIntL0Pen(conditions, targets, lmbda=penalty * np.log(sum(map(len, conditions))) / 2)
    return fit(score, np.zeros((score.p, score.p)))[0] != 0


def boss(frame: pd.DataFrame, seed: int, penalty: float = 4.0, observational: bool = False) -> np.ndarray:
    """Best order score search. causal-learn's default, a `lambda_value` of 2, is four times the penalty of BIC."""
    from causallearn.search.PermutationBased import BOSS

    ends = BOSS.boss(_pooled(frame, observational), parameters={"lambda_value": penalty / 2}, verbose=False).graph
    return ends == -1  # a tail at the row's variable


def flop(
    frame: pd.DataFrame, seed: int, penalty: float = 2.0, restarts: int = 50, observational: bool = False
) -> np.ndarray:
    """Fast learning of order and parents, as its README calls it. The package takes no seed."""
    import flopsearch

    return flopsearch.flop(_pooled(frame, observational), penalty, restarts=int(restarts)) != 0


def ut_igsp(frame: pd.DataFrame, seed: int, alpha: float = 1e-3, alpha_invariance: float = 1e-3) -> Any:
    """Unknown-target interventional greedy sparsest permutation: its DAG's class, under the targets that it finds."""
    import causaldag as cd

    (observed, *others), targets = _conditions(frame)
    correlations = cd.partial_correlation_suffstat(observed)
    independence = cd.MemoizedCI_Tester(cd.partial_correlation_test, correlations, alpha=alpha)
    regressions = cd.gauss_invariance_suffstat(observed, others)
    invariance = cd.MemoizedInvarianceTester(cd.gauss_invariance_test, regressions, alpha=alpha_invariance)
    settings = [{"known_interventions": declared} for declared in targets[1:]]
    dag, found = cd.unknown_target_igsp(settings, set(range(observed.shape[1])), independence, invariance)
    all_targets = [set(declared) | more for declared, more in zip(targets[1:], found, strict=True)]
    return dag.interventional_cpdag(all_targets, cpdag=dag.cpdag()).to_amat()[0]
