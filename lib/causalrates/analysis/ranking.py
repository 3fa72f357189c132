"""The most probable DAGs."""

import numpy as np
import pandas as pd

from causalrates.graphs.packing import packed, unpacked
from causalrates.graphs.strings import model_strings
from causalrates.inference.result import Posterior

MOST_RANKED = 100  # DAGs


def likely_dags(result: Posterior, samples: int, seed: int) -> tuple[np.ndarray, pd.DataFrame]:
    """The most probable DAG and the most probable of those drawn: a stack, and a table with their probabilities.

    The sampler knows no single DAG's probability, so it gives the best that it met, and leaves that missing.
    """
    best = packed(result.best_graph[None])
    if result.engine == "sampler":
        return unpacked(best), pd.DataFrame({"dag": [result.best_dag], "probability": np.nan})
    dags = unpacked(np.unique(np.concatenate([best, result.packed_draws(samples, seed)]), axis=0))
    logs = result.log_probabilities(list(dags))
    is_other = (dags != result.best_graph).any(axis=(1, 2))
    order = np.lexsort((is_other, -logs.round(6)))[:MOST_RANKED]
    table = pd.DataFrame({"dag": model_strings(packed(dags[order]), result.names), "probability": np.exp(logs[order])})
    return dags[order], table
