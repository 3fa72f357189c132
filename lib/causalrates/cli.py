"""The `causalrates` command."""

import contextlib
import gc
import io
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any

import click

from causalrates import __version__
from causalrates.commands.analyse import analyse
from causalrates.commands.dag_check import check
from causalrates.commands.plan import plan
from causalrates.commands.workflow import init, run
from causalrates.errors import InputError, describe_failure


@contextlib.contextmanager
def _ended_by_ctrl_c() -> Iterator[None]:
    """Let the system end the process, since Python would first wait for a kernel or the compiler.

    There is nothing to clean up: `write_folder` holds the signal back while it writes.
    """
    in_charge = threading.current_thread() is threading.main_thread()
    if not in_charge or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # Importing makes millions of objects and no garbage; collecting meanwhile takes a fifth of a short run.
        gc.set_threshold(200_000)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a terminal may lack the arrows, or a name's letters
        try:
            with _ended_by_ctrl_c():
                return super().invoke(ctx)
        except (InputError, OSError, MemoryError, EOFError) as error:  # Click would print the last as "Aborted!"
            click.echo(f"Error: {describe_failure(error)}", err=True)
            ctx.exit(2)
        finally:
            gc.freeze()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Which causal graph, how sure, and what experiment next."""


for command in (analyse, check, plan, run, init):
    main.add_command(command)
