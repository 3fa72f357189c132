"""Ctrl-C and progress. Nothing here is timed: a kernel is held until the interruption has come through."""

import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

from causalrates import LinearModel, plan, posterior
from causalrates.inference.exact import draws, engine, recursion, summation
from causalrates.progress import Printer


@pytest.fixture
def frame(rng):
    values = rng.normal(size=(40, summation.THREADS_FROM))
    return pd.DataFrame(values + 0.7 * np.roll(values, 1, axis=1)).add_prefix("x")


def interrupted_inside(monkeypatch, owner, name, work, calls=1):
    """Press Ctrl-C during a call of this function, which does not return until `work` has given up."""
    real, release, gave_up, seen = getattr(owner, name), threading.Event(), threading.Event(), []
    before = set(threading.enumerate())

    def held(*arguments):
        result = real(*arguments)
        seen.append(threading.current_thread())
        if len(seen) == calls:
            assert threading.current_thread() is not threading.main_thread(), "Ctrl-C would wait for the kernel"
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            if not release.wait(60):
                gave_up.set()
        elif len(seen) > calls:
            release.wait(60)
        return result

    with monkeypatch.context() as patch:
        patch.setattr(owner, name, held)
        with pytest.raises(KeyboardInterrupt):
            work()
        release.set()
        # Ctrl-C can catch a thread as it starts. That one cannot be joined, and stops before it takes any work.
        for thread in filter(threading.Thread.is_alive, set(threading.enumerate()) - before):
            thread.join()
    assert not gave_up.is_set()
    return len(seen)


@pytest.fixture(autouse=True)
def usual_handler():
    """A shell starts background jobs with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


ASKS = {
    "forward": (recursion, 3, lambda result: result.log_evidence),
    "backward": (recursion, 3, lambda result: result.edges.to_numpy()),
    "marginals": (recursion, 3, lambda result: result.ancestors.to_numpy()),
    "sum_subsets": (recursion, 3, lambda result: result.edges.to_numpy()),
    "best_dag": (engine, 1, lambda result: result.best_graph),
    "_draw_layers": (draws, 3, lambda result: result.sample(50)),
}


@pytest.mark.parametrize("kernel", ASKS)
def test_ctrl_c_stops_the_work_and_asking_again_is_right(frame, monkeypatch, kernel):
    module, calls, ask = ASKS[kernel]
    expected, result = (posterior(frame, model="textbook") for _ in range(2))  # which needs no pilot DAG
    expected = ask(expected)
    made = interrupted_inside(monkeypatch, module, kernel, lambda: ask(result), calls)
    assert made < calls + summation.thread_count()  # each thread ends after the kernel that it was in
    assert np.array_equal(ask(result), expected)


@pytest.mark.parametrize(("module", "step"), [(engine, "weighed"), (recursion, "prepare")])
def test_ctrl_c_stops_the_steps_before_the_sum(frame, monkeypatch, module, step):
    interrupted_inside(monkeypatch, module, step, lambda: posterior(frame, means="shared").edges)


def test_ctrl_c_stops_a_plan(monkeypatch):
    from causalrates.planning import simulation

    model = LinearModel.from_spec({"variables": ["a", "b"], "edges": [{"cause": "a", "effect": "b", "weight": 0.5}]})
    experiments = [{}, {"target": "b", "value": 1.5}]
    interrupted_inside(monkeypatch, simulation, "draw_moments", lambda: plan(model, experiments, replicates=500))


def test_ctrl_c_ends_the_command_even_inside_a_kernel(tmp_path):
    """The reader is replaced by a kernel that never returns to Python."""
    code = """
import sys, numba
from causalrates import cli
from causalrates.reading import settings

@numba.njit("int64(int64)", nogil=True)
def endless(x):
    print("inside")
    while x:
        x = (3 * x + 1) % 1000003 + 1
    return x

settings.read_settings = lambda *arguments: endless(1)
cli.main(["plan", "model.yaml", "--out", "out"])
"""
    with subprocess.Popen([sys.executable, "-u", "-c", code], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"inside\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()


def test_the_sum_reports_small_steps_up_to_the_whole(frame, monkeypatch):
    expected = posterior(frame, means="shared").edges
    monkeypatch.setattr(summation, "TERMS_AT_ONCE", 3**12 // (100 * summation.thread_count()))
    heard = []
    assert posterior(frame, means="shared", progress=lambda *call: heard.append(call)).edges.equals(expected)
    shares = sorted(done for stage, done in heard if stage == "Finding edge probabilities")
    # No piece is smaller than a block, and the largest block is the first: 2^4 of 3^4 terms, in one pass of two.
    assert np.diff([0, *shares]).max() <= (2 / 3) ** 4 / 2 + 1e-12 and shares[-1] == pytest.approx(1)


def test_a_step_that_cannot_report_is_still_heard():
    heard = threading.Event()
    assert summation.long_step(lambda: heard.wait(60), 24, lambda stage, done: heard.set(), "Scoring")


def test_the_printer_gives_the_time_left(capsys):
    calls = [(0.5, "Scoring", None), (3.5, "Scoring", None), (4, "Summing", 0.1), (14, "Summing", 0.2)]
    calls += [(15, "Summing", 0.21), (16, "Expect 4 GB.", None), (34, "Summing", 0.25)]
    now = 0.0
    printer = Printer(lambda: now)
    for now, stage, done in calls:  # noqa: B007
        printer(stage, done)
    assert capsys.readouterr().err.splitlines() == [
        "Scoring: 3 s so far",
        "Summing: 20%, about 80 s left",
        "Expect 4 GB.",
        "Summing: 25%, about 2 min left",
    ]
