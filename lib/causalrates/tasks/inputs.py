"""The data, the knowledge and the posterior that the settings of an analysis or a pilot describe."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from causalrates.data.dataset import Dataset
from causalrates.data.reduction import SizeCheck
from causalrates.errors import InputError
from causalrates.inference.exact.limits import memory_needed, seconds_needed
from causalrates.inference.fitting import posterior
from causalrates.inference.result import Posterior
from causalrates.progress import Progress
from causalrates.reading.datasets import load_dataset
from causalrates.reading.graphs import read_knowledge
from causalrates.scores.prior import Prior
from causalrates.storage.folders import checksum
from causalrates.tasks.contents import input_files

Spec = Mapping[str, Any]


def knowledge_of(spec: Spec) -> dict[str, Any]:
    given = {key: list(spec.get(key, ())) for key in ("required", "forbidden", "tiers")}
    stored = read_knowledge(Path(spec["knowledge"])) if "knowledge" in spec else {}
    if any(given["tiers"]) and any(stored.get("tiers", ())):
        raise InputError("Tiers are given both directly and in the knowledge file. Keep one of the two.")
    return {key: value + stored.get(key, []) for key, value in given.items()}


def load_data(spec: Spec, check: SizeCheck, progress: Progress) -> Dataset:
    data = load_dataset(spec, check, progress)
    variables = len(data.statistics.names)
    if (seconds := seconds_needed(variables)) > 2:
        gigabytes = memory_needed(variables) / 1e9
        progress(f"{variables} variables: expect about {seconds:.0f} s and {gigabytes:.1f} GB.", None)
    return data


def posterior_of(data: Dataset, spec: Spec, progress: Progress) -> Posterior:
    prior = Prior(**spec.get("prior", {}))
    options = {key: spec[key] for key in ("model", "means", "trust_rows", "seed") if key in spec}
    return posterior(data, **options, prior=prior, progress=progress, **knowledge_of(spec))


def checksums(spec: Spec) -> dict[str, str]:
    return {path: checksum(Path(path)) for path in input_files(spec)}
