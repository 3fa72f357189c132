import json
import os
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pydot
import pytest
from click.testing import CliRunner

from causalrates import Prior, posterior
from causalrates.cli import main
from causalrates.graphs.dags import parse_dag
from causalrates.reading.graphs import read_graph
from oracles import PUBLISHED, REFERENCE, frame_of, random_weights

AWKWARD = ["p44/42", "<b>", "=A1", "a$b_c", 'say "x|y"', "<script>document.title='ran'</script>"]
published = pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the published measurements are not here")


def call(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def summary_of(folder):
    return json.loads((Path(folder) / "summary.json").read_text())


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert call("init").exit_code == 0
    return tmp_path


@pytest.fixture
def awkward(here, rng):
    frame = frame_of(rng, np.eye(6, k=1), [(400, {}), (400, {0: 3.0})]).set_axis([*AWKWARD, "target"], axis=1)
    frame.replace({"target": {"a": AWKWARD[0]}}).to_csv("awkward.csv", index=False)
    assert (
        call("analyse", "awkward.csv", "--target-column", "target", "--edge-odds", 0.001, "--out", "out").exit_code == 0
    )
    return here / "out"


def test_the_command_gives_the_librarys_numbers(here):
    options = "--target-column target --forbid height->growth --tier light,water --tier sugar --edge-odds 0.5"
    assert call("analyse", "example.csv", *options.split(), "--out", "out").exit_code == 0
    knowledge = {"forbidden": [("height", "growth")], "tiers": [["light", "water"], ["sugar"]]}
    expected = posterior(pd.read_csv("example.csv"), "target", prior=Prior(edge_odds=0.5), **knowledge)
    edges = pd.read_csv("out/edges.csv")
    assert list(edges) == ["cause", "effect", "probability"] and len(edges) == 20
    assert list(edges["probability"]) == pytest.approx(
        [expected.edges.at[a, b] for a, b, _ in edges.to_numpy()], abs=1e-12
    )
    summary = summary_of("out")
    assert summary["best_dag"] == expected.best_dag == pd.read_csv("out/dags.csv")["dag"][0]
    assert summary["fit"]["status"] == "retained" and set(summary["inputs"]) == {"example.csv"}
    assert not pd.read_csv("out/confidence_set.csv")["dag"].str.contains(r"\[light\|[^\]]*sugar").any()


def test_awkward_names_stay_text(awkward):
    chain = set(pairwise(AWKWARD))
    assert set(nx.read_gml(awkward / "graph.gml").edges) == chain
    for name in ("graph.tetrad.txt", "graph.adjacency.csv"):
        names, matrix = read_graph(awkward / name)
        assert {(names[a], names[b]) for a, b in np.argwhere(matrix)} == chain
    (dot,) = pydot.graph_from_dot_file(awkward / "graph.dot")
    assert {(json.loads(edge.get_source()), json.loads(edge.get_destination())) for edge in dot.get_edges()} == chain
    assert np.array_equal(parse_dag(summary_of(awkward)["best_dag"], AWKWARD), np.eye(6, k=1))
    for table in awkward.glob("*.csv"):
        assert not any(
            cell.startswith("=") for cell in pd.read_csv(table, header=None, dtype=str).fillna("").to_numpy().flat
        )
    assert "&lt;b&gt;" in (page := (awkward / "report.html").read_text()) and page.count("<b>") == page.count("</b>")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_report_loads_in_a_browser(awkward, tmp_path):
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync"
    command = [
        "chromium",
        *flags.split(),
        f"--user-data-dir={tmp_path / 'profile'}",
        *["--no-sandbox"] * (os.geteuid() == 0),
    ]
    page = subprocess.run(
        [*command, "--dump-dom", (awkward / "report.html").as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    assert "<title>Which edges the data support" in page and "support 5 sure links" in page
    assert ">&lt;b&gt;</text>" in page and page.count("<script") == 1 and "http" not in page.replace("http-equiv", "")


@pytest.mark.parametrize("d", [4, 8])
def test_the_report_says_when_the_data_reject_the_model(here, rng, d):
    frame = frame_of(rng, random_weights(rng, d), [(300, {}), (300, {0: 1.0})])
    frame.loc[frame["target"] == "a", "c"] *= 4
    frame.to_csv("data.csv", index=False)
    assert (
        "The data reject the model" in call("analyse", "data.csv", "--target-column", "target", "--out", "out").output
    )
    assert "overstate what is known" in Path("out/report.html").read_text()


def test_few_rows_and_no_edges_still_give_a_report(here):
    Path("tiny.csv").write_text("a,b,c\n1,1,0\n2,-1,1\n3,1,0.1\n")
    assert "could not be tested" in call("analyse", "tiny.csv", "--edge-odds", 0.01, "--out", "out").output
    assert "support no sure link" in Path("out/report.html").read_text()


def test_a_failure_keeps_earlier_results_and_inputs(here, monkeypatch):
    good = ["analyse", "example.csv", "--target-column", "target", "--out", "out"]
    call(*good)
    before = {path: path.read_bytes() for path in Path("out").rglob("*.*")}
    for arguments in (
        ["analyse", "example.csv", "--out", "out"],
        ["analyse", "out/edges.csv", "--out", "out"],
        ["analyse", "nowhere.csv", "--out", "out"],
    ):
        result = call(*arguments)
        assert result.exit_code == 2 and result.stderr.startswith("Error: ") and result.stderr.count("\n") == 1
    write = Path.write_bytes

    def fill_up(path, content):
        if "graph.gml" in path.name:
            raise OSError(28, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert "The disk is full" in call(*good, "--edge-odds", 0.1).stderr
    assert {path: path.read_bytes() for path in Path("out").rglob("*.*")} == before
    assert call("init").exit_code == 2


def test_plan_writes_its_files(here):
    assert "Collect" in call("plan", "model.yaml", "--out", "out").output
    table, summary = pd.read_csv("out/plan.csv"), summary_of("out")
    assert list(table) == ["target", "value", "samples", "cost"] and table["target"].isna()[0]
    assert summary["cost"] == table["cost"].sum() and summary["power_interval"][1] > 0.9
    assert "data:image/svg+xml" in Path("out/report.html").read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("weight: 0.5}", "weight: 0.5}, {cause: b, effect: a, weight: 1}", "cycle through a, b"),
        ("target: b", "target: z", "Unknown variable 'z'"),
        ("cost: 10", "cost: -10", "experiments[2].cost: -10 is less than"),
        ("goal:", "gaol:", "Did you mean 'goal'"),
        ("weight: 0.5", "weight: .nan", "finite"),
        ("variables: [a, b]", "variables: [a, b", "not valid YAML"),
        ("  - {target: b", "  # {target: b", "An intervention on a or b would"),
    ],
)
def test_bad_models_are_named(here, old, new, cause):
    Path("model.yaml").write_text(Path("model.yaml").read_text().replace(old, new))
    result = call("plan", "model.yaml", "--out", "out")
    assert result.exit_code == 2 and cause in result.stderr and not Path("out").exists()


@published
@pytest.mark.parametrize("kind", ["xls", "csv"])
def test_sachs(here, kind):
    targets = "aktinhib=pakts473 g0076=PKC psitect=PIP2 u0126=pmek ly=PIP3 pma=PKC b2camp=PKA"
    options = [word for rule in targets.split() for word in ("--target", rule)]
    assert (
        call(
            "analyse",
            *sorted((PUBLISHED / "sachs" / kind).iterdir()),
            "--log",
            *options,
            "--model",
            "textbook",
            "--means",
            "auto",
            "--out",
            "out",
        ).exit_code
        == 0
    )
    expected = pd.read_csv(REFERENCE / "edges_sachs.csv", index_col=0)
    assert max(abs(p - expected.at[a, b]) for a, b, p in pd.read_csv("out/edges.csv").to_numpy()) < 1e-8


@published
def test_light_tunnel(here):
    folder, options = PUBLISHED / "light_tunnel", "--target red=red --target green=green --target blue=blue"
    options += (
        " --columns red,green,blue,current,ir_1,ir_2,vis_1,vis_2,l_11,l_12 --model textbook --means auto --out out"
    )
    call("analyse", *folder.glob("uniform_*.csv"), *options.split(), "--truth", folder / "adjacency_lt_standard.csv")
    scores = {kind: len(edges) for kind, edges in summary_of("out")["comparison"].items()}
    assert scores == {"correct": 15, "reversed": 0, "undirected": 0, "false": 6, "missed": 4}
