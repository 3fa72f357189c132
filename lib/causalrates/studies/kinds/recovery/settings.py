"""A recovery study's settings, and the graphs, worlds and methods that they stand for."""

import dataclasses
import math
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from causalrates import defaults
from causalrates.errors import InputError, suggestion
from causalrates.graphs.dags import require_acyclic
from causalrates.locations import ROOT
from causalrates.models.linear import LinearModel
from causalrates.models.worlds.graphs import FixedGraph, RandomGraph
from causalrates.models.worlds.settings import WORLDS, World
from causalrates.names import locate
from causalrates.storage.user_code import file_of
from causalrates.studies.kinds.recovery.sweeps import Label, swept
from causalrates.studies.settings import Config, from_config, to_config

PEERS = ("gies", "boss", "flop", "ut-igsp")
MOST_RECOVERY_VARIABLES = 500
_METHODS = Path(__file__).with_name("methods")


@dataclass(frozen=True)
class RecoverySettings:
    """The keys of schema.yaml. Graphs, worlds and methods stay as written, since their numbers may be lists."""

    sample_sizes: tuple[int, ...]
    graphs: Mapping[str, Any] = field(default_factory=dict)
    targets: Any = None
    worlds: Mapping[str, Any] = field(default_factory=lambda: {"ideal": {}})
    methods: Mapping[str, Any] = field(default_factory=lambda: {"ours": {}})
    baseline: str | None = None
    coverage: bool = False
    level: float = defaults.LEVEL


@dataclass(frozen=True)
class Scenario:
    """A world, and a user's function that then rewrites its table."""

    world: World
    function: str | None = None
    arguments: Config = field(default_factory=dict)


@dataclass(frozen=True)
class Method:
    """Ours, unless it names a `peer` or a `function`."""

    peer: str | None = None
    function: str | None = None
    python: str | None = None
    arguments: Config = field(default_factory=dict)
    time_limit: float = 600.0

    @property
    def code(self) -> tuple[Path, str]:
        """The file and the name of the function to call."""
        if self.function:
            return file_of(self.function), self.function.rpartition(":")[2]
        return (_METHODS / "peers.py", self.peer.replace("-", "_")) if self.peer else (_METHODS / "ours.py", "fit")

    @property
    def lock(self) -> Path | None:
        return ROOT / "envs" / "peers" / f"{self.peer}.lock" if self.peer else None


def _listed_graph(given: Config) -> FixedGraph:
    edges = given.get("edges", [])
    # The weights of 1 are only for its checks: a sweep may pass through 0, which is no edge.
    unweighted = [(edge["cause"], edge["effect"], 1.0) for edge in edges]
    model = LinearModel.from_edges(given["variables"], unweighted, given.get("variances"))
    weights = np.zeros_like(model.weights)
    for edge in edges:
        cause, effect = (locate(edge[end], model.names, "the edges") for end in ("cause", "effect"))
        weights[cause, effect] = edge.get("weight", math.nan)
    stated = np.isin(model.names, list(given.get("variances", ())))
    return FixedGraph(model.names, weights != 0, weights, np.where(stated, model.variances, math.nan))


def _graph_in(file: str) -> FixedGraph:
    from causalrates.reading.graphs import read_named_graph

    graph = read_named_graph(Path(file))
    names, dag = graph.nodes, graph.matrix
    if graph.latent or graph.selected:
        raise InputError(f"{file} has latent or selected nodes. Give a plain DAG, and a world with `hidden_causes`.")
    if (dag & dag.T).any():
        first, second = np.argwhere(dag & dag.T)[0]
        raise InputError(f"{file} does not direct {names[first]} -- {names[second]}. Rows can come only from a DAG.")
    require_acyclic(dag, names, file)
    return FixedGraph(names, dag)


def _graph(given: Config) -> RandomGraph | FixedGraph:
    def allow(source: str, *keys: str) -> None:
        if stray := set(given) - set(keys):
            raise InputError(f"`graphs` cannot have `{min(stray)}` with {source}.")

    graph: RandomGraph | FixedGraph
    if "file" in given:
        allow("a file", "file")
        graph = _graph_in(given["file"])
    elif isinstance(given.get("variables"), list):
        allow("named variables", "variables", "edges", "variances")
        graph = _listed_graph(given)
    else:
        allow("a random graph. Name the `variables` to fix one", "variables", "edges_per_node", "family")
        graph = from_config(RandomGraph, given)
    if not 2 <= graph.variables <= MOST_RECOVERY_VARIABLES:
        raise InputError(f"A recovery study takes 2 to {MOST_RECOVERY_VARIABLES} variables, not {graph.variables}.")
    return graph


def graphs_of(settings: RecoverySettings) -> Iterator[tuple[Label, RandomGraph | FixedGraph]]:
    for label, given in swept(to_config(settings.graphs)):
        graph = _graph(given)
        yield {"variables": graph.variables} | {key: label[key] for key in label if key != "variables"}, graph


def _presets(name: str, given: Config) -> dict[str, World]:
    """The named worlds that an entry starts from, by the label that each gets."""
    preset = given.get("preset", name if name in WORLDS and not given else "ideal")
    chosen = list(WORLDS) if preset == "all" else [preset] if isinstance(preset, str) else preset
    for each in chosen:
        if each not in WORLDS:
            raise InputError(f"There is no preset called {each!r}. {suggestion(each, WORLDS)}")
    if chosen == [preset]:
        return {name: WORLDS[preset]}
    return {each if len(given) == 1 else f"{name}/{each}": WORLDS[each] for each in chosen}


def scenarios_of(name: str, entry: Config) -> Iterator[tuple[Label, Scenario]]:
    if "arguments" in entry and "function" not in entry:
        raise InputError(f"The world {name} has `arguments` but no `function` to take them.")
    for world_name, preset in _presets(name, entry).items():
        for label, given in swept(entry):
            own = {key: value for key, value in given.items() if key not in ("preset", "function", "arguments")}
            world = from_config(World, dataclasses.asdict(preset) | own)
            yield {"world": world_name} | label, Scenario(world, given.get("function"), given.get("arguments", {}))


def _method(name: str, given: Config) -> Method:
    # A method that is called gies or textbook, and does not say what it is, must not be anything else.
    if not {"peer", "function", "model"} & set(given):
        given = given | ({"peer": name.lower()} if name.lower() in PEERS else {})
        given = given | ({"model": "textbook"} if name.lower() == "textbook" else {})
    source = next((key for key in ("function", "peer") if key in given), None)
    if source is None:
        if stray := {"arguments", "python"} & set(given):
            raise InputError(f"The method {name} has `{min(stray)}` but no `function`.")
        ours = {key: value for key, value in given.items() if key != "time_limit"}
        return Method(arguments=ours, time_limit=given.get("time_limit", Method.time_limit))
    if stray := set(given) - {source, "arguments", "time_limit", *(["python"] if source == "function" else [])}:
        raise InputError(f"The method {name} is a `{source}`, so it cannot have `{min(stray)}`. See `arguments`.")
    if "python" in given and not shutil.which(given["python"]):
        raise InputError(f"The method {name} is to run under {given['python']}, and there is no such program.")
    return Method(**given)


def methods_of(name: str, entry: Config) -> Iterator[tuple[Label, Method]]:
    for label, given in swept(entry):
        yield {"method": name} | label, _method(name, given)
