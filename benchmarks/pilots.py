"""Plans from pilots of random models, and their power in the model that the pilot came from: pilots.py"""

import sys

import numpy as np

from harness import HERE

PLANS = 30

if __name__ == "__main__":
    sys.path.append(str(HERE.parent / "tests"))
    from replay import promised_and_kept

    print("| Pairs joined | Least weight | Pilot rows | Promised | Kept | Plans below 0.7 | Median cost |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    for density, least, rows in ((0.3, 0.3, 100), (0.6, 0.05, 100), (0.9, 0.2, 100), (0.9, 0.2, 1000)):
        streams = (np.random.default_rng([2027, seed]) for seed in range(PLANS))
        promised, kept, costs = np.array([promised_and_kept(rng, 6, density, least, rows) for rng in streams]).T
        means = f"{promised.mean():.2f} | {kept.mean():.2f} ± {kept.std(ddof=1) / PLANS**0.5:.2f}"
        short = f"{(kept < 0.7).sum()} of {PLANS}"
        print(f"| {density:.0%} | {least} | {rows:,} | {means} | {short} | {np.median(costs):,.0f} |", flush=True)
