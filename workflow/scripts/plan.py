"""Plan experiments, as `causalrates plan` does."""

from pathlib import Path
from typing import Any

import job
from causalrates.progress import Printer
from causalrates.tasks.plan import run_plan
from causalrates.tasks.receipts import leaving_receipt


def main(settings: dict[str, Any], receipt: Path) -> None:
    with leaving_receipt(receipt, settings):
        print(*run_plan(settings["spec"], receipt.parent, Printer()), sep="\n")


if __name__ == "__main__":
    job.run(main)
