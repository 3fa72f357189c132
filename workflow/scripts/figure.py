"""Draw one figure as PDF and PNG, and save its numbers."""

from importlib import import_module
from pathlib import Path
from typing import Any

from causalrates.figures.style import render
from causalrates.storage.atomic import write_all
from causalrates.storage.results import read_results


def main(settings: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    studies = [read_results(folder) for folder in dict.fromkeys(path.parent for path in inputs)]
    draw = getattr(import_module(settings["module"]), settings["figure"])
    write_all(dict(zip(outputs, render(draw, studies, settings["style"]), strict=True)))
