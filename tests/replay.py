"""Carries out a plan on plain rows, with no code of the library's simulation."""

import numpy as np
import pandas as pd
import pytest

from oracles import letters

# The checks on rows raise a false alarm in about one data set of a thousand.
false_alarms_pass = pytest.mark.filterwarnings("ignore:.*wild rows? set aside")


def plain_rows(rng, weights, variances, intercepts, experiment, count):
    """Through the structural equations. `intercepts` may have a row for each sample."""
    names, target = letters(len(weights)), experiment.get("target", "")
    noise = intercepts + rng.normal(size=(count, len(names))) * np.sqrt(variances)
    values = experiment.get("value", 0) + experiment.get("spread", 0) * rng.normal(size=count)
    table = noise
    for _ in names:
        table = noise + table @ weights
        if target:
            own = table[:, names.index(target)]
            own[:] = values if "value" in experiment else experiment.get("scale", 1) * own + experiment.get("shift", 0)
    return pd.DataFrame(table, columns=names).assign(target=target)


def planned_rows(rng, result, experiments, weights, variances, intercepts=0.0):
    planned = zip(experiments, result.table["samples"], strict=True)
    return [plain_rows(rng, weights, variances, intercepts, each, count) for each, count in planned if count]


def assert_promise_kept(result, successes):
    promised, replayed = result.power.estimate, np.mean(successes)
    z = (replayed - promised) / np.sqrt(promised * (1 - promised) * (1 / len(successes) + 1 / result.replicates))
    print(f"samples {list(result.table['samples'])}, promised {promised:.3f}, replayed {replayed:.3f}, z {z:.2f}")
    assert abs(z) < 3.5
