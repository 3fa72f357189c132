"""The page and tables that show a plan."""

import base64
import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from causalrates.figures.power import power_plot
from causalrates.planning.result import Plan
from causalrates.reports.pages import amount, page
from causalrates.storage.provenance import as_json
from causalrates.storage.spreadsheets import as_csv


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def plan_findings(result: Plan, labels: list[str]) -> list[str]:
    goal, power = result.goal, result.power
    steps = [
        f"{samples:,} × {label}" for label, samples in zip(labels, result.table["samples"], strict=True) if samples
    ]
    design = f"{', '.join(steps)}, at a cost of {amount(result.cost)}"
    if not result.goal_met:
        opening = (
            f"No plan within the caps and the budget reaches a power of {goal.power:g}. The best found is {design}."
        )
    elif steps:
        opening = f"Collect {design}."
    else:
        opening = "The pilot already meets the goal." if goal.power else "The budget buys no sample."
    sentences = [
        opening,
        f"Every edge of interest then reaches a probability of {goal.probability:g} in {power.estimate:.1%} of repeats "
        f"(95% Monte Carlo interval {power.lower:.1%} to {power.upper:.1%}).",
        f"The chance of an equally confident wrong answer is {result.wrong.estimate:.2%}.",
    ]
    if result.pilot_rows:
        sentences.append(
            f"This counts the {result.pilot_rows:,} rows of the pilot, and averages over what it leaves open."
        )
    for other in result.alternatives.itertuples():
        if math.isnan(other.cost):
            sentences.append(f"With {other.design} the goal cannot be reached.")
        elif math.isnan(other.saving):
            sentences.append(f"With {other.design} the power would be {other.power:.1%}.")
        elif other.saving >= 0.005:
            sentences.append(f"It saves {other.saving:.0%} over {other.design}.")
    return sentences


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
        "pilot_rows": result.pilot_rows,
        "asymptotic_cost": None if math.isnan(result.asymptotic_cost) else result.asymptotic_cost,
        "plan": _records(result.table),
        "edges": _records(result.edges),
        "alternatives": _records(result.alternatives),
        **record,
    }
    report = page("plan", summary=summary, labels=labels, plot=base64.b64encode(power_plot(result)).decode())
    files = {"report.html": report, "summary.json": as_json(summary)}
    return files | {"plan.csv": as_csv(result.table), "power.csv": as_csv(result.curve)}
