"""A generated perturbation screen, from .h5ad to a report in one command: screen.py [FOLDER]

It has 200 genes, 50 targets and 50,000 cells, on a log scale. A guide halves its gene's signal and lowers its mean,
one guide in five does nothing, and sequencing depth moves every gene. FOLDER keeps the file and the report.
"""

import json
import sys
import tempfile
from pathlib import Path

from harness import command, isolated

GENES, TARGETS, CELLS_A_GUIDE, CONTROLS = 200, 50, 900, 5000


def write_screen(folder: Path) -> list[str]:
    """Writes screen.h5ad and truth.csv, and returns the targets whose guides failed."""
    import anndata
    import numpy as np
    import pandas as pd

    rng, names = np.random.default_rng(0), np.array([f"G{gene}" for gene in range(GENES)])
    order, present = rng.permutation(GENES), np.triu(rng.random((GENES, GENES)) < 3 / GENES, 1)
    weights = np.zeros((GENES, GENES))
    weights[np.ix_(order, order)] = present * rng.uniform(0.2, 0.8, present.shape) * rng.choice([-1, 1], present.shape)
    targets = rng.choice(GENES, TARGETS, replace=False)
    failed, guides = (
        targets[: TARGETS // 5],
        rng.permutation(np.repeat([*targets, -1], [CELLS_A_GUIDE] * TARGETS + [CONTROLS])),
    )
    depth, values = rng.normal(size=len(guides)), rng.normal(size=(len(guides), GENES))
    for gene in order:
        values[:, gene] += values @ weights[:, gene]
        if gene not in failed:
            values[guides == gene, gene] = values[guides == gene, gene] / 2 - 1.5
    values += np.outer(depth, rng.uniform(0.3, 1, GENES))
    with pd.option_context("future.infer_string", False):  # anndata 0.12 cannot write the text type of pandas 3
        labels = pd.Categorical(np.where(guides < 0, "non-targeting", names[guides]))
        cells = pd.DataFrame({"guide": labels, "depth": depth}, index=np.arange(len(depth)).astype(str))
        anndata.AnnData(values.astype("float32"), cells, pd.DataFrame(index=names)).write_h5ad(folder / "screen.h5ad")
    pd.DataFrame((weights != 0).astype(int), names, names).to_csv(folder / "truth.csv")
    return sorted(names[failed].tolist())


def main(folder: Path) -> None:
    failed = isolated(write_screen, folder)[0]
    options = ["--target-column", "guide", "--adjust", "depth", "--truth", "truth.csv", "--out", "report"]
    seconds, megabytes = command("causalrates", "analyse", "screen.h5ad", *options, cwd=folder)
    summary = json.loads((folder / "report" / "summary.json").read_text(encoding="utf-8"))
    named = {target["name"] for target in summary["interventions"] if target["kind"] == "none"}
    print(f"{seconds:.0f} s and {megabytes:,.0f} MB; converged: {summary['converged']}.")
    print(f"Named as failed: {len(named & set(failed))} of {len(failed)}, and {len(named - set(failed))} others.")
    print(", ".join(f"{len(edges)} {kind}" for kind, edges in summary["comparison"].items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch).resolve())
