"""The studies of a config, each checked against its kind's schema before any work."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from causalrates.errors import InputError
from causalrates.reading.settings import schema, validated
from causalrates.studies.grid import Axis, GridPoint, at_values, axes_of, check_axes, combinations_of, grid_of, value_at
from causalrates.studies.settings import Config
from causalrates.studies.sharding import check_feasible
from causalrates.studies.study import DEFAULT_KIND, Study, load_kind


@cache
def _read_schema(path: Path) -> dict[str, Any]:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def kind_schema(name: str) -> dict[str, Any]:
    """The rules for a kind's own keys. Those of every study are checked elsewhere, and named here for suggestions."""
    own, common = load_kind(name).schema, schema()["$defs"]["study"]
    rules = _read_schema(own) if isinstance(own, Path) else dict(own)
    required = [key for key in rules.get("required", ()) if key not in common["properties"]]
    return rules | {
        "required": required,
        "properties": rules.get("properties", {}) | dict.fromkeys(common["properties"], True),
    }


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In the study {name.partition('/')[2]}: {error}") from None


def _validated(name: str, entry: Mapping[str, Any], rules: Mapping[str, Any]) -> Config:
    """Checked in its place in the config, so that a message names the whole path to the mistake."""
    place = name.replace("paper/", "paper.studies.").replace("studies/", "studies.")
    return validated({place: entry}, "the config", {"additionalProperties": rules})[place]


def _checked_grid(name: str, kind_name: str, own: Config) -> tuple[GridPoint, ...]:
    with _blamed_on(name):
        rules, settings_type = kind_schema(kind_name), load_kind(kind_name).settings
        axes = list(axes_of(settings_type, own))
        check_axes(axes)

    def checked(values: Sequence[Any]) -> Config:
        return _validated(name, at_values(own, axes, values), rules)

    # The schema sees each value of each list once, and not every combination.
    firsts = [axis.values[0] for axis in axes]
    for index, axis in enumerate(axes):
        others = (checked([*firsts[:index], value, *firsts[index + 1 :]]) for value in axis.values)
        axes[index] = Axis(axis.place, [value_at(config, axis.place) for config in others])
    first = checked(firsts)
    with _blamed_on(name):
        return grid_of(settings_type, combinations_of(first, axes), axes)


def _study(name: str, given: Mapping[str, Any], config: Mapping[str, Any]) -> Study:
    common_rules = schema()["$defs"]["study"]
    own = {key: value for key, value in given.items() if key not in common_rules["properties"]}
    common = _validated(name, {key: value for key, value in given.items() if key not in own}, common_rules)
    kind_name = common.get("kind", DEFAULT_KIND)
    grid = _checked_grid(name, kind_name, own)
    with _blamed_on(name):
        if "replicates" not in common:
            raise InputError("the key 'replicates' is missing.")
        scale = config["paper"]["scale"] if name.startswith("paper/") else 1
        replicates = max(2, round(common["replicates"] * scale))
        study = Study(
            kind_name, name, int(config["seed"]), grid, replicates, common.get("shards", config.get("shards"))
        )
        check_feasible(study)
    return study


def configured_studies(config: Mapping[str, Any]) -> dict[str, Study]:
    """By "paper/NAME" or "studies/NAME". Raises at the first impossible one."""
    sections = {"paper": config.get("paper", {}).get("studies", {}), "studies": config.get("studies", {})}
    entries = {f"{section}/{name}": given for section, named in sections.items() for name, given in named.items()}
    return {name: _study(name, given, config) for name, given in entries.items()}
