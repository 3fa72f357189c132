"""The papers' figures under each style."""

from importlib import import_module
from itertools import combinations

import pytest
from matplotlib.text import Text

from causalrates import InputError
from causalrates.figures.style import render
from causalrates.papers.figures.catalogue import FIGURES
from paper_studies import paper_studies
from projects import Project

STYLES = {
    "large": {"font_size": 12},
    "default": {"font_size": 8},
    "one column": {"font_size": 8, "width": 3.4, "font": "STIXGeneral"},
}
QUICK = {("retention_matrix", "large"), ("retention_by_decay", "large"), ("mixture_coverage", "one column")}


def drawn(name, **style):
    entry = FIGURES[name]
    draw = getattr(import_module(f"causalrates.papers.figures.{entry.module}"), name)
    drawings = []

    def drawing():
        drawings.append(draw([paper_studies(0.1)[study] for study in entry.studies]))
        return drawings[0]

    rendered = render(drawing, {"dpi": 100} | style)
    return drawings[0][0], rendered


@pytest.mark.parametrize(
    ("name", "style"),
    [
        pytest.param(name, style, marks=() if (name, style) in QUICK else pytest.mark.slow)
        for name in FIGURES
        for style in STYLES
    ],
)
def test_no_text_is_cut_off_or_overprinted(name, style, monkeypatch):
    boxes, draw_text = {}, Text.draw

    def noting(text, renderer):
        draw_text(text, renderer)
        if text.get_visible() and text.get_text().strip() and type(renderer).__name__ == "RendererAgg":
            boxes[text] = text.get_window_extent(renderer).padded(-1.5)

    monkeypatch.setattr(Text, "draw", noting)
    figure, _ = drawn(name, **STYLES[style])
    width, height = 100 * figure.get_size_inches()
    assert len(boxes) > 10 and width <= 100 * STYLES[style].get("width", 7)
    assert not [text for text, box in boxes.items() if box.min.min() < 0 or box.x1 > width or box.y1 > height]
    # The box of slanted text is larger than its ink.
    upright = [text for text in boxes if text.get_rotation() % 90 == 0]
    assert not [(a, b) for a, b in combinations(upright, 2) if boxes[a].overlaps(boxes[b])]


def test_a_font_that_is_not_installed_is_named():
    with pytest.raises(InputError, match="STIXGeneral"):
        drawn("exponents", font_size=8, font="STIX General")


def test_the_style_reaches_the_files(tmp_path):
    style = {"width": 5, "font": "STIXGeneral", "svg": True, "dpi": 50}
    Project(tmp_path, {}, paper={"scale": 0.02}, style=style).run("paper_figures/triangulation.svg")
    picture = (tmp_path / "paper_figures" / "triangulation.svg").read_text()
    assert "STIXGeneral" in picture and "DejaVuSans-61" not in picture  # the letter a
    assert FIGURES["triangulation"].caption in (tmp_path / "paper_figures" / "triangulation.txt").read_text()
