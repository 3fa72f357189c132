"""Write the tables of docs/papers.md from docs/claims.csv, the default run's verdicts. A test holds them current.

With the path of a new claims.csv, that is first copied there. A changed verdict then shows in the diff.
"""

import re
import shutil
import sys
from pathlib import Path

import pandas as pd

from causalrates.papers.claims.pages import statements_table, tally, windows_table

DOCS = Path(__file__).resolve().parent.parent / "docs"


def page() -> str:
    claims = pd.read_csv(DOCS / "claims.csv")
    tables = {
        "statements": f"{statements_table(claims, ['paper', 'rebuilt'])}\n\n{tally(claims)}",
        "extensions": statements_table(claims, ["extension"]),
        "windows": windows_table(),
    }
    return re.sub(
        r"(<!-- (\w+), by tools/papers_page.py -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{tables[found[2]]}\n\n{found[3]}",
        (DOCS / "papers.md").read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        shutil.copyfile(sys.argv[1], DOCS / "claims.csv")
    (DOCS / "papers.md").write_text(page(), encoding="utf-8")
