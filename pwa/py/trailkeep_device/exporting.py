"""Writes a route as the person sees it, unsent changes included. The writers load on first use."""

from contextlib import suppress
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core.formats.reading import Format, Loss, Reading
from trailkeep_core.geometry import Path, PathSummary
from trailkeep_core.problems import Problem
from trailkeep_device import copies, views
from trailkeep_device.device import Device
from trailkeep_device.paths import read_path


class ExportPlan(Struct, frozen=True):
    losses: dict[Format, dict[Loss, int]]
    files: list[str]  # The photos and recordings that a ZIP needs.


class Exported(Struct, frozen=True):
    name: str
    text: str


class Bundle(Struct, frozen=True):
    """What the page is to pack, by path."""

    name: str
    texts: dict[str, str]
    files: dict[str, str]
    missing: int


async def plan_export(device: Device, route_id: str) -> ExportPlan:
    from trailkeep_core.formats.writing import losses

    route, path = await _shown(device, route_id)
    route = replace(route, path=[[]] if path else [])  # Only whether there is one counts here.
    files = dict.fromkeys(each.file for point in route.points for each in point.attachments)
    return ExportPlan({kind: losses(route, kind) for kind in get_args(Format)}, list(files))


async def export_route(
    device: Device, route_id: str, kind: Format, language: Literal["de", "en"]
) -> Exported:
    from trailkeep_core.formats.writing import write_route

    route, path = await _shown(device, route_id)
    if kind != "csv":
        route = replace(route, path=await _points_of(device, route_id, path))
    return Exported(f"{_name(route)}.{kind}", write_route(route, kind, language))


async def export_bundle(device: Device, route_id: str, heads: dict[str, list[int]]) -> Bundle:
    """``heads`` has the first bytes of each file that the page could get."""
    from trailkeep_core.formats import bundle
    from trailkeep_core.formats.writing import write_geojson

    route, path = await _shown(device, route_id)
    route = replace(route, path=await _points_of(device, route_id, path))
    route, files = bundle.laid_out(route, {sha256: bytes(head) for sha256, head in heads.items()})
    missing = sum(len(point.attachments) for point in route.points) - len(files)
    texts = {
        bundle.SUMMARY: bundle.summary(route),
        bundle.MANIFEST: write_geojson(route, with_attachments=True),
    }
    return Bundle(f"{_name(route)}{' (incomplete)' if missing else ''}.zip", texts, files, missing)


async def _shown(device: Device, route_id: str) -> tuple[Reading, PathSummary | None]:
    from trailkeep_core.formats.contents import as_point, as_reading

    view = await views.route(device, route_id)
    if not view.fetched:
        raise Problem("route_not_fetched")
    content = view.card.content.normalised()
    stations = await device.records.run(views.shown_stations, route_id)
    points = [as_point(station.content.normalised()) for station in stations if not station.removing]
    return as_reading(content, points, []), content.path


async def _points_of(device: Device, route_id: str, path: PathSummary | None) -> Path:
    with suppress(Problem):
        await copies.fetch_path(device, route_id, path)
    points = await read_path(device.storage, path)
    if points is None:
        raise Problem("route_not_fetched")
    return points


def _name(route: Reading) -> str:
    from trailkeep_core.formats.bundle import file_name

    return file_name(route.title) or "Route"


COMMANDS = (plan_export, export_route, export_bundle)
