"""Keeps a stream of arrays to go through again: in memory up to a size, and beyond it in a nameless temporary file."""

import os
import pickle
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from functools import cached_property
from typing import IO, Generic, TypeVar, cast

from causalrates.numerics.machine import granted_memory
from causalrates.numerics.threads import read_ahead

Item = TypeVar("Item")


def spare_bytes() -> float:
    """A quarter of the temporary folder's free space, and of the granted memory, since that folder may lie in it."""
    return min(shutil.disk_usage(tempfile.gettempdir()).free, granted_memory()) / 4


class Spool(Generic[Item]):
    """If the items outgrow the spare space, none is kept, and `is_whole` turns false."""

    def __init__(self, kept_bytes: int) -> None:
        self.is_whole, self._memory_left = True, kept_bytes
        self._in_memory: list[Item] = []
        self._places: list[list[tuple[int, int]]] = []  # the length and the start of each part of each item in the file

    @cached_property
    def _file(self) -> IO[bytes]:
        self._room = spare_bytes()
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def _written(self, item: Item) -> bool:
        arrays: list[pickle.PickleBuffer] = []  # written from where they lie, with no copy
        parts = [memoryview(pickle.dumps(item, 5, buffer_callback=arrays.append)), *(array.raw() for array in arrays)]
        try:
            start = self._file.tell()
            self._places.append([])
            for part in parts:
                self._places[-1].append((len(part), start))
                if start + len(part) > self._room or self._file.write(part) < len(part):
                    return False
                start += len(part)
            return True
        except OSError:  # a full disk costs only time
            return False

    def add(self, item: Item, size: int, may_write: bool = True) -> None:
        self._memory_left -= size
        if self._memory_left >= 0:
            self._in_memory.append(item)
        elif self.is_whole and not (may_write and self._written(item)):
            self.is_whole, self._in_memory = False, []
            if self._places:
                self._file.close()

    def _read(self, places: list[tuple[int, int]]) -> Item:
        pickled, *arrays = (os.pread(self._file.fileno(), length, start) for length, start in places)
        return cast(Item, pickle.loads(pickled, buffers=arrays))

    def __iter__(self) -> Iterator[Item]:
        assert self.is_whole
        yield from self._in_memory
        if self._places:
            yield from read_ahead(map(self._read, self._places))
