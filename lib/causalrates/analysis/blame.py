"""What is to blame when the most probable DAG fails: perhaps only its directions, or the user's own knowledge."""

import math
from dataclasses import replace
from itertools import islice

import numpy as np

from causalrates.confidence.faults import SIDE_SHARE, Fault
from causalrates.confidence.verdict import Examiner, Verdict
from causalrates.errors import listed
from causalrates.graphs.dags import Dag, ancestry
from causalrates.graphs.equivalence import class_members, essential_graph
from causalrates.graphs.knowledge import Knowledge
from causalrates.graphs.notations import edge_matrix
from causalrates.inference.exact.engine import ExactPosterior
from causalrates.inference.protocol import GraphPrior
from causalrates.inference.result import Posterior

MOST_MEMBERS = 32  # of a class, that are tried
MOST_EXPLAINED = 5  # faults for which a single cause is looked for
# Up to so many variables, the sum over DAGs is made again without the knowledge: always, and if there is a fault.
MOST_REFITTED, MOST_REFITTED_ON_FAILURE = 16, 20


def _members(dag: Dag, targets: np.ndarray, known: np.ndarray | None = None) -> list[Dag]:
    return list(islice(class_members(essential_graph(dag, targets, known)), MOST_MEMBERS))


def best_verdict(result: Posterior, examiner: Examiner) -> tuple[Dag, Verdict]:
    """On the most probable DAG, or on an equivalent one in which nothing is curved.

    The members of a class tie in the posterior. But if the noise is not Gaussian, a wrong direction looks curved.
    """
    best, equivalents = result.best_graph, (result.statistics.targets, result.knowledge.fixed_directions)
    if result.curves:  # which direct their edges
        followers = edge_matrix([(cause, each) for cause, own in result.curves for each in own], result.names, "curves")
        best = max(_members(best, *equivalents), key=lambda member: (member & followers).sum())
    verdict = examiner.verdict(best)
    curved = [result.names.index(fault.variable) for fault in verdict.faults if fault.kind == "curvature"]
    threshold = examiner.diagnostics.threshold(examiner.level)
    for member in _members(best, *equivalents) if curved else ():
        turned = (member != best).any(axis=0)
        if turned[curved[0]] and all(check.p_value >= threshold for check in examiner.diagnostics.curvature(member)):
            return member, examiner.verdict(member)
    return best, verdict


def _turned(dag: Dag, cause: int, effect: int) -> Dag:
    """With one edge reversed. Each end takes the other's parents too, so that no independence is added."""
    turned = dag.copy()
    turned[:, cause] = turned[:, effect] = dag[:, cause] | dag[:, effect]
    turned[cause, cause] = turned[cause, effect] = False
    turned[effect, cause] = True
    return turned


def simplest_faults(result: Posterior, examiner: Examiner, dag: Dag, verdict: Verdict) -> tuple[Fault, ...]:
    """The verdict's faults, after any single one that would account for them all.

    A fault can turn an edge of the most probable DAG round, and then shows at both ends.
    """
    if not 1 < len(verdict.faults) <= MOST_EXPLAINED or len(dag) > MOST_REFITTED_ON_FAILURE:
        return verdict.faults
    names, knowledge = result.names, result.knowledge
    suspects = np.isin(names, [fault.variable for fault in verdict.faults])
    for cause, effect in np.argwhere(dag & suspects & suspects[:, None] & ~knowledge.fixed_directions).tolist():
        turned = _turned(dag, cause, effect)
        if ancestry(turned).diagonal().any() or _clashes(turned, knowledge).any():
            continue
        if len(faults := examiner.diagnostics.faults(turned, examiner.level, rejected=False)) == 1:
            text = f"One fault would do if the edge ran {names[effect]} → {names[cause]}: {faults[0].text}"
            return replace(faults[0], text=text), *verdict.faults
    return verdict.faults


def _clashes(dag: Dag, knowledge: Knowledge) -> np.ndarray:
    return dag & knowledge.forbidden | ~dag & knowledge.required


def _contradiction(result: Posterior, examiner: Examiner) -> tuple[Fault, bool] | None:
    """A fault if the data are far more probable without the knowledge, and whether the best DAG then has no fault.

    If the knowledge and the model are right, a Bayes factor of B against them has a chance of at most 1/B.
    """
    names, knowledge = result.names, result.knowledge
    if result.log_evidence is None:
        return None
    free = ExactPosterior(result.score, GraphPrior(result.prior.edge_odds or 1.0, Knowledge.of(names)))
    log_factor = free.log_evidence - result.log_evidence
    if log_factor < -math.log(SIDE_SHARE * (1 - examiner.level)):
        return None
    members = _members(result.standardised.to_users(free.best), result.statistics.targets)
    dag = min(members, key=lambda member: _clashes(member, knowledge).sum())
    if not (pairs := np.argwhere(_clashes(dag, knowledge)).tolist()):
        return None
    fits = not examiner.diagnostics.faults(dag, examiner.level, rejected=False)
    clashes = [f"{'has' if dag[a, b] else 'lacks'} {names[a]} → {names[b]}" for a, b in pairs]
    text = (
        f"The data contradict the knowledge that you gave (log Bayes factor {log_factor:,.0f}). Without it, the most "
        f"probable DAG {listed(clashes)}{'' if fits else ', but has faults as well, so the model may be to blame'}."
    )
    return Fault("knowledge", names[pairs[0][1]], names[pairs[0][0]], None, math.exp(-log_factor), text), fits


def _if_forbidden(fault: Fault, result: Posterior) -> Fault:
    if fault.kind != "missing edge" or fault.other is None:
        return fault
    a, b = result.names.index(fault.other), result.names.index(fault.variable)
    if not (result.knowledge.forbidden[a, b] and result.knowledge.forbidden[b, a]):
        return fault
    return replace(fault, kind="knowledge", text=f"{fault.text} That contradicts the knowledge that you gave.")


def with_knowledge_blamed(result: Posterior, examiner: Examiner, faults: tuple[Fault, ...]) -> tuple[Fault, ...]:
    """The faults, and any that lie with the required and forbidden edges or the tiers."""
    if not result.knowledge:
        return faults
    most = MOST_REFITTED_ON_FAILURE if faults else MOST_REFITTED
    if len(result.names) <= most and (found := _contradiction(result, examiner)):
        fault, fits = found
        return (fault, *faults) if fits else (*faults[:1], fault, *faults[1:])
    return tuple(_if_forbidden(fault, result) for fault in faults)
