"""A whole plan: from settings to a folder of results. The command and the workflow both call this."""

import base64
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from causalrates.figures.power import power_plot
from causalrates.models.linear import Intervention, LinearModel
from causalrates.planning.planner import plan, require_plannable
from causalrates.planning.result import Plan
from causalrates.progress import Progress, silent
from causalrates.reports.analysis import Spec, checksums, load_data, posterior_of
from causalrates.reports.contents import PLAN_FILES, input_files
from causalrates.reports.pages import amount, page
from causalrates.storage.atomic import check_destination, write_all
from causalrates.storage.provenance import as_json, provenance
from causalrates.storage.spreadsheets import as_csv


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _findings(result: Plan, labels: list[str]) -> list[str]:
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


def run_plan(spec: Spec, folder: Path, progress: Progress = silent, also_read: Iterable[Path] = ()) -> list[str]:
    """Write the results, and return the findings in words. `spec` has the keys of a plan in the config."""
    spec = {**spec, "seed": spec.get("seed", 1)}
    check_destination(folder, PLAN_FILES, [*map(Path, input_files(spec)), *also_read])
    pilot = load_data(spec["pilot"], require_plannable, progress) if "pilot" in spec else None
    result = plan(
        LinearModel.from_spec(spec) if pilot is None else posterior_of(pilot, spec["pilot"], progress),
        spec["experiments"],
        **spec.get("goal", {}),
        edges=spec.get("edges_of_interest"),
        replicates=int(spec["replicates"]) if "replicates" in spec else None,
        seed=int(spec["seed"]),
        progress=progress,
    )
    labels = [Intervention.from_spec(experiment).label for experiment in spec["experiments"]]
    summary: dict[str, Any] = {
        "findings": [*_findings(result, labels), *(pilot.notes if pilot else ())],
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
        **provenance(spec),
        "inputs": checksums(spec),
    }
    report = page("plan", summary=summary, labels=labels, plot=base64.b64encode(power_plot(result)).decode())
    files = {"report.html": report, "summary.json": as_json(summary)}
    files |= {"plan.csv": as_csv(result.table), "power.csv": as_csv(result.curve)}
    write_all({folder / name: files[name] for name in PLAN_FILES})
    return [*summary["findings"], f"The report is {folder / 'report.html'}"]
