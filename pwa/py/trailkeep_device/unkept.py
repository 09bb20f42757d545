"""Writes that storage has refused live in one window's memory, where no other window sees them.

So no other window may open or decide a change whose input is unkept. If one stores something meanwhile, the
unkept writes are fitted onto that: input always stays, and what can be fetched or repeated gives way.
"""

from collections.abc import Container
from typing import Any

from msgspec.structs import replace

from trailkeep_device.changes import Change
from trailkeep_device.ports import Claim, Claims, Host
from trailkeep_device.records import FILES, Tables, Transaction
from trailkeep_device.tables import (
    AWAY,
    AWAY_SUGGESTIONS,
    OUTBOX,
    PROFILE,
    ROUTES,
    SUGGESTIONS,
    TRAY,
    Away,
    AwaySuggestion,
    Profile,
    StoredRoute,
    current_content,
    profile,
    stations_of,
)

_INPUT = ("station_id", "mine", "removed", "edited_at", "set_aside", "takes", "picks")
_SENDING = ("baseline", "frozen", "attempts", "after_restore")


class Unkept:
    def __init__(self, claims: Claims, host: Host, forms: Container[str]) -> None:
        self._claims = claims
        self._host = host
        self._forms = forms
        self._held: dict[str, tuple[str, Claim]] = {}

    def is_here(self, change_id: str) -> bool:
        return change_id in self._held

    def is_elsewhere(self, change_id: str, held: set[str]) -> bool:
        own = self._held[change_id][0] if change_id in self._held else None
        return any(name.startswith(f"unkept/{change_id}#") for name in held - {own})

    def any_elsewhere(self, held: set[str]) -> bool:
        return any(name.startswith("unkept/") for name in held - {own for own, _ in self._held.values()})

    def belong_together(self, writes: Tables, unkept: Tables) -> bool:
        """A route's version vouches for its stations, and a settled change needs them to hold its save."""
        settled = {
            stations_of(change.route_id).name
            for change in writes.get(OUTBOX.name, {}).values()
            if change and change.edited_at is not None and not change.unsent
        }
        return not (_station_tables(writes) | settled).isdisjoint(_station_tables(unkept))

    async def guard(self, unkept: Tables, stored: Tables) -> None:
        while self._held and not unkept:
            await self._held.popitem()[1][1].release()
        for change_id, change in unkept.get(OUTBOX.name, {}).items():
            before = stored[OUTBOX.name].get(change_id)
            if change and change_id not in self._held and _differ(change, before, _INPUT):
                name = f"unkept/{change_id}#{self._host.new_id()}"
                self._held[change_id] = name, await self._claims.wait_for(name)

    async def refit(self, tx: Transaction, unkept: Tables, before: Tables) -> None:
        for sha256, size in unkept.get(FILES.name, {}).items():
            if size is not None:  # The other window may need a file that this one swept.
                await tx.put(FILES, sha256, size)
        known, stored = next(iter(before[PROFILE.name].values()), Profile()), await profile(tx)
        for key, entry in unkept.get(AWAY.name, {}).items():
            if entry and await tx.get(AWAY, key):
                await tx.put(AWAY, key, entry)
        await _refit_suggestions(tx, unkept, known, has_left=stored.era != known.era)
        if stored.era != known.era:
            unkept = await self._follow_departure(tx, unkept, before, known)
        elif stored == known:
            for key, ours in unkept.get(PROFILE.name, {}).items():
                await tx.put(PROFILE, key, ours)
        outdated = set()
        for route_id in dict.fromkeys([*before.get(ROUTES.name, {}), *unkept.get(ROUTES.name, {})]):
            if not await _refit_route(tx, route_id, unkept, before):
                outdated.add(route_id)
        await _refit_tray(tx, unkept, before)
        for change_id, ours in unkept.get(OUTBOX.name, {}).items():
            base, theirs = before[OUTBOX.name].get(change_id), await tx.get(OUTBOX, change_id)
            change = _merged(base, ours, theirs, change_id in self._forms)
            is_settled = not (change and change.unsent) and not (ours and _differ(ours, base, _INPUT))
            if theirs and theirs.route_id in outdated and is_settled:
                continue  # The receipt went with the copy. Sending again gets it back.
            if change and change.route_id not in await tx.all(ROUTES):
                continue
            if change and change.route_id in outdated and await _outruns_copy(tx, change, base):
                change = change.doubted()
            await tx.put(OUTBOX, change_id, change)

    async def _follow_departure(
        self, tx: Transaction, unkept: Tables, before: Tables, known: Profile
    ) -> Tables:
        """Input joins what the other window has put away. Gives the writes to local drafts, which stay."""

        def seen(name: str) -> dict[str, Any]:
            records = before.get(name, {}) | unkept.get(name, {})
            return {key: record for key, record in records.items() if record is not None}

        routes, changes = seen(ROUTES.name), seen(OUTBOX.name)
        drafts = {route.id for route in routes.values() if route.local}
        owner = next(iter(seen(PROFILE.name).values()), known).holder
        for change in changes.values():
            if owner and change.id in self._held and change.route_id not in drafts:
                route, stations = routes[change.route_id], seen(stations_of(change.route_id).name)
                # Without its version, the copy is fetched whole again: not all its stations may be in memory.
                route = replace(route, version=None)
                entry = Away(
                    owner=owner, route=route, stations=stations, changes={}, tray=[], only_copy=False
                )
                entry = await tx.get(AWAY, entry.key) or entry
                entered = entry.changes | {change.id: change.carried_over()}
                await tx.put(AWAY, entry.key, replace(entry, changes=entered))
        return {
            ROUTES.name: {key: route for key, route in unkept.get(ROUTES.name, {}).items() if key in drafts},
            **{
                name: {
                    key: new for key, new in unkept.get(name, {}).items() if new and new.route_id in drafts
                }
                for name in (OUTBOX.name, TRAY.name)
            },
            **{name: unkept.get(name, {}) for name in (stations_of(draft).name for draft in drafts)},
        }


async def _outruns_copy(tx: Transaction, change: Change, base: Change | None) -> bool:
    """A restore is noticed by what the copy holds, so it would go unnoticed for this baseline."""
    saved = await current_content(tx, change.route_id, change.station_id)
    return change.edited_at is not None and change.baseline not in (None, saved, base and base.baseline)


def _station_tables(writes: Tables) -> set[str]:
    """Of each route whose own record or whose stations are written."""
    own = {stations_of(route_id).name for route_id in writes.get(ROUTES.name, {})}
    others = (AWAY, AWAY_SUGGESTIONS, FILES, OUTBOX, PROFILE, ROUTES, SUGGESTIONS, TRAY)
    return own | (writes.keys() - {table.name for table in others})


async def _refit_route(tx: Transaction, route_id: str, unkept: Tables, before: Tables) -> bool:
    """False if this window's writes to it had to give way."""
    table = stations_of(route_id)
    base: StoredRoute | None = before[ROUTES.name].get(route_id)
    ours, stations = unkept.get(ROUTES.name, {}).get(route_id, base), unkept.get(table.name, {})
    if ours == base and not stations:
        return True
    theirs = await tx.get(ROUTES, route_id)
    is_untouched = theirs == base and (table.name not in before or before[table.name] == await tx.all(table))
    if not is_untouched and not (base and ours and theirs and theirs.local):
        return False
    for station_id, station in stations.items():
        await tx.put(table, station_id, station)
    if base and ours and theirs and not is_untouched:
        own = _values(ours, tuple(f for f in ("content", "copy_id") if getattr(ours, f) != getattr(base, f)))
        ours = replace(theirs, station_count=len(await tx.all(table)), **own)
    await tx.put(ROUTES, route_id, ours)
    return True


async def _refit_suggestions(tx: Transaction, unkept: Tables, known: Profile, has_left: bool) -> None:
    for key, entry in unkept.get(AWAY_SUGGESTIONS.name, {}).items():
        if entry and await tx.get(AWAY_SUGGESTIONS, key):
            await tx.put(AWAY_SUGGESTIONS, key, entry)
    for key, ours in unkept.get(SUGGESTIONS.name, {}).items():
        if ours and not has_left:
            await tx.put(SUGGESTIONS, key, ours)
        elif ours and known.holder:
            await tx.put(AWAY_SUGGESTIONS, key, AwaySuggestion(known.holder, ours))


async def _refit_tray(tx: Transaction, unkept: Tables, before: Tables) -> None:
    """Items that were moving to a route which has given way stay where they are stored."""
    routes, writes = await tx.all(ROUTES), unkept.get(TRAY.name, {})
    stranded = {item.sha256 for item in writes.values() if item and item.route_id not in routes}
    for key, item in writes.items():
        if (about := item or before[TRAY.name].get(key)) and about.sha256 not in stranded:
            await tx.put(TRAY, key, item)


def _merged(base: Change | None, ours: Change | None, theirs: Change | None, is_open: bool) -> Change | None:
    """The input of the window that entered some, with the progress of the window that sent."""
    if theirs == base:
        return ours
    if ours is None or base is None:
        return theirs or ours
    entered = _differ(ours, base, _INPUT)
    if theirs is None:  # The other window has sent the earlier input, and that must not look foreign.
        sent = (base.mine.normalised(),) if base.unsent else ()
        return replace(ours, lock=None, attempts=(*ours.attempts, *sent)) if entered or is_open else None
    leading, other = (ours, theirs) if entered else (theirs, ours)
    if not _differ(leading, base, _SENDING):
        leading = replace(leading, **_values(other, _SENDING))
    leading = replace(leading, lock=ours.lock if theirs.lock == base.lock else theirs.lock)
    return leading.doubted() if other.after_restore and not base.after_restore else leading


def _differ(change: Change, other: Change | None, fields: tuple[str, ...]) -> bool:
    return other is None or _values(change, fields) != _values(other, fields)


def _values(record: Change | StoredRoute, fields: tuple[str, ...]) -> dict[str, Any]:
    return {field: getattr(record, field) for field in fields}
