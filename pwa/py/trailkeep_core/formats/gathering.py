"""What all readers share."""

import re
from collections import Counter
from math import hypot, isfinite, nan

from msgspec.structs import replace

from trailkeep_core import limits
from trailkeep_core.content import one_line
from trailkeep_core.formats.markup import plain_text
from trailkeep_core.formats.reading import Omission, Order, Point, Reading, Wording
from trailkeep_core.geometry import Path, Vertex
from trailkeep_core.problems import Problem

_MOST_NAMED = 30


class Gathering:
    """A reading under way. It holds the limits, so that every reader stops at the first point past one."""

    def __init__(self) -> None:
        self.title = ""
        self.description = ""
        self.language: str | None = None
        self.translations: dict[str, Wording] = {}
        self.points: list[Point] = []
        self.path: Path = []
        self.left_out: Counter[Omission] = Counter()
        self.unused_fields: dict[str, None] = {}
        self.ours = False  # Trailkeep wrote the file, so what looks like HTML in it is text.
        self._vertices = 0
        self._line_texts: list[tuple[str, str]] = []

    def text(self, description: str) -> str:
        if self.ours:
            return description.strip()
        self.left_out["pictures"] += len(re.findall(r"(?i)<img\s", description))
        self.left_out["links"] += len(re.findall(r"(?i)<a\s", description))
        return plain_text(description)

    def add_point(self, point: Point, place: Vertex | None) -> None:
        check_stations(len(self.points) + 1)
        least, most = limits.RADIUS_METRES
        if point.radius_m is not None and not least <= point.radius_m <= most:
            self.left_out["radii"] += 1
            point = replace(point, radius_m=None)
        if place:
            point = replace(point, position=(place[0], place[1]), height_m=place[2] if place[2:] else None)
        self.points.append(point)

    def expect_vertices(self, count: int) -> None:
        self._vertices += count
        check_vertices(self._vertices)

    def describe_line(self, name: str | None, text: str) -> None:
        """A path has no words of its own. They stand in for the route's, where the file has none."""
        self._line_texts.append((name or "", text))

    def reading(self, order: Order | None = None) -> Reading:
        path = [segment for segment in self._with_fixes() if segment]
        if not (path or self.points or self.ours):
            raise Problem("route_file_empty")
        title = one_line(self.title) or next((name for name, _ in self._line_texts if name), "")
        description = self.description or next((text for _, text in self._line_texts if text), "")
        self.left_out["line_texts"] = sum(
            name not in ("", title) or text not in ("", description) for name, text in self._line_texts
        )
        unused = [one_line(name)[:40] for name in list(self.unused_fields)[:_MOST_NAMED]]
        return Reading(
            title or None,
            description,
            self.points,
            path,
            dict(+self.left_out),
            unused,
            order,
            self.language,
            self.translations,
        )

    def _with_fixes(self) -> Path:
        """A receiver with no fix writes 0, 0. A path that passes near there, for its size, may mean it."""
        zeros = sum(not (vertex[0] or vertex[1]) for segment in self.path for vertex in segment)
        if not zeros or self.ours:
            return self.path
        path = [[vertex for vertex in segment if vertex[0] or vertex[1]] for segment in self.path]
        away = [hypot(vertex[0], vertex[1]) for segment in path for vertex in segment]
        if len(away) < 2 or min(away) <= max(1, max(away) / 4):
            return self.path
        self.left_out["missing_fixes"] = zeros
        return path


def check_stations(count: int) -> None:
    if count > limits.STATIONS:
        raise Problem("too_many_stations", limit=limits.STATIONS)


def check_vertices(count: int) -> None:
    if count > limits.PATH_POINTS:
        raise Problem("too_many_points", limit=limits.PATH_POINTS)


def number(text: str) -> float:
    """NaN if it is none. No coordinate reaches a thousand, so a comma can only be a decimal comma."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return nan


def with_height(lon: float, lat: float, height: float) -> Vertex:
    return (lon, lat, height) if isfinite(height) else (lon, lat)


def joined(name: str | None, texts: list[str]) -> str:
    """Devices often repeat the name or the description as the comment."""
    return "\n\n".join(
        text for index, text in enumerate(dict.fromkeys(texts)) if text and (not index or text != name)
    )
