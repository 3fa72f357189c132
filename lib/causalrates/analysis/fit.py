"""Whether the probable DAGs fit the data, and if not, where they fail."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from causalrates.analysis.blame import best_verdict, simplest_faults, with_knowledge_blamed
from causalrates.confidence.faults import Fault, in_brief, written
from causalrates.confidence.guarantees import Statements
from causalrates.confidence.listing import over_all, over_named
from causalrates.confidence.residuals import Rows
from causalrates.confidence.result import ConfidenceSet
from causalrates.confidence.statements import MOST_STATED, statements_of
from causalrates.confidence.verdict import Examiner, Verdict
from causalrates.errors import count
from causalrates.graphs.dags import Dag
from causalrates.graphs.enumeration import MOST_LISTED
from causalrates.inference.result import Posterior

Status = Literal["retained", "best_rejected", "rejected", "untested"]
MOST_REGRESSIONS = 3e8  # for the statements: a few seconds
MOST_GROUPS = 300  # conditions, beyond which their critical values take long
OVERSTATED = "So the probabilities may overstate what is known."


@dataclass(frozen=True, eq=False)
class Fit:
    """The test of fit of an analysis.

    Attributes:
        status: "retained" if the most probable DAG passes, and "untested" if it implies nothing that could fail.
            "rejected" if no linear DAG fits, or none of those that hold nearly all of the posterior, or the data
            contradict the knowledge; "best_rejected" if the most probable fails but others may pass.
        text: all this in words.
        dag: the most probable DAG that was tested, as a boolean matrix.
        best_p_value: its p-value, or None if it has none.
        faults: where it fails, the plainest first.
        retained: the confidence set. Above six variables it is those of the probable DAGs that pass, which
            guarantees nothing.
        exhaustive: whether `retained` is over all DAGs.
        model, means: under which the DAGs were tested.
        notes: what could not be tested. They end `text` as well.
        statements: what holds with the analysis's confidence, or None.
        stated: those in words, or why there are none.
        rows: those that the closer checks used, by condition: centred, and thinned if they are many.
    """

    status: Status
    text: str
    dag: Dag
    best_p_value: float | None
    faults: tuple[Fault, ...]
    retained: ConfidenceSet | None
    exhaustive: bool
    model: str
    means: str
    notes: tuple[str, ...]
    statements: Statements | None
    stated: str
    rows: Rows


def examiner_for(result: Posterior, level: float) -> Examiner:
    """Means are taken as shared only on the user's word. A test that the data chose would lose its level."""
    were_chosen = result.means == "auto" or result.log_bayes_factor is not None
    assert result.measured is not None
    return Examiner(result.measured, level, result.model, "per-condition" if were_chosen else result.means)


def _on_best(verdict: Verdict, dag: Dag) -> str:
    if verdict.p_value is None:
        complete = dag.sum() == len(dag) * (len(dag) - 1) // 2
        reason = "joins every pair, so it implies" if complete else "implies"
        return f"The most probable DAG {reason} nothing that these data could test."
    if verdict.status == "retained":
        return f"The most probable DAG passes the test of fit ({written(verdict.p_value)})."
    if verdict.fails:
        return f"The most probable DAG fails the test of fit ({written(verdict.p_value)})."
    return f"The most probable DAG passes the joint test ({written(verdict.p_value)}), but not the closer checks."


def _on_others(retained: ConfidenceSet | None, exhaustive: bool, mass: float) -> list[str]:
    if retained is None or (math.isnan(mass) and not exhaustive):
        return []
    if exhaustive:
        kept = f"{len(retained):,}" if len(retained) else "none"
        return [f"The {100 * retained.level:g}% confidence set keeps {kept} of the {count(retained.tested, 'DAG')}."]
    tested = f"{count(retained.tested, 'most probable DAG')} found"
    tested += "" if np.isnan(mass) else f", with {mass:.2g} of the posterior"
    return [f"Of the {tested}, {len(retained) or 'none'} {'passes' if len(retained) < 2 else 'pass'} the joint test."]


def _statements(result: Posterior, examiner: Examiner) -> tuple[Statements | None, str]:
    """The statements and their words, or None and the reason."""
    variables, test, none = len(result.names), examiner.ratio, "There are no confidence statements"
    if variables > MOST_STATED:
        return None, f"{none}: they cover up to {MOST_STATED} variables, and these are {variables}."
    if test is None:
        return None, f"{none}: they need a condition with more rows than variables."
    groups = len(result.statistics.labels) if result.statistics.targets.any() or result.model == "textbook" else 1
    if groups > MOST_GROUPS or groups * variables * 2 ** (variables - 1) > MOST_REGRESSIONS:
        return None, f"{none}: with {groups:,} conditions they take long. `causalrates.statements` computes them."
    found = statements_of(test, result.knowledge, examiner.level, examiner.model)
    return found, found.explanation


def _retained(result: Posterior, examiner: Examiner, likely: np.ndarray) -> ConfidenceSet | None:
    if examiner.ratio is None:
        return None
    if len(result.names) <= MOST_LISTED:
        return over_all(examiner.ratio, examiner.level, "exact", np.inf, result.knowledge)
    return over_named(examiner.ratio, examiner.level, "exact", likely)


def _untestable(result: Posterior) -> Fit:
    """Imputed cells follow the very DAG that would be tested."""
    text = "The fit could not be tested, since too few rows are complete."
    stated = "There are no confidence statements, for the same reason."
    return Fit(
        "untested", text, result.best_graph, None, (), None, False, result.model, result.means, (), None, stated, {}
    )


def check_fit(result: Posterior, likely: np.ndarray, mass: float, level: float) -> Fit:
    """Test the most probable DAG, see whether its failure is that of the model, and make the statements.

    `likely` is a stack of probable DAGs, and `mass` their posterior probability, or NaN if that is unknown.
    """
    if result.measured is None:
        return _untestable(result)
    examiner, exhaustive = examiner_for(result, level), len(result.names) <= MOST_LISTED
    retained, (statements, stated) = _retained(result, examiner, likely), _statements(result, examiner)
    dag, verdict = best_verdict(result, examiner)
    faults = with_knowledge_blamed(result, examiner, simplest_faults(result, examiner, dag, verdict))
    curved = any(fault.kind == "curvature" for fault in faults)
    if curved:  # two variables that follow one curve look joined
        faults = tuple(fault for fault in faults if fault.kind != "missing edge")
    contradicted = bool(faults) and faults[0].kind == "knowledge"
    listed_fail = retained is not None and not len(retained)
    all_fail = (listed_fail and exhaustive) or (statements is not None and statements.fewest_edges is None)

    status: Status = "rejected"
    on_best, on_others = _on_best(verdict, dag), _on_others(retained, exhaustive, mass)
    if contradicted:
        sentences = [faults[0].text, *([on_best] if verdict.fails else []), OVERSTATED]
    elif curved:  # which the joint test does not see, so that it says nothing of other DAGs
        sentences = ["The data reject the model.", in_brief(faults), OVERSTATED]
    elif all_fail:
        sentences = ["The data reject the model: no DAG at all passes.", on_best, in_brief(faults), OVERSTATED]
    elif verdict.fails or faults:
        status = "rejected" if listed_fail and mass >= level else "best_rejected"
        sentences = [on_best, in_brief(faults), OVERSTATED, *on_others]
    else:
        status, sentences = "untested" if verdict.p_value is None else "retained", [on_best, *on_others]
    if statements is not None and (contradicted or curved or all_fail):
        statements, stated = None, "There are no confidence statements, since what they would assume is rejected."
    elif statements is not None and any(fault.kind != "missing edge" for fault in faults):
        stated += " That assumes the model, which the test of fit puts in doubt."
    if result.imputed_cells:
        sentences.append(f"These tests use the {result.measured.statistics.rows:,} complete rows.")
    return Fit(
        status=status,
        text=" ".join([*sentences, *examiner.notes]),
        dag=dag,
        best_p_value=verdict.p_value,
        faults=faults,
        retained=retained,
        exhaustive=exhaustive,
        model=examiner.model,
        means=examiner.means,
        notes=tuple(examiner.notes),
        statements=statements,
        stated=stated,
        rows=examiner.diagnostics.rows,
    )
