"""`causalrates test`."""

from pathlib import Path
from typing import Any

import click

from causalrates import defaults
from causalrates.commands.options import OUT, TABLES, table_settings, with_options


@click.command("test")
@click.option("--dag", required=True, metavar="GRAPH", help="A graph file, or a model string such as '[a][b|a]'.")
@OUT
@with_options(TABLES)
@click.option("--model", type=click.Choice(["adaptive", "textbook"]), help=f"Default: {defaults.MODEL}.")
@click.option(
    "--means",
    type=click.Choice(["shared", "per-condition"]),
    help="Default: per-condition, or shared under the textbook model.",
)
@click.option("--trust-rows", is_flag=True, default=None, help="Skip the checks for wild, repeated and drifting rows.")
@click.option("--level", type=float, help=f"Of the test and the intervals. Default: {defaults.LEVEL}.")
def check(out: Path, **options: Any) -> None:
    """Test a DAG of your own against the data in FILES."""
    from causalrates.reading.settings import validated

    spec = table_settings(options)
    spec = validated(spec | options, "the options", "test")
    from causalrates.progress import Printer
    from causalrates.tasks.dag_check import run_test

    click.echo("\n".join(run_test(spec, out, Printer())))
