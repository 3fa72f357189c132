"""What all scripts share. Each imports this first, since it finds the library.

The library is loaded from its folder alone, so that nothing installed beside it reaches a conda environment.
"""

import argparse
import gc
import importlib.util
import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path

# Importing makes millions of objects and no garbage; collecting meanwhile takes a fifth of a short job.
gc.set_threshold(200_000)

_SCRIPTS = Path(__file__).resolve().parent
_CHECKOUT = _SCRIPTS.parents[1] / "lib" / "causalrates"
_LIBRARY = _CHECKOUT if _CHECKOUT.is_dir() else _SCRIPTS.parents[2]
# The scripts must not hide users' modules of the same names.
sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != _SCRIPTS]
_package = importlib.util.spec_from_file_location("causalrates", _LIBRARY / "__init__.py")
assert _package is not None and _package.loader is not None
sys.modules["causalrates"] = importlib.util.module_from_spec(_package)
_package.loader.exec_module(sys.modules["causalrates"])


def run(main: Callable[..., None]) -> None:
    """Call `main` with an option for each argument: `settings` is JSON, and the others are a path or a list of them."""
    from causalrates.errors import InputError, describe_failure

    parser = argparse.ArgumentParser(description=sys.modules[main.__module__].__doc__)
    for name, argument in inspect.signature(main).parameters.items():
        read: Callable[[str], object] = json.loads if name == "settings" else Path
        several = argument.annotation == list[Path]
        parser.add_argument(f"--{name.replace('_', '-')}", type=read, nargs="*" if several else None, required=True)
    try:
        main(**vars(parser.parse_args()))
    except (InputError, OSError, MemoryError) as error:
        print(f"Error: {describe_failure(error)}", file=sys.stderr)
        sys.exit(2)
    gc.freeze()
