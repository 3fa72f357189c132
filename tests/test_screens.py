"""An AnnData, in memory or on disk, gives the statistics of the same table as a DataFrame."""

import sys

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from causalrates import InputError, posterior
from causalrates.data import tables
from causalrates.data.reduction import dataset_of
from causalrates.data.tables import Selection
from loading import read, reduced

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
_rng = np.random.default_rng(4)
GENES, CHOSEN = [f"G{index}" for index in range(30)], ["G7", "G2", "G11"]
COUNTS = _rng.poisson(_rng.gamma(4, size=(120, 1)) * _rng.gamma(2, 0.3, size=30)).astype("float32")
OBS = {
    "guide": _rng.choice(["non-targeting", "G2+ctrl", "G7+G20", "G25"], 120),
    "lane": pd.Categorical(_rng.choice([1, 2, 3], 120)),
    "depth": np.log(COUNTS.sum(axis=1, dtype=float)),
}
FORMATS = {"dense": np.array, "csr": sparse.csr_matrix, "csc": sparse.csc_matrix}


def plain_text():
    """anndata 0.12 cannot write the text type of pandas 3."""
    return pd.option_context("future.infer_string", False)


def screen(form="csr", **parts):
    with plain_text():
        obs = pd.DataFrame(OBS, index=[f"cell{index}" for index in range(120)]).astype({"guide": "category"})
        return anndata.AnnData(FORMATS[form](COUNTS), obs, pd.DataFrame(index=GENES), **parts)


def saved(data, folder):
    with plain_text():
        data.write_h5ad(folder / "screen.h5ad")
    return folder / "screen.h5ad"


def assert_same(found, expected):
    assert (found.names, found.labels, found.covariates) == (expected.names, expected.labels, expected.covariates)
    for ours, theirs in zip(found.conditions, expected.conditions, strict=True):
        assert ours == pytest.approx(theirs)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("chunk_cells", [400, 10**6])
def test_normalised_counts_with_targets_and_covariates(tmp_path, monkeypatch, form, chunk_cells):
    monkeypatch.setattr(tables, "CHUNK_CELLS", chunk_cells)
    counts = COUNTS.astype(float)
    frame = pd.DataFrame(np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True)), columns=GENES).assign(**OBS)
    options = {"columns": CHOSEN, "adjust": ["lane", "depth"]}
    expected = reduced(frame, "guide", **options)
    assert set(expected.labels) == {"observational", "G2", "G7+G20", "G25"}
    path = saved(screen(form), tmp_path)
    assert_same(read(path, target_column="guide", normalise=True, **options), expected)
    for data in (screen(form), anndata.read_h5ad(path, backed="r")):
        assert_same(dataset_of(data, Selection("guide", normalise=True, **options)).statistics, expected)


def test_layers_and_raw(tmp_path):
    data = screen(layers={"counts": sparse.csr_matrix(COUNTS)})
    with plain_text():
        data.raw = data.copy()
    data.X = data.X.log1p()
    path, options = saved(data, tmp_path), {"columns": CHOSEN, "normalise": True}
    expected = dataset_of(screen(), Selection("guide", **options)).statistics
    for layer in ("counts", "raw"):
        assert_same(read(path, target_column="guide", layer=layer, **options), expected)
        assert_same(dataset_of(data, Selection("guide", layer=layer, **options)).statistics, expected)
    with pytest.raises(InputError, match=r"not counts.* --layer"):
        read(path, target_column="guide", **options)
    with pytest.raises(InputError, match=r"no layer 'count'.*Did you mean 'counts'"):
        read(path, layer="count")


def test_all_genes_are_variables_and_no_annotation_is(tmp_path):
    data = read(saved(screen(), tmp_path), target_column="guide", rename={"G2": "two"}, unmeasured=["G2"])
    assert data.names == tuple("two" if gene == "G2" else gene for gene in GENES) and "raw counts" in data.notes[0]


def test_posterior_takes_a_screen():
    result = posterior(screen(), "guide", columns=CHOSEN, normalise=True, adjust="depth")
    assert list(result.edges.index) == CHOSEN and set(result.interventions.index) == {"G2", "G7"}


def test_bad_screens_name_the_cause(tmp_path, monkeypatch):
    data = screen()
    with plain_text():
        data.obs["typo"] = data.obs["guide"].cat.rename_categories({"G25": "G255"})
    path = saved(data, tmp_path)
    for spec, cause in [
        ({"columns": CHOSEN}, "column 'guide'.* not declared"),
        ({"columns": CHOSEN, "target_column": "typo"}, "Unknown target 'G255'.*Did you mean 'G25'"),
        ({"columns": ["G1", "G200"]}, "no gene 'G200'"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(path, **spec)
    with pytest.raises(InputError, match="are for AnnData"):
        dataset_of(pd.DataFrame(COUNTS), Selection(normalise=True))
    path.write_bytes(b"no such thing")
    with pytest.raises(InputError, match="cannot be read as AnnData"):
        read(path)
    monkeypatch.setitem(sys.modules, "anndata.io", None)
    with pytest.raises(InputError, match="needs the anndata package"):
        read(path)
