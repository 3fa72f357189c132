"""Draw one of the papers' figures as PDF and PNG, and save its numbers."""

from importlib import import_module
from pathlib import Path
from typing import Any

import job
from causalrates.figures.style import render
from causalrates.storage.atomic import write_all
from causalrates.studies.finished import read_study


def main(settings: dict[str, Any], studies: list[Path], pdf: Path, png: Path, numbers: Path) -> None:
    finished = [read_study(folder) for folder in dict.fromkeys(path.parent for path in studies)]
    draw = getattr(import_module(settings["module"]), pdf.stem)
    write_all(dict(zip((pdf, png, numbers), render(lambda: draw(finished), settings["style"]), strict=True)))


if __name__ == "__main__":
    job.run(main)
