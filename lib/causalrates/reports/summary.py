"""What summary.json holds of an analysis."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from causalrates.analysis.links import Link
from causalrates.analysis.responses import NO_PATH, NO_RESPONSE
from causalrates.analysis.result import Analysis
from causalrates.analysis.worth import weakest_sure_link
from causalrates.reports.fit import fit_summary, statements_summary


def _or_null(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _link_summary(link: Link, row: Mapping[str, Any]) -> dict[str, Any]:
    open_only = ("needs_intervention", "settled_by")
    own = {key: value for key, value in vars(link).items() if not (link.directed and key in open_only)}
    return own | {key: _or_null(value) for key, value in row.items()}


def _data(found: Analysis) -> dict[str, Any]:
    data = found.posterior.statistics
    return {
        "variables": data.names,
        "rows": data.rows,
        "imputed_cells": found.posterior.imputed_cells,
        "effective_rows": found.posterior.effective_rows,
        "tempering": found.tempering and asdict(found.tempering),
        "weakest_sure_link": weakest_sure_link(found.posterior),
        "conditions": [
            {"label": label, "targets": data.targets_of(index), "rows": int(data.moments[index].rows)}
            for index, label in enumerate(data.labels)
        ],
    }


def _experiments(found: Analysis) -> dict[str, Any]:
    responses = found.responses
    return {
        "interventions": [asdict(target) for target in found.interventions],
        "responses": {
            "tested": int(responses["q_value"].count()),
            "found": int(responses["responds"].sum()),
            "no_path": int((responses["disagreement"] == NO_PATH).sum()),
            "no_response": int((responses["disagreement"] == NO_RESPONSE).sum()),
        },
        "shuffle": found.shuffle and asdict(found.shuffle),
        "next_targets": [asdict(target) for target in found.next_targets],
    }


def _methods(found: Analysis, settings: Mapping[str, Any]) -> str:
    """Only the settings know how the values were transformed."""
    steps = []
    if settings.get("normalise"):
        steps.append("We scaled each cell to 10,000 counts and took log(1 + x).")
    if settings.get("log"):
        added = f", after adding {settings['pseudocount']:g}" if settings.get("pseudocount") else ""
        steps.append(f"We took logarithms of all variables{added}.")
    return " ".join([*steps, found.methods])


def analysis_summary(found: Analysis, settings: Mapping[str, Any]) -> dict[str, Any]:
    result = found.posterior
    return {
        "findings": found.findings,
        "experiments": found.experiments,
        "notes": found.notes,
        "engine": result.engine,
        "converged": result.converged,
        "largest_standard_error": float(result.standard_errors.to_numpy().max()),
        **_data(found),
        "model": result.model,
        "means": result.means,
        "log_bayes_factor": result.log_bayes_factor,
        "log_evidence": result.log_evidence,
        "best_dag": result.best_dag,
        "best_probability": _or_null(float(found.dags["probability"].iloc[0])),
        "best_class": result.best_class,
        "edges": list(map(_link_summary, found.links, found.table.to_dict("records"))),
        "expected_false_edges": found.expected_false_edges,
        "curves": [{"variable": variable, "followers": followers} for variable, followers in result.curves],
        **_experiments(found),
        "fit": fit_summary(found.fit),
        "statements": statements_summary(found.fit),
        "comparison": found.comparison,
        "methods": _methods(found, settings),
    }
