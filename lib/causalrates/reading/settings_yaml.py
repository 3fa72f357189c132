"""YAML as people type it. Slips that are valid YAML with another meaning are refused, and values stay text."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from causalrates.errors import InputError

_MERGE = "tag:yaml.org,2002:merge"
COMMA_IN_NUMBER = "Write numbers without digit groups and with a decimal point, such as 50000 or 1.5."


class Unquoted(str):
    """A value as it was typed. Whether `NO`, `010` or `2E1` is a name is for the schema to say."""


class _Slip(Exception):
    def __init__(self, node: yaml.Node, problem: str) -> None:
        super().__init__(problem)
        self.line = node.start_mark.line + 1


def stray_key_advice(key: str) -> str | None:
    """What was probably meant, where a key is a piece of something else."""
    if re.fullmatch(r"[\d.]+", key):
        return f"A comma ends a value. {COMMA_IN_NUMBER}"
    if found := re.fullmatch(r"([\w-]+)[:=]\s*(\S.*)", key):
        return f"Write '{found[1]}: {found[2]}', with a colon and then a space."
    return None


def _check_mapping(node: yaml.MappingNode, colons: set[int]) -> None:
    lines: dict[str, int] = {}
    for index, (key, value) in enumerate(node.value):
        if not isinstance(key, yaml.ScalarNode):
            raise _Slip(key, "a list or a mapping stands where a key should.")
        if value.start_mark.index == value.end_mark.index and value.start_mark.index not in colons:
            owner, before = (part.value for part in node.value[index - 1])
            follows = index > 0 and isinstance(before, str)
            advice = stray_key_advice(key.value)
            if advice is None:
                several = f" If {owner} has several values, write [{before}, {key.value}]." if follows else ""
                advice = f"A key needs a colon and a value.{several}"
            place = f", after '{owner}: {before}'," if follows else ""
            raise _Slip(key, f"{key.value!r}{place} stands alone. {advice}")
        if key.value in lines and key.tag != _MERGE:
            raise _Slip(
                key,
                f"the key {key.value!r} repeats that of line {lines[key.value]}, and only one would count. "
                "Delete one, or start a new item of a list with '- '.",
            )
        lines[key.value] = key.start_mark.line + 1


def _check_list(node: yaml.SequenceNode) -> None:
    """`[10,20]` is two numbers. But `[1,000]` is one, and `[0,2, 0,6]` spaces only the commas that separate."""
    gaps = [(left, right, right.start_mark.index - left.end_mark.index) for left, right in pairwise(node.value)]
    for left, right, gap in gaps:
        digits = all(isinstance(each, yaml.ScalarNode) and each.style is None for each in (left, right))
        if gap == 1 and digits and re.fullmatch(r"[+-]?\d+,\d+(\.\d+)?", f"{left.value},{right.value}"):
            padded = re.match(r"0\d", right.value)
            if padded or any(other > 1 for _, _, other in gaps):
                raise _Slip(
                    left,
                    f"{left.value},{right.value} would be read as two numbers. {COMMA_IN_NUMBER} "
                    "If they are two, put a space after the comma.",
                )


def _value_of(node: yaml.Node, colons: set[int]) -> Any:
    if isinstance(node, yaml.SequenceNode):
        _check_list(node)
        return [_value_of(item, colons) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        _check_mapping(node, colons)
        inherited: dict[str, Any] = {}
        for merged in (_value_of(value, colons) for key, value in node.value if key.tag == _MERGE):
            for each in merged if isinstance(merged, list) else [merged]:
                if not isinstance(each, dict):
                    raise _Slip(node, "'<<' takes a mapping, or a list of them.")
                inherited = each | inherited
        return inherited | {key.value: _value_of(value, colons) for key, value in node.value if key.tag != _MERGE}
    return Unquoted(node.value) if node.style is None else node.value


def read_yaml(path: Path) -> Any:
    """Mappings, lists and text. An empty file is an empty mapping."""
    content = path.read_bytes()
    if path.suffix == ".json":  # JSON is YAML, but for tabs between its tokens
        content = content.replace(b"\t", b" ")
    try:
        colons = {token.end_mark.index for token in yaml.scan(content) if isinstance(token, yaml.ValueToken)}
        top = yaml.compose(content, yaml.SafeLoader)
        return {} if top is None else _value_of(top, colons)
    except _Slip as slip:
        raise InputError(f"In {path}, line {slip.line}: {slip}") from None
    except RecursionError:
        raise InputError(f"In {path}, an anchor contains itself.") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"{path} is not UTF-8 text (see byte {error.position}). Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        lines = sorted({mark.line + 1 for mark in (error.context_mark, error.problem_mark) if mark})
        problem = ", ".join(filter(None, (error.context, error.problem)))
        advice = " Indent with spaces, not tabs." if "'\\t'" in problem else ""
        raise InputError(
            f"{path} is not valid YAML, at line {' to '.join(map(str, lines))}: {problem}.{advice}"
        ) from None
