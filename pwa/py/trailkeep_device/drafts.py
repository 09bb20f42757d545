"""Local drafts: routes that live on this device alone, and the two ways in which they leave it."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core import limits, ranks
from trailkeep_core.content import Content, RouteContent, StationContent
from trailkeep_core.problems import Problem
from trailkeep_device import upkeep
from trailkeep_device.changes import Change
from trailkeep_device.device import Device, form_claim, send_claim
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.tables import (
    OUTBOX,
    ROUTES,
    StoredRoute,
    as_station,
    changes_of,
    move_tray,
    stations_of,
    tray_of,
)
from trailkeep_device.views import shown_stations


class Cargo(Struct, frozen=True):
    """What leaves the device if a draft is shared."""

    path_length_m: float | None
    stations: int
    photos: int
    recordings: int
    bytes: int


async def create_draft(device: Device, title: str, language: str = "en") -> str:
    content = RouteContent(title=title, language=language).normalised()
    content.check()
    route_id = device.host.new_id()
    await device.records.run(put_draft, route_id, content, {}, device.host.now())
    return route_id


async def put_draft(
    tx: Transaction, route_id: str, content: RouteContent, stations: Mapping[str, StationContent], now: float
) -> None:
    """Make a draft, or add stations to one."""
    table = stations_of(route_id)
    for station_id, station in stations.items():
        await tx.put(table, station_id, as_station(station_id, station))
    draft = await tx.get(ROUTES, route_id) or StoredRoute(
        id=route_id, content=content, changed_at=now, local=True
    )
    await tx.put(ROUTES, route_id, replace(draft, changed_at=now, station_count=len(await tx.all(table))))


async def delete_route(device: Device, route_id: str) -> None:
    """Delete a draft, or this device's copy of a route, with its unsent changes. The page asks first."""

    async def delete(tx: Transaction) -> None:
        held = await device.claims.held()
        for change in await changes_of(tx, route_id):
            if form_claim(change.id) in held or send_claim(change.id) in held:
                raise Problem("open_elsewhere")
            await tx.delete(OUTBOX, change.id)
            for take_id in change.takes:
                tx.drop_take(take_id)
        route = await tx.get(ROUTES, route_id)
        if route and not (route.local or route.revision):  # Discarding a queued copy is not about its tray.
            await tray_into_draft(tx, device, route_id)
        await move_tray(tx, route_id, None)
        await drop_records(tx, route_id)

    await device.records.run(delete)
    await upkeep.sweep_files(device)


async def drop_records(tx: Transaction, route_id: str) -> None:
    for station_id in list(await tx.all(stations_of(route_id))):
        await tx.delete(stations_of(route_id), station_id)
    await tx.delete(ROUTES, route_id)


async def tray_into_draft(tx: Transaction, device: Device, route_id: str) -> str | None:
    """Into the draft that the route was made from, or else a new one. None if the tray is empty."""
    if not await tray_of(tx, route_id):
        return None
    origins = (route.id for route in (await tx.all(ROUTES)).values() if route.copy_id == route_id)
    draft_id = next(origins, None) or device.host.new_id()
    await put_draft(tx, draft_id, (await tx.require(ROUTES, route_id)).shown_content(), {}, device.host.now())
    await move_tray(tx, route_id, draft_id)
    return draft_id


async def cargo(device: Device, draft_id: str, into: str | None = None) -> Cargo:
    """What starting a group sends or, with ``into``, what adding the stations to that route does."""

    async def weigh(tx: Transaction) -> Cargo:
        content = (await tx.require(ROUTES, draft_id)).content
        stations = list((await _stations_to_go(tx, draft_id, into)).values())
        contents: list[Content] = [*stations] if into else [*stations, content.normalised()]
        for number, each in enumerate(contents, 1):
            try:
                each.check()
            except Problem as problem:
                if isinstance(each, StationContent):
                    problem.details.facts["station"] = each.title or number
                raise
        sizes = await tx.all(FILES)
        files = {sha256 for each in contents for sha256 in each.files()}
        texts = [s.text for s in stations] + [each.text for s in stations for each in s.translations.values()]
        return Cargo(
            path_length_m=content.path.length_m if content.path and not into else None,
            stations=len(stations),
            photos=sum(len(station.photos) for station in stations),
            recordings=sum(len([*station.all_recordings()]) for station in stations),
            bytes=sum(sizes.get(sha256, 0) for sha256 in files) + sum(len(text.encode()) for text in texts),
        )

    return await device.records.run(weigh)


async def shared_copy(device: Device, draft_id: str) -> str:
    """Queue the draft as a new route. While that copy exists no second one is made, so a transfer resumes."""

    async def copy(tx: Transaction) -> str:
        draft = await tx.require(ROUTES, draft_id)
        if draft.copy_id and (earlier := await tx.get(ROUTES, draft.copy_id)) and not earlier.lost:
            await move_tray(tx, draft_id, earlier.id)
            return earlier.id
        stations = await _stations_to_go(tx, draft_id, None)
        route = StoredRoute(
            id=device.host.new_id(),
            content=draft.content.normalised(),
            changed_at=device.host.now(),
            station_count=len(stations),
        )
        await tx.put(ROUTES, route.id, route)
        await tx.put(ROUTES, draft_id, replace(draft, copy_id=route.id))
        await move_tray(tx, draft_id, route.id)  # The work goes on there.
        await _queue_new(tx, device, route.id, None, route.content)
        for station_id, station in stations.items():
            await _queue_new(tx, device, route.id, station_id, station)
        return route.id

    return await device.records.run(copy)


async def add_stations(device: Device, draft_id: str, into: str) -> list[str]:
    """Queue a draft's stations at the end of a shared route, and give the changes to send."""

    async def add(tx: Transaction) -> list[str]:
        present, stations = await shown_stations(tx, into), await _stations_to_go(tx, draft_id, into)
        if len(present) + len(stations) > limits.STATIONS:
            raise Problem("too_many_stations", limit=limits.STATIONS)
        rank, change_ids = present[-1].content.rank if present else None, []
        for station_id, station in stations.items():
            rank = ranks.between(rank, None, station_id)
            change_ids.append(await _queue_new(tx, device, into, station_id, replace(station, rank=rank)))
        return change_ids

    return await device.records.run(add)


async def _stations_to_go(tx: Transaction, draft_id: str, into: str | None) -> dict[str, StationContent]:
    """Stations keep their ids, so adding a draft twice adds nothing twice."""
    present = {station.id for station in await shown_stations(tx, into)} if into else set()
    return {s.id: s.content.normalised() for s in await shown_stations(tx, draft_id) if s.id not in present}


async def _queue_new(
    tx: Transaction, device: Device, route_id: str, station_id: str | None, content: Content
) -> str:
    change = Change(
        id=device.host.new_id(),
        route_id=route_id,
        station_id=station_id,
        baseline=None,
        mine=content,
        edited_at=device.host.now(),
    )
    await tx.put(OUTBOX, change.id, change)
    return change.id


COMMANDS = (create_draft, delete_route, cargo, add_stations)
