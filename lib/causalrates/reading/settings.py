"""Checks settings against the schema, so that a mistake is named before any work."""

import functools
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from causalrates.errors import InputError, listed, suggestion
from causalrates.locations import ROOT

_EXPONENTIAL = re.compile(r"[+-]?\d+(\.\d*)?[eE][+-]?\d+")


@functools.cache
def schema() -> dict[str, Any]:
    """The top level, with the definitions of every file beside it."""
    paths = sorted((ROOT / "workflow" / "schemas").glob("*.schema.yaml"))
    parts = {path.name: yaml.load(path.read_bytes(), yaml.CSafeLoader) for path in paths}
    definitions = {name: rules for part in parts.values() for name, rules in part["$defs"].items()}
    return parts["config.schema.yaml"] | {"$defs": definitions}


def _place(path: Sequence[object]) -> str:
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".") or "the top level"


def _normalised(value: Any, path: tuple[object, ...] = ()) -> Any:
    """YAML 1.1 reads 1e6 as text, and an empty section as null. People mean a number, and nothing."""
    if isinstance(value, Mapping):
        return {str(key): _normalised(item, (*path, str(key))) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_normalised(item, (*path, index)) for index, item in enumerate(value)]
    if isinstance(value, str) and _EXPONENTIAL.fullmatch(value):
        value = float(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{_place(path)} must be a finite number, not {value}.")
    return value


def _message(error: ValidationError) -> str:
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        wrong = next(key for key in error.instance if key not in known)
        return f"unknown key {wrong!r}. {suggestion(wrong, known)}"
    if "errorMessage" in error.schema and error.validator in ("pattern", "oneOf", "not"):
        return (
            f"{error.instance!r} {error.schema['errorMessage']}"
            if error.validator == "pattern"
            else error.schema["errorMessage"]
        )
    if error.validator == "enum":
        return f"{error.instance!r} is not one of {listed(error.validator_value)}."
    if error.validator == "type" and "string" in error.validator_value and isinstance(error.instance, int | float):
        return f"{error.instance!r} should be text. Put a name such as 1, no or on in quotes."
    return f"{error.message if len(error.message) < 200 else '... ' + error.message[-150:]}."


def validated(settings: Any, source: str, part: str | None = None) -> dict[str, Any]:
    """The settings, checked against the whole schema or against one of its definitions."""
    settings = _normalised(settings)
    rules = schema() if part is None else {"$defs": schema()["$defs"], "$ref": f"#/$defs/{part}"}
    # A misspelt key also makes a required one missing, and is the more useful to name.
    errors = sorted(
        Draft202012Validator(rules).iter_errors(settings), key=lambda e: e.validator != "additionalProperties"
    )
    if errors:
        raise InputError(f"In {source}, at {_place(errors[0].absolute_path)}: {_message(errors[0])}")
    return settings


def read_settings(path: Path, part: str) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    return validated(settings, str(path), part)
