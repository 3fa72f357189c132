"""The page and tables that show a plan."""

import base64
import math
from collections.abc import Mapping
from typing import Any

from causalrates.figures.power import power_plot
from causalrates.planning.result import Plan
from causalrates.reports.pages import amount, page
from causalrates.reports.records import records
from causalrates.storage.provenance import as_json
from causalrates.storage.spreadsheets import as_csv


def _opening(result: Plan, labels: list[str]) -> str:
    counts = result.table["samples"]
    steps = [f"{samples:,} × {label}" for label, samples in zip(labels, counts, strict=True) if samples]
    design = f"{', '.join(steps)}, at a cost of {amount(result.cost)}"
    if steps and result.goal_met:
        return f"Collect {design}."
    if result.goal.power is None:
        return f"The budget buys no condition of {result.fewest_rows} rows, the fewest that the analysis can check."
    if result.goal_met:
        return f"The pilot{', for all its misfit,' if result.warnings else ''} already meets the goal."
    if not steps and result.warnings and result.power.estimate >= result.goal.power:
        return "The pilot's probabilities reach the goal, but they cannot be relied on."
    missed = f"No plan with these experiments, caps and budget reaches a power of {result.goal.power:g}."
    return f"{missed} The best found is {design}." if steps else missed


def plan_findings(result: Plan, labels: list[str]) -> list[str]:
    """The plan in words: what to do, any warnings, and then what to expect. `labels` name the experiments."""
    goal, power = result.goal, result.power
    is_rare = result.wrong.estimate < 1e-4
    wrong = f"below {max(result.wrong.upper, 1e-4):.2%}" if is_rare else f"{result.wrong.estimate:.2%}"
    sentences = [
        _opening(result, labels),
        *result.warnings,
        f"Every edge of interest then reaches a probability of {goal.probability:g} in {power.estimate:.1%} of repeats "
        f"(95% Monte Carlo interval {power.lower:.1%} to {power.upper:.1%}).",
        f"The chance of an equally confident wrong answer is {wrong}.",
    ]
    if result.pilot_rows:
        sentences.append(
            f"This counts the {result.pilot_rows:,} rows of the pilot, and averages over what it leaves open or may "
            "have missed."
        )
    for other in result.alternatives.itertuples():
        if math.isnan(other.cost):
            sentences.append(f"With {other.design} the goal cannot be reached.")
        elif math.isnan(other.saving):
            sentences.append(f"With {other.design} the power would be {other.power:.1%}.")
        elif other.saving >= 0.005:
            sentences.append(f"It saves {other.saving:.0%} over {other.design}.")
    return [*sentences, *result.notes]


def plan_files(result: Plan, labels: list[str], findings: list[str], record: Mapping[str, Any]) -> dict[str, str]:
    """The contents of each file, by its name. `record` holds the settings and the provenance."""
    summary: dict[str, Any] = {
        "findings": findings,
        "goal": vars(result.goal),
        "goal_met": result.goal_met,
        "cost": result.cost,
        "power": result.power.estimate,
        "power_interval": result.power[1:],
        "confidently_wrong": result.wrong.estimate,
        "confidently_wrong_interval": result.wrong[1:],
        "replicates": result.replicates,
        "model": result.model,
        "pilot_rows": result.pilot_rows,
        "effective_rows": result.effective_rows,
        "fewest_rows": result.fewest_rows,
        "warnings": result.warnings,
        "notes": result.notes,
        "asymptotic_cost": None if math.isnan(result.asymptotic_cost) else result.asymptotic_cost,
        "plan": records(result.table),
        "edges": records(result.edges),
        "alternatives": records(result.alternatives),
        **record,
    }
    plot = base64.b64encode(power_plot(result).svg.encode()).decode() if len(result.curve) > 1 else None
    report = page("plan", summary=summary, labels=labels, plot=plot)
    files = {"report.html": report, "summary.json": as_json(summary)}
    return files | {"plan.csv": as_csv(result.table), "power.csv": as_csv(result.curve)}
