"""Files as people save them give the clean file's result, or a message that names the cause."""

import gzip

import numpy as np
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from causalrates import InputError, posterior
from causalrates.data import reduction, tables
from causalrates.inference.exact.limits import require_feasible
from causalrates.reading.datasets import load_dataset
from causalrates.reading.graphs import read_graph, read_knowledge
from oracles import frame_of, random_weights

_rng = np.random.default_rng(1)
FRAME = frame_of(_rng, random_weights(_rng, 3), [(12, {}), (8, {0: 1.5}), (6, {1: 2.0, 2: -1.0})], spread=0.5).round(4)
CLEAN, NUMBERS = FRAME.to_csv(index=False), FRAME.drop(columns="target")
LINES = CLEAN.splitlines()
EDGES = posterior(FRAME, "target").edges.to_numpy()


def load_statistics(spec, check):
    return load_dataset(spec, check).statistics


def load(folder, content, name="data.csv", **spec):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_statistics({"files": [str(folder / name)], **spec}, require_feasible)


def assert_clean(data, expected=EDGES):
    assert abs(posterior(data).edges.to_numpy() - expected).max() < 1e-10


VARIANTS = {
    "semicolons and decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Growth, March 2026\n\n" + CLEAN,
    "padded title": "Growth,,,\nrun,7,,\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "blank rows": "\n".join(["", *LINES[:5], "", ",,,", "  ", *LINES[5:], "", ""]),
    "case and spaces": "\n".join([" A , b,C ,Target", *(line.upper().replace(",", " , ") for line in LINES[1:])]),
    "trailing separators": "\n".join([LINES[0], *(line + "," for line in LINES[1:])]),
    "an index column": FRAME.to_csv(),
    "words for no target": FRAME.replace({"target": {"": "none"}}).to_csv(index=False),
    "commas between targets": FRAME.replace({"target": {"b+c": "c, b"}}).to_csv(index=False),
    "minus signs": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_text_variants(tmp_path, variant):
    assert_clean(load(tmp_path, VARIANTS[variant], target_column="target"))


def test_other_formats(tmp_path):
    assert_clean(load(tmp_path, FRAME.to_parquet(), "data.parquet", target_column="target"))
    assert_clean(load(tmp_path, gzip.compress(CLEAN.encode()), "data.csv.gz", target_column="target"))
    FRAME.to_excel(tmp_path / "data.xlsx", index=False, startrow=2, startcol=1)
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    book.add_sheet("notes").write(0, 0, "Measured in March")
    for (row, column), cell in np.ndenumerate(np.vstack([FRAME.columns, FRAME])):
        sheet.write(row, column, cell)
    book.save(tmp_path / "data.xls")
    for name in ("data.xlsx", "data.xls"):
        assert_clean(load_statistics({"files": [str(tmp_path / name)], "target_column": "target"}, require_feasible))


def test_several_sheets_need_a_choice(tmp_path):
    with pd.ExcelWriter(tmp_path / "data.xlsx") as writer:
        NUMBERS[:9].to_excel(writer, sheet_name="old", index=False)
        FRAME.to_excel(writer, sheet_name="new", index=False)
    spec = {"files": [str(tmp_path / "data.xlsx")], "target_column": "target"}
    with pytest.raises(InputError, match="several sheets: old, new"):
        load_statistics(spec, require_feasible)
    assert_clean(load_statistics(spec | {"sheet": "new"}, require_feasible))


def test_benchpress_indicators(tmp_path):
    flags = pd.DataFrame({name: FRAME["target"].str.contains(name).astype(int) for name in "abc"})
    assert_clean(load(tmp_path, pd.concat([NUMBERS, flags], axis=1).to_csv(index=False)))
    assert_clean(pd.read_csv(tmp_path / "data.csv"))


def test_one_file_per_condition_matches_columns_by_name(tmp_path):
    files = []
    for index, (targets, part) in enumerate(FRAME.groupby("target")):
        part = part[["c", "a", "b"]].rename(columns=str.upper) if index else part[["a", "b", "c"]]
        part.to_csv(tmp_path / f"{index}.csv", index=False)
        files.append({"path": str(tmp_path / f"{index}.csv"), "targets": targets})
    assert_clean(load_statistics({"files": files}, require_feasible))
    with pytest.raises(InputError, match="given twice"):
        load_statistics({"files": files + files[:1]}, require_feasible)
    NUMBERS.rename(columns={"c": "z"}).to_csv(tmp_path / "1.csv", index=False)
    with pytest.raises(InputError, match=r"1\.csv lacks c and adds z"):
        load_statistics({"files": files}, require_feasible)


def test_covariance_files(tmp_path):
    covariance, expected = NUMBERS.cov(), posterior(NUMBERS).edges.to_numpy()
    triangle = "\n".join(
        "\t".join(map(repr, row[: index + 1])) for index, row in enumerate(covariance.to_numpy().tolist())
    )
    assert_clean(load(tmp_path, f"26\na\tb\tc\n{triangle}\n", "cov.txt"), expected)
    assert_clean(load(tmp_path, covariance[::-1].to_csv(), covariance_rows=26), expected)
    for content in (covariance.to_csv(), covariance.to_csv(index=False)):
        with pytest.raises(InputError, match="--covariance-rows"):
            load(tmp_path, content)


def test_what_is_left_out_is_counted(tmp_path):
    messy = FRAME.assign(batch=3, lab="north", empty=np.nan, gappy=[np.nan] + [1] * 25)
    messy = pd.concat([messy, messy[:2].assign(b=np.nan)])
    data = load(tmp_path, messy.to_csv(index=False, na_rep="NA"), target_column="target")
    assert_clean(data)
    assert data.notes == (
        "Constant or empty columns set aside: 4 (batch, lab, empty, gappy).",
        "Rows with missing cells left out: 2 (2 in observational).",
    )
    with pytest.warns(UserWarning, match="set aside|left out"):
        posterior(messy, "target")


def edited(row, column, value):
    frame = FRAME.astype(object)
    frame.loc[row, column] = value
    return frame.to_csv(index=False)


@pytest.mark.parametrize(
    ("content", "spec", "cause"),
    [
        (edited(3, "b", "inf"), {}, "column 'b', row 5 of data.csv is infinite"),
        (edited(3, "b", "oops").replace("\n", "\n \n\n", 1), {}, "'oops' in column 'b', row 7 .* not a number"),
        (edited(3, "b", "1,234"), {}, "'1,234' in column 'b', row 5"),
        (edited(14, "target", "a+zeta"), {}, "Unknown target 'zeta' in column 'target', row 16"),
        (edited(FRAME["target"] == "a", "c", ""), {}, "Every row of the condition 'a' has a missing cell; see c"),
        (CLEAN, {"target_column": None}, "'a' in column 'target', row 14 .* not declared"),
        (CLEAN, {"target_column": None, "columns": ["a", "b", "c"]}, "not declared"),
        (NUMBERS.assign(INT=[0] * 20 + [2] * 6).to_csv(index=False), {"target_column": None}, "column 'INT', row 22"),
        (CLEAN, {"columns": ["a", "bb"]}, "no column 'bb'.*Did you mean 'b'"),
        (CLEAN, {"ignore": ["z"]}, "no column 'z' to ignore"),
        (CLEAN, {"log": True}, "column 'a', row .* no logarithm"),
        (FRAME.assign(a=1.5).to_csv(index=False), {}, "a is a target, but its column is constant"),
        (FRAME.assign(d=FRAME["a"] + FRAME["c"]).to_csv(index=False), {}, "column d is exactly collinear with a, c"),
        (FRAME.assign(id=[f"s{k}" for k in range(26)]).to_csv(index=False), {}, "'id', row 3 .* is text"),
        (CLEAN.replace("a,b,c", "a,b,b", 1), {}, "Two columns .* called 'b'"),
        (CLEAN.replace("\n", "\nkg,m,s,name\n", 1), {}, "Rows 1 and 2 .* both be the header"),
        (CLEAN + "1,2,3,,5\n", {}, "Row 28 .* has 5 cells"),
        ("\n".join(LINES[1:]), {}, "no header"),
        ("a\tb\n1,234\t2,500\n3,100\t1,900\n", {"target_column": None}, "1,234 could be a decimal or a whole number"),
        (bytes(range(256)), {}, "not UTF-8"),
        ("", {}, "empty"),
        (LINES[0], {}, "no table"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_files_name_the_cause(tmp_path, content, spec, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, content, **{"target_column": "target"} | spec)


@given(st.integers(1, 30))
def test_the_size_of_chunks_does_not_matter(size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "CHUNK_ROWS", size)
        assert abs(posterior(FRAME, "target").edges.to_numpy() - EDGES).max() < 1e-10
        with pytest.raises(InputError, match=r"row 12 .* not declared"):
            posterior(FRAME)


def test_a_condition_column_splits_the_means():
    frame = FRAME.assign(day=["mon"] * 6 + ["Tue"] * 3 + ["tue "] * 17)
    data = posterior(frame, "target", "day").statistics
    assert [(label.lower(), moments.rows) for label, moments in zip(data.labels, data.moments, strict=True)] == [
        ("mon", 6),
        ("tue", 6),
        ("tue", 8),
        ("tue", 6),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Graph Nodes:\na;b;c\n\nGraph Edges:\n1. a --> b\n2. c --> b\n",
        "[a][b|a:c][c]\n",
        "cause,effect\na,b\nc,b\n",
        "to,from,note\nb,a,\nb,c,sure\n",
        "c,b,a,\n0,1,0,a\n0,1,0,c\n0,0,0,b\n",
        "a,b,c\n0,1,0\n0,0,0\n0,1,0\n",
        ";a;b;c\nb;0;0;0\nc;0;1;0\na;0;1;0\n",
    ],
)
def test_known_graphs(tmp_path, content):
    (tmp_path / "graph.txt").write_text(content)
    names, matrix = read_graph(tmp_path / "graph.txt")
    assert {(names[a], names[b]) for a, b in np.argwhere(matrix)} == {("a", "b"), ("c", "b")}


def test_tetrad_knowledge(tmp_path):
    (tmp_path / "k.txt").write_text(
        "/knowledge\naddtemporal\n\n2 c\n0 \n1* a b\n\nforbiddirect\nb c\n\nrequiredirect\na c"
    )
    assert read_knowledge(tmp_path / "k.txt") == {
        "tiers": [[], ["a", "b"], ["c"]], "forbidden": [["a", "b"], ["b", "a"], ["b", "c"]], "required": [["a", "c"]]
    }  # fmt: skip


@pytest.mark.parametrize("spare_bytes", [0, 700, 10**6])
@pytest.mark.parametrize("kept_bytes", [0, 400, 10**6])
def test_a_data_set_gives_its_rows_again(tmp_path, monkeypatch, kept_bytes, spare_bytes):
    monkeypatch.setattr(reduction, "KEPT_BYTES", kept_bytes)
    monkeypatch.setattr("causalrates.numerics.spool.spare_bytes", lambda: spare_bytes)
    (tmp_path / "data.csv").write_text(pd.concat([FRAME[:1].assign(b=np.nan), FRAME]).assign(k=1).to_csv(index=False))
    data = load_dataset({"files": [str(tmp_path / "data.csv")], "target_column": "target"}, require_feasible)
    for _ in range(2):
        blocks = list(data.blocks())
        assert np.array_equal(np.vstack([block.values for block in blocks]), NUMBERS)
        assert [data.statistics.labels[block.condition] for block in blocks] == ["observational", "a", "b+c"]
        assert np.concatenate([block.rows for block in blocks]).tolist() == list(range(3, 29))
