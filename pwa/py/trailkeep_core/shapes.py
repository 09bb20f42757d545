"""The place of a contribution: a GeoJSON point, line or area."""

from itertools import groupby, pairwise
from typing import TypeAlias

from msgspec import Struct

from trailkeep_core.geometry import Vertex, distance_m, on_earth, rounded
from trailkeep_core.problems import Problem

MOST_POINTS = 200
MOST_KILOMETRES = 100  # From one corner of the box around a shape to the other.

_Corner: TypeAlias = tuple[int, int]
_Edge: TypeAlias = tuple[_Corner, _Corner]


class Point(Struct, frozen=True, tag=True):
    coordinates: Vertex


class LineString(Struct, frozen=True, tag=True):
    coordinates: list[Vertex]


class Polygon(Struct, frozen=True, tag=True):
    coordinates: list[list[Vertex]]  # One ring, which ends where it begins.


Shape: TypeAlias = Point | LineString | Polygon


def checked_shape(shape: Shape) -> Shape:
    """Rounded, without heights and repeated points. A ring runs counterclockwise, as RFC 7946 asks."""
    if isinstance(shape, Point):
        return Point(_position(shape.coordinates))
    if isinstance(shape, LineString):
        line = _positions(shape.coordinates, MOST_POINTS)
        if len(line) < 2:
            raise Problem("line_too_short")
        return LineString(line)
    if len(shape.coordinates) > 1:
        raise Problem("area_has_holes")
    ring = _positions(shape.coordinates[0] if shape.coordinates else [], MOST_POINTS + 1)
    if len(set(ring)) < 3:
        raise Problem("area_too_few_corners")
    if ring[0] != ring[-1]:
        raise Problem("area_open")
    # In whole numbers, so that "on the line" is exact.
    edges = list(pairwise((round(lon * 1e7), round(lat * 1e7)) for lon, lat in ring))
    _refuse_crossings(edges)
    turning = sum(_side((0, 0), *edge) for edge in edges)
    if not turning:
        raise Problem("area_too_few_corners")
    return Polygon([ring if turning > 0 else ring[::-1]])


def vertices(shape: Shape) -> list[Vertex]:
    if isinstance(shape, Point):
        return [shape.coordinates]
    return shape.coordinates if isinstance(shape, LineString) else shape.coordinates[0]


def centre(shape: Shape) -> Vertex:
    """Of the box around it."""
    (west, south), (east, north) = _box(vertices(shape))
    return rounded(((west + east) / 2, (south + north) / 2))


def _position(vertex: Vertex) -> Vertex:
    if len(vertex) not in (2, 3) or not on_earth(vertex[0], vertex[1]):
        raise Problem("position_invalid", value=str(list(vertex[:4])))
    return rounded((vertex[0], vertex[1]))


def _positions(given: list[Vertex], most: int) -> list[Vertex]:
    if len(given) > most:
        raise Problem("shape_too_many_points", limit=MOST_POINTS)
    positions = [position for position, _ in groupby(map(_position, given))]
    if positions:
        least, greatest = _box(positions)
        # One that steps over the 180th meridian would be drawn around the whole earth.
        if greatest[0] - least[0] > 180 or distance_m(least, greatest) > MOST_KILOMETRES * 1000:
            raise Problem("shape_too_large", limit_km=MOST_KILOMETRES)
    return positions


def _box(positions: list[Vertex]) -> tuple[Vertex, Vertex]:
    lons, lats = zip(*positions, strict=True)
    return (min(lons), min(lats)), (max(lons), max(lats))


def _refuse_crossings(edges: list[_Edge]) -> None:
    for index, edge in enumerate(edges):
        # Neighbours share a corner, and the last edge is a neighbour of the first.
        if any(_meet(edge, other) for other in edges[index + 2 : None if index else -1]):
            raise Problem("area_crosses_itself")


def _meet(one: _Edge, other: _Edge) -> bool:
    (a, b), (c, d) = one, other
    if _side(a, b, c) * _side(a, b, d) > 0 or _side(c, d, a) * _side(c, d, b) > 0:
        return False
    return min(one) <= max(other) and min(other) <= max(one)  # Decides for two edges on one line.


def _side(a: _Corner, b: _Corner, c: _Corner) -> int:
    """Above 0 if c lies left of the line from a to b, and 0 if it lies on it."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
