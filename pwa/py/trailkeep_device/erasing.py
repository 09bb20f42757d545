"""Erasing a photo or recording for good: from a route's editions and history, and from this device."""

from msgspec import Struct

from trailkeep_core.content import StationContent
from trailkeep_core.media import MediaKind
from trailkeep_device import copies, upkeep
from trailkeep_device.device import Device
from trailkeep_device.records import Transaction
from trailkeep_device.server import route_path
from trailkeep_device.tables import ROUTES, as_station, changes_of, stations_of


class Erasable(Struct, frozen=True):
    sha256: str
    kind: MediaKind
    number: int  # Among the station's files of that kind.


async def erasable_files(device: Device, route_id: str, content: StationContent) -> list[Erasable]:
    """Of a station as the server has it, or had it. Only the owner has any."""
    route = await device.records.require(ROUTES, route_id)
    if route.lost or not (route.head and route.head.mine):
        return []
    return [
        *(Erasable(file.sha256, "photo", n) for n, file in enumerate(content.photos, 1)),
        *(Erasable(file.sha256, "recording", n) for n, file in enumerate(content.all_recordings(), 1)),
    ]


async def erase_file(device: Device, route_id: str, sha256: str) -> None:
    """The page asks first. It can be repeated, and succeeds only once the copy has let go of the file."""
    await device.server.tell("DELETE", f"{route_path(route_id)}/media/{sha256}")
    await device.records.run(_take_out_of_original, route_id, sha256)
    await copies.refresh(device, route_id)
    await upkeep.sweep_files(device)


async def unused_media(device: Device, route_id: str, hashes: list[str]) -> list[str]:
    """Those that no station and no change names, so that the page can drop what it has fetched of them."""

    async def find(tx: Transaction) -> list[str]:
        parts = [station.files() for station in (await tx.all(stations_of(route_id))).values()]
        changes = [change.files() for change in await changes_of(tx, route_id)]
        return sorted(set(hashes).difference(*parts, *changes))

    return await device.records.run(find)


async def _take_out_of_original(tx: Transaction, route_id: str, sha256: str) -> None:
    """The local draft that the route was made from would keep the bytes here."""
    for draft in (await tx.all(ROUTES)).values():
        if draft.copy_id == route_id:
            table = stations_of(draft.id)
            for station in list((await tx.all(table)).values()):
                if sha256 in station.files():
                    await tx.put(table, station.id, as_station(station.id, station.without_files({sha256})))


COMMANDS = (erasable_files, erase_file, unused_media)
