"""The process in which a method runs: worker.py REQUESTS LIFELINE, both open file descriptors.

A peer's environment has no causalrates, so this file needs only NumPy and pandas.
"""

import importlib.util
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

Message = dict[str, Any]  # of plain values and arrays, which other versions of NumPy and pandas can read


def _load_module(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Cached bytecode would hide an edit that keeps a file's size and comes within a second of the last.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def aligned(square: Any, names: list[str], what: str) -> np.ndarray:
    """A labelled table in the order of `names`. An array is taken to be in that order already."""
    if isinstance(square, pd.DataFrame):
        if not sorted(map(str, square.index)) == sorted(map(str, square.columns)) == sorted(names):
            raise ValueError(f"The rows and the columns of {what} must both be labelled with the variables' names.")
        square = square.rename(index=str, columns=str).loc[names, names]
    matrix = np.asarray(square, dtype=float)
    if matrix.shape != (len(names), len(names)) or not np.isfinite(matrix).all():
        raise ValueError(f"Expected {what} as a square table of finite numbers, with a row for each variable.")
    return matrix


def _edges(square: Any, names: list[str]) -> np.ndarray:
    edges = aligned(square, names, "the edges")
    if edges.min() < -1e-9 or edges.max() > 1 + 1e-9 or edges.diagonal().any():
        raise ValueError("The edges must be probabilities, or 0 and 1, with 0 on the diagonal.")
    # Many tools write an undirected edge as 1 both ways.
    return edges.clip(0, 1) / np.maximum(edges + edges.T, 1)


def _intervals(effects: pd.DataFrame, names: list[str]) -> np.ndarray:
    """The lower and the upper ends as two square matrices, with NaN for a pair that has no interval."""
    ends, place = np.full((2, len(names), len(names)), np.nan), {name: node for node, name in enumerate(names)}
    causes, affected = ([place[name] for name in effects[column]] for column in ("cause", "effect"))
    ends[:, causes, affected] = effects[["lower", "upper"]].to_numpy(dtype=float).T
    return ends


def packed(frame: pd.DataFrame) -> Message:
    """Numbers as arrays, and labels as codes with their texts."""

    def column(values: pd.Series) -> Any:
        if pd.api.types.is_numeric_dtype(values):
            return values.to_numpy()
        codes, labels = values.factorize(use_na_sentinel=False)
        return codes, labels.tolist()

    return {name: column(values) for name, values in frame.items()}


def _unpacked(columns: Message) -> pd.DataFrame:
    def column(values: Any) -> Any:
        return pd.Index(values[1]).take(values[0]) if isinstance(values, tuple) else values

    return pd.DataFrame({name: column(values) for name, values in columns.items()})


def _answer(function: Callable[..., Any], request: Message) -> Message:
    frame, names, seed = _unpacked(request["columns"]), request["names"], request["seed"]
    # Tools that draw from the global generators would otherwise depend on what ran before them.
    random.seed(seed)
    np.random.seed(seed)
    start = time.perf_counter()
    found = function(frame, seed, **request["arguments"])
    answer: Message = {"seconds": time.perf_counter() - start}
    found = found if isinstance(found, Mapping) else {"edges": found}
    answer["edges"] = _edges(found["edges"], names)
    if "converged" in found:
        answer["converged"] = bool(found["converged"])
    level = request["level"]
    if level is not None:
        # A method that has no interval or no test for these data has still given its edges.
        try:
            if "effects" in found:
                answer["intervals"] = _intervals(found["effects"](level), names)
            if "retains" in found:
                answer["set_coverage"] = bool(found["retains"](pd.DataFrame(request["dag"], names, names), level))
        except Exception as error:
            answer["error"] = f"Coverage was not measured. {_described(error)}"
    return answer


def _described(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = "" if place.filename == __file__ else f" ({Path(place.filename).name}, line {place.lineno})"
    return f"{type(error).__name__}: {error}{where}"


def _end_with_the_study(lifeline: int) -> None:
    """The pipe closes however the study ends, even if it is killed. Take along all that the method has started."""
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def serve(connection: Connection) -> None:
    setup = connection.recv()
    try:
        if setup["package"]:
            _load_module("causalrates", Path(setup["package"], "__init__.py"))
        file = Path(setup["file"]).resolve()
        sys.path.append(str(file.parent))  # it may import its neighbours
        function = getattr(_load_module("_method", file), setup["function"])
    except Exception as error:
        connection.send({"error": _described(error)})
        return
    connection.send({})
    while True:
        request = connection.recv()
        try:
            answer = _answer(function, request)
        except Exception as error:
            answer = {"error": _described(error)}
        connection.send(answer)


if __name__ == "__main__":
    requests, lifeline = map(int, sys.argv[1:])
    os.set_inheritable(requests, False)  # a program that the method starts must not keep the pipe open
    sys.path.pop(0)  # this folder
    threading.Thread(target=_end_with_the_study, args=[lifeline], daemon=True).start()
    serve(Connection(requests))
