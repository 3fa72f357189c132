"""The files that an analysis, a test or a plan reads and writes. The workflow imports this, so it stays light."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

_GRAPH_ENDINGS = ("dot", "gml", "graphml", "dagitty", "tetrad.txt", "adjacency.csv")
GRAPH_FILES = tuple(f"{stem}.{ending}" for stem in ("graph", "pdag") for ending in _GRAPH_ENDINGS)
ANALYSIS_FILES = (
    "report.html",
    "summary.json",
    "links.csv",
    "edges.csv",
    "effects.csv",
    "targets.csv",
    "responses.csv",
    "dags.csv",
    "confidence_set.csv",
    "statements.csv",
    "adjacencies.csv",
    *GRAPH_FILES,
)
# Most are written only where there is something to show, so they are no outputs of the rule.
ANALYSIS_FIGURES = tuple(
    f"figures/{name}.svg" for name in ("graph", "edges", "coefficients", "responses", "residuals", "quantiles")
)
PLAN_FILES = ("report.html", "summary.json", "plan.csv", "power.csv")
TEST_FILES = (
    "report.html",
    "summary.json",
    "independences.csv",
    "additions.csv",
    "coefficients.csv",
    "figures/graph.svg",
)


def is_model_string(dag: str) -> bool:
    """As against the path of a graph file."""
    return dag.strip().startswith("[") and dag.strip().endswith("]")


def input_files(spec: Mapping[str, Any]) -> list[str]:
    """Of an analysis, a test, or a plan's pilot."""
    spec = spec.get("pilot", spec)
    tables = [file if isinstance(file, str) else file["path"] for file in spec.get("files", ())]
    graph = [spec["dag"]] if "dag" in spec and not is_model_string(spec["dag"]) else []
    return tables + graph + [spec[key] for key in ("knowledge", "truth") if key in spec]


def relative_to(folder: Path, plan: Mapping[str, Any]) -> dict[str, Any]:
    """A plan whose pilot's paths are taken from the folder of its file."""
    if "pilot" not in plan:
        return dict(plan)
    pilot = dict(plan["pilot"])
    files = [{"path": file} if isinstance(file, str) else file for file in pilot["files"]]
    pilot["files"] = [file | {"path": str(folder / file["path"])} for file in files]
    return {**plan, "pilot": pilot | {key: str(folder / pilot[key]) for key in ("knowledge", "truth") if key in pilot}}
