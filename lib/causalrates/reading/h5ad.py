"""AnnData's .h5ad files, read from disk a few cells at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from causalrates.data.screens import chosen_layer, matrix_table
from causalrates.data.stored_sparse import StoredSparse
from causalrates.data.tables import Selection, Table
from causalrates.errors import InputError


def h5ad_table(path: Path, selection: Selection) -> Table:
    """`anndata.read_h5ad` would load every layer, even in its backed mode, so the parts are opened one by one."""
    try:
        import h5py
        from anndata.io import read_elem
    except ImportError:
        raise InputError(f"Reading {path} needs the anndata package. Install it with: pip install anndata") from None

    @contextmanager
    def opened() -> Iterator[Any]:
        try:
            with h5py.File(path, "r") as file:
                yield file
        except (OSError, KeyError) as error:
            raise InputError(f"{path} cannot be read as AnnData: {error}") from None

    with opened() as file:
        if not isinstance(file["obs"], h5py.Group):
            raise InputError(f"{path} has the layout of anndata 0.6. Open it with anndata, and save it again.")
        places = {name: place for name, place in (("X", "X"), ("raw", "raw/X")) if place in file}
        places |= {name: f"layers/{name}" for name in file.get("layers", ())}
        place = places[chosen_layer(selection.layer, list(places), str(path))]
        obs, genes = read_elem(file["obs"]), read_elem(file["raw/var" if place == "raw/X" else "var"]).index

    @contextmanager
    def matrix() -> Iterator[Any]:
        with opened() as file:
            yield StoredSparse(file[place]) if isinstance(file[place], h5py.Group) else file[place]

    return matrix_table(path.name, matrix, genes, obs, selection)
