"""Tables read and reduced to statistics, beside pandas, which only reads them."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Measured, Row, best_time


def rows(folder: Path) -> Iterator[Row]:
    import numpy as np
    import pandas as pd
    import pyarrow as pa
    import pyarrow.csv

    from causalrates.data.reduction import dataset_of
    from causalrates.data.tables import Selection
    from causalrates.reading.datasets import load_dataset

    rng, path = np.random.default_rng(0), folder / "table.csv"
    for length, width, decimals in ((20_000, 500, 6), (2_000, 500, 6), (10_000, 500, 16), (1_000_000, 10, 6)):
        frame = pd.DataFrame(rng.normal(size=(length, width)).round(decimals)).add_prefix("v")
        pyarrow.csv.write_csv(pa.Table.from_pandas(frame), path)
        ours = best_time(partial(load_dataset, {"files": [str(path)]}, lambda size: None), 5)
        theirs = best_time(partial(pd.read_csv, path), 5)
        yield Row(
            f"CSV, {length:,} × {width}, {decimals} decimals", "library", Measured(ours), "pandas.read_csv", theirs
        )
    small = pd.DataFrame(rng.normal(size=(200, 5))).add_prefix("v")
    yield Row("DataFrame, 200 × 5", "library", Measured(best_time(partial(dataset_of, small, Selection()), 200)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows(Path(scratch)):
            print(row, flush=True)
