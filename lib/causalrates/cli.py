"""The `causalrates` command."""

import gc
import io
import sys
from typing import Any

import click

from causalrates import __version__
from causalrates.commands.analyse import analyse
from causalrates.commands.plan import plan
from causalrates.commands.workflow import init, run
from causalrates.errors import InputError, describe_failure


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


for command in (analyse, plan, run, init):
    main.add_command(command)
