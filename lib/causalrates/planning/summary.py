"""Measures a design on fresh replicates, and words what the user must know of it."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from causalrates.confidence.faults import written
from causalrates.errors import listed
from causalrates.models.linear import LinearModel
from causalrates.planning.designs import Designer, SampleDesign
from causalrates.planning.limits import exponents
from causalrates.planning.menu import Menu
from causalrates.planning.pilot import Pilot
from causalrates.planning.result import Chance, Plan
from causalrates.planning.simulation import Counts, Problem

CURVE = (0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1.25, 1.5, 2.0)  # multiples of the plan's cost
RATE_EXAMPLES = 5  # draws from a pilot, over which the asymptotic cost is the median
CAUSES = {"slopes": "slopes that differ between conditions", "curvature": "curved relations"}


def _cell(numbers: Iterable[float]) -> float | str:
    values = list(numbers)
    return "; ".join(map(repr, values)) if len(values) > 1 else values[0] if values else math.nan


def _table(menu: Menu, counts: Counts) -> pd.DataFrame:
    experiments = menu.interventions
    table = pd.DataFrame(
        {
            "target": ["+".join(each.target_names) for each in experiments],
            "value": [_cell(each.values.values()) for each in experiments],
            "samples": counts,
            "cost": menu.costs * counts,
        }
    )
    if any(each.spread for each in experiments):
        table["spread"] = [each.spread if each.values else math.nan for each in experiments]
    if any(each.shifts for each in experiments):
        table["shift"] = [_cell(each.shifts.values()) for each in experiments]
    if any(each.scales for each in experiments):
        table["scale"] = [_cell(each.scales.values()) for each in experiments]
    return table


def _curve(designer: Designer, best: SampleDesign, power: Chance) -> pd.DataFrame:
    menu, simulation = designer.menu, designer.simulation("curve", 0.1)
    points = {(cost := menu.cost(best.counts)): power}
    for done, factor in enumerate(CURVE):
        scaled = menu.counts(best.spend, factor * cost)
        # Below some budget the mix no longer exists, since each of its conditions has a least size.
        if np.count_nonzero(scaled) == np.count_nonzero(best.counts) and menu.cost(scaled) not in points:
            points[menu.cost(scaled)] = Chance.of(simulation.power(scaled), simulation.replicates)
        designer.progress("Measuring power", (done + 1) / len(CURVE))
    return pd.DataFrame([(at, *points[at]) for at in sorted(points)], columns=["cost", "power", "lower", "upper"])


def _comparison(designer: Designer, best: SampleDesign, power: Chance, others: dict[str, SampleDesign]) -> pd.DataFrame:
    menu, goal, simulation, rows = designer.menu, designer.goal, designer.simulation("comparison", 0.25), []
    for name, other in others.items():
        if not other.meets_goal and goal.budget is None:
            rows.append((name, math.nan, math.nan, math.nan))
            continue
        cost = menu.cost(other.counts)
        is_priced = cost and other.meets_goal and goal.power is not None
        own_power = power.estimate if other.counts == best.counts else simulation.power(other.counts)
        rows.append((name, cost, own_power, 1 - menu.cost(best.counts) / cost if is_priced else math.nan))
    return pd.DataFrame(rows, columns=["design", "cost", "power", "saving"])


def _exponents(problem: Problem, examples: LinearModel, counts: Counts) -> np.ndarray:
    """Of each pair. Tempering caps the rows, so that nothing settles in the limit."""
    if not any(counts) or (problem.pilot and problem.pilot.misfit_cause):
        return np.zeros(len(problem.pairs))
    draws = range(RATE_EXAMPLES if problem.pilot else 1)
    return np.asarray(np.median([exponents(problem, examples.take(slice(at, at + 1)), counts) for at in draws], axis=0))


def _pilot_warnings(pilot: Pilot) -> Iterator[str]:
    if pilot.is_rejected:
        assert pilot.p_value is not None
        yield (
            f"The pilot's most probable DAG fails the test of fit ({written(pilot.p_value)}), so its probabilities "
            "may be wrong, and the power holds only in a world that fits. More rows will not mend that: analyse the "
            "pilot to see where it fails."
        )
    if pilot.misfit_cause:
        rows, most = pilot.statistics.rows, pilot.most_effective_rows
        now = f"its {rows:,} rows are tempered to {most:,.0f}" if most < rows else "the analysis will temper the rows"
        yield (
            f"The pilot shows {CAUSES[pilot.misfit_cause]}, so {now}. The plan takes all rows together to count as "
            f"{most:,.0f} at most: beyond that, new samples change the mix of conditions but add no weight."
        )
    if followed := [name for name, _ in pilot.posterior.curves]:
        yield f"The analysis adjusts for the square of {listed(followed)}, which the simulation leaves out."


def _notes(designer: Designer, offered: Menu, counts: Counts, rates: np.ndarray, fewest_rows: int) -> Iterator[str]:
    menu, problem, belief = designer.menu, designer.problem, designer.belief
    labels, used = np.array([each.label for each in menu.interventions]), np.array(counts) > 0
    reason = f"the analysis needs {fewest_rows} rows to check a condition"
    if (too_small := offered.caps > menu.caps).any():
        yield f"The cap on {listed(labels[too_small])} is too low for any use: {reason}."
    if (at_least := (np.array(counts) == menu.fewest) & (menu.fewest > 1)).any():
        yield f"The samples of {listed(labels[at_least])} cannot be fewer: {reason}."
    if (displaced := menu.clashes[used].any(axis=0)).any():
        yield (
            f"Do not add {listed(labels[displaced])}: the analysis takes all interventions on a variable to be of one "
            "kind, and rows with the same targets to be one condition."
        )
    if not isinstance(belief, LinearModel):
        return
    if used.any() and (slow := np.array(problem.labels)[rates == 0].tolist()):
        yield (
            f"With these experiments the doubt about {listed(slow)} falls only as a power of the samples, not "
            "exponentially, so a stricter goal would cost far more."
        )
    scaled = {name for index in np.flatnonzero(used) for name in menu.interventions[index].scales}
    if unstated := [name for node, name in enumerate(belief.names) if name in scaled and not belief.states_mean(node)]:
        yield f"With no mean given for {listed(unstated)}, a knock-down narrows it but does not lower it."


def summarise(
    designer: Designer,
    best: SampleDesign,
    others: dict[str, SampleDesign],
    offered: Menu,
    examples: LinearModel,
    fewest_rows: int,
) -> Plan:
    """`offered` is the user's own menu, and `examples` the hypothesis or some draws from the pilot."""
    problem, goal, replicates, pilot = designer.problem, designer.goal, designer.replicates, designer.problem.pilot
    cost, samples = designer.menu.cost(best.counts), sum(best.counts)
    designer.progress("Measuring power", 0.0)
    probabilities = designer.simulation("report").probabilities(best.counts)
    settled = probabilities >= goal.probability
    power = Chance.of(settled.all(axis=1).mean(), replicates)
    rates = _exponents(problem, examples, best.counts)
    log_odds = math.log(goal.probability / (1 - goal.probability))
    rests_on_rejected_pilot = pilot is not None and not samples and pilot.is_rejected
    rows = samples + (pilot.statistics.rows if pilot else 0)
    return Plan(
        goal=goal,
        table=_table(designer.menu, best.counts),
        cost=cost,
        power=power,
        wrong=Chance.of((probabilities <= 1 - goal.probability).any(axis=1).mean(), replicates),
        goal_met=best.meets_goal and not rests_on_rejected_pilot,
        replicates=replicates,
        edges=pd.DataFrame({"edge": problem.labels, "power": settled.mean(axis=0), "exponent": rates}),
        curve=_curve(designer, best, power),
        alternatives=_comparison(designer, best, power, others),
        asymptotic_cost=float(log_odds / rates.min() * cost / samples) if rates.min() else math.nan,
        pilot_rows=pilot.statistics.rows if pilot else 0,
        model=problem.analysis.model,
        effective_rows=rows * pilot.share_at(rows) if pilot else rows,
        fewest_rows=fewest_rows,
        warnings=tuple(_pilot_warnings(pilot)) if pilot else (),
        notes=tuple(_notes(designer, offered, best.counts, rates, fewest_rows)),
    )
