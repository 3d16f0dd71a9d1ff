"""Rasterizes a figure to determine which of its texts and marks are visible."""

import base64
import functools
import io
import math
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.text import Text
from PIL import Image

from selfcheck.execution.runtime_patches import Patch, patch_attributes

MAX_PIXELS = 2500  # per dimension; a larger figure is cropped to its lower left corner
PREVIEW_PIXELS, MAX_PREVIEW_PIXELS, MAX_PREVIEW_BYTES = 1100, 1400, 350_000
MIN_FONT_SIZE = 2.5  # points
MIN_CONTRAST = 0.07  # in some colour channel, from 0 to 1
SAMPLE_RADIUS = 12  # points sampled around a data point, enough to include its marker's edge
NO_TICKS: list[Patch] = [(Axis, name, lambda *_, **__: []) for name in ("get_major_ticks", "get_minor_ticks")]


@functools.lru_cache(2)
def _get_renderer(width: int, height: int, dpi: float) -> RendererAgg:
    """Return a shared renderer, since matplotlib caches the size of each text per renderer."""
    return RendererAgg(width, height, dpi)


class Raster:
    def __init__(self, figure: Any, renderer: Any) -> None:
        """Use `renderer` if it is a RendererAgg, and otherwise a new RendererAgg."""
        if not isinstance(renderer, RendererAgg):
            width, height = np.clip(figure.bbox.size, 1, MAX_PIXELS).astype(int)
            renderer = _get_renderer(width, height, figure.dpi)
            renderer.clear()
        self.figure, self.renderer = figure, renderer
        self.preview_dpi = figure.dpi * PREVIEW_PIXELS / max(*figure.bbox.size, 1)
        self._pixels = np.asarray(renderer.buffer_rgba())
        self._texts: dict[Any, tuple[Any, np.ndarray]] = {}  # each text's box and its pixels when just drawn

    def draw(self, draw_figure: Any) -> None:
        draw_text = Text.draw

        def draw_and_record(text: Any, renderer: Any) -> None:
            draw_text(text, renderer)
            if text.get_visible() and text.get_text() and renderer is self.renderer:
                box = np.array(Text.get_window_extent(text, renderer).extents)  # without any arrow
                if np.isfinite(box).all():
                    self._texts[text] = box, self._crop(box)

        with patch_attributes([(Text, "draw", draw_and_record)]):
            draw_figure(self.figure, self.renderer)

    def diagnose_text(self, text: Any) -> str:
        """Return the reason that `text` is illegible, or "" if most of it is legible. Texts may overlap."""
        if text not in self._texts:
            return "not drawn"
        box, initial = self._texts[text]
        if text.get_fontsize() < MIN_FONT_SIZE:
            return "too small"
        if _compute_overlap_ratio(box, self.get_clip_extents(text)) < 0.5:
            return "cut off"
        if not initial.size:
            return ""
        colour = to_rgba(text.get_color(), text.get_alpha())
        contrast = abs(initial - colour[:3]).max(axis=2) * colour[3]
        if (contrast > MIN_CONTRAST).mean() < 0.25 and not (text.get_path_effects() and colour[3]):
            return "too faint"
        return "covered" if _is_covered(initial, self._crop(box)) else ""

    def is_visible(self, colours: list[Any], background: Any, points: np.ndarray) -> bool:
        """Return whether RGBA `colours` contrast with `background` and most `points` are not covered."""
        contrasts = (abs(rgba[:, :3] - background).max(axis=1) * rgba[:, 3] for rgba in colours)
        if not any((contrast > MIN_CONTRAST).any() for contrast in contrasts):
            return False
        offsets = np.array([-1, -1, 1, 1]) * SAMPLE_RADIUS * self.figure.dpi / 72
        regions = [self._crop(np.tile(point, 2) + offsets) for point in points[:: len(points) // 5 + 1]]
        is_uniform = [pixels.size and (pixels == pixels[0, 0]).all() for pixels in regions]
        return bool(np.count_nonzero(is_uniform) <= len(is_uniform) / 2)

    def get_clip_extents(self, artist: Any) -> np.ndarray:
        """Return the (left, bottom, right, top) of the region to which `artist` is clipped."""
        boxes = [self.figure.bbox.extents]
        if artist.get_clip_on() and artist.get_clip_box() is not None:
            boxes.append(artist.get_clip_box().extents)
        return np.concatenate([np.max(boxes, axis=0)[:2], np.min(boxes, axis=0)[2:]])

    def render_preview(self) -> str:
        """Return a base64 PNG, downscaled to at most MAX_PREVIEW_PIXELS and MAX_PREVIEW_BYTES."""
        image = Image.fromarray(self._pixels)
        factor = math.ceil(max(image.size) / MAX_PREVIEW_PIXELS)
        while True:
            image.reduce(factor).save(png := io.BytesIO(), "png", compress_level=3)
            if png.tell() <= MAX_PREVIEW_BYTES:
                return base64.b64encode(png.getvalue()).decode()
            factor *= 2

    def _crop(self, box: np.ndarray) -> np.ndarray:
        """Return a copy of the pixels in `box` as RGB from 0 to 1, composited on white."""
        height, width = self._pixels.shape[:2]
        left, bottom, right, top = np.clip(box.round(), 0, [width, height] * 2).astype(int)
        rgba = self._pixels[height - top : height - bottom, left:right] / np.float32(255)
        return np.asarray(1 - (1 - rgba[..., :3]) * rgba[..., 3:])


def _compute_overlap_ratio(box: np.ndarray, clip_box: np.ndarray) -> float:
    overlap = np.minimum(box[2:], clip_box[2:]) - np.maximum(box[:2], clip_box[:2])
    return float(overlap.clip(0).prod() / max((box[2:] - box[:2]).prod(), 1e-9))


def _is_covered(initial: np.ndarray, final: np.ndarray) -> bool:
    """Return whether at least half of a text's length lost nearly all contrast from `initial` to `final`."""
    if np.array_equal(initial, final):
        return False
    axis, is_lost = int(initial.shape[1] > initial.shape[0]), []
    for old, new in zip(np.array_split(initial, 4, axis), np.array_split(final, 4, axis), strict=True):
        if old.size and (deviation := old - old.mean(axis=(0, 1))).std() > 0.01:
            is_lost.append((deviation * new).sum() < 0.12 * (deviation * deviation).sum())
    return sum(is_lost) >= max(len(is_lost), 1) / 2
