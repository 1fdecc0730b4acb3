"""The draw list on a pygame surface."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pygame

from .._painting import LEAST_RADIUS, strokes
from .._ressort import BACKGROUND, Camera, World

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from .._ressort import FieldMap, Trail
    from .._results import DrawLayer
    from .._types import Floats

#: Discs of up to this radius are stamped from smooth pictures, which is also the fastest way.
LARGEST_STAMP = 48
#: Tiles often meet at exactly half a pixel, where rounding errors would open a seam.
ROUNDING = 0.5137
#: pygame keeps coordinates in C integers, and walks every row of a shape, seen or not.
FARTHEST = 30_000
OPAQUE = 255


def draw(
    screen: pygame.Surface,
    world: World,
    camera: Camera | None = None,
    *,
    background: pygame.Color | str | tuple[int, ...] | None = BACKGROUND,
    marks: Iterable[Trail | FieldMap] = (),
) -> None:
    """Paints the world as the camera sees it. With no camera, its units are the screen's pixels.

    With `background=None` it paints over what is there. `marks` are trails and field maps.
    """
    if camera is None:
        width, height = screen.get_size()
        camera = Camera((width, height), centre=(width / 2, height / 2))
    layers = world.draw_list(camera, marks)
    if background is not None:
        screen.fill(background)
    for layer in layers:
        _boxes(screen, layer)
        _polygons(screen, layer)
        _discs(screen, layer)
        _lines(screen, layer)


def _pixels(coordinates: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.int32]]:
    return np.floor(coordinates + ROUNDING).clip(-FARTHEST, FARTHEST).astype(np.int32)


def _through_glass(
    screen: pygame.Surface, area: pygame.Rect, paint: Callable[[pygame.Surface, int, int], object]
) -> None:
    """pygame's shapes do not blend, so a clear one is painted on a pane, given with its corner."""
    area = area.clip(screen.get_clip())
    pane = pygame.Surface(area.size, pygame.SRCALPHA)
    paint(pane, area.x, area.y)
    screen.blit(pane, area)


def _boxes(screen: pygame.Surface, layer: DrawLayer) -> None:
    if len(layer.boxes) == 0:
        return
    least = _pixels(layer.boxes[:, :2])
    most = np.maximum(_pixels(layer.boxes[:, :2] + layer.boxes[:, 2:]), least + 1)
    least, most = least.clip(0, screen.get_size()), most.clip(0, screen.get_size())
    rects = np.hstack([least, most - least]).tolist()
    for rect, color in zip(rects, layer.box_colors.tolist(), strict=True):
        if color[3] == OPAQUE:
            screen.fill(color, rect)
        else:
            pane = pygame.Surface(rect[2:], pygame.SRCALPHA)
            pane.fill(color)
            screen.blit(pane, rect)


def _polygons(screen: pygame.Surface, layer: DrawLayer) -> None:
    if len(layer.polygon_points) == 0:
        return
    # pygame paints the last row and column too, so the far corners are drawn in by a pixel.
    points, starts = _pixels(layer.polygon_points), layer.polygon_starts
    firsts = starts[:-1].clip(0, len(points) - 1)
    most = np.maximum(np.maximum.reduceat(points, firsts) - 1, np.minimum.reduceat(points, firsts))
    corners = np.minimum(points, most.repeat(np.diff(starts), axis=0)).tolist()
    spans = pairwise(starts.tolist())
    for (start, end), color in zip(spans, layer.polygon_colors.tolist(), strict=True):
        if end - start > 2:
            paint = pygame.draw.polygon if color[3] == OPAQUE else _clear_polygon
            paint(screen, color, corners[start:end])


def _clear_polygon(screen: pygame.Surface, color: list[int], corners: list[list[int]]) -> None:
    points = np.array(corners)
    _through_glass(
        screen,
        pygame.Rect(points.min(axis=0).tolist(), (np.ptp(points, axis=0) + 1).tolist()),
        lambda pane, x, y: pygame.draw.polygon(pane, color, (points - (x, y)).tolist()),
    )


@lru_cache(maxsize=1024)
def _stamp(look: int) -> pygame.Surface:
    """The picture of a disc. `look` has its radius in quarter pixels, above its colour."""
    radius, (*shade, alpha) = (look >> 32) / 4, (look & 0xFFFFFFFF).to_bytes(4, "big")
    side = 2 * (int(radius) + 1)
    along = np.arange(side) - (side - 1) / 2
    pixels = np.empty((side, side, 4), np.uint8)
    pixels[..., :3] = shade
    pixels[..., 3] = (radius + 0.5 - np.hypot(along, along[:, None])).clip(0, 1) * alpha
    return pygame.image.frombytes(pixels.tobytes(), (side, side), "RGBA").copy()


def _discs(screen: pygame.Surface, layer: DrawLayer) -> None:
    if len(layer.discs) == 0:
        return
    large = layer.discs[:, 2] > LARGEST_STAMP
    for disc, color in zip(layer.discs[large], layer.disc_colors[large].tolist(), strict=True):
        _large_disc(screen, _pixels(disc).tolist(), color)
    discs, colors = layer.discs[~large], layer.disc_colors[~large]
    quarters = np.rint(4 * np.maximum(discs[:, 2], LEAST_RADIUS)).astype(np.int64)
    looks = quarters << 32 | colors.view(">u4")[:, 0]
    corners = _pixels(discs[:, :2]) - (quarters // 4 + 1)[:, None]
    places = zip(corners[:, 0].tolist(), corners[:, 1].tolist(), strict=True)
    screen.blits(list(zip(map(_stamp, looks.tolist()), places, strict=True)), False)


def _large_disc(screen: pygame.Surface, disc: list[int], color: list[int]) -> None:
    x, y, radius = disc
    _through_glass(
        screen,
        pygame.Rect(x - radius, y - radius, 2 * radius, 2 * radius),
        lambda pane, left, top: pygame.draw.circle(pane, color, (x - left, y - top), radius),
    )


def _lines(screen: pygame.Surface, layer: DrawLayer) -> None:
    ends, colors = strokes(layer)
    if len(ends) == 0:
        return
    width = max(1, round(min(screen.get_size()) / 300))
    points = np.floor(ends).clip(-(2**30), 2**30).astype(np.int32)
    least, most = points.reshape(-1, 2).min(axis=0) - width, points.reshape(-1, 2).max(axis=0)
    least, most = least.clip(0, screen.get_size()), (most + width).clip(0, screen.get_size())

    def paint(pane: pygame.Surface, left: int, top: int) -> None:
        rows = (points - (left, top, left, top)).tolist()
        for (x, y, to_x, to_y), color in zip(rows, colors.tolist(), strict=True):
            pygame.draw.line(pane, color, (x, y), (to_x, to_y), width)

    _through_glass(screen, pygame.Rect(least.tolist(), (most - least).tolist()), paint)
