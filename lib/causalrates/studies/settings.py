"""Typed settings, to and from the plain values of a config. A setting's default stands in its dataclass alone."""

import contextlib
import dataclasses
import functools
import types
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

from causalrates.errors import InputError, listed, suggestion

Config = dict[str, Any]
Value = TypeVar("Value")
# The `metadata` of a field that the simulation does not read, so that a change to it keeps the stored statistics.
EVALUATION_ONLY = {"evaluation_only": True}


def spaced(values: Any) -> tuple[float, ...]:
    """A number, a list, or {from, to, count} for evenly spaced values.

    >>> spaced({"from": 0, "to": 1, "count": 3}), spaced(2)
    ((0.0, 0.5, 1.0), (2.0,))
    """
    if isinstance(values, Mapping):
        step = (values["to"] - values["from"]) / (values["count"] - 1)
        return tuple(round(values["from"] + step * index, 12) for index in range(int(values["count"])))
    return tuple(float(value) for value in _as_list(values))


Spaced = Annotated[tuple[float, ...], spaced]


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _key(field: dataclasses.Field[Any]) -> str:
    """A field's name in the config, which may be a word that Python keeps for itself."""
    return field.metadata.get("key", field.name)


@functools.cache
def keys_of(cls: type) -> dict[str, tuple["dataclasses.Field[Any]", Any]]:
    """The field and the type behind each key of a dataclass's config."""
    hints = get_type_hints(cls, include_extras=True)
    return {_key(field): (field, hints[field.name]) for field in dataclasses.fields(cls)}


def without_none(hint: Any) -> Any:
    """X for `X | None`, and `Any` for a wider union."""
    if get_origin(hint) not in (Union, types.UnionType):
        return hint
    options = [each for each in get_args(hint) if each is not type(None)]
    return options[0] if len(options) == 1 else Any


def _typed(hint: Any, value: Any) -> Any:
    hint = Any if value is None else without_none(hint)
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return arguments[1](value)
    if origin in (tuple, Sequence):
        return tuple(_typed(arguments[0], item) for item in _as_list(value))
    if origin in (Mapping, dict):
        return {key: _typed(arguments[1], item) for key, item in value.items()}
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return from_config(hint, value)
    if hint in (int, float):
        return _number(hint, value)
    return tuple(value) if isinstance(value, list) else value


def _number(hint: type, value: Any) -> Any:
    if isinstance(value, str):  # YAML reads 1e6 as text
        with contextlib.suppress(ValueError):
            value = float(value)
    if not isinstance(value, int | float) or (hint is int and value % 1 != 0):
        raise InputError(f"{value!r} is not a {'whole ' if hint is int else ''}number.")
    return hint(value)


def from_config(cls: type[Value], given: Mapping[str, Any]) -> Value:
    """An instance of a dataclass, with each value turned into its field's type.

    Fields may be numbers, text, `tuple[X, ...]` (which also takes a lone X), `Mapping[str, X]`, `X | None`
    or dataclasses. `Annotated[X, function]` is read by that function, which must take its own results too.

    >>> from_config(dataclasses.make_dataclass("Sizes", [("rows", tuple[int, ...])]), {"rows": 1e3})
    Sizes(rows=(1000,))
    """
    keys = keys_of(cls)  # type: ignore[arg-type]
    if not isinstance(given, Mapping):
        raise InputError(f"{given!r} should be a mapping with the keys {listed(keys)}.")
    for key in given:
        if key not in keys:
            raise InputError(f"unknown key {key!r}. {suggestion(key, keys)}")
    values = {}
    for key, (field, hint) in keys.items():
        if key in given:
            values[field.name] = _typed(hint, given[key])
        elif field.default is field.default_factory is dataclasses.MISSING:
            raise InputError(f"the key {key!r} is missing.")
    return cls(**values)


def to_config(value: Any, for_simulation: bool = False) -> Any:
    """The inverse of `from_config`, with the defaults written out."""
    if dataclasses.is_dataclass(value):
        return {
            _key(field): to_config(getattr(value, field.name), for_simulation)
            for field in dataclasses.fields(value)
            if getattr(value, field.name) is not None and not (for_simulation and "evaluation_only" in field.metadata)
        }
    if isinstance(value, Mapping):
        return {key: to_config(item, for_simulation) for key, item in value.items()}
    return [to_config(item, for_simulation) for item in value] if isinstance(value, list | tuple) else value
