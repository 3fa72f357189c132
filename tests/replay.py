"""Carries out a plan on plain rows, with no code of the library's simulation."""

import numpy as np
import pandas as pd
import pytest

from causalrates import LinearModel, plan, posterior
from causalrates.planning.menu import Menu
from causalrates.planning.problems import of_pilot
from causalrates.planning.simulation import Simulation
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


def promised_and_kept(rng, variables, density, least_weight, pilot_rows):
    """Plan from a pilot of a random model: the promise, the power in that very model, and the cost."""
    shape, names = (variables, variables), tuple("abcdefghijkl"[:variables])
    signed = rng.uniform(least_weight, 1, shape) * rng.choice([-1, 1], shape)
    present = np.triu(rng.random(shape) < density, 1)
    truth = LinearModel(names, present * signed + np.outer(*np.eye(variables)[:2]) * ~present, np.ones(variables))
    pilot = posterior(pd.DataFrame(rng.normal(size=(pilot_rows, variables)) @ truth.law().loading.T, columns=names))
    deviations = zip(names, np.sqrt(truth.law().covariance.diagonal()), strict=True)
    menu = [{"cost": 1}, *({"target": name, "value": 2 * sd, "spread": sd, "cost": 5} for name, sd in deviations)]
    found = plan(pilot, menu, replicates=500)
    problem = of_pilot(pilot, None, 0.95, Menu.from_specs(menu, names).interventions)
    kept = Simulation(problem, truth, 400, 1, "replay").power(tuple(found.table["samples"]))
    return found.power.estimate, kept, found.cost
