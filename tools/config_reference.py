"""Write docs/config.md from the schema. A test checks that the page is current."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from causalrates.reading.settings import schema
from causalrates.studies.configured import kind_schema
from causalrates.studies.study import library_kinds

PAGE = Path(__file__).resolve().parent.parent / "docs" / "config.md"
OPENING = """# Config reference

`--configfile` lays your file over `config/config.yaml`. A misspelt key or an impossible value is named before any
job runs. Names of studies, analyses and plans have up to 64 letters, digits, `_` and `-`. Paths start at the folder
in which the workflow runs. Keys in bold are required.

A value takes the type that its key expects: `2E1`, `NO` and `010` are names in a list of columns, with or without
quotes, and `1e6` is a number of rows. That also holds inside `--config 'paper={scale: 0.1}'`. Slips that YAML would
read as something else are refused with their place: `50,000`, `1,5`, `cost:10`, `target: b, a` and a repeated key.
`[1,500]` is two numbers.

This page is written from `workflow/schemas/` and each kind's `schema.yaml` by `tools/config_reference.py`.
"""


def _rows(part: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, rules in part.get("properties", {}).items():
        if isinstance(rules, dict) and "description" in rules:
            name = f"**`{prefix}{key}`**" if key in part.get("required", ()) else f"`{prefix}{key}`"
            meaning = rules["description"].replace("|", r"\|")
            yield f"| {name} | {meaning} |"
            yield from _rows(rules, f"{prefix}{key}.")
            yield from _rows(rules.get("items", {}), f"{prefix}{key}[].")


def reference() -> str:
    parts = [schema(), *(part for part in schema()["$defs"].values() if "title" in part)]
    for name in library_kinds():
        rules = kind_schema(name)
        parts.append(rules | {"title": f"{rules['title']} (`kind: {name}`)"})
    tables = [
        "\n".join([f"\n## {part['title']}\n", "| Key | Meaning |", "|---|---|", *_rows(part), ""]) for part in parts
    ]
    return OPENING + "".join(tables)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
