"""What the painters share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ._ressort import Camera, Scene, World

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._results import DrawLayer
    from ._types import Floats, Point

#: A disc is never painted smaller than this many pixels in radius.
LEAST_RADIUS = 0.75
#: The longest barb of an arrow, in pixels.
LONGEST_BARB = 7.0


def camera_for(world: World, size: Point) -> Camera:
    """A camera that has the world the right way up."""
    return Camera(size, y_up=world.up[1] > 0)


def extent(world: World) -> tuple[float, float, float, float]:
    """A box that holds all that there is to see."""
    if isinstance(world, Scene):
        return world.extent
    corners = [np.zeros((0, 2))]
    for layer in world.draw_list():
        places, radii = layer.discs[:, :2], layer.discs[:, 2:]
        corners += [
            layer.boxes[:, :2],
            layer.boxes[:, :2] + layer.boxes[:, 2:],
            layer.polygon_points,
        ]
        corners += [places - radii, places + radii, layer.lines.reshape(-1, 2)]
    points = np.concatenate(corners)
    if len(points) == 0:
        return (0, 0, 1, 1)
    least, size = points.min(axis=0), np.ptp(points, axis=0)
    margin = 0.03 * size.max() or 1.0
    x, y, width, height = np.concatenate([least - margin, size + 2 * margin]).tolist()
    return (x, y, width, height)


def strokes(layer: DrawLayer) -> tuple[Floats, NDArray[np.uint8]]:
    """A layer's lines, with three more for each arrow, and their colours."""
    if len(layer.arrows) == 0:
        return layer.lines, layer.line_colors
    heads = layer.arrows[:, 2:]
    back = (layer.arrows[:, :2] - heads) / 3
    back *= LONGEST_BARB / np.maximum(np.hypot(back[:, :1], back[:, 1:]), LONGEST_BARB)
    aside = back[:, ::-1] * (-0.5, 0.5)
    barbs = [np.hstack([heads + back + side, heads]) for side in (aside, -aside)]
    lines = np.concatenate([layer.lines, layer.arrows, *barbs])
    return lines, np.concatenate([layer.line_colors, *[layer.arrow_colors] * 3])
