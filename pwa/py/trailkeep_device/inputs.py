"""Where a form's input goes: into the outbox for a shared route, straight into a local draft."""

from msgspec.structs import replace

from trailkeep_core import tracking
from trailkeep_core.content import Content, Recording, RouteContent, StationContent
from trailkeep_core.translations import with_recording
from trailkeep_device.away import keep_late_input
from trailkeep_device.changes import Change
from trailkeep_device.device import Device
from trailkeep_device.paths import read_path, stage_path
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.tables import OUTBOX, ROUTES, as_station, stations_of


async def keep_input(
    tx: Transaction,
    change_id: str,
    content: Content,
    removed: bool,
    finished_takes: tuple[str, ...],
    now: float,
) -> None:
    if not await tx.get(OUTBOX, change_id) and await keep_late_input(
        tx, change_id, content, removed, finished_takes, now
    ):
        return
    change = await tx.require(OUTBOX, change_id)
    change = replace(change, takes=tuple(take for take in change.takes if take not in finished_takes))
    for take_id in finished_takes:
        tx.drop_take(take_id)
    route = await tx.require(ROUTES, change.route_id)
    if not route.local:
        await tx.put(OUTBOX, change_id, change.typed(content, removed, now))
        return
    await tx.put(OUTBOX, change_id, change.reset(content))
    if isinstance(content, RouteContent):
        route = replace(route, content=content)
    elif change.station_id:
        stations = stations_of(route.id)
        await tx.put(stations, change.station_id, None if removed else as_station(change.station_id, content))
        route = replace(route, station_count=len(await tx.all(stations)))
    await tx.put(ROUTES, route.id, replace(route, changed_at=now))


def name_take(new_id: str, language: str | None) -> str:
    """A translation's take ends in its language, so that it finds its way back from any crash or rescue."""
    return f"{new_id}.{language}" if language else new_id


async def recover_takes(device: Device, change: Change) -> None:
    """Add the sound or the walk that a crash or a closed window cut short. No form may be recording it."""
    for take_id in change.takes:
        file = await device.storage.join_take(take_id)
        await device.records.run(add_take, device, change.id, take_id, file)


async def add_take(
    tx: Transaction, device: Device, change_id: str, take_id: str, file: tuple[str, int] | None
) -> None:
    change = await tx.require(OUTBOX, change_id)
    finished = (take_id,) if take_id in change.takes else ()  # A rescued one is not this entry's to drop.
    content: Content
    if file is None:
        await tx.put(
            OUTBOX, change_id, replace(change, takes=tuple(t for t in change.takes if t not in finished))
        )
        return
    if isinstance(change.mine, StationContent):
        content = with_recording(change.mine, Recording(file[0]), take_id.partition(".")[2] or None)
        files = dict([file])
    else:
        storage = device.storage
        fixes = tracking.read_fixes(await storage.read_file(file[0]) or b"")
        staged = stage_path(
            storage, tracking.extended(await read_path(storage, change.mine.path) or [], fixes)
        )
        content, files = replace(change.mine, path=staged.path or change.mine.path), staged.files
    for sha256, size in files.items():
        await tx.put(FILES, sha256, size)
    await keep_input(tx, change_id, content, change.removed, finished, device.host.now())
