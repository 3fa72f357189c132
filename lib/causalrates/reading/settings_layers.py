"""The workflow's settings: the defaults, under the config files, under `--config`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from causalrates.locations import ROOT
from causalrates.reading.settings import schema, validated
from causalrates.reading.settings_types import is_empty
from causalrates.reading.settings_yaml import read_yaml

_STUDY_DEPTH = 2  # from paper.studies.NAME down, an empty value takes a default away


def _laid_over(under: Any, over: Any, depth: int = _STUDY_DEPTH) -> Any:
    """Mappings merge key by key, and everything else is replaced, as in Snakemake."""
    if not (isinstance(under, Mapping) and isinstance(over, Mapping)):
        return over
    kept = {
        key: value for key, value in over.items() if depth >= _STUDY_DEPTH or not (key in under and is_empty(value))
    }
    return {**under, **{key: _laid_over(under.get(key), value, depth + 1) for key, value in kept.items()}}


def _as_typed(config: Mapping[str, Any], files: Sequence[Path], overrides: Mapping[str, Any]) -> Any:
    """Snakemake has made False of NO and dropped repeated keys by now, so the files are read again.

    `config` may be all that they hold or, for a module, one key of it. If it was built otherwise, it stays as it is.
    """
    from snakemake.common.configfile import load_configfile

    parsed: Any = {}
    typed: Any = {}
    for file in files:
        loaded = load_configfile(file)
        is_template = b"__use_yte__" in file.read_bytes()
        parsed, typed = _laid_over(parsed, loaded), _laid_over(typed, loaded if is_template else read_yaml(file))
    parsed, typed = _laid_over(parsed, overrides), _laid_over(typed, overrides)
    candidates = [(parsed, typed), *((parsed[key], typed[key]) for key in parsed if key in typed)]
    return next((text for value, text in candidates if value == config), config)


def _with_own_keys_as_typed(checked: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """A study's own keys wait for the schema of its kind, which knows whether 2E1 is a name."""
    common = schema()["$defs"]["study"]["properties"]
    given = {str(name): study for name, study in given.items()}
    return {
        name: {key: value for key, value in given[name].items() if key not in common}
        | {key: study[key] for key in common if key in study}
        for name, study in checked.items()
    }


def workflow_settings(
    config: Mapping[str, Any], files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Checked, and complete. Snakemake made `config` of the `files`, in rising rank, and of `overrides`."""
    given = _laid_over(read_yaml(ROOT / "config" / "config.yaml"), _as_typed(config, files, overrides or {}), depth=0)
    settings = validated(given, "the config")
    for checked, typed in ((settings, given), (settings["paper"], given["paper"])):
        if "studies" in checked:
            checked["studies"] = _with_own_keys_as_typed(checked["studies"], typed["studies"])
    return settings
