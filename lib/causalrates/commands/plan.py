"""`causalrates plan`."""

from pathlib import Path

import click

from causalrates.commands.options import OUT, PATH


@click.command()
@click.argument("model", type=PATH)
@OUT
def plan(model: Path, out: Path) -> None:
    """Plan the experiments that MODEL, a YAML file, describes."""
    from causalrates.reading.settings import read_settings
    from causalrates.tasks.contents import relative_to

    spec = relative_to(model.parent, read_settings(model, "plan"))
    from causalrates.progress import Printer
    from causalrates.tasks.plan import run_plan

    click.echo("\n".join(run_plan(spec, out, Printer(), [model])))
