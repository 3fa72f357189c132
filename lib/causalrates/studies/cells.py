"""A study is a list of cells. A cell says which rows one replicate has, and from which laws they come."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from causalrates.bivariate import structures
from causalrates.errors import InputError, suggestion
from causalrates.graphs.dags import parse_dag, variables_in
from causalrates.models.linear import Intervention, Law, LinearModel
from causalrates.studies.specs import Spec, grid

MOST_CELLS = 20_000
MOST_VARIABLES = {"retention": 20, "graph": 8}


class Source(NamedTuple):
    """The rows of one condition. Several laws make a mixture."""

    rows: int
    laws: tuple[Law, ...]
    shares: tuple[float, ...] = (1.0,)


@dataclass(frozen=True)
class Cell:
    label: dict[str, Any]
    sources: tuple[Source, ...]

    @cached_property
    def key(self) -> str:
        """Names the cell's random stream by what it simulates, so that other cells can come and go."""
        numbers = [
            [rows, *shares, *(value for law in laws for part in law for value in part.flat)]
            for rows, laws, shares in self.sources
        ]
        return ";".join(",".join(f"{value + 0.0:.13g}" for value in each) for each in numbers)

    @property
    def variables(self) -> int:
        return len(self.sources[0].laws[0].mean)

    @property
    def width(self) -> int:
        """The numbers that one replicate stores."""
        return len(self.sources) * math.comb(self.variables + 1, 2)


def _bivariate(spec: Spec) -> Iterator[Cell]:
    if (spec["truth"] == "S3") != (spec["w"] == 0):
        raise InputError(f"w is {spec['w']} under {spec['truth']}. It must be 0 under S3, and not 0 under S1 or S2.")
    model = structures.model(spec["truth"], spec["w"], spec["variances"])
    observed, intervened = (model.law(each) for each in structures.design(spec["intervention_value"]))
    for eta, size in product(spec["eta"], spec["sample_sizes"]):
        n = round(eta * size)
        label = {"eta": float(eta), "N": size, "n": n, "m": size - n}
        yield Cell(label, (Source(n, (observed,)), Source(size - n, (intervened,))))


def _check_size(spec: Spec, variables: int) -> None:
    if not 2 <= variables <= MOST_VARIABLES[spec["kind"]]:
        raise InputError(
            f"A {spec['kind']} study takes 2 to {MOST_VARIABLES[spec['kind']]} variables, not {variables}."
        )


def retention_variables(spec: Spec) -> tuple[str, ...]:
    return tuple(sorted(variables_in(next(iter(spec["models"].values())))))


def _mixture_weights(mixture: Spec, rows: int) -> Iterator[tuple[dict[str, float], list[float]]]:
    parts = len(mixture["components"])
    if "weight_decay" in mixture:
        if parts != 2:
            raise InputError("weight_decay sets the weight of the second of exactly two components.")
        yield from (({"weight_decay": s}, [1 - rows**-s, rows**-s]) for s in grid(mixture["weight_decay"]))
    elif "simplex_steps" in mixture:
        steps = int(mixture["simplex_steps"])
        for bars in combinations(range(steps + parts - 1), parts - 1):
            yield {}, ((np.diff([-1, *bars, steps + parts - 1]) - 1) / steps).tolist()
    else:
        for weights in mixture["weights"]:
            if len(weights) != parts or abs(sum(weights) - 1) > 1e-6:
                raise InputError(f"The mixture weights {weights} must be one per component, and sum to 1.")
            yield {}, weights


def _retention(spec: Spec) -> Iterator[Cell]:
    names, mixture = retention_variables(spec), spec.get("mixture")
    _check_size(spec, len(names))
    dags = {name: parse_dag(text, names) for name, text in spec["models"].items()}
    for name in [*(mixture["components"] if mixture else spec["truths"]), *spec.get("rivals", ())]:
        if name not in dags:
            raise InputError(f"There is no model called {name!r}. {suggestion(name, dags)}")
    if spec["sample_sizes"][0] < len(names):
        raise InputError(f"Too few rows: {len(names)} variables need sample sizes of at least {len(names)}.")
    groups = [mixture["components"]] if mixture else [[truth] for truth in spec["truths"]]
    decays = grid(spec["decay"]) if "decay" in spec else [None]
    for group, rows, scale, decay in product(groups, spec["sample_sizes"], grid(spec.get("signal", 1)), decays):
        signal = scale * rows ** -(decay or 0)
        laws = tuple(LinearModel.with_signal(dags[name], names, signal).law() for name in group)
        label = {"truth": "+".join(group), "n": rows, "signal": signal} | ({} if decay is None else {"decay": decay})
        for extra, weights in _mixture_weights(mixture, rows) if mixture else [({}, [1.0])]:
            named = {f"weight_{index + 1}": weight for index, weight in enumerate(weights) if mixture}
            yield Cell(label | extra | named, (Source(rows, laws, tuple(weights)),))


def graph_setup(spec: Spec) -> tuple[LinearModel, list[Intervention], np.ndarray]:
    """The true model, its conditions, and their shares of the rows."""
    shares = np.array([condition.get("share", 1.0) for condition in spec["conditions"]])
    return (
        LinearModel.from_spec(spec),
        [Intervention.from_spec(each) for each in spec["conditions"]],
        shares / shares.sum(),
    )


def _graph(spec: Spec) -> Iterator[Cell]:
    model, interventions, shares = graph_setup(spec)
    _check_size(spec, len(model.names))
    laws = [model.law(each) for each in interventions]
    for size in spec["sample_sizes"]:
        counts = np.diff(np.rint(np.cumsum([0, *shares]) * size)).astype(np.int64).tolist()
        yield Cell({"N": size}, tuple(Source(rows, (law,)) for rows, law in zip(counts, laws, strict=True)))


def cells_of(spec: Spec) -> list[Cell]:
    cells: list[Cell] = []
    for cell in {"bivariate": _bivariate, "retention": _retention, "graph": _graph}[spec["kind"]](spec):
        cells.append(cell)
        if len(cells) > MOST_CELLS:
            raise InputError(f"A study may have up to {MOST_CELLS:,} cells. Use a coarser grid, or several studies.")
    return cells
