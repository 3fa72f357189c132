"""Snakemake ignores a workflow profile that it does not find, and then runs every job on the login node."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from causalrates.errors import InputError, listed
from causalrates.locations import ROOT

OPTION = "--workflow-profile"


def _split(arguments: Sequence[str]) -> list[str]:
    """With the option and its value apart, and the option in full: Snakemake takes any unambiguous start of it."""
    words: list[str] = []
    for argument in arguments:
        option, equals, value = argument.partition("=")
        words += [OPTION, *[value] * bool(equals)] if len(option) > 6 and OPTION.startswith(option) else [argument]
    return words


def unfound_profile(arguments: Sequence[str], snakefile: Path, start: Path = Path()) -> str | None:
    """The profile that these arguments of Snakemake ask for, if it is in none of the places where Snakemake looks."""
    words = _split(arguments)
    named = [value for option, value in pairwise(words) if option == OPTION]
    for name in named[-1:]:
        places = (start / name, start / "profiles" / name, snakefile.parent / "profiles" / name)
        if name != "none" and not any(place.exists() for place in places):
            return name
    return None


def require_profile(arguments: Sequence[str], snakefile: Path, start: Path = Path()) -> None:
    """`start` is the folder in which Snakemake was started."""
    if name := unfound_profile(arguments, snakefile, start):
        shipped = sorted(str(path) for path in (ROOT / "profiles").iterdir() if path.name != "default")
        raise InputError(f"There is no profile {name}, so no job would be submitted. These exist: {listed(shipped)}.")


def with_shipped_profile(arguments: Sequence[str]) -> list[str]:
    """The arguments, with profiles/NAME taken from the installation unless the current folder has its own."""
    name = unfound_profile(arguments, ROOT / "Snakefile")
    if name and (ROOT / name).exists():
        words = _split(arguments)
        return [str(ROOT / word) if before == OPTION else word for before, word in pairwise(["", *words])]
    require_profile(arguments, ROOT / "Snakefile")
    return list(arguments)
