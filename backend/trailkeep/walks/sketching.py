"""Lays out a path and its stations for a drawing that needs neither script nor tiles. North is up."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from math import cos, floor, log10, radians

from msgspec import Struct

from trailkeep.walks.shapes import Pin
from trailkeep.walks.thinning import Line, thinned
from trailkeep_core.geometry import EARTH_RADIUS_M, Position

WIDTH, HEIGHT, MARGIN = 640, 480, 56
POINTS = 600
_LEAST_METRES = 150


class Sketch(Struct, frozen=True):
    lines: list[str]  # The points of each polyline.
    marks: list[tuple[Pin, int, int]]
    scale_m: int
    scale_width: int


def sketch(path: list[Line], pins: Sequence[Pin], *, whole_path: bool = True) -> Sketch | None:
    """It is fitted around the pins, and the whole path unless that is left to run out of the frame."""
    placed = [(pin, pin.position) for pin in pins if pin.position]
    framed = [position for _, position in placed] + [point for line in path if whole_path for point in line]
    if not framed:
        return None
    project, per_metre = _projection(framed)
    lines = [part for line in path for part in _in_frame([project(point) for point in line])]
    # Of pins on one spot, only one could be seen.
    spots = {(round(x), round(y)): pin for pin, position in reversed(placed) for x, y in [project(position)]}
    longest = WIDTH / 5 / per_metre
    power = 10 ** floor(log10(longest))
    scale_m = max(step * power for step in (1, 2, 5) if step * power <= longest)
    return Sketch(
        [" ".join(f"{x:.0f},{y:.0f}" for x, y in line) for line in thinned(lines, POINTS)],
        [(pin, x, y) for (x, y), pin in reversed(spots.items())],
        scale_m,
        round(scale_m * per_metre),
    )


def _projection(framed: list[Position]) -> tuple[Callable[[Position], Position], float]:
    first, latitudes = framed[0][0], [lat for _, lat in framed]
    metres = radians(EARTH_RADIUS_M)
    narrowing = cos(radians(min(latitudes) + max(latitudes)) / 2)

    def flat(position: Position) -> Position:
        eastwards = (position[0] - first + 180) % 360 - 180  # Also across the date line.
        return eastwards * metres * narrowing, -position[1] * metres

    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*map(flat, framed), strict=True))
    per_metre = min(
        (WIDTH - 2 * MARGIN) / max(right - left, _LEAST_METRES),
        (HEIGHT - 2 * MARGIN) / max(bottom - top, _LEAST_METRES),
    )

    def project(position: Position) -> Position:
        x, y = flat(position)
        return (
            WIDTH / 2 + (x - (left + right) / 2) * per_metre,
            HEIGHT / 2 + (y - (top + bottom) / 2) * per_metre,
        )

    return project, per_metre


def _in_frame(line: Line) -> Iterator[Line]:
    def may_show(edge: tuple[Position, Position]) -> bool:
        (x1, y1), (x2, y2) = edge
        return max(x1, x2) >= 0 and min(x1, x2) <= WIDTH and max(y1, y2) >= 0 and min(y1, y2) <= HEIGHT

    for shows, run in groupby(pairwise(line), may_show):
        if shows:
            edges = list(run)
            yield [edges[0][0], *(end for _, end in edges)]
