"""The table of all checks, each under the statement that it bears on."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import yaml

from causalrates.papers.claims import exponent_shapes, extensions, formulas, geometry, paper_a, paper_b, priors
from causalrates.papers.claims.verdicts import Check, joint_verdict
from causalrates.studies.finished import FinishedStudy


class Statement(NamedTuple):
    origin: str
    source: str
    text: str
    finding: str = ""


def statements() -> dict[str, Statement]:
    """By key, in the order of the papers."""
    by_origin = yaml.safe_load(Path(__file__).with_name("statements.yaml").read_bytes())
    return {key: Statement(origin, *fields) for origin, own in by_origin.items() for key, fields in own.items()}


def direct_checks(seed: int) -> Iterator[Check]:
    """Those that need no study."""
    for module in (formulas, priors, exponent_shapes, geometry):
        yield from module.checks(seed)


def tabulate(checks: Iterable[Check]) -> pd.DataFrame:
    """A row for each check. The columns from `claim` on are those of its statement."""
    known, rows = statements(), []
    for check in sorted(checks, key=lambda each: list(known).index(each.claim)):
        statement, comparison = known[check.claim], check.comparison
        if check.printed and statement.origin != "paper":
            raise ValueError(f"{check.id} corrects a statement that no paper prints.")
        numbers = {name: float(f"{getattr(comparison, name):.8g}") for name in ("expected", "observed", "std_error")}
        rows.append(
            {"id": check.id, "source": statement.source, "statement": check.description, **numbers}
            | {"verdict": check.verdict, "origin": statement.origin, "window": comparison.window.name}
            | {"claim": check.claim, "claim_statement": statement.text, "claim_finding": statement.finding}
        )
    table = pd.DataFrame(rows)
    table["claim_verdict"] = table.groupby("claim")["verdict"].transform(joint_verdict)
    # A finding was written for a statement that does not stand as printed, and must not outlive that.
    table.loc[~table["claim_verdict"].isin(["corrected", "not_reproduced"]), "claim_finding"] = ""
    return table


def claims_table(studies: Mapping[str, FinishedStudy], seed: int) -> pd.DataFrame:
    from_studies = (check for module in (paper_a, paper_b, extensions) for check in module.checks(studies))
    return tabulate([*direct_checks(seed), *from_studies])
