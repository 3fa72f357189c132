import tempfile

import numpy as np

from causalrates.numerics.spool import Spool


def filled(kept_bytes):
    spool = Spool(kept_bytes)
    for start in range(5):
        spool.add(np.arange(start, start + 100.0), 800)
    return spool


def test_two_readers_get_every_item_in_order_and_no_file_has_a_name(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    spool = filled(1600)
    assert [(first[0], second[-1]) for first, second in zip(spool, spool, strict=True)] == [
        (start, start + 99) for start in range(5)
    ]
    assert not list(tmp_path.iterdir())


def test_a_folder_that_takes_no_file_is_no_error(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert filled(4000).is_whole and not filled(1600).is_whole
