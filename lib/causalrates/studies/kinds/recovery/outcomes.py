"""Asks a method about one replicate, and scores its answer."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np

from causalrates.graphs import accuracy
from causalrates.inference.exact.limits import MOST_EXACT
from causalrates.models.linear import total_effects
from causalrates.models.worlds.graphs import RandomGraph
from causalrates.models.worlds.rows import simulate
from causalrates.models.worlds.settings import World
from causalrates.studies.kind import Evaluator, Outcome
from causalrates.studies.kinds.recovery.columns import BIN_COUNTS
from causalrates.studies.kinds.recovery.methods.environments import peer_python
from causalrates.studies.kinds.recovery.methods.process import MethodProcess
from causalrates.studies.kinds.recovery.methods.worker import Message, packed
from causalrates.studies.kinds.recovery.trials import Trial

if TYPE_CHECKING:
    from causalrates.studies.kinds.recovery.kind import RecoveryCell

_MOST_REASONS = 3  # that are logged for one cell
# The cells of a part share a process, which ends with the last of their evaluators.
_processes: WeakValueDictionary[tuple[Any, ...], MethodProcess] = WeakValueDictionary()


def edge_outcomes(edges: np.ndarray, dag: np.ndarray, targets: np.ndarray | None = None) -> dict[str, float]:
    estimate = accuracy.point_estimate(edges)
    found = {"shd": accuracy.shd(edges, dag), "class_shd": accuracy.class_shd(edges, dag, targets)}
    found["precision"], found["recall"] = accuracy.precision_and_recall(estimate, dag)
    skeletons = estimate + estimate.T, dag | dag.T
    found["adjacency_precision"], found["adjacency_recall"] = accuracy.precision_and_recall(*skeletons)
    found["average_precision"] = accuracy.average_precision(edges, dag)
    found["brier"] = accuracy.brier_score(edges, dag)
    found["sure"], found["sure_wrong"] = accuracy.sure_edges(edges, dag)
    for number, counts in enumerate(accuracy.calibration_counts(edges, dag).T):
        if counts[0]:
            found |= {f"{name}_{number}": count for name, count in zip(BIN_COUNTS, counts, strict=True)}
    return found


def interval_outcomes(intervals: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """Real effects are counted apart from the zeros, which are many and easy to cover."""
    (lower, upper), effects = intervals, total_effects(weights)
    given = ~np.isnan(intervals).any(axis=0) & ~np.eye(len(weights), dtype=bool)
    covered = (lower <= effects) & (effects <= upper)
    found: dict[str, float] = {}
    for name, pairs in (("effects", given & (effects != 0)), ("zeros", given & (effects == 0))):
        found |= {name: pairs.sum(), f"{name}_covered": covered[pairs].sum()}
    return found


def _request(trial: Trial, arguments: dict[str, Any], level: float | None) -> Message:
    dag = None if level is None else trial.weights != 0
    asked = {"seed": trial.seed, "arguments": arguments, "level": level}
    return {"columns": packed(trial.frame), "names": trial.names, "dag": dag, **asked}


def _add_warm_up(process: MethodProcess, cell: RecoveryCell, level: float | None) -> None:
    """An easy table that takes the method down the same code as the cell's tables will."""
    arguments = cell.method.arguments
    if not cell.method.peer:
        # Our other settings may name variables, which this table lacks.
        usual = {"engine": "sampler"} if cell.graph.variables > MOST_EXACT else {}
        arguments = usual | {key: arguments[key] for key in ("model", "engine") if arguments.get(key, "auto") != "auto"}
    if repr(arguments) not in process.warm_ups:
        frame, weights = simulate(World(), np.random.default_rng(0), RandomGraph(4, 1), targets=2, rows=500)
        trial = Trial(frame, list(weights.columns), weights.to_numpy())
        process.warm_ups[repr(arguments)] = _request(trial, arguments, level)


def _process(cell: RecoveryCell, level: float | None) -> MethodProcess:
    method = cell.method
    key = *method.code, method.python
    if (process := _processes.get(key)) is None:
        process = _processes[key] = MethodProcess(
            *method.code, peer_python(method.lock) if method.lock else method.python
        )
    if not method.function:  # a user's function is called on the study's own tables alone
        _add_warm_up(process, cell, level)
    return process


def evaluator(cell: RecoveryCell, level: float | None) -> Evaluator:
    """`level` is that of intervals and confidence sets, or None if they are not wanted."""
    process, reasons = _process(cell, level), set[str]()

    def outcomes(trial: Trial) -> dict[str, Outcome]:
        answer = process.ask(_request(trial, cell.method.arguments, level), cell.method.time_limit)
        if "error" in answer and answer["error"] not in reasons and len(reasons) < _MOST_REASONS:
            reasons.add(answer["error"])
            print(
                ", ".join(f"{key} {value}" for key, value in cell.label.items()) + f": {answer['error']}",
                file=sys.stderr,
            )
        answered, timed_out = "edges" in answer, "timed_out" in answer
        found: dict[str, Any] = {"answered": answered, "failures": not (answered or timed_out), "timeouts": timed_out}
        if answered:
            found |= edge_outcomes(answer["edges"], trial.weights != 0, trial.targets) | {"seconds": answer["seconds"]}
        if "intervals" in answer:
            found |= interval_outcomes(answer["intervals"], trial.weights)
        found |= {name: answer[name] for name in ("set_coverage", "converged") if name in answer}
        return {name: Outcome(value) for name, value in found.items()}

    return outcomes
