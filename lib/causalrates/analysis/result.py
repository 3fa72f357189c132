"""`analyse`: everything that `causalrates analyse` finds, as one value."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from causalrates import defaults
from causalrates.analysis import wording
from causalrates.analysis.coefficients import coefficient_table
from causalrates.analysis.fit import Fit, check_fit
from causalrates.analysis.links import Link, expected_false, summary_graph
from causalrates.analysis.methods import methods_paragraph
from causalrates.analysis.next_targets import NextTarget, next_targets_of
from causalrates.analysis.ranking import likely_dags
from causalrates.analysis.residuals import Residuals, residuals_of
from causalrates.analysis.responses import response_table
from causalrates.analysis.sensitivity import sensitivity_table
from causalrates.analysis.shuffle import ShuffleControl, shuffle_control
from causalrates.analysis.targets import Target, targets_of
from causalrates.analysis.worth import Tempering, tempering_of
from causalrates.display import Displayed
from causalrates.graphs.consensus import compare
from causalrates.graphs.dags import Dag
from causalrates.inference.effects import effect_table
from causalrates.inference.result import Posterior
from causalrates.progress import Progress, silent


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Displayed):
    """The result of `analyse`. Reports and files only show it. docs/report.md explains each part.

    Attributes:
        posterior: with the probability of every edge.
        graph: the summary DAG, as a boolean matrix whose row is the cause.
        links: its edges, the findings first.
        coefficients: a row for each link, with its direct coefficient, raw and standardised, and its effect's R².
        sensitivity: a row for each link, with its probability under a sparser and a denser prior.
        effects: total effects, as from `Posterior.effects`.
        interventions: what was done to each target.
        responses: each variable's change under each intervention against the controls.
        next_targets: ranked by the number of open directions that each would settle.
        dags: up to 100 probable DAGs, with their `probability`.
        fit: the test of fit, the confidence set and the statements.
        residuals: those most worth plotting; none if the data came without rows.
        comparison: the edges that are correct, reversed, undirected, false and missed, given a known graph.
        shuffle: on request, the sure arrows that remain when the labels of the conditions are permuted.
    """

    posterior: Posterior
    level: float
    samples: int
    seed: int
    graph: Dag
    links: list[Link]
    coefficients: pd.DataFrame
    sensitivity: pd.DataFrame
    effects: pd.DataFrame
    interventions: list[Target]
    responses: pd.DataFrame
    next_targets: list[NextTarget]
    dags: pd.DataFrame
    fit: Fit
    residuals: list[Residuals]
    comparison: dict[str, list[str]] | None
    shuffle: ShuffleControl | None

    def __repr__(self) -> str:
        stated = [self.fit.stated] * (self.fit.statements is not None)
        lines = [*self.findings, self.fit.text, *stated, *self.experiments, *self.notes]
        if self.comparison:
            counts = ", ".join(f"{len(found)} {kind}" for kind, found in self.comparison.items())
            lines.append(f"Against the known graph: {counts}.")
        return "\n".join(lines)

    @property
    def findings(self) -> list[str]:
        """The headline, in words."""
        return wording.headline(self.posterior, self.links)

    @property
    def experiments(self) -> list[str]:
        """In words: what the interventions did, and which to make next."""
        done = wording.on_interventions(self.interventions) + wording.on_responses(self.responses)
        return (
            done
            + [str(self.shuffle)] * bool(self.shuffle)
            + wording.on_next_targets(self.next_targets, self.links, self.interventions)
        )

    @property
    def notes(self) -> list[str]:
        """The cautions, in words."""
        return wording.cautions(self.posterior) + wording.on_the_prior(self.links, self.sensitivity)

    @property
    def methods(self) -> str:
        """A paragraph for a paper."""
        compared, tested = not self.responses.empty, self.fit.best_p_value is not None
        return methods_paragraph(self.posterior, self.level, self.samples, self.seed, compared, tested)

    @property
    def expected_false_edges(self) -> float:
        """How many of `links` are expected to be absent or, where a direction is claimed, to point the other way."""
        return expected_false(self.links)

    @property
    def tempering(self) -> Tempering | None:
        """Why the rows count for less than their number, or None if they count in full."""
        return tempering_of(self.posterior)

    @property
    def table(self) -> pd.DataFrame:
        """`links`, `coefficients` and `sensitivity` side by side, as in links.csv."""
        columns = ["cause", "effect", "certainty", "probability", "reverse", "is_open"]
        links = pd.DataFrame([[getattr(link, name) for name in columns] for link in self.links], columns=columns)
        return links.join([table.drop(columns=columns[:2]) for table in (self.coefficients, self.sensitivity)])


def analyse(
    result: Posterior,
    level: float = defaults.LEVEL,
    samples: int = defaults.SAMPLES,
    seed: int = defaults.SEED,
    truth: Any = None,
    shuffle: bool = False,
    progress: Progress = silent,
) -> Analysis:
    """All that `causalrates analyse` reports: the findings, coefficients, experiments and the test of fit.

    Args:
        result: from `posterior`.
        level: of the confidence set and the intervals. False discoveries are held at 1 − level.
        samples, seed: of the posterior draws.
        truth: a known graph to score against: a model string, a list of edges, a networkx graph, a labelled
            DataFrame, or a boolean matrix whose row is the cause.
        shuffle: also run the shuffle control, which takes as long again as `posterior` did.
        progress: of that control, as in `posterior`.

    Returns:
        An `Analysis`, which prints as its findings. docs/report.md gives the methods and their sources.

    >>> import numpy as np
    >>> from causalrates import posterior
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 2000))
    >>> found = analyse(posterior(pd.DataFrame({"a": a, "b": b, "c": a + b + noise})))
    >>> [str(link) for link in found.links], found.coefficients["coefficient"].round(1).tolist()
    (['a → c', 'b → c'], [1.0, 1.0])
    """
    comparison = None if truth is None else compare(result.edges.to_numpy(), truth, result.names)
    models = result.draws(samples, seed)
    effects = effect_table(models, result.ancestors.to_numpy(), level)
    likely, dags = likely_dags(result, samples, seed)
    graph, links = summary_graph(result)
    fit = check_fit(result, likely, dags["probability"].sum(skipna=False), level)
    return Analysis(
        posterior=result,
        level=level,
        samples=samples,
        seed=seed,
        graph=graph,
        links=links,
        coefficients=coefficient_table(result.statistics, models, graph, links, level),
        sensitivity=sensitivity_table(result, models, links),
        effects=effects,
        interventions=targets_of(result, graph),
        responses=response_table(result, effects, level),
        next_targets=next_targets_of(models, links),
        dags=dags,
        fit=fit,
        residuals=residuals_of(result, fit),
        comparison=comparison,
        shuffle=shuffle_control(result, seed, progress) if shuffle else None,
    )
