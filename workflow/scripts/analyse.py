"""Analyse a user's tables, as `causalrates analyse` does."""

from pathlib import Path
from typing import Any

import job
from causalrates.progress import Printer
from causalrates.tasks.analysis import run_analysis
from causalrates.tasks.receipts import leaving_receipt


def main(settings: dict[str, Any], receipt: Path) -> None:
    with leaving_receipt(receipt, settings):
        print(*run_analysis(settings["spec"], receipt.parent, Printer()), sep="\n")


if __name__ == "__main__":
    job.run(main)
