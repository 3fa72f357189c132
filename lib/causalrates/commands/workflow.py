"""`causalrates run` and `causalrates init`."""

import os
import sys
from pathlib import Path

import click

from causalrates.commands.options import PATH
from causalrates.errors import InputError, listed
from causalrates.locations import PACKAGE, ROOT


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(arguments: tuple[str, ...]) -> None:
    """Run the workflow in the current folder. ARGUMENTS go to Snakemake."""
    # Snakemake would read a target that follows `--configfile FILE` as a second config file.
    ahead: list[str] = []
    rest: list[str] = []
    option = ""
    for argument in arguments:
        is_target = option.startswith("--configfile") and argument in ("studies", "analyses", "plans")
        (ahead if is_target else rest).append(argument)
        option = argument if argument.startswith("-") else option

    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *ahead, "--snakefile", str(ROOT / "Snakefile"), *rest])


@click.command()
@click.argument("folder", default=".", type=PATH)
def init(folder: Path) -> None:
    """Write a commented config, an example table and a model to plan from."""
    from causalrates.storage.atomic import write_all

    names = ("mine.yaml", "example.csv", "model.yaml")
    if present := [folder / name for name in names if (folder / name).exists()]:
        raise InputError(f"Nothing was written, so as not to replace {listed(present)}.")
    write_all({folder / name: (PACKAGE / "examples" / name).read_bytes() for name in names})
    click.echo(f"Wrote {listed(folder / name for name in names)}. The top of each YAML file says how to run it.")
