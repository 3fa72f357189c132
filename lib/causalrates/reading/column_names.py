"""The names of all the columns in an analysis's files, analysed or not."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from causalrates.data.covariates import declared
from causalrates.names import find
from causalrates.reading.datasets import names_in


def column_names(spec: Mapping[str, Any]) -> list[str]:
    """After renaming. A name that is ignored counts even if the first file lacks it."""
    first = spec["files"][0]
    names = names_in(Path(first if isinstance(first, str) else first["path"]), spec)
    positions = {find(old, names): new for old, new in spec.get("rename", {}).items()}
    names = [positions.get(position, name) for position, name in enumerate(names)]
    names += [name for name in spec.get("ignore", ()) if find(name, names) is None]
    return [name for name in dict.fromkeys(names) if name]


def passed_over(spec: Mapping[str, Any], columns: list[str]) -> list[str]:
    """The columns that the settings leave out. Unlike a covariate or a constant, these vary and are not allowed for."""
    covariates = [name for entry in spec.get("adjust", ()) for name in (entry, declared(entry)[0])]
    wanted = [*spec.get("columns", columns), *covariates]
    return [name for name in columns if find(name, spec.get("ignore", ())) is not None or find(name, wanted) is None]
