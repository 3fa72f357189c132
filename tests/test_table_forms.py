"""Random tables, written by other libraries in each form that we read, come back as the same statistics."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalrates.data import tables
from causalrates.reading import blocks
from loading import assert_holds, read

NAMES = ["a", "B", "x_1", "Größe", "p44/42", "µg", "IL-6", "Na", "y.z", "température"]
SEEDS = st.integers(0, 2**32 - 1)


def random_table(rng, targets=True):
    rows, width = rng.integers(14, 50), rng.integers(2, 6)
    values = rng.normal(size=(rows, width)) @ (np.eye(width) + np.triu(rng.normal(size=(width, width)), 1))
    values = (values + rng.integers(-3, 4, width)) * 10.0 ** rng.integers(0, 5, width)
    frame = pd.DataFrame(values.round(rng.choice([1, 2, 4, 6])), columns=rng.choice(NAMES, width, replace=False))
    first, second = frame.columns[:2]
    return frame.assign(t=rng.choice(["", first, f"{first}+{second}"], rows)) if targets else frame


def delimited(**options):
    return lambda frame, path: frame.to_csv(path, **{"index": False} | options)


def worded(frame):
    return frame.replace({"t": {"": "ctrl"}}) if "t" in frame else frame


def grouped(groups, decimal):
    marks = str.maketrans({",": groups, ".": decimal})

    def write(frame, path):
        cells = frame.map(lambda cell: cell if isinstance(cell, str) else f"{cell:,.6f}".translate(marks))
        cells.to_csv(path, sep=";", index=False)

    return write


def with_totals(frame, path):
    numbers = frame.select_dtypes("number")
    pd.concat([frame, numbers.agg(["sum", "mean", "std"])]).to_csv(path, index=False)


def saved_by_numpy(**options):
    return lambda frame, path: np.savetxt(
        path, frame, header=options.get("delimiter", " ").join(frame), encoding="utf-8", **options
    )


FORMS = {
    "commas.csv": delimited(),
    "index.csv": delimited(index=True),
    "quoted.csv": delimited(quoting=csv.QUOTE_ALL, lineterminator="\r\n"),
    "semicolons.csv": delimited(sep=";", decimal=","),
    "tabs.tsv": delimited(sep="\t"),
    "bars.txt": delimited(sep="|"),
    "single spaces.txt": delimited(sep=" "),
    "spaces and decimal commas.txt": delimited(sep=" ", decimal=","),
    "byte-order mark.csv": delimited(encoding="utf-8-sig"),
    "utf-16.txt": delimited(sep="\t", encoding="utf-16", lineterminator="\r\n"),
    "windows.csv": delimited(encoding="cp1252"),
    **{f"packed.csv.{ending}": delimited() for ending in ("gz", "bz2", "xz", "zip")},
    "R.txt": lambda frame, path: frame.rename(index=str).to_csv(
        path, sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC
    ),
    "R with tabs.txt": delimited(sep="\t", index=True, index_label=False),
    "aligned.txt": lambda frame, path: path.write_text(worded(frame).to_string(float_format="%.6f"), "utf-8"),
    "groups.csv": grouped(",", "."),
    "German groups.csv": grouped(".", ","),
    "French groups.csv": grouped("\u202f", ","),
    "totals.csv": with_totals,
    "numpy.txt": saved_by_numpy(),
    "numpy.csv": saved_by_numpy(delimiter=","),
    "book.xlsx": lambda frame, path: frame.to_excel(path, startrow=2, startcol=1),
    "table.parquet": lambda frame, path: frame.set_axis(pd.Index(frame.index * 7 % 53, name="id")).to_parquet(path),
}


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=6)
@given(seed=SEEDS)
def test_tables_come_back(tmp_path_factory, form, seed):
    rng, path = np.random.default_rng(seed), tmp_path_factory.mktemp("forms") / form
    target = None if form.startswith("numpy") else "t"
    frame = random_table(rng, bool(target))
    FORMS[form](frame, path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_CHARACTERS", int(rng.choice([200, 10**6])))
        patch.setattr(blocks, "BYTES_FOR_A_THREAD", 100)
        patch.setattr(tables, "CHUNK_ROWS", int(rng.choice([9, 10**6])))
        patch.setattr(blocks, "BYTES_FOR_A_THREAD", 100)
        assert_holds(read(path, target_column=target), frame, target)


@settings(max_examples=60)
@given(SEEDS, st.sampled_from(["lower", "upper", "square"]), st.sampled_from([" ", "\t", ",", ";", "    "]))
def test_covariances_come_back(tmp_path_factory, seed, part, separator):
    rng, path = np.random.default_rng(seed), tmp_path_factory.mktemp("forms") / "covariance.txt"
    covariance = random_table(rng, targets=False).cov()
    opening, beside, above = [("/covariance\n40\n", 0, 1), ("40\n", 0, 1), ("", 0, 1), ("", 1, 1), ("", 1, 0)][
        rng.integers(5)
    ]
    lines = [[""] * beside + list(covariance)] * above
    for row, (name, cells) in enumerate(covariance.iterrows()):
        kept = {"lower": slice(row + 1), "upper": slice(row, None), "square": slice(None)}[part]
        lines.append([name] * beside + [repr(cell) for cell in cells.tolist()[kept]])
    path.write_text(opening + "\n".join(map(separator.join, lines)), "utf-8")
    data = read(path, **({} if opening else {"covariance_rows": 40}))
    assert data.names == tuple(covariance) and data.moments[0].scatter == pytest.approx(39 * covariance, rel=1e-12)
