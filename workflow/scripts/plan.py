"""Plan experiments, as `causalrates plan` does."""

from pathlib import Path
from typing import Any

from causalrates.progress import Printer
from causalrates.tasks.plan import run_plan


def main(settings: dict[str, Any], inputs: list[Path], outputs: list[Path]) -> None:
    print(*run_plan(settings["spec"], outputs[0].parent, Printer()), sep="\n")
