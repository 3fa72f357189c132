"""The studies of a config, each checked against its kind's schema before any work."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from causalrates.errors import InputError
from causalrates.reading.settings import schema, validated
from causalrates.studies.sharding import check_feasible
from causalrates.studies.study import DEFAULT_KIND, Study, load_kind


def kind_schema(name: str) -> dict[str, Any]:
    """A kind's own keys, and those that every study has."""
    own, common = load_kind(name).schema, schema()["$defs"]["study"]
    rules = yaml.load(own.read_bytes(), yaml.CSafeLoader) if isinstance(own, Path) else dict(own)
    return rules | {"properties": rules.get("properties", {}) | dict.fromkeys(common["properties"], True)}


def _study(name: str, given: Mapping[str, Any], config: Mapping[str, Any]) -> Study:
    section, _, short_name = name.partition("/")
    try:
        rules = kind_schema(given.get("kind", DEFAULT_KIND))
    except InputError as error:
        raise InputError(f"In the study {short_name}: {error}") from None
    # Checked in its place, so that a message names the whole path to the mistake.
    place = f"paper.studies.{short_name}" if section == "paper" else f"studies.{short_name}"
    given = validated({place: given}, "the config", {"additionalProperties": rules})[place]
    try:
        if "replicates" not in given:
            raise InputError("the key 'replicates' is missing.")
        replicates = max(2, round(given["replicates"] * (config["paper"]["scale"] if section == "paper" else 1)))
        common = {"study": name, "seed": config["seed"], "replicates": replicates}
        study = Study.from_record({"shards": config.get("shards"), **given, **common})
        check_feasible(study)
    except InputError as error:
        raise InputError(f"In the study {short_name}: {error}") from None
    return study


def configured_studies(config: Mapping[str, Any]) -> dict[str, Study]:
    """By "paper/NAME" or "studies/NAME". Raises at the first impossible one."""
    sections = {"paper": config.get("paper", {}).get("studies", {}), "studies": config.get("studies", {})}
    entries = {f"{section}/{name}": given for section, named in sections.items() for name, given in named.items()}
    return {name: _study(name, given, config) for name, given in entries.items()}
