"""Opens a user's text file, whatever its compression and encoding."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from charset_normalizer import from_bytes

from causalrates.errors import InputError, listed

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # those in which Excel saves text
SAMPLE_BYTES = 1 << 18


def _not_text(path: Path) -> InputError:
    return InputError(f"{path} is not UTF-8 text throughout. Save it as 'CSV UTF-8', or as .xlsx.")


def _only_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        # macOS adds hidden files of its own.
        names = [name for name in archive.namelist() if not name.endswith("/") and not Path(name).name.startswith(".")]
        if len(names) != 1:
            raise InputError(f"{path} must hold one table, but holds {listed(names) or 'nothing'}. Unpack it.")
        try:
            return archive.open(names[0])
        except RuntimeError as error:  # a password, or an unknown method
            raise InputError(f"{path} cannot be unpacked: {error}.") from None


def _bytes(path: Path) -> Any:
    ending = path.suffix.lower()
    if ending == ".zip":
        return _only_member(path)
    if ending == ".xz":
        return lzma.open(path)
    return pa.input_stream(path, {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd", ".lz4": "lz4"}.get(ending))


def _encoding(path: Path) -> str:
    with _bytes(path) as stream:
        sample = stream.read(SAMPLE_BYTES)
    if len(sample) == SAMPLE_BYTES:  # end between two characters
        sample = sample[: next((end for end in range(SAMPLE_BYTES - 2, 0, -2) if sample[end] < 0x80), None)]
    guess = from_bytes(sample, cp_isolation=ENCODINGS, threshold=10.0, preemptive_behaviour=False).best()
    if guess is None:
        raise _not_text(path)
    return guess.encoding.replace("utf_8", "utf_8_sig")


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Every kind of line end reads as a newline."""
    try:
        with io.TextIOWrapper(_bytes(path), encoding=_encoding(path)) as text:
            yield text
    except UnicodeError:
        raise _not_text(path) from None
    except (OSError, EOFError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {error}.") from None


def read_lines(path: Path, most: int | None = None) -> list[str]:
    with open_text(path) as text:
        lines = list(islice(text, most))
    if any("\0" in line for line in lines):
        raise _not_text(path)
    return lines
