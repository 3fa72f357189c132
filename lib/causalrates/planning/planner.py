"""`plan`: the cheapest sample counts that reach a goal, or the most powerful within a budget."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from causalrates import defaults
from causalrates.errors import InputError
from causalrates.graphs.knowledge import Pairs
from causalrates.inference.fitting import posterior, require_known_model
from causalrates.inference.result import Posterior
from causalrates.models.linear import LinearModel
from causalrates.planning import problems
from causalrates.planning.designs import Designer
from causalrates.planning.doubt import doubt_of, doubting
from causalrates.planning.limits import obstacle
from causalrates.planning.menu import Menu
from causalrates.planning.result import Goal, Plan
from causalrates.planning.simulation import Problem
from causalrates.planning.summary import summarise
from causalrates.progress import Progress, silent

MOST_PLANNED = 12  # variables
EXAMPLES = 200  # draws from a pilot, on which to ask whether the experiments can settle its pairs


def require_plannable(variables: int) -> None:
    """Stop if there are too many variables for a plan."""
    if variables > MOST_PLANNED:
        raise InputError(f"Plans are limited to {MOST_PLANNED} variables, and there are {variables}. Choose fewer.")


def _checked_goal(probability: float, power: float | None, budget: float | None) -> Goal:
    if not 0.5 < probability < 1:
        raise InputError(f"The goal's probability must lie between 0.5 and 1, not {probability}.")
    if power is not None and not 0 < power < 1:
        raise InputError(f"The goal's power must lie between 0 and 1, not {power}.")
    if budget is not None and not 0 < budget < np.inf:
        raise InputError(f"The budget must be positive and finite, not {budget}.")
    return Goal(probability, 0.9 if power is None and budget is None else power, budget)


def _checked_belief(belief: LinearModel | Posterior | pd.DataFrame, model: str | None) -> LinearModel | Posterior:
    if model is not None:
        require_known_model(model)
    if isinstance(belief, pd.DataFrame):
        require_plannable(int((belief.nunique() > 1).sum()))
        return posterior(belief, model=model or defaults.MODEL, engine="exact")
    if isinstance(belief, Posterior) and model not in (None, belief.model):
        raise InputError(f"The pilot is analysed under the {belief.model} model, so the plan cannot use the {model}.")
    require_plannable(len(belief.names))
    return belief


def _with_doubt(
    pilot: Posterior, problem: Problem, menu: Menu, goal: Goal, seed: int
) -> tuple[Posterior, tuple[str, ...]]:
    """As much doubt as these experiments can resolve with power to spare, and a note if that is not all of it."""
    factor, notes = doubt_of(pilot), list[str]()
    with_spare = 1 - (1 - (goal.power or 0.5)) / 4
    while (worlds := doubting(pilot, problem, factor)) is not pilot:
        if not (reason := obstacle(problem, menu, worlds.sample_models(EXAMPLES, seed), with_spare)):
            break
        notes.append(
            "The power rests on edges that the pilot does not show being truly absent, and is too high if the graph "
            f"is denser. In that case: {reason}"
        )
        factor = max(factor / 4, 1.0)
    return worlds, tuple(notes[:1])


def plan(
    belief: LinearModel | Posterior | pd.DataFrame,
    experiments: Sequence[Mapping[str, Any]],
    probability: float = defaults.SURE,
    power: float | None = None,
    budget: float | None = None,
    edges: Pairs | None = None,
    *,
    model: str | None = None,
    replicates: int | None = None,
    seed: int = defaults.SEED,
    progress: Progress = silent,
) -> Plan:
    """Plan experiments so that `posterior` gives every edge of interest `probability`.

    Args:
        belief: a hypothesised `LinearModel`, or a pilot: an observational DataFrame, or any `posterior(...)`, whose
            model, means, prior, knowledge and covariates the final analysis is taken to keep.
        experiments: mappings with the `cost` of a sample and perhaps `max_samples`. An intervention has a `target`,
            and a `value` (with a `spread`, if the values vary) or a `shift`, a `scale` or both. See `Intervention`.
        probability: the posterior probability from which an edge is settled.
        power: the share of repeats that must succeed; 0.9 unless a budget is given.
        budget: alone, asks for the best power at that cost. With `power`, it is a ceiling.
        edges: (cause, effect) pairs. By default all of the hypothesis, or the pairs that the pilot joins.
        model: of the final analysis, as in `posterior`. By default the pilot's, or "adaptive".
        replicates: for sizing and for the report. By default from 20,000 down to 2,500 as variables are added.
        seed: of the simulation.
        progress: called with the name of a stage and the share of it that is done.

    Returns:
        A `Plan`. Its power comes from simulating the analysis; with a pilot it is averaged over a posterior that
        allows for edges which the pilot has missed. docs/planning.md has the method.

    >>> hypothesis = LinearModel.from_edges(["a", "b"], [("a", "b", 1.0)])
    >>> found = plan(hypothesis, [{"cost": 1}, {"target": "a", "value": 2, "cost": 5}], replicates=500)
    >>> found.goal_met, list(found.table)
    (True, ['target', 'value', 'samples', 'cost'])
    """
    goal, known = _checked_goal(probability, power, budget), _checked_belief(belief, model)
    if replicates is None:
        replicates = 20_000 if len(known.names) <= 5 else 10_000 if len(known.names) <= 8 else 2500
    if not 500 <= replicates <= 100_000:
        raise InputError(f"replicates must lie between 500 and 100,000, not {replicates}.")
    offered = Menu.from_specs(experiments, known.names)
    if isinstance(known, LinearModel):
        problem = problems.of_hypothesis(known, edges, probability, offered.interventions, model or defaults.MODEL)
        likely, examples = known.dag, known
    else:
        problem = problems.of_pilot(known, edges, probability, offered.interventions)
        likely, examples = known.best_graph, known.sample_models(EXAMPLES, seed)
    if problem.analysis.model == "textbook":
        problems.require_plannable_under_textbook(problem)
    if reason := obstacle(problem, offered, examples, goal.power or 0.5):
        raise InputError(reason)
    notes: tuple[str, ...] = ()
    if isinstance(known, Posterior):
        known, notes = _with_doubt(known, problem, offered, goal, seed)

    fewest_rows = problems.fewest_rows(problem, likely)
    in_hand = problem.pilot.rows_joined_by(offered.interventions) if problem.pilot else np.zeros(len(experiments))
    designer = Designer(problem, known, offered.with_fewest(fewest_rows - in_hand), goal, replicates, seed, progress)
    found = summarise(designer, *designer.best_and_alternatives(), offered, examples, fewest_rows)
    return replace(found, notes=(*notes, *found.notes))
