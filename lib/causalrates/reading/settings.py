"""Checks settings against the schema, so that a mistake is named before any work."""

import functools
import math
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from causalrates.errors import InputError, listed, suggestion
from causalrates.locations import ROOT
from causalrates.reading.settings_types import typed
from causalrates.reading.settings_yaml import COMMA_IN_NUMBER, read_yaml, stray_key_advice


@functools.cache
def schema() -> dict[str, Any]:
    """The top level, with the definitions of every file beside it."""
    paths = sorted((ROOT / "workflow" / "schemas").glob("*.schema.yaml"))
    parts = {path.name: yaml.load(path.read_bytes(), yaml.CSafeLoader) for path in paths}
    definitions = {name: rules for part in parts.values() for name, rules in part["$defs"].items()}
    return parts["config.schema.yaml"] | {"$defs": definitions}


def _place(path: Sequence[object]) -> str:
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".") or "the top level"


def _require_finite(value: Any, source: str, path: tuple[object, ...] = ()) -> None:
    """NaN passes every comparison of a schema."""
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"In {source}, at {_place(path)}: it must be a finite number, not {value}.")
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _require_finite(item, source, (*path, key))


def _type_advice(error: ValidationError) -> str | None:
    found, wanted = error.instance, error.validator_value
    if found is None and error.path and (advice := stray_key_advice(str(error.path[-1]))):
        return f"this stands alone. {advice}"
    if "string" in wanted and isinstance(found, int | float | date):
        return f"{found!r} should be text. Put a name such as 1, no or on in quotes."
    if not isinstance(found, str):
        return None
    if "number" in wanted or "integer" in wanted:
        return f"{found!r} is not a {'' if 'number' in wanted else 'whole '}number. {COMMA_IN_NUMBER}"
    if "array" in wanted:
        return f"{found!r} should be a list. Write [{found}]."
    if "object" in wanted and (advice := stray_key_advice(found)):
        return f"{found!r} is not a setting. {advice}"
    return None


def _message(error: ValidationError) -> str:
    if error.validator == "additionalProperties":
        known = error.schema.get("properties", {})
        wrong = next(key for key in error.instance if key not in known)
        return f"unknown key {wrong!r}. {stray_key_advice(wrong) or suggestion(wrong, known)}"
    if "errorMessage" in error.schema and error.validator in ("pattern", "oneOf", "not"):
        return (
            f"{error.instance!r} {error.schema['errorMessage']}"
            if error.validator == "pattern"
            else error.schema["errorMessage"]
        )
    if error.validator == "enum":
        return f"{error.instance!r} is not one of {listed(error.validator_value)}."
    if error.validator == "type" and (advice := _type_advice(error)):
        return advice
    return f"{error.message if len(error.message) < 200 else '... ' + error.message[-150:]}."


def validated(settings: Any, source: str, part: str | Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The settings with the types that the schema expects, and checked against it.

    `part` names one of its definitions, or gives rules that may refer to them.
    """
    own = {"$ref": f"#/$defs/{part}"} if isinstance(part, str) else part or schema()
    rules = {**own, "$defs": schema()["$defs"]}
    settings = typed(settings, [rules], rules["$defs"])
    _require_finite(settings, source)
    # A misspelt key also makes a required one missing, and is the more useful to name.
    errors = sorted(
        Draft202012Validator(rules).iter_errors(settings), key=lambda e: e.validator != "additionalProperties"
    )
    if errors:
        raise InputError(f"In {source}, at {_place(errors[0].absolute_path)}: {_message(errors[0])}")
    return settings


def read_settings(path: Path, part: str) -> dict[str, Any]:
    return validated(read_yaml(path), str(path), part)
