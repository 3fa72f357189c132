"""Either engine behind one face."""

from dataclasses import dataclass, field

from causalrates.graphs.dags import Dag
from causalrates.inference.exact.engine import ExactPosterior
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
    _latest: list[ExactPosterior] = field(default_factory=list, init=False, repr=False, compare=False)

    def _exact(self, score: RegressionScore) -> ExactPosterior:
        """Tuning mostly leaves the pilot's score as it is, and its work then serves the posterior too."""
        if not self._latest or self._latest[0].score is not score:
            self._latest[:] = [ExactPosterior(score, self.prior, self.progress)]
        return self._latest[0]

    def pilot(self, score: RegressionScore) -> Dag:
        """A DAG of high score, found quickly."""
        if self.name == "exact" or score.variables <= MOST_FOR_EXACT_PILOT:
            return self._exact(score).best
        from causalrates.inference.sampler.engine import search

        return interruptibly(
            lambda: search(score, self.prior, self.seed, self.effort),
            tick=lambda: self.progress("Searching for a pilot DAG", None),
        )

    def posterior(self, score: RegressionScore) -> GraphPosterior:
        if self.name == "exact":
            return self._exact(score)
        from causalrates.inference.sampler.engine import sample_posterior

        return sample_posterior(score, self.prior, self.seed, self.effort, self.progress)
