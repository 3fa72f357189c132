"""Refresh requirements.lock and envs/causalrates.yaml together: `make lock`.

conda-forge lags PyPI, so conda is solved first and its versions bind the Python lock.
Needs uv, and conda or micromamba.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = "3.11"
CONDA_NAMES = {"matplotlib": "matplotlib-base", "seaborn": "seaborn-base"}
PYPI_NAMES = {conda: pypi for pypi, conda in CONDA_NAMES.items()} | {"python-tzdata": "tzdata"}
# conda-forge's tzdata is the system's time zone database, not PyPI's package of that name.
NOT_PYTHON = {"tzdata"}
# Snakemake's own bounds on packages that both environments hold.
SNAKEMAKE_BOUNDS = ["packaging<26"]


def solve_conda(folder: Path) -> dict[str, str]:
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [re.split("[<>=]", requirement)[0] for requirement in requirements]
    # Jobs never import Snakemake, which conda-forge does not carry.
    wanted = [CONDA_NAMES.get(name, name) for name in names if not name.startswith("snakemake")]
    solver = shutil.which("micromamba") or shutil.which("conda") or sys.exit("Install conda or micromamba.")
    command = [solver, "create", "--dry-run", "--json", "--yes", "--prefix", str(folder / "env")]
    command += ["--override-channels", "--channel", "conda-forge", f"python={PYTHON}"]
    command += wanted + SNAKEMAKE_BOUNDS
    solution = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return {package["name"]: package["version"] for package in solution["actions"]["LINK"]}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pins = solve_conda(Path(scratch))
        constraints = Path(scratch) / "constraints.txt"
        constraints.write_text(
            "".join(
                f"{PYPI_NAMES.get(name, name)}=={version}\n"
                for name, version in pins.items()
                if name not in NOT_PYTHON and re.fullmatch(r"[a-z][\w-]* [\d.]+(post\d+)?", f"{name} {version}")
            )
        )
        command = ["uv", "pip", "compile", "pyproject.toml", "--extra=dev", "--universal", "--generate-hashes"]
        command += ["--no-header", "--no-annotate", "--quiet", "--upgrade", f"--python-version={PYTHON}"]
        command += [f"--constraints={constraints}", "--output-file=requirements.lock"]
        subprocess.run(command, check=True, cwd=ROOT)
    lines = ["# Written by `make lock`, for Linux on x86-64.", "channels:", "  - conda-forge", "dependencies:"]
    lines += [f"  - {name}=={version}" for name, version in sorted(pins.items())]
    (ROOT / "envs" / "causalrates.yaml").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
