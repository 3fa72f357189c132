"""The `causalrates` command. Each subcommand imports what it needs only when it runs."""

import gc
import io
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from causalrates import __version__
from causalrates.errors import InputError, describe_failure, listed

PATH = click.Path(path_type=Path, readable=False)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # Importing makes millions of objects and no garbage; collecting meanwhile takes a fifth of a short run.
        gc.set_threshold(200_000)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a terminal may lack the arrows, or a name's letters
        try:
            return super().invoke(ctx)
        except (InputError, OSError, MemoryError) as error:
            click.echo(f"Error: {describe_failure(error)}", err=True)
            ctx.exit(2)
        finally:
            gc.freeze()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Which causal graph, how sure, and what experiment next."""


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


@main.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--out", required=True, type=PATH, help="The folder for the results.")
@click.option("--target-column", metavar="NAME", help="The column that names each row's targets.")
@click.option(
    "--target",
    multiple=True,
    metavar="FILE=VARIABLE",
    help="The targets of a file, or of files with this word in their name.",
)
@click.option("--condition-column", metavar="NAME", help="The column that labels conditions.")
@click.option("--columns", multiple=True, metavar="a,b,c", help="The variables to analyse.")
@click.option("--ignore", multiple=True, metavar="a,b", help="Columns to leave out.")
@click.option("--rename", multiple=True, metavar="OLD=NEW,...", help="Rename columns; other options use the new names.")
@click.option("--log", is_flag=True, help="Take logarithms first.")
@click.option("--sheet", metavar="NAME", help="The Excel sheet.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, where a file leaves it in doubt.")
@click.option("--covariance-rows", type=int, metavar="N", help="The file is a covariance matrix of N rows.")
@click.option("--means", type=click.Choice(["auto", "shared", "per-condition"]), help="Default: auto.")
@click.option("--prior-strength", type=float, help="BGe's alpha_w less the number of variables. Default: 2.")
@click.option("--edge-odds", type=float, help="The prior odds of each edge; below 1 favours sparse graphs.")
@click.option("--require", multiple=True, metavar="'a->b'", help="An edge that every DAG has.")
@click.option("--forbid", multiple=True, metavar="'a->b'", help="An edge that none has.")
@click.option("--tier", multiple=True, metavar="a,b", help="A tier; repeat it, earliest first.")
@click.option("--knowledge", metavar="FILE", help="A Tetrad knowledge file.")
@click.option("--truth", metavar="FILE", help="A known graph to score against.")
@click.option("--level", type=float, help="Of the confidence set and the intervals. Default: 0.95.")
@click.option("--samples", type=int, help="Exact posterior draws. Default: 2000.")
@click.option("--seed", type=int, help="Of those draws. Default: 1.")
def analyse(files: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Find which edges the data in FILES support, and how surely."""
    from causalrates.reading.settings import validated

    spec = {
        "files": _with_targets(files, options.pop("target")),
        "columns": _names(options.pop("columns")),
        "ignore": _names(options.pop("ignore")),
        "rename": dict(_pair(text, "=", "OLD=NEW") for text in _names(options.pop("rename"))),
        "required": [_pair(text, "->", "'cause->effect'") for text in options.pop("require")],
        "forbidden": [_pair(text, "->", "'cause->effect'") for text in options.pop("forbid")],
        "tiers": [_names([tier]) for tier in options.pop("tier")],
        "prior": {"strength": options.pop("prior_strength"), "edge_odds": options.pop("edge_odds")},
    }
    spec = validated({key: value for key, value in spec.items() if value} | options, "the options", "analysis")
    from causalrates.progress import Printer
    from causalrates.reports.analysis import run_analysis

    click.echo("\n".join(run_analysis(spec, out, Printer())))


@main.command()
@click.argument("model", type=PATH)
@click.option("--out", required=True, type=PATH, help="The folder for the results.")
def plan(model: Path, out: Path) -> None:
    """Plan the experiments that MODEL, a YAML file, describes."""
    from causalrates.reading.settings import read_settings
    from causalrates.reports.contents import relative_to

    spec = relative_to(model.parent, read_settings(model, "plan"))
    from causalrates.progress import Printer
    from causalrates.reports.plan import run_plan

    click.echo("\n".join(run_plan(spec, out, Printer(), [model])))


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(arguments: tuple[str, ...]) -> None:
    """Run the workflow in the current folder. ARGUMENTS go to Snakemake."""
    from causalrates.locations import ROOT

    # Snakemake would read a target that follows `--configfile FILE` as a second config file.
    ahead: list[str] = []
    rest: list[str] = []
    option = ""
    for argument in arguments:
        is_target = option.startswith("--configfile") and argument in ("studies", "analyses", "plans")
        (ahead if is_target else rest).append(argument)
        option = argument if argument.startswith("-") else option

    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *ahead, "--snakefile", str(ROOT / "Snakefile"), *rest])


@main.command()
@click.argument("folder", default=".", type=PATH)
def init(folder: Path) -> None:
    """Write a commented config, an example table and a model to plan from."""
    from causalrates.storage.atomic import write_all

    names = ("mine.yaml", "example.csv", "model.yaml")
    if present := [folder / name for name in names if (folder / name).exists()]:
        raise InputError(f"Nothing was written, so as not to replace {listed(present)}.")
    write_all({folder / name: (Path(__file__).with_name("examples") / name).read_bytes() for name in names})
    click.echo(f"Wrote {listed(folder / name for name in names)}. The top of each YAML file says how to run it.")
