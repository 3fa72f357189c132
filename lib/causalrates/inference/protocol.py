"""What an engine takes beside a score, and what it returns."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from causalrates.graphs.dags import Dag
from causalrates.graphs.knowledge import Knowledge


@dataclass(frozen=True)
class GraphPrior:
    """A DAG that the knowledge allows has the prior weight `edge_odds` to the power of its number of edges."""

    edge_odds: float
    knowledge: Knowledge


class GraphPosterior(Protocol):
    """A posterior over DAGs. In each matrix the row is the cause and the column the effect."""

    @property
    def edges(self) -> np.ndarray: ...

    @property
    def ancestors(self) -> np.ndarray: ...

    @property
    def standard_errors(self) -> np.ndarray:
        """Of `edges`, from the engine's own randomness."""

    @property
    def edges_by_run(self) -> np.ndarray:
        """A stack with `edges` as each independent run of the engine found them."""

    @property
    def converged(self) -> bool: ...

    @property
    def log_evidence(self) -> float | None:
        """Under the normalised prior over DAGs, if the engine has it."""

    @property
    def best(self) -> Dag:
        """A most probable DAG."""

    def log_probabilities(self, dags: np.ndarray) -> np.ndarray:
        """Of each of a stack of DAGs."""

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """A stack of DAGs, `packed`, since thousands of large matrices would fill the memory."""
