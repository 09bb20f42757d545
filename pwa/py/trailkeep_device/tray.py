"""Photos and recordings that were dropped at once, until they become stations or join one."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core import limits, ranks
from trailkeep_core.content import Photo, Recording, StationContent, one_line
from trailkeep_core.geometry import Position, on_earth
from trailkeep_core.media import MediaKind
from trailkeep_core.moments import Clues, moment_of
from trailkeep_core.problems import Problem
from trailkeep_device import drafts, upkeep
from trailkeep_device.amending import amend
from trailkeep_device.device import Device
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.tables import ROUTES, TRAY, TrayItem, tray_of
from trailkeep_device.views import shown_stations


class Dropped(Struct, frozen=True, kw_only=True):
    sha256: str
    kind: MediaKind
    clues: Clues
    position: Position | None
    duration_s: float | None
    thumbnail: str | None


class Placement(Struct, frozen=True):
    files: list[str]
    station_id: str | None  # None makes a new station.


async def add_to_tray(device: Device, route_id: str, file: Dropped, sizes: dict[str, int]) -> bool:
    """Keep a file that is staged, with its thumbnail. False if the tray or a station has it already."""
    item = TrayItem(
        route_id=route_id,
        sha256=file.sha256,
        kind=file.kind,
        name=one_line(file.clues.name),
        moment=moment_of(file.clues),
        position=file.position if file.position and on_earth(*file.position) else None,
        duration_s=file.duration_s,
        thumbnail=file.thumbnail,
    )

    async def add(tx: Transaction) -> bool:
        await tx.require(ROUTES, route_id)
        if not await add_new(tx, route_id, [item]):
            return False
        for sha256 in item.files():
            await tx.put(FILES, sha256, sizes[sha256])
        return True

    async def is_kept(tx: Transaction) -> bool:
        return tx.is_kept(TRAY, item.key)

    is_new = await device.records.run(add)
    if is_new and (failure := device.records.failure) and not await device.records.run(is_kept):
        # Unlike a form's input, the file is still where it came from, and hundreds would fill the memory.
        await remove_from_tray(device, route_id, [item.sha256])
        raise Problem.of(failure)
    return is_new


async def add_new(tx: Transaction, route_id: str, items: Sequence[TrayItem]) -> int:
    """Gives how many of them the route did not have."""
    if not items:
        return 0
    placed = {sha256 for station in await shown_stations(tx, route_id) for sha256 in station.content.files()}
    new = [item for item in items if item.sha256 not in placed and not await tx.get(TRAY, item.key)]
    for item in new:
        await tx.put(TRAY, item.key, item)
    return len(new)


async def remove_from_tray(device: Device, route_id: str, files: list[str]) -> None:
    """The page asks first."""
    await device.records.run(_take, route_id, [files])
    await upkeep.sweep_files(device)


async def move_tray_to_draft(device: Device, route_id: str) -> str | None:
    """For a route that this device has lost access to."""
    return await device.records.run(drafts.tray_into_draft, device, route_id)


async def place_files(device: Device, route_id: str, placements: list[Placement]) -> int:
    """Move files from the tray into stations. Gives the number of those stations."""

    async def compose(tx: Transaction) -> dict[str, StationContent]:
        shown = await shown_stations(tx, route_id)
        present = {station.id: station.content for station in shown if not station.removing}
        count, rank = len(shown), shown[-1].content.rank if shown else None
        contents: dict[str, StationContent] = {}
        taken = await _take(tx, route_id, [placement.files for placement in placements])
        for placement, items in zip(placements, taken, strict=True):
            if not items:
                continue
            station_id = placement.station_id or device.host.new_id()
            if placement.station_id is None:
                count, rank = count + 1, ranks.between(rank, None, station_id)
                if count > limits.STATIONS:
                    raise Problem("too_many_stations", limit=limits.STATIONS)
                present[station_id] = StationContent(title=f"Station {count}", rank=rank)
            if station_id not in present:
                raise Problem("station_removed")
            present[station_id] = contents[station_id] = _with(present[station_id], items)
        return contents

    count = await amend(device, route_id, {p.station_id for p in placements if p.station_id}, compose)
    await upkeep.sweep_files(device)  # The thumbnails.
    return count


async def _take(tx: Transaction, route_id: str, lots: list[list[str]]) -> list[list[TrayItem]]:
    """Another window may have taken some already."""
    present = await tray_of(tx, route_id)
    taken = [[present.pop(sha256) for sha256 in lot if sha256 in present] for lot in lots]
    for items in taken:
        for item in items:
            await tx.delete(TRAY, item.key)
    return taken


def _with(station: StationContent, items: list[TrayItem]) -> StationContent:
    from trailkeep_core.grouping import centre  # Not needed to start the app.

    station = replace(
        station,
        position=station.position or centre([item.position for item in items if item.position]),
        photos=(*station.photos, *(Photo(item.sha256) for item in items if item.kind == "photo")),
        recordings=(*station.recordings, *(Recording(item.sha256) for item in items if item.kind != "photo")),
    ).normalised()
    if len(station.files()) > limits.FILES_PER_STATION:
        raise Problem("too_many_files", limit=limits.FILES_PER_STATION, station=station.title)
    return station


COMMANDS = (add_to_tray, remove_from_tray, move_tray_to_draft, place_files)
