"""Writes a route in each format, and says what that format cannot hold."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from io import StringIO
from typing import Literal

from msgspec import json

from trailkeep_core.formats.markup import as_html
from trailkeep_core.formats.reading import (
    CREATOR,
    FORMULA,
    GEOJSON_FORMAT,
    Format,
    Loss,
    Point,
    Reading,
    Wording,
)
from trailkeep_core.geometry import Vertex

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HEADINGS = {
    "en": ("Name", "Latitude", "Longitude", "Radius (m)", "Text"),
    "de": ("Name", "Breitengrad", "Längengrad", "Radius (m)", "Text"),
}


def write_route(route: Reading, kind: Format, language: Literal["de", "en"] = "en") -> str:
    if kind == "csv":
        return _csv(route, language)
    if kind == "geojson":
        return write_geojson(route)
    return "\n".join((_gpx if kind == "gpx" else _kml)(route)) + "\n"


def losses(route: Reading, kind: Format) -> dict[Loss, int]:
    lost: Counter[Loss] = Counter(
        "photos" if each.kind == "photo" else "recordings"
        for point in route.points
        for each in point.attachments
    )
    if kind != "geojson":
        worded = (route.translations, *(point.translations for point in route.points))
        lost["translations"] = len({tag for each in worded for tag in each if each[tag] != Wording()})
    if kind == "gpx":
        lost["unplaced"] = sum(point.position is None for point in route.points)
    if kind == "csv":
        lost["path"], lost["description"] = int(bool(route.path)), int(bool(route.description))
        lost["station_heights"] = sum(point.height_m is not None for point in route.points)
    return dict(+lost)


def _gpx(route: Reading) -> Iterator[str]:
    yield _DECLARATION
    yield (
        f'<gpx version="1.1" creator="{CREATOR}" xmlns="http://www.topografix.com/GPX/1/1"'
        ' xmlns:gpxx="http://www.garmin.com/xmlschemas/GpxExtensions/v3">'
    )
    yield f"<metadata>{_element('name', route.title)}{_element('desc', route.description)}</metadata>"
    for point in route.points:
        if place := _place(point):
            inside = _element("name", point.name) + _element("desc", point.text)
            if point.radius_m is not None:
                radius = _element("gpxx:Proximity", _decimal(point.radius_m))
                inside += (
                    f"<extensions><gpxx:WaypointExtension>{radius}</gpxx:WaypointExtension></extensions>"
                )
            yield _gpx_point("wpt", place, inside)
    if route.path:
        yield f"<trk>{_element('name', route.title)}"
        for segment in route.path:
            yield "<trkseg>"
            yield from (_gpx_point("trkpt", vertex) for vertex in segment)
            yield "</trkseg>"
        yield "</trk>"
    yield "</gpx>"


def _gpx_point(tag: str, vertex: Vertex, inside: str = "") -> str:
    height = f"<ele>{_decimal(vertex[2])}</ele>" if len(vertex) > 2 else ""
    return f'<{tag} lat="{_decimal(vertex[1])}" lon="{_decimal(vertex[0])}">{height}{inside}</{tag}>'


def _kml(route: Reading) -> Iterator[str]:
    def words(name: str | None, text: str) -> str:
        return _element("name", name) + _element("description", as_html(text))

    def coordinates(line: list[Vertex]) -> str:
        tuples = "\n".join(",".join(map(_decimal, vertex)) for vertex in line)
        return f"<coordinates>{tuples}</coordinates>"

    yield _DECLARATION
    yield f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{words(route.title, route.description)}'
    for point in route.points:
        place, inside = _place(point), words(point.name, point.text)
        if point.radius_m is not None or not place:  # This field is what marks an unplaced station as one.
            radius = "" if point.radius_m is None else _decimal(point.radius_m)
            inside += f'<ExtendedData><Data name="radius_m"><value>{radius}</value></Data></ExtendedData>'
        yield f"<Placemark>{inside}{f'<Point>{coordinates([place])}</Point>' if place else ''}</Placemark>"
    if route.path:
        yield f"<Placemark>{_element('name', route.title)}<MultiGeometry>"
        yield from (
            f"<LineString><tessellate>1</tessellate>{coordinates(s)}</LineString>" for s in route.path
        )
        yield "</MultiGeometry></Placemark>"
    yield "</Document></kml>"


def write_geojson(route: Reading, with_attachments: bool = False) -> str:
    """A feature on each line, so that a person can read it and a long path stays compact."""
    features = []
    for point in route.points:
        properties: dict[str, object] = {
            "name": point.name,
            "description": point.text,
            "radius_m": point.radius_m,
        }
        properties |= _given(translations=point.translations)
        if with_attachments:
            for kind, key, words in (
                ("photo", "photos", "caption"),
                ("recording", "recordings", "transcript"),
            ):
                files = (each for each in point.attachments if each.kind == kind)
                properties[key] = [
                    {"file": f.file, words: f.words, **_given(language=f.language, captions=f.captions)}
                    for f in files
                ]
        place = _place(point)
        features.append((properties, place and {"type": "Point", "coordinates": place}))
    if route.path:
        shape, lines = ("MultiLineString", route.path) if route.path[1:] else ("LineString", route.path[0])
        features.append(({"name": route.title}, {"type": shape, "coordinates": lines}))
    head = {
        "type": "FeatureCollection",
        "trailkeep": GEOJSON_FORMAT,
        "name": route.title,
        "description": route.description,
        **_given(language=route.language, translations=route.translations),
    }
    rows = (json.encode({"type": "Feature", "properties": p, "geometry": g}) for p, g in features)
    return (json.encode(head)[:-1] + b',"features":[\n' + b",\n".join(rows) + b"\n]}\n").decode()


def _given(**members: object) -> dict[str, object]:
    return {name: value for name, value in members.items() if value}


def _csv(route: Reading, language: Literal["de", "en"]) -> str:
    """As a spreadsheet in that language opens it. Without the byte order mark, Excel garbles umlauts."""
    import csv

    delimiter, mark = (";", ",") if language == "de" else (",", ".")
    table = StringIO()
    writer = csv.writer(table, delimiter=delimiter)
    writer.writerow(_HEADINGS[language])
    for point in route.points:
        lon, lat = point.position or (None, None)
        figures = ("" if f is None else _decimal(f).replace(".", mark) for f in (lat, lon, point.radius_m))
        name, text = (
            f"'{cell}" if re.match(FORMULA, cell) else cell for cell in (point.name or "", point.text)
        )
        writer.writerow((name, *figures, text))
    return "\ufeff" + table.getvalue()


def _place(point: Point) -> Vertex | None:
    return point.position and (
        point.position if point.height_m is None else (*point.position, point.height_m)
    )


def _element(tag: str, text: str | None) -> str:
    return f"<{tag}>{escape(_NOT_XML.sub('', text), quote=False)}</{tag}>" if text else ""


def _decimal(value: float) -> str:
    """With no exponent, which GPX does not allow."""
    text = repr(value)
    if "e" not in text:
        return text
    from decimal import Decimal

    return format(Decimal(repr(round(value, 20))), "f")
