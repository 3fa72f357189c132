"""Test a user's DAG, as `causalrates test` does."""

from pathlib import Path
from typing import Any

import job
from causalrates.progress import Printer
from causalrates.tasks.dag_check import run_test
from causalrates.tasks.receipts import leaving_receipt


def main(settings: dict[str, Any], receipt: Path) -> None:
    with leaving_receipt(receipt, settings):
        print(*run_test(settings["spec"], receipt.parent, Printer()), sep="\n")


if __name__ == "__main__":
    job.run(main)
