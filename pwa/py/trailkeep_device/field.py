"""What a route needs on the device for a day with no signal. The page fetches it, since it is all bytes."""

from trailkeep_core import areas
from trailkeep_core.geometry import PathSummary
from trailkeep_core.maps import Area, CutOut
from trailkeep_core.media import MediaKind
from trailkeep_core.problems import Problem
from trailkeep_device import copies, people, readiness, views
from trailkeep_device.device import Device
from trailkeep_device.paths import read_path
from trailkeep_device.readiness import Finding, Found, KeptMap, MediaFile, Place, Readiness
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.tables import ROUTES, profile, stations_of

# By its hash, since reading a long path takes a second.
_last_path: dict[str, set[areas.Hop]] = {}


async def check_readiness(device: Device, route_id: str, found: Found) -> Readiness:
    route = await views.route(device, route_id)
    config = (await device.records.run(profile)).config
    placed = bool(route.card.content.path or any(station.position for station in route.stations))
    covered = bool(found.map and await _covers(device, route, found.map))
    inside = set(found.map.path_inside) if found.map and route.card.content.path else set()
    if found.map and (cut_out := found.map.cut_out):
        inside |= {cut_out.archive.holds(*each.position) for each in route.stations if each.position}
    return readiness.judge(
        found,
        await _route_finding(device, route),
        readiness.check_map(found, config, placed=placed, covered=covered, inside=inside),
        await device.records.run(_files, route_id, found),
    )


async def fetch_route(device: Device, route_id: str) -> None:
    """With the server's settings, which say whether it has a map."""
    await people.refresh_profile(device)
    if not (await device.records.require(ROUTES, route_id)).lost:
        await copies.refresh(device, route_id)


async def plan_map(
    device: Device, route_id: str, kept: KeptMap | None, place: Place | None
) -> KeptMap | None:
    """The map to keep from now on. None if there is nothing to change."""
    route = await views.route(device, route_id)
    config = (await device.records.run(profile)).config
    wanted = place or (kept.place if kept else None)
    path = route.card.content.path
    hops = _station_hops(route) | (await _path_hops(device, path) if path else set())
    if wanted:
        hops |= areas.hops_around(wanted.position, wanted.radius_m)
    if not (hops and config and config.archive):
        return None
    area = areas.area_of(hops)
    cut_out = await _cut_out(device, area)
    if cut_out is None and place:
        raise Problem("no_offline_map")
    if cut_out is None and kept and kept.cut_out and areas.lies_within(area, kept.area):
        return None  # The server had this area once, and that map is better than none.
    points = await read_path(device.storage, path) or []
    inside = {config.archive.holds(vertex[0], vertex[1]) for segment in points for vertex in segment}
    return KeptMap(area, path.sha256 if path else None, wanted, config.archive.tag, cut_out, tuple(inside))


async def _cut_out(device: Device, area: Area) -> CutOut | None:
    try:
        return await device.server.ask(CutOut, "POST", "/api/map/cut-out", area)
    except Problem as problem:
        if problem.code != "no_offline_map":
            raise
        return None


async def _covers(device: Device, route: views.RouteView, kept: KeptMap) -> bool:
    hops, path = _station_hops(route), route.card.content.path
    if path and path.sha256 != kept.path:
        if await device.records.get(FILES, path.sha256) is None:
            return False
        hops |= await _path_hops(device, path)
    return not hops or areas.lies_within(areas.area_of(hops), kept.area)


def _station_hops(route: views.RouteView) -> set[areas.Hop]:
    return areas.hops_along([[station.position] for station in route.stations if station.position])


async def _path_hops(device: Device, path: PathSummary) -> set[areas.Hop]:
    if path.sha256 not in _last_path:
        points = await read_path(device.storage, path)
        if points is None:
            raise Problem("offline")  # It is still on its way.
        _last_path.clear()
        _last_path[path.sha256] = areas.hops_along(points)
    return _last_path[path.sha256]


async def _route_finding(device: Device, route: views.RouteView) -> Finding:
    stored, path = await device.records.require(ROUTES, route.card.id), route.card.content.path
    if device.records.failure:
        return "unkept"
    if not route.fetched or (path and await device.records.get(FILES, path.sha256) is None):
        return "missing"
    is_behind = stored.head and not stored.lost and stored.head.version > (stored.version or 0)
    return "behind" if is_behind else "kept"


async def _files(tx: Transaction, route_id: str, found: Found) -> list[MediaFile]:
    route, here = await tx.require(ROUTES, route_id), await tx.all(FILES)
    saved = [] if route.local or route.lost else (await tx.all(stations_of(route_id))).values()
    on_server = {sha256 for station in saved for sha256 in station.files()}
    kinds: dict[str, MediaKind] = {}
    for station in await views.shown_stations(tx, route_id):
        kinds |= {photo.sha256: "photo" for photo in station.content.photos}
        kinds |= {recording.sha256: "recording" for recording in station.content.all_recordings()}
    return [
        readiness.media_file(found, sha256, kind, here=sha256 in here, on_server=sha256 in on_server)
        for sha256, kind in kinds.items()
    ]


COMMANDS = (check_readiness, fetch_route, plan_map)
