"""Draw a study's own figure as PDF and PNG, and save its numbers."""

from pathlib import Path
from typing import Any

import job
from causalrates.figures.style import render
from causalrates.storage.atomic import write_all
from causalrates.studies.drawing import draw
from causalrates.studies.finished import read_study


def main(settings: dict[str, Any], record: Path, pdf: Path, png: Path, numbers: Path) -> None:
    finished, name = read_study(record.parent), pdf.stem.partition("-")[2]
    write_all(render(lambda: draw(finished, name), settings["style"]).files(pdf, png, numbers))


if __name__ == "__main__":
    job.run(main)
