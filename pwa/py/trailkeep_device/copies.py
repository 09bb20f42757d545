"""Keeps this device's copies of shared routes up to date. It never touches anyone's input.

Answers can arrive late and out of order, so nothing is replaced by something with an older version.
Versions count within an epoch. A copy moves to another epoch only in ``refresh``, by way of ``restores``.
"""

from contextlib import suppress
from hashlib import sha256
from typing import cast

from msgspec import Raw
from msgspec.structs import replace

from trailkeep_core.content import RouteContent, differing, parts
from trailkeep_core.geometry import PathSummary
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Epoch, Me, Receipt, RouteChanges, RouteHead, RouteListing, Stamp
from trailkeep_device import away, restores
from trailkeep_device.changes import Change, Operation
from trailkeep_device.device import Device
from trailkeep_device.ports import Host
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.server import PATIENT_S, route_path
from trailkeep_device.tables import OUTBOX, ROUTES, StoredRoute, as_station, changes_of, profile, stations_of


async def refresh(device: Device, route_id: str, patience_s: float = PATIENT_S) -> None:
    """Fetch what changed in a route. Raises "access_lost" or "restored" if the server withholds it."""
    route = await device.records.get(ROUTES, route_id)
    if route and not route.revision:
        return
    path = f"{route_path(route_id)}/changes"
    if route:
        path += f"?epoch={route.epoch}" + (f"&since={route.version}" if route.version else "")
    # Only a lock that was held before asking can be found missing from the answer.
    held = {c.id: c.lock.id for c in await device.records.run(changes_of, route_id) if c.lock and c.lock.id}
    try:
        changes = await device.server.ask(RouteChanges, "GET", path, patience_s=patience_s)
    except Problem as problem:
        if problem.code != "not_found" or route is None:
            raise
        epoch = (await device.server.ask(Epoch, "GET", "/api/epoch", patience_s=patience_s)).epoch
        me = await device.server.ask(cast(type[Me], Me | None), "GET", "/api/me", patience_s=patience_s)
        raise await device.records.run(_lose, device.host, route, epoch, me) from None
    await device.records.run(_apply, device.host, route, changes, held)
    await fetch_path(device, route_id, changes.head.path_summary)


async def follow(device: Device, route_id: str) -> None:
    """After a write that is done. If the copy cannot follow at once, the next refresh sees to it."""
    with suppress(Problem):
        await refresh(device, route_id)


async def refresh_list(device: Device) -> None:
    listings = await device.server.ask(list[RouteListing], "GET", "/api/routes")

    async def apply(tx: Transaction) -> list[str]:
        """Gives the routes that the list casts doubt on."""
        routes = await tx.all(ROUTES)
        doubtful = {route.id for route in routes.values() if route.revision and not route.lost}
        for listing in listings:
            known = routes.get(listing.head.id)
            if known and (known.lost or known.epoch not in (None, listing.head.epoch)):
                doubtful.add(known.id)
                continue
            doubtful.discard(listing.head.id)
            route = await _with_head(tx, known, listing.head)
            route = replace(route, station_count=listing.station_count, changed_at=listing.changed_at)
            await tx.put(ROUTES, route.id, replace(route, changed_by=listing.changed_by))
        return sorted(doubtful)

    for route_id in await device.records.run(apply):
        try:
            await refresh(device, route_id)
        except Problem as problem:
            if problem.code not in ("access_lost", "restored"):
                raise


async def fetch_path(device: Device, route_id: str, summary: PathSummary | None) -> None:
    if summary is None or (await device.records.get(FILES, summary.sha256)) is not None:
        return
    body = bytes(await device.server.ask(Raw, "GET", f"{route_path(route_id)}/path/{summary.sha256}"))
    if sha256(body).hexdigest() != summary.sha256:
        raise device.server.unanswered()
    device.storage.stage(summary.sha256, body)
    await device.records.run(Transaction.put, FILES, summary.sha256, len(body))


async def apply_receipt(tx: Transaction, change: Change, operation: Operation, receipt: Receipt) -> None:
    """Show one's own save at once, without asking the server for it. The receipt is of the copy's epoch."""
    route = await tx.require(ROUTES, change.route_id)
    content = operation.content
    if isinstance(content, RouteContent):
        if receipt.version > route.content_version:
            route = replace(route, content=content, content_version=receipt.version)
            await tx.put(ROUTES, route.id, replace(route, revision=receipt.revision, epoch=receipt.epoch))
        return
    stations = stations_of(route.id)
    before = await tx.get(stations, receipt.id)
    if receipt.version <= max(
        route.version or 0, route.removed.get(receipt.id, 0), before.version if before else 0
    ):
        return
    if operation.body is None:
        await tx.delete(stations, receipt.id)
        await tx.put(ROUTES, route.id, replace(route, removed=route.removed | {receipt.id: receipt.version}))
        return
    me = (await profile(tx)).me
    stamp = Stamp(me.name if me else "", receipt.saved_at, mine=True)
    changed = (before.changed if before else {}) | dict.fromkeys(
        differing(content, before) if before else parts(content), stamp
    )
    saved = as_station(receipt.id, content, receipt.version)
    await tx.put(stations, receipt.id, replace(saved, changed=changed, mine=before is None or before.mine))


async def _lose(tx: Transaction, host: Host, asked: StoredRoute, epoch: str, me: Me | None) -> Problem:
    route = await tx.require(ROUTES, asked.id)
    if route.epoch != asked.epoch:  # Another answer has dealt with the restore meanwhile.
        return Problem("restored")
    if epoch != route.epoch and not route.lost:
        if route.head is None or route.head.mine:
            await restores.keep_route(tx, host, route)
            return Problem("restored")
        await restores.keep_own_work(tx, host, route)
    holder = (await profile(tx)).holder
    if epoch == route.epoch and not route.lost and holder and me and away.is_same_person(holder, me):
        route = replace(route, withdrawn_at=host.now())
    await tx.put(ROUTES, route.id, replace(route, lost=True, locks=()))
    return Problem("access_lost")


async def _with_head(tx: Transaction, route: StoredRoute | None, head: RouteHead) -> StoredRoute:
    changed_at = max((stamp.at for stamp in head.changed.values()), default=0)
    route = route or StoredRoute(id=head.id, content=head.content(), changed_at=changed_at)
    if head.content_version >= route.content_version:
        route = replace(
            route, content=head.content(), revision=head.revision, content_version=head.content_version
        )
    if route.head and route.head.version > head.version:
        head = route.head
    return replace(route, head=head, epoch=head.epoch, lost=False, withdrawn_at=None)


async def _apply(
    tx: Transaction, host: Host, asked: StoredRoute | None, changes: RouteChanges, held: dict[str, str]
) -> None:
    head, table = changes.head, stations_of(changes.head.id)
    route = await tx.get(ROUTES, head.id)
    if asked and (route is None or route.epoch not in (asked.epoch, head.epoch)):
        return  # The copy was deleted, or has moved to a later epoch, while this answer was on its way.
    if route and route.epoch not in (None, head.epoch):
        await restores.keep_what_is_missing(tx, host, route, changes)
        for station_id in list(await tx.all(table)):
            await tx.delete(table, station_id)
        route = replace(route, head=None, content_version=0, version=None, removed={})
    route = await _with_head(tx, route, head)
    if head.version < (route.version or 0):
        return
    removed = await _apply_stations(tx, route, changes)
    route = replace(route, version=head.version, locks=tuple(changes.locks), waiting=changes.waiting)
    await tx.put(ROUTES, route.id, replace(route, removed=removed, station_count=len(await tx.all(table))))
    await _notice_lost_locks(tx, changes, held)
    await restores.settle_what_is_back(tx, head.id)


async def _apply_stations(tx: Transaction, route: StoredRoute, changes: RouteChanges) -> dict[str, int]:
    """Gives the route's removals. A receipt may already have told of something later than this answer."""
    table, version = stations_of(route.id), changes.head.version
    known = route.removed | {station.id: station.version for station in (await tx.all(table)).values()}
    removed = dict(route.removed)
    for station_id in changes.removed:
        if known.get(station_id, 0) <= version:
            await tx.delete(table, station_id)
            removed[station_id] = version
    for station in changes.stations:
        if known.get(station.id, 0) <= version:
            await tx.put(table, station.id, station)
            removed.pop(station.id, None)
    return removed


async def _notice_lost_locks(tx: Transaction, changes: RouteChanges, held: dict[str, str]) -> None:
    locks = {lock.station_id: lock for lock in changes.locks}
    for change_id, lock_id in held.items():
        change = await tx.get(OUTBOX, change_id)
        if change and change.station_id and change.lock and change.lock.id == lock_id:
            lock = locks.get(change.station_id)
            if lock is None or lock.lock_id != lock_id:
                taker = lock.holder.name if lock else await _saved_since(tx, change)
                # Submitting ends all locks, and the form gives that as the reason.
                lost_to = taker if taker or changes.head.stage == "draft" else None
                await tx.put(OUTBOX, change_id, replace(change, lock=None, lock_lost_to=lost_to))


async def _saved_since(tx: Transaction, change: Change) -> str:
    """A taker may have saved and let go before this device asked. Empty if nobody has."""
    station = await tx.get(stations_of(change.route_id), change.station_id or "")
    if station is None or change.follows(station.normalised()):
        return ""
    return max(station.changed.values(), key=lambda stamp: stamp.at).name if station.changed else ""
