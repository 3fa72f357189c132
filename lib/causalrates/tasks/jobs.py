"""What every rule needs: the command that starts its script, and the text that decides whether it runs again."""

import json
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from causalrates.errors import InputError
from causalrates.inference.exact.limits import MOST_EXACT, memory_needed
from causalrates.locations import ROOT
from causalrates.storage.fingerprint import fingerprint, module_file

SCRIPTS = ROOT / "workflow" / "scripts"
USUAL_VARIABLES = {"analyses": 21, "plans": 12}


def require_same_rules(fetch: Callable[[str], str]) -> None:
    """Rules from a git source start the installed scripts, so both must be of one version.

    `fetch` gives the path of a copy of the source's rule file.
    """
    for own in sorted((ROOT / "workflow" / "rules").glob("*.smk")):
        if Path(fetch(own.name)).read_text("utf-8").split() != own.read_text("utf-8").split():
            raise InputError(
                f"The workflow's {own.name} differs from that of the causalrates installed in {ROOT}. "
                "Install the version that the module names: pip install git+URL@TAG"
            )


def script_command(script: str, threads: int, in_conda: bool) -> str:
    """In a conda environment, Python is shut off from the host's packages. A failure survives a pipe into `tee`."""
    python = '"$CONDA_PREFIX/bin/python" -E -s' if in_conda else shlex.quote(sys.executable)
    # Snakemake itself limits the threads of OpenMP and BLAS.
    return f"set -o pipefail; NUMBA_NUM_THREADS={threads} {python} -u -X utf8 {shlex.quote(str(SCRIPTS / script))}"


def job_settings(scripts: Iterable[str], values: Mapping[str, Any], modules: Iterable[str] = ()) -> str:
    """All that a job's result depends on, as JSON: its values, and the code of its scripts and further modules."""
    files: list[Path] = [*(SCRIPTS / script for script in scripts), *map(module_file, modules)]
    return json.dumps({**values, "code": fingerprint(files) + values.get("code", "")})


def data_megabytes(section: str, entry: Mapping[str, Any], attempt: int) -> int:
    """For an analysis or a plan. Enough for the chosen columns, or for the usual number; a retry covers the limit.

    >>> [data_megabytes("analyses", {"columns": ["a", "b"]}, attempt) for attempt in (1, 2)]
    [1500, 6000]
    """
    chosen = len(entry.get("columns", ())) if section == "analyses" else 0
    variables = min(chosen or USUAL_VARIABLES[section], MOST_EXACT)
    return attempt**2 * (1500 + memory_needed(variables) // 10**6)
