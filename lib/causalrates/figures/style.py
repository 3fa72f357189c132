"""The shared style, and the few marks that all figures are made of."""

import io
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.style
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from causalrates.errors import InputError, suggestion
from causalrates.storage.spreadsheets import as_csv

WIDTH = 7.0  # inches: two columns of a journal
MARKERS = "osD^vP<>"
GUIDE: dict[str, Any] = {"color": "0.45", "linewidth": 0.7, "linestyle": ":", "zorder": 0}
Drawing = tuple[Figure, pd.DataFrame]


def styled(settings: Mapping[str, Any]) -> Any:
    return matplotlib.style.context(["default", Path(__file__).with_name("journal.mplstyle"), dict(settings)])


def _plain_short_logs(axes: Axes) -> None:
    """Over a decade or two, Matplotlib's labels such as 3×10⁻² run into each other."""
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        if axis.get_scale() == "log" and high / low < 100:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(FormatStrFormatter("%g"))
            axis.set_minor_formatter(NullFormatter())


def _font_settings(family: str) -> dict[str, Any]:
    """For text and for mathematics. DejaVu supplies the arrows and Greek letters that a family may lack."""
    installed = sorted(fontManager.get_font_names())
    if family not in installed:
        raise InputError(f"style.font: the font {family!r} is not installed. {suggestion(family, installed)}")
    faces = {"rm": "", "it": ":italic", "bf": ":bold", "cal": ":italic"}
    name = family.replace("-", r"\-")  # in a pattern, a hyphen starts the size
    mathematics = {f"mathtext.{face}": name + variant for face, variant in faces.items()}
    return {"font.family": [family, "DejaVu Sans"], "mathtext.fontset": "custom"} | mathematics


def settings_of(style: Mapping[str, Any]) -> dict[str, Any]:
    """Matplotlib's settings for the config's `style`."""
    settings = {"font.size": style["font_size"], "figure.figsize": (style.get("width", WIDTH), 1)}
    return settings | (_font_settings(style["font"]) if "font" in style else {})


class Rendered(NamedTuple):
    pdf: bytes
    png: bytes
    numbers: str
    svg: bytes | None

    def files(self, pdf: Path, png: Path, numbers: Path) -> dict[Path, bytes | str]:
        """The SVG, if there is one, goes beside the PDF."""
        files: dict[Path, bytes | str] = {pdf: self.pdf, png: self.png, numbers: self.numbers}
        return files | ({pdf.with_suffix(".svg"): self.svg} if self.svg else {})


def _saved(figure: Figure, form: str, **options: Any) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=form, **options)
    return file.getvalue()


def render(draw: Callable[[], Drawing], style: Mapping[str, Any]) -> Rendered:
    """No date is written, so equal results give equal files."""
    with styled(settings_of(style)):
        figure, numbers = draw()
        for axes in figure.axes:
            _plain_short_logs(axes)
        png = _saved(figure, "png", dpi=style["dpi"])
        figure.set_layout_engine("none")  # the layout is settled, and solving it is half the work
        pdf = _saved(figure, "pdf", dpi=300, metadata={"CreationDate": None})
        svg = _saved(figure, "svg", dpi=300, metadata={"Date": None}) if style.get("svg") else None
    return Rendered(pdf, png, as_csv(numbers), svg)


def panels(
    columns: int, rows: int = 1, height: float = 2.6, width: float = WIDTH, **options: Any
) -> tuple[Figure, list[Any]]:
    """A fixed grid. `width` is what it has at the default `style.width`, and follows that in proportion."""
    figure = Figure(figsize=(width * rcParams["figure.figsize"][0] / WIDTH, height))
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def title(axes: Axes, index: int, text: str) -> None:
    axes.set_title(rf"$\bf{{{chr(97 + index)}}}$  {text}")


def literal(text: str) -> str:
    """Users' text, safe from being read as mathematics or as a hidden label."""
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def power_of_ten(value: float) -> str:
    mantissa, exponent = f"{value:e}".split("e")
    return f"10^{{{int(exponent)}}}" if float(mantissa) == 1 and value > 100 else f"{value:g}"


def points(
    axes: Axes, x: Any, y: Any, series: int, errors: Any = None, label: str | None = None, **options: Any
) -> None:
    """Simulation. A series has its own colour and its own symbol."""
    look: dict[str, Any] = {"color": f"C{series}", "marker": MARKERS[series % len(MARKERS)], "markerfacecolor": "white"}
    look["linestyle"] = "none"
    axes.errorbar(x, y, errors, elinewidth=0.7, label=label, **look | options)


def band(axes: Axes, x: Any, lower: Any, upper: Any, series: int, opacity: float = 0.18) -> None:
    axes.fill_between(x, lower, upper, color=f"C{series}", alpha=opacity)


def theory_over_simulation(axes: Axes, rates: pd.DataFrame, x: str, series: int, label: str) -> None:
    axes.plot(rates[x], rates["theory"], color=f"C{series}", zorder=3)
    points(axes, rates[x], rates["estimate"], series, 1.96 * rates["std_error"], label)
