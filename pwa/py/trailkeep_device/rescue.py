"""Opens a rescue file. The page writes it, since that has to work when Python cannot start.

Ids and operation keys stay as they are, so sending the same work from two devices duplicates nothing.
Nothing that is on this device is replaced: what differs is put beside it.
"""

from msgspec import DecodeError, Raw, Struct, json
from msgspec.structs import replace

from trailkeep_core.content import Content
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Station
from trailkeep_device.away import add_suggestion, put_route
from trailkeep_device.changes import Change
from trailkeep_device.device import Device
from trailkeep_device.inputs import add_take
from trailkeep_device.ports import Host
from trailkeep_device.records import FILES, T, Table, Transaction
from trailkeep_device.tables import (
    OUTBOX,
    ROUTES,
    SUGGESTIONS,
    TRAY,
    StoredRoute,
    Suggestion,
    TrayItem,
    changes_of,
    stations_of,
)
from trailkeep_device.tray import add_new

FORMAT = 1


class _Format(Struct, frozen=True):
    format: int


class _Manifest(_Format, frozen=True):
    tables: dict[str, Raw]

    def records(self, table: Table[T]) -> dict[str, T]:
        return table.decode(bytes(self.tables.get(table.name, b"{}")).decode())


class Rescued(Struct):
    drafts: int = 0
    routes: int = 0  # Copies of shared ones.
    changes: int = 0
    tray_files: int = 0
    missing_files: int = 0


async def unkept_records(device: Device) -> list[tuple[str, str, str | None]]:
    """What storage has refused, for the page to lay over what is stored."""
    return device.records.unkept()


async def check_rescue(device: Device, manifest: str) -> None:
    _read(manifest)


async def keep_rescued_file(device: Device, sha256: str, size: int) -> None:
    """One at a time and ahead of the records, so that memory does not grow with the rescue file."""
    await device.records.run(Transaction.put, FILES, sha256, size)


async def open_rescue(device: Device, manifest: str, takes: dict[str, str]) -> Rescued:
    """``takes`` gives the file that each interrupted recording has become."""
    routes, stations, changes, items, suggestions = _read(manifest)

    async def merge(tx: Transaction) -> Rescued:
        rescued, sizes = Rescued(), await tx.all(FILES)
        needed: set[str] = set()
        for route in routes:
            own = [change for change in changes if change.route_id == route.id]
            route_id = route.id
            if route.local:
                route_id, is_new = await _merge_draft(tx, device.host, route, stations[route.id])
                rescued.drafts += is_new
                own = [_of_draft(change, route_id) for change in own if is_new and change.takes]
                contents: list[Content] = [route.content, *stations[route.id].values()]
                needed.update(sha256 for content in contents for sha256 in content.files())
            elif await tx.get(ROUTES, route.id) is None:
                await put_route(tx, _as_stranger(route), stations[route.id])
                rescued.routes += 1
            here = await changes_of(tx, route.id)
            for change in own:
                if not (change.unsent or change.takes) or any(map(change.is_carried_by, here)):
                    continue
                rescued.changes += not route.local
                needed |= set(change.mine.files()).difference(
                    change.baseline.files() if change.baseline else ()
                )
                await _put_change(
                    tx,
                    device,
                    change,
                    {t: (takes[t], sizes[takes[t]]) for t in change.takes if takes.get(t) in sizes},
                )
            tray = [replace(item, route_id=route_id) for item in items if item.route_id == route.id]
            needed.update(item.sha256 for item in tray)
            rescued.tray_files += await add_new(tx, route_id, [item for item in tray if item.sha256 in sizes])
        for suggestion in suggestions:
            rescued.changes += await add_suggestion(tx, device.host, suggestion)
            needed.update(filter(None, [suggestion.write.photo]))
        rescued.missing_files = len(needed - sizes.keys())
        return rescued

    return await device.records.run(merge)


def _read(
    manifest: str,
) -> tuple[list[StoredRoute], dict[str, dict[str, Station]], list[Change], list[TrayItem], list[Suggestion]]:
    try:
        if json.decode(manifest, type=_Format).format > FORMAT:
            raise Problem("rescue_newer")
        file = json.decode(manifest, type=_Manifest)
        routes = list(file.records(ROUTES).values())
        stations = {route.id: file.records(stations_of(route.id)) for route in routes}
        changes, items = list(file.records(OUTBOX).values()), list(file.records(TRAY).values())
        return routes, stations, changes, items, list(file.records(SUGGESTIONS).values())
    except DecodeError:
        raise Problem("not_a_rescue_file") from None


def _as_stranger(route: StoredRoute) -> StoredRoute:
    """Until the server lists it for this device. Otherwise "no access" could pass for a restore's doing."""
    return replace(route, locks=(), waiting=0, lost=route.revision is not None)


def _of_draft(change: Change, route_id: str) -> Change:
    return replace(change, id=f"{route_id}/{change.station_id or ''}", route_id=route_id)


async def _merge_draft(
    tx: Transaction, host: Host, draft: StoredRoute, stations: dict[str, Station]
) -> tuple[str, bool]:
    """Gives the id that the draft has here, and False if this device had the very same one."""
    for other in (await tx.all(ROUTES)).values():
        if other.local and other.content == draft.content and await tx.all(stations_of(other.id)) == stations:
            return other.id, False
    if await tx.get(ROUTES, draft.id):
        draft = replace(draft, id=host.new_id(), copy_id=None)
    await put_route(tx, draft, stations)
    return draft.id, True


async def _put_change(
    tx: Transaction, device: Device, change: Change, takes: dict[str, tuple[str, int]]
) -> None:
    change_id = device.host.new_id() if await tx.get(OUTBOX, change.id) else change.id
    change = replace(change.carried_over(), id=change_id, takes=())
    await tx.put(OUTBOX, change_id, change)
    for take_id, file in takes.items():
        await add_take(tx, device, change_id, take_id, file)


COMMANDS = (unkept_records, check_rescue, keep_rescued_file, open_rescue)
