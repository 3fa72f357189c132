"""Analyse a user's tables, as `causalrates analyse` does."""

from pathlib import Path
from typing import Any

import job
from causalrates.progress import Printer
from causalrates.tasks.analysis import run_analysis


def main(settings: dict[str, Any], report: Path) -> None:
    print(*run_analysis(settings["spec"], report.parent, Printer()), sep="\n")


if __name__ == "__main__":
    job.run(main)
