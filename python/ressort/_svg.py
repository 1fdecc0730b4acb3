"""The draw list as SVG."""

from __future__ import annotations

from itertools import groupby, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING

from ._painting import LEAST_RADIUS, camera_for, extent, strokes
from ._ressort import BACKGROUND

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    import numpy as np
    from numpy.typing import NDArray

    from ._ressort import Camera, FieldMap, Trail, World
    from ._results import DrawLayer

#: The most pixels across and down, when no camera is given.
_LARGEST = (640, 480)


def to_svg(
    world: World, camera: Camera | None = None, marks: Iterable[Trail | FieldMap] = ()
) -> str:
    """A picture of what a camera sees, or of the whole world, as the text of an SVG file.

    >>> world = rs.World()
    >>> ball = world.add_particle((0, 0), color="#ff0000")
    >>> 'fill="#ff0000"' in rs.to_svg(world)
    True
    """
    if camera is None:
        area = extent(world)
        zoom = min(most / side for most, side in zip(_LARGEST, area[2:], strict=True))
        camera = camera_for(world, [max(round(side * zoom), 32) for side in area[2:]])
        camera.fit(area)
    width, height = camera.size
    size = f'width="{width:g}" height="{height:g}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:g} {height:g}">',
        f"<rect {size} fill={_color(bytes(BACKGROUND))}/>",
    ]
    for layer in world.draw_list(camera, marks):
        parts += _layer(layer)
    return "\n".join([*parts, "</svg>"])


def _layer(layer: DrawLayer) -> Iterator[str]:
    boxes = (f"M{x:.2f} {y:.2f}h{w:.2f}v{h:.2f}h{-w:.2f}z" for x, y, w, h in layer.boxes.tolist())
    yield from _paths(boxes, layer.box_colors, 'shape-rendering="crispEdges" fill')
    points = [f"{x:.1f},{y:.1f}" for x, y in layer.polygon_points.tolist()]
    spans = pairwise(layer.polygon_starts.tolist())
    for (start, end), color in zip(spans, map(bytes, layer.polygon_colors), strict=True):
        yield f'<polygon points="{" ".join(points[start:end])}" fill={_color(color)}/>'
    discs = (_disc(x, y, max(radius, LEAST_RADIUS)) for x, y, radius in layer.discs.tolist())
    yield from _paths(discs, layer.disc_colors, "fill")
    ends, colors = strokes(layer)
    lines = ("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*line) for line in ends.tolist())
    yield from _paths(lines, colors, 'stroke-width="1.5" stroke-linecap="round" stroke')


def _color(color: bytes) -> str:
    """Not every viewer reads an alpha within a colour."""
    opacity = "" if color[3] == 255 else f' opacity="{color[3] / 255:.2f}"'
    return f'"#{color[:3].hex()}"{opacity}'


def _disc(x: float, y: float, radius: float) -> str:
    arc = f"a{radius:.2f} {radius:.2f} 0 1 0 "
    return f"M{x - radius:.1f} {y:.1f}{arc}{2 * radius:.2f} 0{arc}{-2 * radius:.2f} 0"


def _paths(shapes: Iterable[str], colors: NDArray[np.uint8], paint: str) -> Iterator[str]:
    """One path for each colour, since a browser is slow with an element for each shape."""
    by_color = sorted(zip(map(bytes, colors), shapes, strict=True), key=itemgetter(0))
    for color, alike in groupby(by_color, key=itemgetter(0)):
        yield f'<path {paint}={_color(color)} d="{"".join(shape for _, shape in alike)}"/>'
