"""Deletes the stored files that nothing needs."""

from trailkeep_device.records import FILES, Transaction
from trailkeep_device.tables import AWAY, AWAY_SUGGESTIONS, OUTBOX, ROUTES, SUGGESTIONS, TRAY, stations_of


async def sweep(tx: Transaction, short_of_space: bool = False) -> None:
    """Photos and sound that the server has stay for viewing with no signal, unless space has run out."""
    needed = {sha256 for item in (await tx.all(TRAY)).values() for sha256 in item.files()}
    needed.update(*(away.files() for away in (await tx.all(AWAY)).values()))
    put_away = [entry.suggestion for entry in (await tx.all(AWAY_SUGGESTIONS)).values()]
    needed.update(s.write.photo for s in (*(await tx.all(SUGGESTIONS)).values(), *put_away) if s.write.photo)
    routes = await tx.all(ROUTES)
    drafts = {route.id for route in routes.values() if route.local}
    for change in (await tx.all(OUTBOX)).values():
        # An open form can take back the removal of a station that the server never had.
        only_here = change.unsent or change.baseline is None or change.route_id in drafts
        if only_here or not short_of_space:
            needed |= change.files()
    for route in routes.values():
        needed.update(route.content.files())
        if route.local or route.lost or not short_of_space:
            for station in (await tx.all(stations_of(route.id))).values():
                needed.update(station.files())
    for sha256 in (await tx.all(FILES)).keys() - needed:
        await tx.delete(FILES, sha256)
