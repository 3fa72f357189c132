"""Starts one rule's script: job.py LIBRARY THREADS SETTINGS [INPUT...] --to OUTPUT...

The library is loaded from its folder alone, so that nothing installed beside it reaches a conda environment.
"""

import gc
import importlib.util
import json
import os
import resource
import runpy
import sys
from pathlib import Path


def main(library: str, threads: str, settings_text: str, *paths: str) -> int:
    for variable in ("NUMBA", "OMP", "OPENBLAS", "MKL"):
        os.environ[f"{variable}_NUM_THREADS"] = threads
    package = importlib.util.spec_from_file_location("causalrates", Path(library) / "__init__.py")
    assert package is not None and package.loader is not None
    sys.modules["causalrates"] = importlib.util.module_from_spec(package)
    package.loader.exec_module(sys.modules["causalrates"])
    from causalrates.errors import InputError, describe_failure

    settings, split = json.loads(settings_text), paths.index("--to")
    inputs, outputs = [Path(path) for path in paths[:split]], [Path(path) for path in paths[split + 1 :]]
    # Importing makes millions of objects and no garbage; collecting meanwhile takes a fifth of a short job.
    gc.set_threshold(200_000)
    try:
        runpy.run_path(str(Path(__file__).with_name(f"{settings['script']}.py")))["main"](settings, inputs, outputs)
    except (InputError, OSError, MemoryError) as error:
        print(f"Error: {describe_failure(error)}", file=sys.stderr)
        return 2
    usage = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"Used {usage.ru_utime + usage.ru_stime:.1f} s of processor time and {megabytes:.0f} MB.")
    gc.freeze()
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
