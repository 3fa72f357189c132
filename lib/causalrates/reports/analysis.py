"""A whole analysis: from settings to a folder of results. The command and the workflow both call this."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from causalrates.data.reduction import SizeCheck
from causalrates.data.statistics import Statistics
from causalrates.errors import InputError, listed
from causalrates.graphs.consensus import compare, summary_dag
from causalrates.graphs.dags import adjacency, members
from causalrates.inference.exact.limits import memory_needed, require_feasible, seconds_needed
from causalrates.inference.fitting import Posterior, posterior
from causalrates.names import find
from causalrates.progress import Progress, silent
from causalrates.reading.datasets import load_statistics
from causalrates.reading.graphs import read_graph, read_knowledge
from causalrates.reports import findings
from causalrates.reports.contents import ANALYSIS_FILES, input_files
from causalrates.reports.graph_drawing import lay_out
from causalrates.reports.graph_files import graph_files
from causalrates.reports.pages import page
from causalrates.scores.textbook import Prior
from causalrates.storage.atomic import check_destination, write_all
from causalrates.storage.provenance import as_json, provenance
from causalrates.storage.spreadsheets import as_csv

Spec = Mapping[str, Any]
DEFAULTS = {"means": "auto", "log": False, "level": 0.95, "samples": 2000, "seed": 1}
MOST_CLASSES = 10_000  # written to confidence_set.csv


def knowledge_of(spec: Spec) -> dict[str, Any]:
    given = {key: list(spec.get(key, ())) for key in ("required", "forbidden", "tiers")}
    stored = read_knowledge(Path(spec["knowledge"])) if "knowledge" in spec else {}
    if any(given["tiers"]) and any(stored.get("tiers", ())):
        raise InputError("Tiers are given both directly and in the knowledge file. Keep one of the two.")
    return {key: value + stored.get(key, []) for key, value in given.items()}


def load_data(spec: Spec, check: SizeCheck, progress: Progress) -> Statistics:
    data = load_statistics(spec, check, progress)
    if (seconds := seconds_needed(len(data.names))) > 2:
        gigabytes = memory_needed(len(data.names)) / 1e9
        progress(f"{len(data.names)} variables: expect about {seconds:.0f} s and {gigabytes:.1f} GB.", None)
    return data


def posterior_of(data: Statistics, spec: Spec, progress: Progress) -> Posterior:
    prior = Prior(**spec.get("prior", {}))
    return posterior(data, means=spec.get("means", "auto"), prior=prior, progress=progress, **knowledge_of(spec))


def checksums(spec: Spec) -> dict[str, str]:
    def checksum(path: str) -> str:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return {path: checksum(path) for path in input_files(spec)}


def _known_graph(path: Path, names: Sequence[str]) -> np.ndarray:
    known, matrix = read_graph(path)
    positions = [find(name, known) for name in names]
    if unknown := [name for name, position in zip(names, positions, strict=True) if position is None]:
        raise InputError(
            f"The known graph {path} lacks {listed(unknown)}. It has {listed(known, 24)}; "
            "match the names with --rename OLD=NEW."
        )
    return matrix[np.ix_(*[np.array(positions)] * 2)]


def _fit_summary(fit: findings.Fit) -> dict[str, Any]:
    summary: dict[str, Any] = {"status": fit.status, "text": fit.text, "best_p_value": fit.best_p_value}
    if fit.retained is None:
        return summary | {"minimal_classes": []}
    kept = fit.retained
    summary |= {"tested": kept.tested, "retained": len(kept), "retained_classes": len(kept.sizes)}
    summary |= {"shared_edges": kept.shared_edges, "shared_ancestors": kept.shared_ancestors}
    return summary | {
        "minimal_classes": kept.minimal_classes[["cpdag", "dag", "members", "p_value"]].to_dict("records")
    }


def run_analysis(given: Spec, folder: Path, progress: Progress = silent) -> list[str]:
    """Write the results, and return the findings in words. `given` has the keys of an analysis in the config."""
    spec = {**given, **{key: given.get(key, value) for key, value in DEFAULTS.items()}}
    spec["prior"] = vars(Prior(**given.get("prior", {})))
    check_destination(folder, ANALYSIS_FILES, map(Path, input_files(spec)))
    data = load_data(spec, require_feasible, progress)
    names = data.names
    truth = _known_graph(Path(spec["truth"]), names) if "truth" in spec else None
    result = posterior_of(data, spec, progress)
    edges = result.edges.to_numpy()
    models = result.sample_models(int(spec["samples"]), int(spec["seed"]))
    effects = result.summarise_effects(models, spec["level"])
    likely, dags = findings.likely_dags(result, models.weights != 0)
    graph = summary_dag(edges, adjacency(result.best_parents), names)
    links = findings.links(result, graph)
    fit = findings.check_fit(result, likely, dags["probability"].sum(), spec["level"], knowledge_of(spec))

    summary: dict[str, Any] = {
        "findings": findings.headline(result, links),
        "notes": findings.cautions(result),
        "variables": names,
        "rows": data.rows,
        "conditions": [
            {"label": label, "targets": [names[node] for node in members(mask)], "rows": int(moments.rows)}
            for label, mask, moments in zip(data.labels, data.targets, data.moments, strict=True)
        ],
        "means": result.means,
        "log_bayes_factor": result.log_bayes_factor,
        "log_evidence": result.log_evidence,
        "best_dag": result.best_dag,
        "best_probability": float(dags["probability"].iloc[0]),
        "best_class": result.best_class,
        "edges": links,
        "fit": _fit_summary(fit),
        "comparison": None if truth is None else compare(edges, truth, names),
        **provenance(spec),
        "inputs": checksums(spec),
    }
    report = page(
        "analysis",
        summary=summary,
        drawing=lay_out(names, links) if links else None,
        alone=[name for name, joined in zip(names, (graph | graph.T).any(axis=0), strict=True) if not joined],
        matrix=edges.tolist(),
        effects={(row.cause, row.effect): row for row in effects.itertuples()},
        percent=f"{100 * spec['level']:g}%",
    )
    pairs = effects[["cause", "effect"]].assign(probability=edges[~np.eye(len(names), dtype=bool)])
    columns = ["dag", "statistic", "df", "p_value", "edges", "class", "members"]
    classes = pd.DataFrame(columns=columns) if fit.retained is None else fit.retained.first_classes(MOST_CLASSES)
    tables = {"edges.csv": pairs, "effects.csv": effects, "dags.csv": dags, "confidence_set.csv": classes}
    files = {"report.html": report, "summary.json": as_json(summary)} | graph_files(names, graph, edges)
    files |= {name: as_csv(table) for name, table in tables.items()}
    write_all({folder / name: files[name] for name in ANALYSIS_FILES})

    lines = [*summary["findings"], fit.text, *summary["notes"]]
    if scored := summary["comparison"]:
        lines.append(f"Against the known graph: {', '.join(f'{len(found)} {kind}' for kind, found in scored.items())}.")
    return [*lines, f"The report is {folder / 'report.html'}"]
