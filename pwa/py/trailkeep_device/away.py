"""What becomes of a person's things on this device when they leave it, and when they come back.

Their unsent work moves out of the tables that views, sends and rescue files read, and keeps its files. Local
drafts never came from the server, so they stay with the device until someone finishes on it.
"""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from trailkeep_core.content import Content
from trailkeep_core.wire import Me, Station
from trailkeep_device.changes import Change
from trailkeep_device.ports import Host
from trailkeep_device.records import Transaction
from trailkeep_device.sweeping import sweep
from trailkeep_device.tables import (
    AWAY,
    AWAY_SUGGESTIONS,
    OUTBOX,
    ROUTES,
    SUGGESTIONS,
    TRAY,
    Away,
    AwaySuggestion,
    StoredRoute,
    Suggestion,
    changes_of,
    move_tray,
    stations_of,
    tray_of,
)


def is_same_person(earlier: Me, now: Me) -> bool:
    if earlier.id == now.id or earlier.id in now.merged:
        return True
    if earlier.email:  # A restore can take an account, which the next sign-in then makes again.
        return earlier.email == now.email
    # A session that the server has lost stays in the cookie. For a guest, nothing else says who they were.
    return not set(earlier.sessions).isdisjoint(now.sessions)


async def has_unsent_work(tx: Transaction) -> bool:
    routes = {item.route_id for item in (await tx.all(TRAY)).values()}
    routes |= {c.route_id for c in (await tx.all(OUTBOX)).values() if c.unsent or c.takes}
    return bool(await tx.all(SUGGESTIONS)) or any(route.id in routes for route in await _copies(tx))


async def has_much_to_lose(tx: Transaction) -> bool:
    """For a guest whose cookie is gone, the copy of a route of their own may be all that is left of it."""
    return await has_unsent_work(tx) or any(r.is_own and not r.withdrawn_at for r in await _copies(tx))


async def put_away(tx: Transaction, owner: Me, epoch: str | None) -> None:
    """``epoch`` is the server's, or None if it did not say."""
    for suggestion in list((await tx.all(SUGGESTIONS)).values()):
        await tx.put(AWAY_SUGGESTIONS, suggestion.id, AwaySuggestion(owner, suggestion))
        await tx.delete(SUGGESTIONS, suggestion.id)
    for route in await _copies(tx):
        entry = Away(
            owner=owner,
            route=replace(route, locks=(), waiting=0),
            stations=dict(await tx.all(stations_of(route.id))),
            changes={change.id: change.carried_over() for change in await changes_of(tx, route.id)},
            tray=list((await tray_of(tx, route.id)).values()),
            only_copy=route.epoch not in (None, epoch),
        )
        if entry.is_work or entry.changes:  # An open form may yet hand in its first input.
            await tx.put(AWAY, entry.key, entry)
        await _remove(tx, route.id)
    await sweep(tx)


async def bring_back(tx: Transaction, host: Host, me: Me) -> None:
    """A rescue file, or a guest who has now become this person, may have brought the same route meanwhile."""
    for entry in await waiting_for(tx, me):
        route_id = entry.route.id
        if entry.only_copy or await tx.get(ROUTES, route_id) is None:
            await put_route(tx, entry.route, entry.stations)
        here = await changes_of(tx, route_id)
        for change in entry.changes.values():
            if not any(map(change.is_carried_by, here)):
                change_id = host.new_id() if await tx.get(OUTBOX, change.id) else change.id
                await tx.put(OUTBOX, change_id, replace(change, id=change_id))
        for item in entry.tray:
            await tx.put(TRAY, item.key, item)
        await tx.delete(AWAY, entry.key)
    for key, away in list((await tx.all(AWAY_SUGGESTIONS)).items()):
        if is_same_person(away.owner, me):
            await add_suggestion(tx, host, away.suggestion)
            await tx.delete(AWAY_SUGGESTIONS, key)


async def add_suggestion(tx: Transaction, host: Host, suggestion: Suggestion) -> bool:
    """Beside one of the same id that differs. False if this device has the very same."""
    here = await tx.all(SUGGESTIONS)
    if any(other.write == suggestion.write for other in here.values()):
        return False
    if suggestion.id in here:
        suggestion = replace(suggestion, id=host.new_id())
    await tx.put(SUGGESTIONS, suggestion.id, suggestion)
    return True


async def waiting_for(tx: Transaction, me: Me) -> list[Away]:
    return [entry for entry in (await tx.all(AWAY)).values() if is_same_person(entry.owner, me)]


async def keep_late_input(
    tx: Transaction, change_id: str, content: Content, removed: bool, finished: tuple[str, ...], now: float
) -> bool:
    """For a form that has yet to learn that its change was put away. False if it was not."""
    for entry in (await tx.all(AWAY)).values():
        if change := entry.changes.get(change_id):
            takes = tuple(take for take in change.takes if take not in finished)
            change = replace(change.typed(content, removed, now), takes=takes)
            await tx.put(AWAY, entry.key, replace(entry, changes=entry.changes | {change_id: change}))
            for take_id in finished:
                tx.drop_take(take_id)
            return True
    return False


async def discard(tx: Transaction, chosen: Callable[[Away], bool]) -> None:
    if entries := list(filter(chosen, (await tx.all(AWAY)).values())):
        for entry in entries:
            _drop_takes(tx, entry.changes.values())
            await tx.delete(AWAY, entry.key)
        await sweep(tx)


async def discard_all(tx: Transaction) -> None:
    for key in list(await tx.all(AWAY_SUGGESTIONS)):
        await tx.delete(AWAY_SUGGESTIONS, key)
    await discard(tx, lambda _: True)
    await sweep(tx)


async def clear(tx: Transaction, drafts_too: bool) -> None:
    """What was put away is someone else's, and stays."""
    for suggestion_id in list(await tx.all(SUGGESTIONS)):
        await tx.delete(SUGGESTIONS, suggestion_id)
    for route in list((await tx.all(ROUTES)).values()) if drafts_too else await _copies(tx):
        _drop_takes(tx, await changes_of(tx, route.id))
        await _remove(tx, route.id)
    await sweep(tx)


async def put_route(tx: Transaction, route: StoredRoute, stations: dict[str, Station]) -> None:
    table = stations_of(route.id)
    await tx.put(ROUTES, route.id, route)
    for station_id in [*await tx.all(table), *stations]:
        await tx.put(table, station_id, stations.get(station_id))


async def _copies(tx: Transaction) -> list[StoredRoute]:
    return [route for route in (await tx.all(ROUTES)).values() if not route.local]


async def _remove(tx: Transaction, route_id: str) -> None:
    for change in await changes_of(tx, route_id):
        await tx.delete(OUTBOX, change.id)
    for station_id in list(await tx.all(stations_of(route_id))):
        await tx.delete(stations_of(route_id), station_id)
    await move_tray(tx, route_id, None)
    await tx.delete(ROUTES, route_id)


def _drop_takes(tx: Transaction, changes: Iterable[Change]) -> None:
    for change in changes:
        for take_id in change.takes:
            tx.drop_take(take_id)
