"""The options that subcommands share, and the settings that they stand for."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from causalrates.errors import InputError, listed

PATH = click.Path(path_type=Path, readable=False)
OUT = click.option("--out", required=True, type=PATH, help="The folder for the results.")
TABLES = [
    click.argument("files", nargs=-1, required=True, type=PATH),
    click.option("--target-column", metavar="NAME", help="The column that names each row's targets."),
    click.option(
        "--target",
        multiple=True,
        metavar="FILE=VARIABLE",
        help="The targets of a file, or of files with this word in their name.",
    ),
    click.option("--condition-column", metavar="NAME", help="The column that labels conditions."),
    click.option("--columns", multiple=True, metavar="a,b,c", help="The variables to analyse."),
    click.option("--ignore", multiple=True, metavar="a,b", help="Columns to leave out."),
    click.option(
        "--rename", multiple=True, metavar="OLD=NEW,...", help="Rename columns; other options use the new names."
    ),
    click.option(
        "--adjust", multiple=True, metavar="a,b", help="Covariates. factor(a) or numeric(a) says how to take numbers."
    ),
    click.option("--control", multiple=True, metavar="LABEL", help="A label that means no target."),
    click.option("--log", is_flag=True, help="Take logarithms first."),
    click.option("--pseudocount", type=float, metavar="C", help="Add this before --log, for counts with zeros."),
    click.option("--missing", multiple=True, metavar="CODE", help="A code for a missing cell, such as -999."),
    click.option("--unmeasured", multiple=True, metavar="a,b", help="Targets that have no column."),
    click.option("--no-header", is_flag=True, default=None, help="There are no names; use x1, x2 and so on."),
    click.option("--header-row", type=int, metavar="N", help="The row of names, where a file leaves it in doubt."),
    click.option("--layer", metavar="NAME", help="The layer of an .h5ad file to read in place of X, or raw."),
    click.option(
        "--normalise", is_flag=True, default=None, help="Scale an .h5ad file's cells to 10,000 counts; take log(1 + x)."
    ),
    click.option("--sheet", metavar="NAME", help="The Excel sheet."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where a file leaves it in doubt."),
    click.option("--covariance-rows", type=int, metavar="N", help="The file is a covariance matrix of N rows."),
]
KNOWLEDGE = [
    click.option("--require", multiple=True, metavar="'a->b'", help="An edge that every DAG has."),
    click.option("--forbid", multiple=True, metavar="'a->b'", help="An edge that none has."),
    click.option("--tier", multiple=True, metavar="a,b", help="A tier; repeat it, earliest first."),
    click.option("--knowledge", metavar="FILE", help="A Tetrad knowledge file."),
]


def with_options(options: Iterable[Callable[[Any], Any]]) -> Callable[[Any], Any]:
    """Decorate a command with a list of options, which `--help` shows in that order."""

    def decorate(command: Any) -> Any:
        for option in reversed(list(options)):
            command = option(command)
        return command

    return decorate


def _names(texts: Iterable[str]) -> list[str]:
    return [name.strip() for text in texts for name in text.split(",") if name.strip()]


def _pair(text: str, separator: str, form: str) -> list[str]:
    parts = [part.strip() for part in text.split(separator, 1)]
    if len(parts) != 2:
        raise InputError(f"{text!r} should have the form {form}.")
    return parts


def _with_targets(files: Iterable[Path], rules: Iterable[str]) -> list[dict[str, str]]:
    """A rule names a file, or else picks each file that has it as a whole word of its name."""
    entries = [{"path": str(file)} for file in files]
    for rule in rules:
        pattern, targets = _pair(rule, "=", "FILE=VARIABLE")
        word = re.compile(rf"(?<![^\W_]){re.escape(pattern)}(?![^\W_])", re.IGNORECASE)
        chosen = [entry for entry in entries if Path(entry["path"]) == Path(pattern)]
        chosen = chosen or [entry for entry in entries if pattern and word.search(Path(entry["path"]).name)]
        if not chosen:
            raise InputError(f"--target {rule} matches none of {listed(entry['path'] for entry in entries)}.")
        for entry in chosen:
            entry["targets"] = f"{entry['targets']}+{targets}" if "targets" in entry else targets
    return entries


def table_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Take the options of `TABLES` that need converting out of `options`, and return them as a config has them."""
    settings = {
        "files": _with_targets(options.pop("files"), options.pop("target")),
        "columns": _names(options.pop("columns")),
        "ignore": _names(options.pop("ignore")),
        "adjust": _names(options.pop("adjust")),
        "control": list(options.pop("control")),
        "missing": list(options.pop("missing")),
        "unmeasured": _names(options.pop("unmeasured")),
        "rename": dict(_pair(text, "=", "OLD=NEW") for text in _names(options.pop("rename"))),
    }
    return {key: value for key, value in settings.items() if value}


def knowledge_settings(options: dict[str, Any]) -> dict[str, Any]:
    """The same for `KNOWLEDGE`."""
    settings = {
        "required": [_pair(text, "->", "'cause->effect'") for text in options.pop("require")],
        "forbidden": [_pair(text, "->", "'cause->effect'") for text in options.pop("forbid")],
        "tiers": [_names([tier]) for tier in options.pop("tier")],
    }
    return {key: value for key, value in settings.items() if value}
