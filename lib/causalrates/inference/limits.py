"""Which engine can take a data set, and a refusal before any work where neither can."""

from causalrates.errors import InputError
from causalrates.inference.exact import limits as exact
from causalrates.numerics.machine import granted_memory

ENGINES = ("auto", "exact", "sampler")
MOST_SAMPLED = 500  # variables
READINGS_OF_A_TARGET = 16  # a usual number


def sampler_memory(variables: int, conditions: int = 1, targets: int = 0) -> float:
    """Bytes at the peak: the conditions' moments with the squares, each reading's matrix, and the chains' records."""
    return 4e8 + 8 * variables**2 * (12 * conditions + 2 * READINGS_OF_A_TARGET * targets + 100)


def sampler_seconds(variables: int) -> float:
    """On two cores, for a sparse graph and one condition."""
    return 4e-4 * variables**2


def engine_for(engine: str, variables: int, conditions: int = 1, targets: int = 0) -> str:
    """ "exact" or "sampler". Reading calls this as it goes, so that it can stop at the first chunk."""
    if engine not in ENGINES:
        raise InputError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}.")
    fits = variables <= exact.MOST_EXACT and exact.fits_in_memory(variables)
    if engine == "exact" or (engine == "auto" and fits):
        exact.require_feasible(variables)
        return "exact"
    needed = sampler_memory(variables, conditions, targets)
    if variables > MOST_SAMPLED:
        raise InputError(
            f"At least {variables} columns vary, and the posterior is limited to {MOST_SAMPLED} variables. These would "
            f"need at least {needed / 1e9:.1f} GB and {sampler_seconds(variables) / 60:.0f} minutes. "
            "Choose fewer with --columns (columns=), or test one DAG with `causalrates test`."
        )
    if needed > granted_memory():
        raise InputError(
            f"{variables} variables in {conditions:,} conditions need about {needed / 1e9:.1f} GB, and this machine or "
            f"job has {granted_memory() / 1e9:.1f} GB. Choose fewer with --columns (columns=)."
        )
    return "sampler"
