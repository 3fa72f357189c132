"""Draw one of the papers' figures, and save its numbers and its caption."""

from importlib import import_module
from pathlib import Path
from typing import Any

import job
from causalrates.figures.style import render
from causalrates.storage.atomic import write_all
from causalrates.studies.finished import read_study


def main(settings: dict[str, Any], studies: list[Path], pdf: Path, png: Path, numbers: Path, caption: Path) -> None:
    finished = [read_study(folder) for folder in dict.fromkeys(path.parent for path in studies)]
    draw = getattr(import_module(settings["module"]), pdf.stem)
    files = render(lambda: draw(finished), settings["style"]).files(pdf, png, numbers)
    write_all(files | {caption: settings["caption"] + "\n"})


if __name__ == "__main__":
    job.run(main)
