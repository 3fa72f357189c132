"""A sparse matrix on disk, in AnnData's layout."""

from collections.abc import Sequence
from typing import Any


class StoredSparse:
    """Gives slices of a CSR matrix's rows, or of a CSC matrix's columns, from the group that holds it.

    anndata's own class for this rests on SciPy's private methods, and fails in anndata 0.12.6 with SciPy 1.17.
    """

    def __init__(self, group: Any) -> None:
        self.format = str(group.attrs["encoding-type"]).removesuffix("_matrix")
        self.shape = tuple(int(size) for size in group.attrs["shape"])
        self._data, self._indices, self._starts = group["data"], group["indices"], group["indptr"][:]

    def _lines(self, lines: slice) -> Any:
        """As the rows of a CSR matrix, whichever they are."""
        from scipy.sparse import csr_array

        start, stop, _ = lines.indices(len(self._starts) - 1)
        starts = self._starts[start : stop + 1]
        stored = slice(starts[0], starts[-1])
        shape = stop - start, self.shape[self.format == "csr"]
        return csr_array((self._data[stored], self._indices[stored], starts - starts[0]), shape=shape)

    def __getitem__(self, index: slice | tuple[slice, slice | Sequence[int]]) -> Any:
        """`matrix[rows]` for CSR, and `matrix[:, columns]` for CSC."""
        from scipy.sparse import vstack

        if isinstance(index, slice):
            return self._lines(index)
        columns = index[1]
        if isinstance(columns, slice):
            return self._lines(columns).T
        return vstack([self._lines(slice(column, column + 1)) for column in columns]).T
