"""Plan experiments, as `causalrates plan` does."""

from pathlib import Path
from typing import Any

import job
from causalrates.progress import Printer
from causalrates.tasks.plan import run_plan


def main(settings: dict[str, Any], report: Path) -> None:
    print(*run_plan(settings["spec"], report.parent, Printer()), sep="\n")


if __name__ == "__main__":
    job.run(main)
