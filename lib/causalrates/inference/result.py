"""The posterior as users get it: by name, in their order and their units, whatever the score and the engine."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from causalrates import defaults
from causalrates.data.dataset import Dataset
from causalrates.data.statistics import Statistics
from causalrates.display import Displayed
from causalrates.errors import InputError
from causalrates.graphs.dags import Dag, as_dag, model_string
from causalrates.graphs.equivalence import class_members, describe, essential_graph
from causalrates.graphs.knowledge import Knowledge
from causalrates.graphs.packing import packed, parents_in, unpacked
from causalrates.graphs.strings import model_strings
from causalrates.inference.draws import ModelDraws
from causalrates.inference.effects import effect_table
from causalrates.inference.interventions import KINDS, kind_probabilities, movement
from causalrates.inference.missing.table import complete_rows
from causalrates.inference.protocol import GraphPosterior
from causalrates.inference.units import Standardised
from causalrates.models.linear import LinearModel
from causalrates.numerics.streams import stream
from causalrates.scores.adaptive.misfit import Misfit
from causalrates.scores.adaptive.score import AdaptiveScore
from causalrates.scores.prior import Prior
from causalrates.scores.protocol import LinearScore

MOST_DRAWS = 100_000
AGREED = 0.9  # the least probability that any chain may give to a sure edge


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Displayed):
    """The result of `posterior`. In every square table the row is the cause and the column the effect.

    Attributes:
        model: "adaptive" or "textbook".
        engine: "exact" or "sampler".
        means: "shared" or "per-condition", or "auto" where each node weighs both for itself.
        log_bayes_factor: of per-condition against shared means, where the textbook model chose between them.
        misfit: why the rows were tempered, or None if they count in full.
        curves: (variable, followers) pairs, for variables whose square others follow, and are adjusted for.
        imputed_cells: how many were missing and drawn by the sampler. `dataset` then holds one such completion.
        prior: as it was used, with the model's own edge odds filled in.
    """

    dataset: Dataset
    knowledge: Knowledge
    prior: Prior
    standardised: Standardised
    score: LinearScore
    graphs: GraphPosterior
    model: str
    engine: str
    means: str
    seed: int
    effort: float
    log_bayes_factor: float | None = None
    misfit: Misfit | None = None
    curves: tuple[tuple[str, tuple[str, ...]], ...] = ()
    imputed_cells: int = 0
    imputed_scores: tuple[AdaptiveScore, ...] = ()
    _last_draw: dict[tuple[int, int], np.ndarray] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"Posterior under the {self.model} model. Edge probabilities:\n{self.edges.round(3)}"

    @property
    def statistics(self) -> Statistics:
        """Of the rows that were used."""
        return self.dataset.statistics

    @cached_property
    def measured(self) -> Dataset | None:
        """The rows without an imputed cell, on which a test can hold its level. None if too few are left."""
        return complete_rows(self.dataset) if self.imputed_cells else self.dataset

    @property
    def names(self) -> tuple[str, ...]:
        """Of the variables."""
        return self.statistics.names

    @property
    def notes(self) -> tuple[str, ...]:
        """What was set aside or left out."""
        return self.statistics.notes

    @property
    def effective_rows(self) -> float:
        """What the rows are worth: their number, or less where misfit was measured."""
        return self.statistics.rows * (self.misfit.share if self.misfit else 1.0)

    @cached_property
    def interventions(self) -> pd.DataFrame:
        """A row for each target, with what the interventions did to it.

        `hard`, `shift` and `none` are the probabilities that they cut it from its parents, moved or scaled it while
        it kept them, or did nothing. `moved` is the change in its mean, and `spread` its standard deviation, both in
        units of its usual standard deviation. The textbook model takes every intervention to be hard.
        """
        conditions, order = self.standardised.conditions, self.standardised.order
        nodes = sorted(np.flatnonzero(conditions.targeted.any(axis=0)).tolist(), key=order.__getitem__)
        kinds = [{"hard": 1.0, "shift": 0.0, "none": 0.0} for _ in nodes]
        if nodes and isinstance(self.score, AdaptiveScore):
            dags = self._draw(defaults.SAMPLES, self.seed)
            kinds = [
                kind_probabilities(self.imputed_scores or (self.score,), node, parents_in(dags, node)) for node in nodes
            ]
        rows = [
            kind | movement(conditions, self.statistics.labels, node) for node, kind in zip(nodes, kinds, strict=True)
        ]
        targets = pd.Index([self.names[order[node]] for node in nodes], name="target")
        return pd.DataFrame(rows, targets, [*KINDS, "moved", "spread"], dtype=float)

    def _labelled(self, matrix: np.ndarray) -> pd.DataFrame:
        causes, effects = pd.Index(self.names, name="cause"), pd.Index(self.names, name="effect")
        return pd.DataFrame(self.standardised.to_users(matrix), causes, effects)

    @cached_property
    def edges(self) -> pd.DataFrame:
        """The probability of each direct edge."""
        return self._labelled(self.graphs.edges)

    @cached_property
    def ancestors(self) -> pd.DataFrame:
        """The probability of each directed path."""
        return self._labelled(self.graphs.ancestors)

    @cached_property
    def standard_errors(self) -> pd.DataFrame:
        """The Monte Carlo errors of `edges`: 0 from the exact engine."""
        return self._labelled(self.graphs.standard_errors)

    def _sure(self, overall: np.ndarray, by_run: np.ndarray) -> pd.DataFrame:
        return self._labelled((overall >= defaults.SURE) & (by_run.min(axis=0) >= AGREED))

    @cached_property
    def sure(self) -> pd.DataFrame:
        """Whether each edge has a probability of at least 0.95, on which the sampler's chains agree."""
        return self._sure(self.graphs.edges, self.graphs.edges_by_run)

    @cached_property
    def sure_pairs(self) -> pd.DataFrame:
        """The same for each pair being joined, in either direction."""
        edges, by_run = self.graphs.edges, self.graphs.edges_by_run
        return self._sure(edges + edges.T, by_run + by_run.transpose(0, 2, 1))

    @property
    def converged(self) -> bool:
        """Whether the sampler's standard errors have settled below 0.015. Always true of the exact engine."""
        return self.graphs.converged

    @cached_property
    def log_evidence(self) -> float | None:
        """The log marginal likelihood of the (standardised) data, under the normalised prior over DAGs.

        None from the sampler.
        """
        return self.graphs.log_evidence

    def log_probabilities(self, dags: Sequence[str | Dag]) -> np.ndarray:
        """The log posterior probabilities of DAGs that you name.

        Args:
            dags: model strings, such as "[a][b|a]".

        Returns:
            One number for each; minus infinity where the knowledge rules the DAG out.
        """
        matrices = np.array([as_dag(dag, self.names) for dag in dags])
        return self.graphs.log_probabilities(self.standardised.to_nodes(matrices))

    @cached_property
    def _best_class(self) -> np.ndarray:
        known = self.standardised.to_nodes(self.knowledge.fixed_directions)
        return essential_graph(self.graphs.best, self.standardised.conditions.targeted, known)

    @cached_property
    def best_graph(self) -> Dag:
        """A most probable DAG, as a boolean matrix."""
        # The members of a class tie, so rounding would otherwise choose among them.
        return self.standardised.to_users(next(class_members(self._best_class)))

    @property
    def best_dag(self) -> str:
        """A most probable DAG, as a model string."""
        return model_string(self.best_graph, self.names)

    @property
    def best_class(self) -> str:
        """Its interventional equivalence class, with `--` for an edge that these data cannot direct."""
        return describe(self.standardised.to_users(self._best_class), self.names)

    def _draw(self, count: int, seed: int | None) -> np.ndarray:
        seed = self.seed if seed is None else seed
        if not 1 <= count <= MOST_DRAWS:
            raise InputError(f"Between 1 and {MOST_DRAWS} samples can be drawn at a time, not {count}.")
        if (count, seed) not in self._last_draw:  # effects and interventions ask for the same draws
            self._last_draw.clear()
            self._last_draw[count, seed] = self.graphs.draw(count, stream(seed, "dags"))
        return self._last_draw[count, seed]

    def sample(self, count: int, seed: int | None = None) -> list[str]:
        """Draws of a DAG.

        The exact engine's are independent (after Talvitie, Vuoksenmaa and Koivisto 2019). The sampler keeps 2,016
        from its chains, and repeats them if more are asked for.

        Args:
            count: how many, up to 100,000.
            seed: fixes the draws. By default the one that `posterior` was given.

        Returns:
            Model strings.
        """
        return model_strings(self.packed_draws(count, seed), self.names).tolist()

    def packed_draws(self, count: int, seed: int | None = None) -> np.ndarray:
        """The DAGs of `sample`, in the form of `graphs.packing`."""
        batches = np.array_split(self._draw(count, seed), 1 + count * len(self.names) ** 2 // 10**7)
        return np.concatenate([packed(self.standardised.to_users(unpacked(batch))) for batch in batches])

    def draws(self, count: int, seed: int | None = None) -> ModelDraws:
        """The models of `sample_models` as lists of edges, which stay small at any number of variables."""
        rng = stream(self.seed if seed is None else seed, "parameters")
        return self.standardised.draws(self.imputed_scores or (self.score,), self._draw(count, seed), rng)

    def sample_models(self, count: int, seed: int | None = None) -> LinearModel:
        """Independent draws of a DAG with its parameters.

        Args:
            count, seed: as in `sample`, whose DAGs these are.

        Returns:
            One stack of models in the data's units: `weights` has the shape (count, cause, effect).
        """
        return self.draws(count, seed).dense()

    def effects(
        self, level: float = defaults.LEVEL, samples: int = defaults.SAMPLES, seed: int | None = None
    ) -> pd.DataFrame:
        """The change in each effect when a cause is set one unit higher, averaged over DAGs.

        Args:
            level: of the credible intervals.
            samples, seed: of the draws, as in `sample_models`.

        Returns:
            For each `cause` and `effect`: `ancestor_probability`, and the total effect's `mean`, `median`,
            `lower` and `upper`, in the data's units.
        """
        return effect_table(self.draws(samples, seed), self.ancestors.to_numpy(), level)
