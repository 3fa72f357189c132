import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from causalrates.papers.figures.catalogue import FIGURES
from oracles import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|bash|yaml)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names, unused = {}, set()
    for language, code in blocks(page):
        if language == "yaml":
            unused.add(name := code.split()[1])
            Path(name).write_text(code)
        elif language == "bash":
            subprocess.run(["bash", "-e", "-c", code], check=True)
            unused -= set(code.split())
        else:
            exec(code, names)
    assert not unused


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_reference_and_the_gallery_are_current():
    assert (
        runpy.run_path(ROOT / "tools" / "config_reference.py")["reference"]()
        == (ROOT / "docs" / "config.md").read_text()
    )
    assert set(
        re.findall(r"^\| `(\w+)` \| (?:[AB],|\|)", (ROOT / "docs" / "papers.md").read_text(), re.MULTILINE)
    ) == set(FIGURES)
