"""The table of claims as Markdown."""

from collections.abc import Iterable, Sequence

import pandas as pd

from causalrates.papers.claims.verdicts import VERDICTS
from causalrates.papers.claims.windows import WINDOWS

ORIGINS = {"paper": "Printed in the papers", "rebuilt": "Rebuilt from paper B's text", "extension": "Our extensions"}


def _markdown(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(str(cell).replace("|", r"\|").replace("*", r"\*") for cell in cells) + " |"

    return "\n".join([line(headings), "|" + "---|" * len(headings), *map(line, rows)])


def _words(verdict: str) -> str:
    return verdict.replace("_", " ")


def statements_table(claims: pd.DataFrame, origins: Sequence[str]) -> str:
    """One row for each statement with one of these origins."""
    rows = []
    for _, checks in claims[claims["origin"].isin(origins)].fillna("").groupby("claim", sort=False):
        first = checks.iloc[0]
        verdict = _words(first["claim_verdict"]) + (" (rebuilt)" if first["origin"] == "rebuilt" else "")
        place = first["source"].removeprefix("Paper ")
        rows.append((place, first["claim_statement"], verdict, len(checks), first["claim_finding"]))
    columns = 5 if any(row[-1] for row in rows) else 4
    return _markdown(
        ("Place", "Statement", "Verdict", "Checks", "What we found")[:columns], (row[:columns] for row in rows)
    )


def tally(claims: pd.DataFrame) -> str:
    """The verdicts by origin. Each statement counts once, however many checks it has."""
    lines = []
    for origin, own in claims.drop_duplicates("claim").groupby("origin", sort=False):
        counts = own["claim_verdict"].value_counts()
        verdicts = ", ".join(f"{counts[each]} {_words(each)}" for each in reversed(VERDICTS) if each in counts)
        lines.append(f"- {ORIGINS[origin]}: {len(own)} statements. {verdicts}.")
    return "\n".join(lines)


def windows_table() -> str:
    return _markdown(("Window", "Rule", "Reason"), ((each.name, each.rule, each.reason) for each in WINDOWS))


def checks_page(claims: pd.DataFrame) -> str:
    """Each statement with its verdict, and its checks beneath it."""
    parts = ["# The statements and their checks", tally(claims)]
    for _, checks in claims.fillna("").groupby("claim", sort=False):
        first = checks.iloc[0]
        rows = (
            (row.statement, f"{row.observed:.6g}", f"{row.std_error:.2g}", row.window, _words(row.verdict))
            for row in checks.itertuples()
        )
        parts += [
            f"## {first['source']}: {_words(first['claim_verdict'])}",
            f"{first['claim_statement']} {first['claim_finding']} Origin: {first['origin']}.".replace("*", r"\*"),
            _markdown(("Check", "Observed", "Standard error", "Window", "Verdict"), rows),
        ]
    return "\n\n".join([*parts, "## Windows", windows_table()]) + "\n"
