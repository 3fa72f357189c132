"""A list in place of a number makes a grid: the study runs at every combination of such lists' values."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, get_args, get_origin

from causalrates.errors import InputError
from causalrates.studies.settings import Config, from_config, keys_of, spaced, to_config, without_none

MOST_POINTS = 1000
Place = tuple[str | int, ...]  # the keys and positions that lead to a setting
_EACH = "$each"


class GridPoint(NamedTuple):
    """A kind's settings, with one value in place of each list. `label` has those values, by their columns."""

    label: dict[str, Any]
    settings: Any


class Axis(NamedTuple):
    place: Place
    values: list[Any]


@dataclasses.dataclass(frozen=True)
class _Range:
    start: float = dataclasses.field(metadata={"key": "from"})
    to: float
    count: int


def _is_range(value: Any) -> bool:
    return isinstance(value, Mapping) and value.keys() == {"from", "to", "count"}


def _range(place: Place, given: Mapping[str, Any]) -> list[float]:
    ends = from_config(_Range, given)
    if not math.isfinite(ends.to - ends.start) or not 2 <= ends.count <= MOST_POINTS:
        raise InputError(f"{_column(place)} needs finite ends, and a count from 2 to {MOST_POINTS:,}.")
    return list(spaced(to_config(ends)))


def _lists_in(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, list) for item in value)


def _field_axes(cls: type, given: Mapping[str, Any], place: Place) -> Iterator[Axis]:
    for key, (field, hint) in keys_of(cls).items():
        if key in given:
            if partner := field.metadata.get("one_for_each"):
                # Several values for a lone target can only be a grid. Otherwise they are one for each target.
                lone = not isinstance(given.get(partner), list) or len(given[partner]) == 1
                several = _is_range(given[key]) or (isinstance(given[key], list) and len(given[key]) > 1)
                hint = float if lone and several else Sequence[float]
            yield from axes_of(hint, given[key], (*place, key))


def axes_of(hint: Any, value: Any, place: Place = ()) -> Iterator[Axis]:
    """The lists in a config that stand where its type has a number, a vector or a group of settings.

    A vector has a fixed length, as `tuple[float, float]` or `Sequence[float]`. A `tuple[X, ...]` is a list
    by nature, and its kind decides what it means.
    """
    hint = without_none(hint)
    origin, arguments = get_origin(hint), get_args(hint)
    is_group = isinstance(hint, type) and dataclasses.is_dataclass(hint)
    if hint in (int, float) and _is_range(value):
        yield Axis(place, _range(place, value))
    elif (hint in (int, float) or is_group) and isinstance(value, list):
        yield Axis(place, value)
    elif is_group and isinstance(value, Mapping):
        yield from _field_axes(hint, value, place)
    elif origin is tuple and arguments[-1] is Ellipsis:
        for index, item in enumerate(value if isinstance(value, list) else ()):
            # In a list of numbers, a list is a mistake and no grid.
            yield from axes_of(arguments[0], item, (*place, index)) if isinstance(item, Mapping) else ()
    elif origin in (tuple, Sequence) and _lists_in(value):
        yield Axis(place, value)
    elif origin in (Mapping, dict) and isinstance(value, Mapping):
        for key, item in value.items():
            yield from axes_of(arguments[1], item, (*place, key))


def _replaced(config: Any, place: Place, value: Any) -> Any:
    if not place:
        return value
    copy: Any = list(config) if isinstance(config, list) else dict(config)
    copy[place[0]] = _replaced(config[place[0]], place[1:], value)
    return copy


def value_at(config: Any, place: Place) -> Any:
    return value_at(config[place[0]], place[1:]) if place else config


def at_values(given: Config, axes: Sequence[Axis], values: Sequence[Any]) -> Config:
    """The config with one value on each axis."""
    for axis, value in zip(axes, values, strict=True):
        given = _replaced(given, axis.place, value)
    return given


def _column(place: Place) -> str:
    """Positions count from 1.

    >>> _column(("edges", 0, "weight"))
    'edges_1_weight'
    """
    return "_".join(str(step + 1) if isinstance(step, int) else step for step in place)


def _leaves(value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*place, step))
    else:
        yield place, value


def check_axes(axes: Sequence[Axis]) -> None:
    for place, values in axes:
        if not values:
            raise InputError(f"The list for {_column(place)} is empty.")
    if (size := math.prod(len(axis.values) for axis in axes)) > MOST_POINTS:
        raise InputError(f"The lists make a grid of {size:,} points, and the limit is {MOST_POINTS:,}.")


def grid_of(cls: type, configs: Sequence[Config], axes: Sequence[Axis]) -> tuple[GridPoint, ...]:
    """The points of these configs. Of a vector or a group, only the entries that vary become columns."""
    settings: list[Any] = [from_config(cls, config) for config in configs]
    leaves = [dict(_leaves(to_config(each))) for each in settings]
    places: list[Place] = []
    for axis in axes:
        within = dict.fromkeys(leaf for each in leaves for leaf in each if leaf[: len(axis.place)] == axis.place)
        places += [leaf for leaf in within if leaf == axis.place or len({each.get(leaf) for each in leaves}) > 1]
    labels = [{_column(place): each.get(place) for place in places} for each in leaves]
    if len({tuple(label.values()) for label in labels}) < len(labels):
        raise InputError("A list of values has the same one twice.")
    return tuple(map(GridPoint, labels, settings))


def combinations_of(given: Config, axes: Sequence[Axis]) -> list[Config]:
    """A config for each point. The last axis changes fastest."""
    return [at_values(given, axes, values) for values in product(*(axis.values for axis in axes))]


def folded(configs: Sequence[Any]) -> Any:
    """Configs as one, which lists every point's value where they differ, and so stays short.

    >>> folded([{"w": 1, "y": 0}, {"w": 2, "y": 0}])
    {'w': {'$each': [1, 2]}, 'y': 0}
    """
    first = configs[0]
    if all(config == first for config in configs):
        return first
    if all(isinstance(config, dict) and list(config) == list(first) for config in configs):
        return {key: folded([config[key] for config in configs]) for key in first}
    if all(isinstance(config, list) and len(config) == len(first) for config in configs):
        return [folded(items) for items in zip(*configs, strict=True)]
    return {_EACH: list(configs)}


def unfolded(config: Any, index: int) -> Any:
    """One of the configs that `folded` was given."""
    if isinstance(config, list):
        return [unfolded(item, index) for item in config]
    if not isinstance(config, dict):
        return config
    if isinstance(config.get(_EACH), list):
        return config[_EACH][index]
    return {key: unfolded(item, index) for key, item in config.items()}
