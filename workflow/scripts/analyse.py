"""Analyse a user's tables, as `causalrates analyse` does."""

from pathlib import Path
from typing import Any

from causalrates.progress import Printer
from causalrates.tasks.analysis import run_analysis


def main(settings: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    print(*run_analysis(settings["spec"], outputs[0].parent, Printer()), sep="\n")
