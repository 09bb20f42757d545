"""GeoJSON, uMap's backups of it, and the ``route.geojson`` in a route's ZIP."""

import re
from collections.abc import Iterator
from math import nan
from typing import Any, TypeVar

from msgspec import DecodeError, Raw, Struct, ValidationError, convert, json
from msgspec.structs import replace

from trailkeep_core.formats.coordinates import is_projected
from trailkeep_core.formats.decoding import text_of
from trailkeep_core.formats.fields import point_from
from trailkeep_core.formats.gathering import Gathering, check_stations, with_height
from trailkeep_core.formats.json_bounds import check_bulk, check_depth
from trailkeep_core.formats.reading import GEOJSON_FORMAT, Attachment, Point, Reading, Wording
from trailkeep_core.geometry import Vertex, on_earth
from trailkeep_core.problems import Problem

T = TypeVar("T")
_Position = tuple[float | None, ...]

# WGS 84, and the continental systems that lie within a step of it.
_IN_DEGREES = re.compile(r"(?i)CRS:?84|WGS ?84\W*$|\b(?:4326|4979|4258|4937|4171|4269|4283|7844)\b")
_INNERMOST = re.compile(rb"\[(?!\s*[\[\]])")


class _Node(Struct, frozen=True, gc=False):
    """A collection, a feature or a geometry. Coordinates stay text until they have been counted."""

    type: str = ""
    trailkeep: int | None = None
    name: Any = None
    description: Any = None
    language: Any = None
    translations: Any = None
    crs: Any = None
    properties: dict[str, Raw] | tuple[()] | None = None  # PHP writes an empty object as [].
    coordinates: Raw = Raw(b"null")
    geometry: "_Node | None" = None
    geometries: "tuple[_Node | None, ...]" = ()
    features: "tuple[_Node | None, ...] | None" = None
    layers: "tuple[_Node, ...]" = ()


class _File(Struct, frozen=True):
    file: str
    caption: str = ""
    transcript: str = ""
    language: str | None = None
    captions: dict[str, str] = {}


def read_geojson(data: bytes) -> Reading:
    check_bulk(data)
    text, found = text_of(data), Gathering()
    check_depth(text)
    try:
        root = json.decode(text, type=_Node | tuple[_Node, ...])
        root = root if isinstance(root, _Node) else _Node(features=root)
        if (root.trailkeep or 0) > GEOJSON_FORMAT:
            raise Problem("route_file_newer")
        found.ours = root.trailkeep is not None
        _read_root(root, found)
        if found.ours:  # Other programs mean other things by these names.
            found.language = convert(root.language, str | None)
            found.translations = convert(root.translations or {}, dict[str, Wording])
    except ValidationError as error:
        raise Problem("geojson_invalid", reason=str(error)[:200]) from error
    except (DecodeError, UnicodeError) as error:
        at = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(at[1]) if at else len(data)) + 1
        raise Problem("file_broken", line=line, reason=str(error).split(" (byte")[0]) from error
    return found.reading()


def _read_root(root: _Node, found: Gathering) -> None:
    if root.features is not None or root.layers:
        about = point_from(_fields(root), Gathering())
        found.title = _plain(root.name) or about.name or ""
        found.description = found.text(_plain(root.description)) or about.text
    elif not (root.type or root.geometry):
        raise Problem("not_a_route_file")
    for number, feature in enumerate(_features(root), 1):
        _read_feature(feature, number, found)


def _features(node: _Node) -> Iterator[_Node]:
    _check_system(node)
    if node.features is None and not node.layers:
        yield node
    for child in filter(None, (*(node.features or ()), *node.layers)):
        yield from _features(child)


def _shapes(node: _Node) -> Iterator[_Node]:
    _check_system(node)
    if bytes(memoryview(node.coordinates)[:4]) != b"null":
        yield node
    for child in filter(None, (node.geometry, *node.geometries)):
        yield from _shapes(child)


def _check_system(node: _Node) -> None:
    if node.crs:
        named = node.crs.get("properties", node.crs) if isinstance(node.crs, dict) else node.crs
        if not _IN_DEGREES.search(str(named)):
            raise Problem("coordinates_projected", example=(_plain(named) or str(named))[:60])


def _read_feature(feature: _Node, number: int, found: Gathering) -> None:
    places: list[Vertex] = []
    lines_before, has_area = len(found.path), False
    for shape in _shapes(feature):
        kind = shape.type.lower()
        if kind == "point":
            places += _vertices([_decoded(shape, _Position)], number)
        elif kind == "multipoint":
            check_stations(bytes(shape.coordinates).count(b"[") - 1)
            places += _vertices(_decoded(shape, list[_Position]), number)
        elif kind in ("linestring", "multilinestring"):
            found.expect_vertices(len(_INNERMOST.findall(shape.coordinates)))
            lines = (
                [_decoded(shape, list[_Position])]
                if kind == "linestring"
                else _decoded(shape, list[list[_Position]])
            )
            found.path += (_vertices(line, number) for line in lines)
        elif kind in ("polygon", "multipolygon"):
            found.left_out["areas"] += 1
            has_area = True
        else:
            raise Problem("geojson_invalid", reason=f"unknown geometry {shape.type[:40]!r}")
        check_stations(len(places))
    has_line = len(found.path) > lines_before
    if has_area and not (places or has_line):
        return
    point = _point(feature, found)
    for place in places:
        found.add_point(point, place)
    if has_line and not places:
        found.describe_line(point.name, point.text)
    elif not places and (point.name or point.text or found.ours):
        found.add_point(point, None)


def _point(feature: _Node, found: Gathering) -> Point:
    properties, attachments = feature.properties or {}, list[Attachment]()
    translations: dict[str, Wording] = {}
    if found.ours and isinstance(properties, dict):
        for each in json.decode(properties.pop("photos", b"[]"), type=list[_File]):
            attachments.append(Attachment("photo", each.file, each.caption, captions=each.captions))
        for each in json.decode(properties.pop("recordings", b"[]"), type=list[_File]):
            attachments.append(Attachment("recording", each.file, each.transcript, each.language))
        translations = json.decode(properties.pop("translations", b"{}"), type=dict[str, Wording])
    return replace(
        point_from(_fields(feature), found), attachments=tuple(attachments), translations=translations
    )


def _fields(node: _Node) -> list[tuple[str, str]]:
    properties = node.properties if isinstance(node.properties, dict) else {}
    return [(key, _plain(json.decode(value))) for key, value in properties.items()]


def _plain(value: object) -> str:
    """Geotrek gives each text as an object of its translations."""
    if isinstance(value, dict):
        return next((str(each) for each in value.values() if each), "")
    return "" if value is None or value == [] else str(value)


def _decoded(shape: _Node, kind: type[T]) -> T:
    return json.decode(shape.coordinates, type=kind, strict=False)  # Some programs quote their numbers.


def _vertices(positions: list[_Position], feature: int) -> list[Vertex]:
    read = []
    for position in filter(None, positions):
        lon, lat, height, *_ = *position, None, None
        if lon is None or lat is None or not on_earth(lon, lat):
            if is_projected(lon or 0, lat or 0):
                raise Problem("coordinates_projected", example=f"{lon} / {lat}")
            raise Problem("feature_off_earth", number=feature, lon=_plain(lon), lat=_plain(lat))
        read.append(with_height(lon, lat, nan if height is None else height))
    return read
