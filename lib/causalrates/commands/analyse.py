"""`causalrates analyse`."""

from pathlib import Path
from typing import Any

import click

from causalrates import defaults
from causalrates.commands.options import KNOWLEDGE, OUT, TABLES, knowledge_settings, table_settings, with_options


@click.command()
@OUT
@with_options(TABLES)
@click.option("--model", type=click.Choice(["adaptive", "textbook"]), help=f"Default: {defaults.MODEL}.")
@click.option(
    "--means",
    type=click.Choice(["auto", "shared", "per-condition"]),
    help="Default: auto, or shared under the textbook model.",
)
@click.option("--engine", type=click.Choice(["auto", "exact", "sampler"]), help="Default: exact up to 24 variables.")
@click.option("--effort", type=float, help="Multiplies the work that the sampler may do. Default: 1.")
@click.option("--trust-rows", is_flag=True, default=None, help="Skip the checks for wild, repeated and drifting rows.")
@click.option("--prior-strength", type=float, help="BGe's alpha_w less the number of variables. Default: 2.")
@click.option("--edge-odds", type=float, help="The prior odds of each edge; below 1 favours sparse graphs.")
@with_options(KNOWLEDGE)
@click.option(
    "--shuffle", is_flag=True, default=None, help="Say which sure arrows remain when the labels are permuted."
)
@click.option("--truth", metavar="FILE", help="A known graph to score against.")
@click.option("--level", type=float, help=f"Of the confidence set and the intervals. Default: {defaults.LEVEL}.")
@click.option("--samples", type=int, help=f"Posterior draws. Default: {defaults.SAMPLES}.")
@click.option("--seed", type=int, help=f"Of those draws and of the sampler. Default: {defaults.SEED}.")
def analyse(out: Path, **options: Any) -> None:
    """Find which edges the data in FILES support, and how surely."""
    from causalrates.reading.settings import validated

    spec = table_settings(options) | knowledge_settings(options)
    spec["prior"] = {"strength": options.pop("prior_strength"), "edge_odds": options.pop("edge_odds")}
    spec = validated(spec | options, "the options", "analysis")
    from causalrates.progress import Printer
    from causalrates.tasks.analysis import run_analysis

    click.echo("\n".join(run_analysis(spec, out, Printer())))
