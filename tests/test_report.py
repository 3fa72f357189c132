"""The page, the figures and the notebook's display."""

import base64
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalrates import (
    InputError,
    LinearModel,
    Statistics,
    analyse,
    check_dag,
    confidence_set,
    plan,
    posterior,
    statements,
)
from causalrates.figures.graph_layout import lay_out
from causalrates.figures.heat_maps import causal_order
from causalrates.reports.analysis import analysis_files
from causalrates.storage.provenance import provenance
from causalrates.tasks.contents import ANALYSIS_FIGURES, ANALYSIS_FILES
from oracles import frame_of, random_weights, rows

AWKWARD = ["<i>&amp;", "=A1", "$a_b$", "]]>\x07", "濃度", "a name that is a good deal longer than any box could be"]


def files_of(found):
    return analysis_files(found, provenance({"log": False}))


@pytest.fixture(scope="module")
def awkward():
    weights = np.eye(6, k=1) * [0, 1, -1, 1, 1, -1]
    frame = frame_of(np.random.default_rng(0), weights, [(300, {}), (300, {2: 3.0})])
    frame = frame.set_axis([*AWKWARD, "target"], axis=1).replace({"target": {"c": AWKWARD[2]}})
    return analyse(posterior(frame, "target"))


def test_every_file_is_declared_and_every_figure_is_xml_with_names_as_text(awkward):
    files = files_of(awkward)
    assert set(files) == {*ANALYSIS_FILES, *ANALYSIS_FIGURES}
    texts = {name: {node.text for node in ElementTree.fromstring(files[name]).iter()} for name in ANALYSIS_FIGURES}
    assert {*AWKWARD[:3], *AWKWARD[4:]} <= texts["figures/graph.svg"] & texts["figures/edges.svg"]
    assert "<i>&amp;" not in files["report.html"] + awkward._repr_html_() + awkward.posterior._repr_html_()


@pytest.mark.filterwarnings("ignore:Glyph")
def test_plots_are_written_in_the_format_of_their_ending(awkward, tmp_path):
    for kind, name, start in [
        ("graph", "a.pdf", b"%PDF"),
        ("responses", "a.PNG", b"\x89PNG"),
        (None, "a.svg", b"<svg"),
    ]:
        awkward.plot(kind).savefig(tmp_path / name, dpi=50)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert awkward.posterior.plot().svg == (tmp_path / "a.svg").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="Did you mean 'residuals'"):
        awkward.plot("residual")


def test_a_covariance_matrix_gives_a_report_without_rows():
    found = analyse(posterior(Statistics.from_covariance(["a", "b"], [[1, -0.5], [-0.5, 1]], 100)))
    files = files_of(found)
    assert set(files) - set(ANALYSIS_FILES) == {f"figures/{name}.svg" for name in ("graph", "edges", "coefficients")}
    assert json.loads(files["summary.json"])["edges"][0]["r_squared"] == pytest.approx(0.25)


@given(st.integers(2, 18), st.integers(0, 10**6))
def test_boxes_never_overlap_and_causes_come_first(variables, seed):
    rng = np.random.default_rng(seed)
    shuffled = rng.permutation(variables)
    dag = np.triu(rng.random((variables, variables)) < 3 / variables, 1) | (np.arange(variables) == 1)
    dag = np.triu(dag, 1)[shuffled][:, shuffled]
    order = causal_order(dag)
    assert sorted(order) == list(range(variables)) and not np.tril(dag[order][:, order]).any()
    edges = [(str(a), str(b)) for a, b in np.argwhere(dag)]
    layout, along = lay_out(edges, {str(node): rng.uniform(34, 190) for node in range(variables)})
    for a, b in combinations(layout.centres, 2):
        assert (abs(layout.centres[a] - layout.centres[b]) > (layout.boxes[a] + layout.boxes[b]) / 2).any()
    for (cause, effect), points in layout.curves.items():
        assert (layout.centres[effect] - layout.centres[cause]) @ along > 0
        assert (points >= 0).all() and (points <= layout.size).all()
    assert set(layout.curves) == set(edges)


def test_the_command_imports_no_matplotlib(tmp_path):
    code = (
        "import sys; from causalrates.cli import main\n"
        "for line in ('init', 'analyse example.csv --target-column target --out out'):\n"
        "    main(line.split(), standalone_mode=False)\n"
        "assert not {'matplotlib', 'seaborn', 'scipy.stats'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "out" / "figures" / "graph.svg").is_file()


CLICKS = """<script>
const table = document.querySelector("table.sortable"), input = document.querySelector("input");
const links = () => [...table.tBodies[0].rows].filter((row) => !row.hidden).map((row) => row.cells[0].textContent);
table.tHead.rows[0].cells[5].querySelector("button").click();
const sorted = links();
input.value = " C  sure"; input.dispatchEvent(new Event("input"));
document.title = JSON.stringify([sorted, links()]);
</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_tables_sort_and_filter_in_a_browser(rng, tmp_path):
    found = analyse(posterior(frame_of(rng, random_weights(rng, 7), [(2000, {})]), "target"))
    page = files_of(found)["report.html"]
    assert len(found.links) >= 8 and all(f'<td class="whole">{link}</td>' in page for link in found.links)
    # The test's own script needs leave to run. The page's keeps to its hash, which is so tested too.
    digest = base64.b64encode(hashlib.sha256(CLICKS[8:-9].encode()).digest()).decode()
    page = page.replace("script-src", f"script-src 'sha256-{digest}'").replace("</body>", f"{CLICKS}</body>")
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync" + " --no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    shown = subprocess.run([*command, (tmp_path / "page.html").as_uri()], capture_output=True, text=True, timeout=120)
    by_coefficient, filtered = json.loads(re.search("<title>(.*?)</title>", shown.stdout)[1])
    expected = [str(found.links[index]) for index in found.coefficients["coefficient"].argsort()]
    assert by_coefficient == expected and filtered == [link for link in expected if "c" in link]


@pytest.mark.slow
def test_a_report_on_200_variables_stays_small_and_gives_standard_errors(rng):
    frame = pd.DataFrame(rows(rng, random_weights(rng, 200, 0.012, high=0.8), 1000)).add_prefix("x")
    files = files_of(analyse(posterior(frame, effort=0.1)))
    assert len(files["report.html"]) < 1e6 and json.loads(files["summary.json"])["best_probability"] is None
    assert files["edges.csv"].startswith("cause,effect,probability,standard_error\n")


def test_the_other_results_are_plotted_and_shown(rng):
    frame = frame_of(rng, np.eye(3, k=1), [(300, {}), (300, {0: 2.0})])
    model = LinearModel.from_edges("ab", [("a", "b", 1.0)])
    results = {
        "Missing": check_dag(frame, "[a][b|a][c]", "target"),
        "Certain": statements(frame, "target"),
        "sparsest retained class": confidence_set(frame, target="target"),
        "The plan": plan(model, [{"cost": 1}, {"target": "a", "value": 2, "cost": 2}]),
    }
    for words, result in results.items():
        image = re.search('base64,([^"]+)', result._repr_html_())[1]
        assert words in result.plot().svg and base64.b64decode(image).decode() == result.plot().svg
