"""The data, the knowledge and the posterior that the settings of an analysis or a pilot describe."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from causalrates import defaults
from causalrates.data.dataset import Dataset
from causalrates.data.reduction import SizeCheck
from causalrates.errors import InputError, listed
from causalrates.graphs.knowledge import about_variables
from causalrates.inference.exact.limits import memory_needed, seconds_needed
from causalrates.inference.fitting import posterior
from causalrates.inference.limits import engine_for
from causalrates.inference.result import Posterior
from causalrates.progress import Progress
from causalrates.reading.column_names import column_names
from causalrates.reading.datasets import load_dataset
from causalrates.reading.graphs import read_knowledge
from causalrates.scores.prior import Prior
from causalrates.storage.folders import checksum
from causalrates.tasks.contents import input_files

Spec = Mapping[str, Any]


def knowledge_of(spec: Spec, names: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """The arguments `required`, `forbidden` and `tiers` for these variables, and notes on what they leave out."""
    given = {key: list(spec.get(key, ())) for key in ("required", "forbidden", "tiers")}
    columns = column_names(spec) if "knowledge" in spec or any(given.values()) else []
    stored = read_knowledge(Path(spec["knowledge"]), columns) if "knowledge" in spec else {}
    if any(given["tiers"]) and any(stored.get("tiers", ())):
        raise InputError("Tiers are given both directly and in the knowledge file. Keep one of the two.")
    kept, left_out = about_variables(names, columns, **{key: given[key] + stored.get(key, []) for key in given})
    return kept, [f"The knowledge about {listed(left_out)} is not used, as the analysis leaves that out."] * bool(
        left_out
    )


def load_data(spec: Spec, check: SizeCheck, progress: Progress, keep_gaps: bool = False) -> Dataset:
    data = load_dataset(spec, check, progress, keep_gaps=keep_gaps)
    variables = len(data.statistics.names)
    is_exact = not data.has_gaps and engine_for(spec.get("engine", "auto"), variables) == "exact"
    if is_exact and (seconds := seconds_needed(variables)) > 2:
        gigabytes = memory_needed(variables) / 1e9
        progress(f"{variables} variables: expect about {seconds:.0f} s and {gigabytes:.1f} GB.", None)
    return data


def posterior_of(data: Dataset, spec: Spec, progress: Progress) -> Posterior:
    prior = Prior(**spec.get("prior", {}))
    options = {key: spec[key] for key in ("model", "means", "trust_rows", "engine", "effort", "seed") if key in spec}
    knowledge, notes = knowledge_of(spec, data.statistics.names)
    return posterior(data.noting(*notes), **options, prior=prior, progress=progress, **knowledge)


def with_defaults(given: Spec, **others: Any) -> dict[str, Any]:
    """The settings, with the defaults that the provenance must state."""
    usual = {"model": defaults.MODEL, "log": False, "level": defaults.LEVEL, **others}
    return {**given, **{key: given.get(key, value) for key, value in usual.items()}}


def start_checksums(spec: Spec) -> Future[dict[str, str]]:
    """Of the input files, on a thread of their own."""
    pool = ThreadPoolExecutor(1)
    found = pool.submit(lambda: {path: checksum(Path(path)) for path in input_files(spec)})
    pool.shutdown(wait=False)
    return found
