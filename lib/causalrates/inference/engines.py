"""Either engine behind one face."""

from dataclasses import dataclass

from causalrates.graphs.dags import Dag
from causalrates.inference.exact.engine import ExactPosterior, most_probable_dag
from causalrates.inference.protocol import GraphPosterior, GraphPrior
from causalrates.numerics.threads import interruptibly
from causalrates.progress import Progress
from causalrates.scores.regressions import RegressionScore

MOST_FOR_EXACT_PILOT = 16  # variables; it takes milliseconds, and both engines then temper alike


@dataclass(frozen=True)
class Engine:
    """The sampler is imported only when it runs, so that a small analysis neither loads nor compiles it."""

    name: str  # "exact" or "sampler"
    prior: GraphPrior
    seed: int
    effort: float
    progress: Progress

    def pilot(self, score: RegressionScore) -> Dag:
        """A DAG of high score, found quickly."""
        if self.name == "exact" or score.variables <= MOST_FOR_EXACT_PILOT:
            return most_probable_dag(score, self.prior, self.progress)
        from causalrates.inference.sampler.engine import search

        return interruptibly(
            lambda: search(score, self.prior, self.seed, self.effort),
            tick=lambda: self.progress("Searching for a pilot DAG", None),
        )

    def posterior(self, score: RegressionScore) -> GraphPosterior:
        if self.name == "exact":
            return ExactPosterior(score, self.prior, self.progress)
        from causalrates.inference.sampler.engine import sample_posterior

        return sample_posterior(score, self.prior, self.seed, self.effort, self.progress)
