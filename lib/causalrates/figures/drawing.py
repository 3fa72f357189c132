"""A figure as a list of marks. It is written as SVG without Matplotlib, whose import would slow a small run."""

import html
import re
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from causalrates.errors import InputError
from causalrates.storage.atomic import whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct under colour blindness.
BLUE, VERMILION, YELLOW = "#0072B2", "#D55E00", "#FBE7B2"
INK, GREY, FAINT, WHITE = "#1b1f23", "#6a7178", "#dde1e4", "#ffffff"
SIZE = 12  # of text, in pixels: 9 points
LONGEST_LABEL = 24
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def shortened(name: str, most: int = LONGEST_LABEL) -> str:
    """Long names often differ only at the end, so the middle goes.

    >>> shortened("concentration of glucose at 10 min", 16)
    'concentr… 10 min'
    """
    return name if len(name) <= most else f"{name[: most // 2]}…{name[most // 2 + 1 - most :]}"


def text_width(text: str, size: float = SIZE) -> float:
    """In pixels, erring on the wide side, since the reader's font is not known."""

    def of_letter(letter: str) -> float:
        if letter in "mwMW@%…→" or unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.34 if letter in "ijlftr.,:;'|/() " else 0.72 if letter.isupper() else 0.61

    return size * sum(map(of_letter, text))


def _escaped(text: str) -> str:
    return html.escape(_NOT_IN_XML.sub(" ", text))


def _tip(text: str) -> str:
    return f"<title>{_escaped(text)}</title>" if text else ""


@dataclass(frozen=True)
class Shape:
    """`steps` are an SVG path's M, L, C and Z, in absolute coordinates."""

    steps: str
    stroke: str = "none"
    fill: str = "none"
    width: float = 1.0
    dashed: bool = False
    tip: str = ""

    def svg(self) -> str:
        line = f' stroke="{self.stroke}" stroke-width="{self.width:g}"' * (self.stroke != "none")
        line += ' stroke-dasharray="4 3"' * self.dashed
        return f'<path d="{self.steps}" fill="{self.fill}"{line}>{_tip(self.tip)}</path>'


@dataclass(frozen=True)
class Dots:
    xs: np.ndarray
    ys: np.ndarray
    colour: str
    diameter: float = 3.0
    opacity: float = 1.0

    def svg(self) -> str:
        steps = "".join(f"M{x:.1f},{y:.1f}h0" for x, y in zip(self.xs.tolist(), self.ys.tolist(), strict=True))
        look = f'stroke="{self.colour}" stroke-width="{self.diameter:g}" stroke-opacity="{self.opacity:g}"'
        return f'<path d="{steps}" {look} stroke-linecap="round"/>'


@dataclass(frozen=True)
class Text:
    """Centred on `y`, or on `x` if it runs `upwards`."""

    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    size: float = SIZE
    colour: str = INK
    upwards: bool = False
    bold: bool = False
    tip: str = ""

    def svg(self) -> str:
        look = f' text-anchor="{self.anchor}"' * (self.anchor != "start") + ' font-weight="bold"' * self.bold
        look += f' transform="rotate(-90 {self.x:.1f} {self.y:.1f})"' * self.upwards
        place = f'x="{self.x:.1f}" y="{self.y + 0.35 * self.size:.1f}" font-size="{self.size:g}" fill="{self.colour}"'
        return f"<text {place}{look}>{_tip(self.tip)}{_escaped(self.text)}</text>"


Mark = Shape | Dots | Text


def line(*points: tuple[float, float]) -> str:
    """The steps through these points.

    >>> line((0, 0), (1, 2.26))
    'M0,0L1,2.3'
    """
    return "M" + "L".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)


def rectangle(x: float, y: float, width: float, height: float) -> str:
    return line((x, y), (x + width, y), (x + width, y + height), (x, y + height)) + "Z"


def dot(x: float, y: float, colour: str, diameter: float) -> Dots:
    return Dots(np.array([x]), np.array([y]), colour, diameter)


@dataclass(repr=False)
class Drawing:
    """A figure, as `plot()` returns it. A notebook shows it as it is.

    Attributes:
        title, caption: words for it, which are not drawn.
        width, height: in pixels, of which 96 make an inch.
        marks: its shapes, dots and text, with y running downwards.

    >>> Drawing("Empty", 96, 48).to_matplotlib().get_size_inches().tolist()
    [1.0, 0.5]
    """

    title: str
    width: float
    height: float
    marks: list[Mark] = field(default_factory=list)
    caption: str = ""

    def __repr__(self) -> str:
        return f"Drawing: {self.title}. `savefig(path)` writes it as SVG, PDF or PNG."

    def add(self, *marks: Mark) -> None:
        self.marks += marks

    def captioned(self, *sentences: str) -> "Drawing":
        return replace(self, caption=" ".join(filter(None, sentences)))

    def element(self, attributes: str = "") -> str:
        """The `svg` element, for a page."""
        width, height = int(np.ceil(self.width)), int(np.ceil(self.height))
        size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        opening = f'<svg {attributes} role="img" aria-label="{_escaped(self.title)}" {size}'
        marks = "\n".join(mark.svg() for mark in [Shape(rectangle(0, 0, width, height), fill=WHITE), *self.marks])
        return f'{opening} font-family="Helvetica, Arial, sans-serif">\n{marks}\n</svg>'

    @property
    def svg(self) -> str:
        """The text of an SVG file."""
        return self.element('xmlns="http://www.w3.org/2000/svg"') + "\n"

    def _repr_svg_(self) -> str:
        return self.svg

    def to_matplotlib(self) -> "Figure":
        """The same marks as a Matplotlib figure, whose one pair of axes counts in pixels."""
        from causalrates.figures.painting import painted

        return painted(self)

    def savefig(self, path: str | Path, dpi: float = 300) -> None:
        """Write the figure.

        Args:
            path: whose ending gives the format, such as .svg, .pdf, .eps or .png.
            dpi: for formats that have pixels.
        """
        path = Path(path)
        if not path.suffix:
            raise InputError(f"{path} needs an ending that gives the format, such as .svg, .pdf or .png.")
        with whole(path) as partial:
            if path.suffix.lower() == ".svg":
                partial.write_text(self.svg, encoding="utf-8")
            else:
                from causalrates.figures.painting import save

                save(self, partial, path.suffix[1:].lower(), dpi)
