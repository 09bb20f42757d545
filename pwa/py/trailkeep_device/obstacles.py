"""What this device knows to stand between a change and the server."""

from trailkeep_core.editing import HINDRANCES, hindrance
from trailkeep_core.problems import Code, ProblemDetails
from trailkeep_device.changes import Change
from trailkeep_device.records import Transaction
from trailkeep_device.tables import (
    ROUTES,
    StoredRoute,
    current_content,
    stations_of,
)

# These refusals stand only while the copy of the route bears them out.
_KNOWN_FROM_THE_COPY = ("stale", "access_lost", "restored", "forbidden", *HINDRANCES)


def on_route(route: StoredRoute, own_station: bool) -> Code | None:
    if route.head is None:
        return None
    if route.head.role == "viewer":
        return "view_only"
    return hindrance(route.head.stage, route.head.editing, is_owner=route.head.mine, own_station=own_station)


async def barrier(tx: Transaction, change: Change) -> Code | None:
    """What only the route's owner can lift."""
    route = await tx.require(ROUTES, change.route_id)
    if route.lost:
        return "access_lost"
    if not on_route(route, own_station=False):
        return None
    saved = await tx.get(stations_of(route.id), change.station_id or "")
    return on_route(route, own_station=saved.mine if saved else bool(change.station_id))


async def before(tx: Transaction, change: Change) -> ProblemDetails | None:
    """What is known to stand between this change and the server."""
    route = await tx.require(ROUTES, change.route_id)
    if route.local:
        return None
    if code := await barrier(tx, change):
        return ProblemDetails(code=code)
    # An operation whose answer was lost may itself be what changed the server. Its replay will tell.
    if change.frozen is None:
        current = await current_content(tx, change.route_id, change.station_id)
        if current is None and change.baseline and not change.removed:
            return ProblemDetails(code="station_removed")
        if current and not change.follows(current):
            return ProblemDetails(code="stale")
    refusal = change.refusal
    if refusal is None or refusal.code in _KNOWN_FROM_THE_COPY:
        return None
    if refusal.lock_id and all(lock.lock_id != refusal.lock_id for lock in route.locks):
        return None
    return refusal
