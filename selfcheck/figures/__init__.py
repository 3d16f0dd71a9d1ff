"""Records the contents of a matplotlib figure when it is saved.

Nothing here imports matplotlib before the student's code does.
"""

import inspect
import io
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from selfcheck.drawing import Drawing
from selfcheck.execution.runtime_patches import Patch, do_nothing, patch_attributes

if TYPE_CHECKING:
    from selfcheck.figures.raster import Raster

MAX_DRAWINGS = 10
# Past these limits, the preview is the raster that the checks read, which may have only 72 dots per inch.
MAX_REDRAWS, MAX_REDRAW_SECONDS = 2, 1.0
_FORMAT_OPTIONS = {"format", "dpi", "backend", "metadata", "pil_kwargs"}  # of savefig


class Recorder:
    """Records each figure that is drawn inside `record_figures`, and prevents windows from opening.

    A figure is rasterized once for the checks. A PDF or SVG file is written with a blank page, since it is
    never read. The first MAX_REDRAWS rasters have no ticks, which would double their cost: the checks get
    the ticks from the axes' formatters, and the preview is drawn anew.
    """

    def __init__(self) -> None:
        self.drawings: list[Drawing] = []
        self.draws_preview = False  # draw each saved figure again, at the resolution of a screen
        self.records_unsaved = False  # also record a figure when it is shown
        self._raster: Raster | None = None  # of the last figure
        self._is_drawing_preview = False
        self._filename: str | None = None  # None unless a figure is being saved
        self._patches: dict[str, list[Patch]] = {}  # by the module that they need

    @contextmanager
    def record_figures(self) -> Iterator[None]:
        def get_patches(name: str) -> list[Patch]:
            if name not in self._patches:
                self._patches[name] = factories[name](sys.modules[name])
            return self._patches[name]

        factories: dict[str, Callable[[Any], list[Patch]]] = {
            "matplotlib": lambda matplotlib: [(matplotlib, "use", do_nothing)],
            "matplotlib.pyplot": self._create_pyplot_patches,
            "matplotlib.figure": self._create_figure_patches,
        }
        finder = _PostImportFinder(
            factories, lambda name: stack.enter_context(patch_attributes(get_patches(name)))
        )
        patches = [patch for name in factories if name in sys.modules for patch in get_patches(name)]
        with patch_attributes([*patches, (sys, "meta_path", [finder, *sys.meta_path])]), ExitStack() as stack:
            yield

    def reset(self) -> None:
        self.drawings, self._raster = [], None
        self._is_drawing_preview = False  # a timeout may have interrupted it
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def record_unsaved(self, result: Any = None) -> None:
        """Record the open figures, and then the figure of `result` if that is a Figure or belongs to one."""
        pyplot = sys.modules.get("matplotlib.pyplot")
        figures = list(map(pyplot.figure, pyplot.get_fignums())) if pyplot else []
        if (module := sys.modules.get("matplotlib.artist")) and isinstance(result, module.Artist):
            figures.append(result.figure)
        for figure in list(dict.fromkeys(reversed(figures)))[:MAX_DRAWINGS][::-1]:
            if figure.axes:
                figure.savefig(io.BytesIO(), format="raw")

    def render_preview(self) -> str:
        """Return the last figure as a small base64 PNG, or "" on failure, which must not affect the score."""
        with suppress(Exception):
            return self._raster.render_preview() if self._raster else ""
        return ""

    def _create_pyplot_patches(self, pyplot: Any) -> list[Patch]:
        def show(*_: Any, block: bool | None = None) -> None:  # no method: matplotlib sets its signature
            if block is not False and not pyplot.isinteractive():
                if self.records_unsaved:
                    self.record_unsaved()
                pyplot.close("all")  # as when the user closes the window

        return [(pyplot, "show", show)]

    def _create_figure_patches(self, module: Any) -> list[Patch]:
        from matplotlib.backend_bases import FigureCanvasBase

        from selfcheck.figures.panels import read_drawing
        from selfcheck.figures.raster import NO_TICKS, Raster

        real_draw, real_print = module.Figure.draw, FigureCanvasBase.print_figure

        def draw(figure: Any, renderer: Any) -> None:
            is_dry_run = not inspect.ismethod(renderer.draw_path)  # matplotlib replaces it for one
            if is_dry_run and self._filename is None:
                real_draw(figure, renderer)
            elif is_dry_run:  # before saving, only the layout is needed
                if figure.axes and (engine := figure.get_layout_engine()):
                    with suppress(ValueError):  # as in Figure.draw
                        engine.execute(figure)
            elif self._is_drawing_preview:
                real_draw(figure, renderer)
                self._raster = Raster(figure, renderer)
            else:
                self._raster = Raster(figure, renderer)
                self._raster.draw(real_draw)
                drawing = read_drawing(self._filename or "", self._raster)
                self.drawings = [*self.drawings[1 - MAX_DRAWINGS :], drawing]

        def print_figure(canvas: Any, filename: Any, *args: Any, **options: Any) -> Any:
            self._filename = PurePath(filename).name if isinstance(filename, str | PurePath) else ""
            start, may_redraw = time.process_time(), len(self.drawings) < MAX_REDRAWS
            try:
                with patch_attributes(NO_TICKS if may_redraw else []):
                    result = real_print(canvas, filename, *args, **options)
                is_quick = time.process_time() - start < MAX_REDRAW_SECONDS
                if self.draws_preview and self._raster and may_redraw and is_quick:
                    draw_preview(canvas, self._raster, options)
                return result
            finally:
                self._filename = None

        def draw_preview(canvas: Any, raster: Raster, options: dict[str, Any]) -> None:
            """Draw the figure at once, since the student's code may change it after saving it."""
            options = {key: value for key, value in options.items() if key not in _FORMAT_OPTIONS}
            self._is_drawing_preview = True
            with suppress(Exception):  # the preview must not affect the score
                real_print(canvas, io.BytesIO(), format="raw", dpi=raster.preview_dpi, **options)
            self._is_drawing_preview = False

        return [
            (module.Figure, "draw", draw),
            (FigureCanvasBase, "print_figure", print_figure),
            (FigureCanvasBase, "draw_idle", do_nothing),  # there is no window to refresh
        ]


class _PostImportFinder:
    """A finder that calls `callback` with the name of each module in `names`, right after its import."""

    def __init__(self, names: Collection[str], callback: Callable[[str], object]) -> None:
        self._names, self._callback = names, callback

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self._names else None
        if spec and spec.loader:
            real_exec = spec.loader.exec_module

            def exec_with_callback(module: Any) -> None:
                real_exec(module)
                self._callback(name)

            spec.loader.exec_module = exec_with_callback  # type: ignore[method-assign]
        return spec
