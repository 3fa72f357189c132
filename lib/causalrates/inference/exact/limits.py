"""What the exact sum will cost, known before it starts."""

from causalrates.errors import InputError
from causalrates.numerics.machine import granted_memory

MOST_EXACT = 24  # variables


def memory_needed(variables: int) -> int:
    """Bytes at the peak: two tables of d · 2^(d−1) floats, and some twenty arrays of 2^d."""
    return 8 * (variables + 20) * 2**variables


def seconds_needed(variables: int) -> float:
    """On two cores, with weak data from several conditions. Strong data rule out most subsets, and take less."""
    return 2.5e-10 * 3**variables + 5e-8 * variables * 2**variables


def fits_in_memory(variables: int) -> bool:
    # Asking for the limit takes longer than a small sum does.
    return memory_needed(variables) < 1e8 or memory_needed(variables) <= granted_memory()


def require_feasible(variables: int) -> None:
    way_out = 'Choose fewer with --columns (columns=), or use --engine sampler (engine="sampler").'
    if variables > MOST_EXACT:
        raise InputError(
            f"At least {variables} columns vary, and the exact posterior is limited to {MOST_EXACT} variables: "
            f"each one more triples the time and doubles the memory. {way_out}"
        )
    if not fits_in_memory(variables):
        raise InputError(
            f"{variables} variables need {memory_needed(variables) / 1e9:.1f} GB, and this machine or job has "
            f"{granted_memory() / 1e9:.1f} GB. {way_out}"
        )
