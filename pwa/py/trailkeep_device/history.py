"""Earlier versions, which only the server has. Restoring one is entering its content into a form."""

from msgspec import Struct
from msgspec.structs import asdict

from trailkeep_core.content import RouteContent, differing
from trailkeep_core.problems import Problem
from trailkeep_core.wire import History, Receipt, Version
from trailkeep_device import copies
from trailkeep_device.device import Device
from trailkeep_device.server import route_path


class Entry(Version, frozen=True, kw_only=True):
    fields: list[str]  # Those that differ from the save before, if that is on the same page.


class Page(Struct, frozen=True):
    versions: list[Entry]
    more_before: int | None


async def versions(device: Device, route_id: str, station_id: str | None, before: int | None) -> Page:
    return await _page(device, f"{route_path(route_id, station_id)}/history", before)


async def removed_stations(device: Device, route_id: str, before: int | None) -> Page:
    return await _page(device, f"{route_path(route_id)}/removed", before)


async def fetch_path_of(device: Device, route_id: str, content: RouteContent) -> None:
    await copies.fetch_path(device, route_id, content.path)


async def bring_back(device: Device, route_id: str, station_id: str) -> None:
    try:
        await device.server.ask(Receipt, "POST", f"{route_path(route_id, station_id)}/restore")
    except Problem as problem:
        if problem.code != "stale":  # Someone else has brought it back.
            raise
    await copies.refresh(device, route_id)


async def _page(device: Device, path: str, before: int | None) -> Page:
    history = await device.server.ask(History, "GET", f"{path}?before={before}" if before else path)
    entries = []
    for version in history.versions:
        earlier = (v.content for v in history.versions if v.version < version.version and v.kind == "saved")
        entries.append(Entry(**asdict(version), fields=differing(version.content, next(earlier, None))))
    return Page(entries, history.more_before)


COMMANDS = (versions, removed_stations, fetch_path_of, bring_back)
