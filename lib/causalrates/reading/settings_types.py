"""Gives each setting the type that the schema expects: `2E1` is a name in a list of columns, and 20 as a cost."""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from jsonschema import Draft202012Validator

from causalrates.reading.settings_yaml import Unquoted, stray_key_advice

Rules = Mapping[str, Any]

_NUMBER = re.compile(r"[+-]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_NOT_FINITE = re.compile(r"[+-]?\.(inf|nan)", re.IGNORECASE)
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}\.\d{3}")  # 20.000, where only a whole number will do
_NOTHING = ("", "~", "null", "Null", "NULL")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TYPE_NAMES = {str: "string", bool: "boolean", int: "integer", float: "number"}


def is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, Unquoted) and value in _NOTHING)


def _applying(rules: Rules | bool, value: Any, definitions: Rules) -> Iterator[Rules]:
    """These rules, and all that they refer to or offer as alternatives."""
    if isinstance(rules, bool):
        return
    yield rules
    inner = [*rules.get("allOf", ()), *rules.get("anyOf", ()), *rules.get("oneOf", ())]
    if "$ref" in rules:
        target: Any = {"$defs": definitions}
        for step in rules["$ref"].split("/")[1:]:
            target = target[step]
        inner.append(target)
    if "if" in rules:
        holds = Draft202012Validator({"$defs": definitions, **rules["if"]}).is_valid(value)
        inner.append(rules.get("then" if holds else "else", True))
    for each in inner:
        yield from _applying(each, value, definitions)


def _types(applying: Sequence[Rules]) -> set[str]:
    types: set[str] = set()
    for rules in applying:
        named = rules.get("type", [])
        types.update([named] if isinstance(named, str) else named)
        types.update(_TYPE_NAMES.get(type(choice), "null") for choice in rules.get("enum", ()))
    return types


def _number(text: str, whole: bool) -> int | float | str:
    if whole and _GROUPED_BY_POINTS.fullmatch(text):
        return text
    exact = Decimal(text)
    typed_as_integer = not set(text) & set(".eE")
    if (whole or typed_as_integer) and exact.adjusted() < 300 and exact == exact.to_integral_value():
        return int(exact)
    return float(exact)


def _scalar(text: str, types: set[str]) -> Any:
    """Text stays text where that will do and it was quoted. Where the schema is silent, YAML 1.2 decides."""
    unquoted = isinstance(text, Unquoted)
    if unquoted or (types and "string" not in types):
        if text in _NOTHING and "string" not in types:
            return None
        if not types or types & {"number", "integer"}:
            if _NUMBER.fullmatch(text):
                return _number(text, whole="integer" in types and "number" not in types)
            if _NOT_FINITE.fullmatch(text):
                return float(text.replace(".", ""))
        if text.lower() in (_TRUTHS if "boolean" in types else () if types else ("true", "false")):
            return _TRUTHS[text.lower()]
    return str(text)


def _mapping(value: Mapping[Any, Any], applying: Sequence[Rules], definitions: Rules) -> dict[str, Any]:
    closed = any(rules.get("additionalProperties") is False for rules in applying)
    result = {}
    for key, item in ((str(key), item) for key, item in value.items()):
        named = [rules["properties"][key] for rules in applying if key in rules.get("properties", ())]
        others = [rules.get("additionalProperties", True) for rules in applying]
        converted = None if is_empty(item) else typed(item, named or others, definitions)
        if converted is None:  # the schema may say that an empty entry stands for one with all its defaults
            own = (found for each in named or others for found in _applying(each, item, definitions))
            converted = next((copy.deepcopy(rules["whenEmpty"]) for rules in own if "whenEmpty" in rules), None)
        # An empty setting is no setting. But a stray piece of one, such as the 000 of 50,000, is kept to be refused.
        if converted is not None or (not named and (closed or stray_key_advice(key))):
            result[key] = converted
    return result


def typed(value: Any, rules: Sequence[Rules | bool], definitions: Rules) -> Any:
    """The value with its text converted wherever the rules expect something else. What does not convert is left."""
    applying = [found for each in rules for found in _applying(each, value, definitions)]
    if isinstance(value, Mapping):
        return _mapping(value, applying, definitions)
    if isinstance(value, list | tuple):
        return [typed(item, [each.get("items", True) for each in applying], definitions) for item in value]
    return _scalar(value, _types(applying)) if isinstance(value, str) else value
