"""Saving figures as PNG, TIFF, SVG and PDF."""

from collections.abc import Sequence
from pathlib import Path

from leafwise.errors import InputError
from leafwise.figures.layout import lay_out
from leafwise.figures.marks import POINTS_PER_MM, Drawing, Figure
from leafwise.files import replacing
from leafwise.parallel import run_tasks
from leafwise.progress import SILENT, Progress
from leafwise.project.state import Project
from leafwise.tabular import save_grids

FORMATS = ("png", "tiff", "svg", "pdf")
WIDTHS_MM = (40, 1000)
RESOLUTIONS = (30, 1200)
_MOST_PIXELS = 120e6


def page_size(figure: Figure, width_mm: float | None = None, titled: bool = True) -> tuple[float, float]:
    """Return the width and height in millimetres. A tree that could not be read is wider than asked."""
    page = _page(figure, width_mm, titled)
    return page.width / POINTS_PER_MM, page.height / POINTS_PER_MM


def render(
    figure: Figure | Sequence[Figure],
    format: str = "png",
    width_mm: float | None = None,
    dpi: float = 300,
    titled: bool = True,
) -> bytes:
    """Return the content of a file. Several figures make the pages of one PDF."""
    from leafwise.figures.painter import paint

    if format not in FORMATS:
        raise InputError(f"Figures cannot be saved as “{format}”. Choose PNG, TIFF, SVG or PDF.")
    if not RESOLUTIONS[0] <= dpi <= RESOLUTIONS[1]:
        raise InputError(f"The resolution must lie between {RESOLUTIONS[0]} and {RESOLUTIONS[1]} dpi.")
    pages = [_page(each, width_mm, titled) for each in _several(figure)]
    if format in ("png", "tiff") and pages[0].width * pages[0].height * (dpi / 72) ** 2 > _MOST_PIXELS:
        raise InputError("The picture would be too large. Choose a lower resolution or width, or SVG or PDF.")
    return paint(pages, format, dpi)


def _file_names(path: str | Path, pages: int) -> list[Path]:
    """Return the files that `save_figure` writes: one PDF, or else name, name-2, name-3…"""
    path = Path(path)
    more = range(2, 2 if _format_of(path) == "pdf" else pages + 1)
    return [path, *(path.with_stem(f"{path.stem}-{page}") for page in more)]


def save_figure(
    figure: Figure | Sequence[Figure],
    path: str | Path,
    width_mm: float | None = None,
    dpi: float = 300,
    progress: Progress = SILENT,
) -> list[Path]:
    """Save a figure, or the pages of a tree, in the format that the name ends in. Return the files."""
    figures, format = _several(figure), _format_of(Path(path))
    paths = _file_names(path, len(figures))
    tasks = [(each, format, width_mm, dpi) for each in ([figures] if format == "pdf" else figures)]
    contents = list(run_tasks(render, tasks, progress, "Drawing the figure"))
    for target, content in zip(paths, contents, strict=True):
        with replacing(target) as draft:
            draft.write_bytes(content)
    return paths


def export_all(
    project: Project, folder: str | Path, format: str = "png", dpi: float = 300, progress: Progress = SILENT
) -> list[Path]:
    """Write every figure into a folder, each with a workbook of its numbers. Return the files."""
    from leafwise.figures.catalogue import all_figures

    folder = Path(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {folder.name}: {error.strerror}. Choose another."
        ) from error
    tasks = []
    for stem, figure in all_figures(project):
        progress.report(0, "Gathering the figures")
        tasks.append((figure, folder / f"{stem}.{format}", dpi))
    return [path for paths in run_tasks(_export, tasks, progress, "Saving the figures") for path in paths]


def _export(figure: Figure, path: Path, dpi: float) -> list[Path]:
    paths = save_figure(figure, path, dpi=dpi)
    if figure.numbers is not None:
        paths.append(path.with_suffix(".xlsx"))
        save_grids([figure.numbers], paths[-1])
    return paths


def _several(figure: Figure | Sequence[Figure]) -> Sequence[Figure]:
    return [figure] if isinstance(figure, Figure) else figure


def _page(figure: Figure, width_mm: float | None, titled: bool) -> Drawing:
    if width_mm is not None and not WIDTHS_MM[0] <= width_mm <= WIDTHS_MM[1]:
        raise InputError(f"The width must lie between {WIDTHS_MM[0]} and {WIDTHS_MM[1]} mm.")
    return lay_out(figure, (width_mm or figure.width_mm) * POINTS_PER_MM, titled=titled)


def _format_of(path: Path) -> str:
    format = {"tif": "tiff"}.get(suffix := path.suffix.lower()[1:], suffix)
    if format not in FORMATS:
        raise InputError(f"Cannot save a figure as {path.name}. End the name in .png, .tiff, .svg or .pdf.")
    return format
