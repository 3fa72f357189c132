"""Tables that could be misread, and ordinary ones that must not be refused."""

import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from causalrates import InputError
from causalrates.cli import main
from causalrates.reading import blocks
from loading import CASES, assert_holds, read, reduced, written

CHAIN = pd.read_csv(CASES / "chain.csv")
FORTY = pd.read_csv(CASES / "r_table.txt", sep=" ")
TARGETED = pd.read_csv(CASES / "chain_targets.csv", keep_default_na=False).replace({"t": {"b,d": "b+d"}})
NUMBERED = CHAIN.set_axis(["x1", "x2", "x3", "x4"], axis=1)


def case(name, **options):
    return pd.read_csv(CASES / name, **options)


@pytest.mark.parametrize(
    ("name", "spec", "expected"),
    [
        ("chain.csv", {}, CHAIN),
        ("chain_targets.csv", {"target_column": "t"}, TARGETED),
        ("total_rownames.csv", {}, FORTY),
        ("thousands_semi.csv", {"decimal": "."}, case("thousands_semi.csv", sep=";", thousands=",")),
        ("units_rownames.csv", {"header_row": 1}, FORTY),
        ("aligned.txt", {}, CHAIN),
        ("r_table.txt", {}, FORTY),
        ("cp1252.csv", {}, CHAIN.rename(columns={"a": "Temp °C"})),
        ("control_labels.csv", {"target_column": "t"}, TARGETED),
        ("enzymes.csv", {"columns": ["2E1", "1A2", "NO"]}, case("enzymes.csv").drop(columns="y")),
        ("no_header.csv", {"no_header": True}, NUMBERED),
        ("counts.csv", {"log": True, "pseudocount": 1}, np.log1p(case("counts.csv"))),
        ("identifier.csv", {"ignore": ["family"]}, CHAIN[:40]),
        ("binary.csv", {}, case("binary.csv")[1:]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_cases_that_are_read(name, spec, expected):
    assert_holds(read(CASES / name, **spec), expected, spec.get("target_column"))


@pytest.mark.parametrize(
    ("name", "spec", "cause"),
    [
        ("thousands_semi.csv", {}, r"1,013 could be .* If it means 1013, give --decimal '\.'"),
        ("units_rownames.csv", {}, "Rows 1 and 2 .* --header-row"),
        ("hash_id.csv", {"ignore": ["id"]}, "Row 7 .* has 5 cells.*#5"),
        ("no_header.csv", {}, "--no-header"),
        ("counts.csv", {"log": True}, "--pseudocount 1"),
        ("two_levels.csv", {}, "--adjust sex"),
        ("identifier.csv", {}, "'39A' .* --ignore family"),
        ("triangle.csv", {}, "--covariance-rows"),
    ],
)
def test_cases_whose_message_names_the_way_on(name, spec, cause):
    with pytest.raises(InputError, match=cause):
        read(CASES / name, **spec)


@pytest.mark.parametrize(
    ("name", "options", "variables"),
    [
        ("enzymes.csv", "--columns 2E1,1A2,NO", "2E1 1A2 NO"),
        ("no_header.csv", "--no-header --rename x1=a --missing -999 --missing ND", "a x2 x3 x4"),
        ("units_rownames.csv", "--header-row 1", "a b c"),
        ("counts.csv", "--log --pseudocount 1", "a b c d"),
    ],
)
def test_the_command_takes_each_way_on(tmp_path, name, options, variables):
    result = CliRunner().invoke(main, ["analyse", str(CASES / name), "--out", str(tmp_path / "out"), *options.split()])
    assert result.exit_code == 0, result.output
    assert set(pd.read_csv(tmp_path / "out" / "edges.csv", dtype=str)["cause"]) == set(variables.split())


def test_units_never_become_the_names(tmp_path):
    for content in ("a b c\nunit mg s m\n", "id a b c\n\nno. (mg) (s) (m)\n"):
        with pytest.raises(InputError, match="could both be the header"):
            written(tmp_path, content + FORTY.to_csv(sep=" ", header=False))
    data = written(tmp_path, "a,b,c\nmg,,m\n" + FORTY.to_csv(index=False, header=False))
    assert_holds(data, FORTY)
    assert "skipped as units" in data.notes[0]


def test_two_level_text_is_a_covariate():
    assert read(CASES / "two_levels.csv", adjust=["sex"]).covariates == ("sex=M",)


def test_merged_cells_hold_for_all_their_rows(tmp_path):
    data = read(CASES / "merged_target.xlsx", target_column="target")
    assert [moments.rows for moments in data.moments] == [20, 20]
    TARGETED.set_index(["t", "b"]).to_excel(tmp_path / "data.xlsx", startrow=1, startcol=2)  # pandas merges both
    assert openpyxl.load_workbook(tmp_path / "data.xlsx").active.merged_cells.ranges
    data = read(tmp_path / "data.xlsx", target_column="t", columns=list("abcd"))
    assert_holds(data, TARGETED, "t")
    exported = pd.read_excel(CASES / "merged_target.xlsx")
    assert "fill it down" in reduced(exported, "target").notes[0]


@pytest.mark.parametrize("through_pandas", [False, True])
def test_an_indicator_follows_its_variable(through_pandas):
    def statistics(**options):
        return (
            reduced(case("benchpress.csv"), **options) if through_pandas else read(CASES / "benchpress.csv", **options)
        )

    frame = case("benchpress.csv").set_axis(["a", "B", "c", "t"], axis=1)
    assert_holds(statistics(rename={"b": "B"}), frame.assign(t=np.where(frame["t"], "B", "")), "t")
    assert reduced(case("benchpress.csv").set_axis(list("abcb"), axis=1).iloc[:, ::-1]).labels == ("observational", "b")
    for options in ({"ignore": ["b"]}, {"columns": ["a", "c"]}):
        data = statistics(**options)
        assert data.names == ("a", "c") and data.labels == ("observational", "b") and not data.targets.any()


@pytest.mark.parametrize(
    ("name", "spec", "rows", "first"),
    [
        ("triangle.csv", {"covariance_rows": 300}, 300, [0.9231, 0.7615, 0.4799, -0.3306]),
        ("tetrad_covariance.txt", {}, 300, [0.9231, 0.7615, 0.4799, -0.3306]),
        ("tetrad_square.txt", {}, 500, [1.0294, 1.0345, 0.0260, 1.0432]),
    ],
)
def test_covariance_cases(name, spec, rows, first):
    (moments,) = read(CASES / name, **spec).moments
    assert moments.rows == rows and moments.scatter[0] / (rows - 1) == pytest.approx(first)


@pytest.mark.parametrize(
    ("content", "spec", "cause"),
    [
        ("/covariance\n9\na b c\n1\n0 1\n", {}, "a row for each name"),
        ("9\na b c\n1\n0 1\n0 0\n", {}, "a row for each name"),
        ("9\na b\n1\n0 1\n", {"covariance_rows": 12}, "9 rows, and --covariance-rows says 12"),
        ("a,b,c\n1\n0,1\n0,nought,1\n", {"covariance_rows": 9}, "neither a square nor a triangle"),
        ("c,b,a\n,,9\n,1,2\n1,1,8\n", {"covariance_rows": 9}, "square, complete and finite"),
        ("9\na b\n1 0.5\n0.2 1\n", {}, "not symmetric"),
    ],
)
def test_broken_covariance_files(tmp_path, content, spec, cause):
    with pytest.raises(InputError, match=cause):
        written(tmp_path, content, **spec)


def test_a_covariance_matrix_may_span_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 50)
    content = CHAIN.cov()[::-1].to_csv()
    assert written(tmp_path, content, covariance_rows=300).moments[0].scatter == pytest.approx(CHAIN.cov() * 299)
    with pytest.raises(InputError, match="--covariance-rows"):
        written(tmp_path, content)


def test_digit_groups(tmp_path):
    whole = case("thousands_semi.csv", sep=";", thousands=",")
    grouped = whole.map("{:,}".format)
    # A fraction in another column settles the decimal mark.
    assert_holds(written(tmp_path, grouped.assign(z=CHAIN["a"]).to_csv(index=False)), whole.assign(z=CHAIN["a"]))
    for spacer in "' \xa0":
        assert_holds(written(tmp_path, grouped.to_csv(index=False, sep=";").replace(",", spacer)), whole)
    points = grouped.to_csv(index=False, sep="\t").replace(",", ".")
    late = "a;b;c\n" + "".join(f"{row % 7};{row % 11};{row % 13}\n" for row in range(3000)) + "1,013;5;6\n"
    for content in (points, grouped.to_csv(index=False), late):
        with pytest.raises(InputError, match="could be a decimal or a whole number"):
            written(tmp_path, content)
    assert_holds(written(tmp_path, points, decimal=","), whole)
    grouped.to_excel(tmp_path / "typed.xlsx", index=False)
    with pytest.raises(InputError, match="could be a decimal or a whole number"):
        read(tmp_path / "typed.xlsx")
    with pytest.raises(InputError, match="has 4 cells, and the header has 3"):  # not R's rows with names
        written(tmp_path, "id,a,b\n" + "".join(f"{row},1,{row + 100},{row % 3}\n" for row in range(9)), ignore=["id"])


def test_no_line_vanishes_uncounted(tmp_path):
    lines = FORTY.assign(remark="fine").to_csv(index=False).splitlines()
    odd = [*lines[:5], "# the lamp was changed", ",,,not measured", *lines[5:]]
    data = written(tmp_path, "\n".join(odd), ignore=["remark"])
    assert_holds(data, FORTY)
    assert data.notes == (
        "Rows without any measurement left out: 1.",
        "Lines that start with # skipped: 1 in data.csv.",
    )
    for start in (5, 38):
        unclosed = [*lines[:start], lines[start].replace("fine", '"fine'), *lines[start + 1 :]]
        with pytest.raises(InputError, match=f"Row {start + 1} .* opens a quotation mark"):
            written(tmp_path, "\n".join(unclosed), ignore=["remark"])
    with pytest.raises(InputError, match=r"header is repeated in column 'a', row 42"):
        written(tmp_path, "\n".join(lines * 2), ignore=["remark"])


def test_a_nearly_empty_column_is_named_and_costs_no_rows():
    frame = CHAIN.assign(rare=CHAIN["a"][:7] ** 2)
    data = reduced(frame)
    assert_holds(data, CHAIN)
    assert len(data.notes) == 1 and "rare has 7 of 300 cells" in data.notes[0]
    chosen = reduced(frame, columns=["a", "b", "rare"])
    assert chosen.rows == 7 and "rare (293)" in chosen.notes[1]
    assert "half (150)" in reduced(CHAIN.assign(half=CHAIN["a"][:150] ** 2)).notes[1]


def test_codes_for_missing_cells(tmp_path):
    frame = CHAIN.astype(object)
    frame.loc[0, "a"], frame.loc[1, "b"], frame.loc[2, "c"] = -999, "ND", -99.9
    with pytest.raises(InputError, match=r"'ND' .* --missing"):
        reduced(frame)
    assert_holds(written(tmp_path, frame.to_csv(index=False), missing=["-999", "nd", -99.9]), CHAIN[3:])
    assert reduced(frame[2:].astype("float32"), missing=-99.9).rows == 297
    assert reduced(CHAIN.assign(age=[-77, *range(299)]), adjust="age", missing=-77).rows == 299


def test_parquet_index_and_nested_columns(tmp_path):
    indexed = TARGETED.assign(id=np.random.default_rng(0).permutation(560)).set_index(["id", "t"])
    assert_holds(written(tmp_path, indexed.to_parquet(), "i.parquet", target_column="t"), TARGETED, "t")
    lists = [cell.split("+") if cell else [] for cell in TARGETED["t"]]
    odd = {"blob": [b"\xff\x00"] * 560, "record": [{"k": 1}] * 560, "embedding": [[0.5, 1.5]] * 560}
    pq.write_table(pa.table({**odd, **TARGETED.to_dict("list"), "t": lists}), tmp_path / "n.parquet")
    data = read(tmp_path / "n.parquet", target_column="t")
    assert_holds(data, TARGETED, "t")
    assert data.notes == ("Nested or binary columns set aside: 3 (blob, record, embedding).",)
    with pytest.raises(InputError, match=r"'blob' .* holds binary"):
        read(tmp_path / "n.parquet", target_column="t", columns=["a", "blob"])
    for backend in ({}, {"dtype_backend": "pyarrow"}):
        assert_holds(reduced(pd.read_parquet(tmp_path / "n.parquet", **backend), "t", ignore=list(odd)), TARGETED, "t")


def test_a_column_that_holds_its_own_name_is_no_list_of_targets():
    assert_holds(reduced(CHAIN.assign(sample="sample")), CHAIN)
    assert_holds(reduced(CHAIN.assign(sample=["sample", "blank"] * 150), columns=list("abcd")), CHAIN)


def test_targets_outside_the_variables_form_conditions():
    data = reduced(TARGETED, "t", columns=["a", "b", "c"])
    counts = {label: moments.rows for label, moments in zip(data.labels, data.moments, strict=True)}
    assert counts == TARGETED["t"].replace("", "observational").value_counts().to_dict()
    assert data.targets_of(data.labels.index("b+d")) == ["b"] and "not analysed: 1 (d)" in data.notes[0]
    with pytest.raises(InputError, match=r"Unknown target 'd'.* --unmeasured"):
        reduced(TARGETED.drop(columns="d"), "t")
    for names in ("d", "*"):
        assert reduced(TARGETED.drop(columns="d"), "t", unmeasured=names).labels == data.labels
    with pytest.raises(InputError, match="Unknown target 'bb'"):
        reduced(TARGETED.replace({"t": {"b": "bb"}}), "t", columns=["a", "b"], unmeasured="d")


def test_an_accent_matches_however_it_is_composed():
    frame = TARGETED.rename(columns={"c": "caf\u00e9"}).replace({"t": {"c": "cafe\u0301"}})
    assert "caf\u00e9" in reduced(frame, "t").labels


def test_broken_archives(tmp_path):
    both = io.BytesIO()
    with zipfile.ZipFile(both, "w") as archive:
        for name in ("one.csv", "__MACOSX/._one.csv", "two.csv"):
            archive.writestr(name, "a,b\n1,2\n")
    with pytest.raises(InputError, match=re.escape("holds one.csv, two.csv.")):
        written(tmp_path, both.getvalue(), "data.zip")
    for ending in ("xz", "zip", "gz"):
        CHAIN.to_csv(path := tmp_path / f"cut.csv.{ending}", index=False)
        path.write_bytes(path.read_bytes()[:-500])
        with pytest.raises(InputError, match="cannot be read"):
            read(path)
