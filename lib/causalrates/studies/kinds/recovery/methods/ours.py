"""`posterior`, behind the interface that a user's function has."""

import warnings
from typing import Any

import pandas as pd

from causalrates.confidence.sets import confidence_set
from causalrates.inference.fitting import posterior
from causalrates.scores.prior import Prior

_SHARED_WITH_TESTS = ("model", "trust_rows", "adjust", "ignore", "log")
warnings.simplefilter("ignore", UserWarning)  # rows that were set aside, and convergence, which is an outcome


def fit(frame: pd.DataFrame, seed: int, **settings: Any) -> dict[str, Any]:
    if "prior" in settings:
        settings["prior"] = Prior(**settings["prior"])
    result = posterior(frame, target="target", condition="condition", seed=seed, **settings)

    def retains(dag: pd.DataFrame, level: float) -> bool:
        options = {key: settings[key] for key in _SHARED_WITH_TESTS if key in settings}
        if settings.get("means", "auto") != "auto":
            options["means"] = settings["means"]
        named = dag.loc[list(result.names), list(result.names)].to_numpy()
        return len(confidence_set(frame, level, "target", condition="condition", dags=[named], **options)) == 1

    return {
        "edges": result.edges,
        "effects": lambda level: result.effects(level, seed=seed),
        "retains": retains,
        "converged": result.converged,
    }
