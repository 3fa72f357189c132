"""`causalrates run` and `causalrates init`."""

import os
import sys
from pathlib import Path

import click

from causalrates.commands.options import PATH
from causalrates.errors import InputError, listed
from causalrates.locations import PACKAGE, ROOT
from causalrates.storage.atomic import write_all
from causalrates.tasks.profiles import with_shipped_profile


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(arguments: tuple[str, ...]) -> None:
    """Run the workflow in the current folder. ARGUMENTS go to Snakemake."""
    # Snakemake would read a target that follows `--configfile FILE` as a second config file.
    ahead: list[str] = []
    rest: list[str] = []
    option = ""
    for argument in with_shipped_profile(arguments):
        is_target = option.startswith("--configfile") and argument in ("studies", "analyses", "tests", "plans")
        (ahead if is_target else rest).append(argument)
        option = argument if argument.startswith("-") else option

    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *ahead, "--snakefile", str(ROOT / "Snakefile"), *rest])


@click.command()
@click.argument("folder", default=".", type=PATH)
@click.option("--profiles", is_flag=True, help="Write the cluster profiles instead, to be edited.")
def init(folder: Path, profiles: bool) -> None:
    """Write a commented config, an example table and a model to plan from."""
    if profiles:
        sources = {folder / path.relative_to(ROOT): path for path in sorted(ROOT.glob("profiles/*/*"))}
    else:
        sources = {folder / name: PACKAGE / "examples" / name for name in ("mine.yaml", "example.csv", "model.yaml")}
    if present := [path for path in sources if os.path.lexists(path)]:
        raise InputError(f"Nothing was written, so as not to replace {listed(present)}.")
    write_all({path: source.read_bytes() for path, source in sources.items()})
    for script in (path for path in sources if path.suffix == ".sh"):
        script.chmod(script.stat().st_mode | 0o111)
    click.echo(f"Wrote {listed(sources)}. The top of each YAML file says how to {'adapt' if profiles else 'run'} it.")
