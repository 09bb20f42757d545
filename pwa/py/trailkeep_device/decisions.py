"""What a person can do with a change that cannot simply be sent: choose, discard, or take it elsewhere."""

from collections.abc import Iterator
from hashlib import sha256

from msgspec import Struct, json
from msgspec.structs import replace

from trailkeep_core import choosing, comparison, drawing, ranks
from trailkeep_core.comparison import Choice, PathRow, Row
from trailkeep_core.content import Content, RouteContent, StationContent
from trailkeep_core.geometry import PathSummary
from trailkeep_core.problems import Problem
from trailkeep_core.wire import Stamp
from trailkeep_device import drafts, upkeep
from trailkeep_device.changes import Change, Pick
from trailkeep_device.device import Device
from trailkeep_device.paths import read_path, stage_path
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.tables import OUTBOX, ROUTES, current_content, stations_of
from trailkeep_device.views import shown_stations


class Comparison(Struct, frozen=True):
    change_id: str
    route_id: str
    station_id: str | None
    title: str
    shown: str  # Names the states in the table, so that choices never apply to any others.
    rows: list[Row]
    after_restore: bool
    removing: bool  # Mine is the station's removal.
    edited_at: float
    changed: dict[str, Stamp]  # Who made the current state, by field.
    places: dict[str, int]  # The number in the route that each rank in the table stands for.
    choices: dict[str, Choice]  # Made earlier, or else suggested.
    texts: dict[str, str]  # Written earlier.


async def compare(device: Device, change_id: str) -> Comparison:
    return await device.records.run(_compare, change_id)


async def keep_picks(
    device: Device, change_id: str, rows: list[Row], choices: dict[str, Choice], texts: dict[str, str]
) -> None:
    """Keep a comparison's input as it is entered. The change itself moves only with ``choose``."""
    picks = tuple(Pick(row.key, _name(row), choices.get(row.key), texts.get(row.key)) for row in rows)
    await device.records.update(OUTBOX, change_id, lambda change: replace(change, picks=picks))


async def choose(
    device: Device,
    change_id: str,
    shown: str,
    choices: dict[str, Choice],
    texts: dict[str, str],
    remove: bool,
) -> None:
    """Make the choices this change's content, on top of the state that was shown. It sends nothing."""

    async def apply(tx: Transaction) -> None:
        change, original, mine, current = await _sides(tx, change_id)
        if shown != _name(mine, current) or change.frozen:
            raise Problem("stale")
        rows = _rows(change, original, mine, current)  # Before rebasing, which ends the doubt of a restore.
        change = replace(change.rebased(current), attempts=(), picks=())  # Made against this state alone.
        if remove and change.removed:
            # Taking the removal back later must bring back what is saved now, not undo the other's work.
            if mine != original:
                change = change.setting_aside(mine)
            change = change.typed(current, True, device.host.now())
        else:
            edited: dict[str, object] = dict(texts)
            for row in rows:
                if isinstance(row, PathRow) and choices.get(row.key) == "edited":
                    edited[row.key] = await _both_paths(tx, device, row)
            chosen = choosing.choose(rows, mine, current, choices, edited)
            chosen.check()
            if choosing.gives_up_mine(rows, choices):
                change = change.setting_aside(mine)
            change = change.typed(chosen, False, device.host.now())
        await tx.put(OUTBOX, change_id, change)

    async with device.undisturbed(change_id):
        await device.records.run(apply)
    await upkeep.tidy_change(device, change_id)


async def _both_paths(tx: Transaction, device: Device, row: PathRow) -> PathSummary | None:
    original, mine, current = [
        await read_path(device.storage, p) for p in (row.original, row.mine, row.current)
    ]
    if mine is None or current is None:
        raise Problem("offline")  # Its points are still on their way.
    staged = stage_path(device.storage, drawing.with_additions(original or [], mine, current))
    for name, size in staged.files.items():
        await tx.put(FILES, name, size)
    return staged.path


async def discard(device: Device, change_id: str) -> None:
    change = await device.records.require(OUTBOX, change_id)
    if change.station_id is None and not (await device.records.require(ROUTES, change.route_id)).revision:
        await drafts.delete_route(device, change.route_id)  # Its stations could never be sent without it.
        return
    async with device.undisturbed(change_id):
        await device.records.run(_give_up, change_id)
    await upkeep.tidy_change(device, change_id)
    await upkeep.sweep_files(device)


async def keep_as_new_station(device: Device, change_id: str) -> None:
    """For a change whose station was removed. It gets a new id, since the old one stays removed."""
    station_id = device.host.new_id()

    def renew(change: Change) -> Change:
        return Change(
            id=change.id,
            route_id=change.route_id,
            station_id=station_id,
            baseline=None,
            mine=change.mine,
            set_aside=change.set_aside,
            edited_at=device.host.now(),
        )

    async with device.undisturbed(change_id):
        await device.records.update(OUTBOX, change_id, renew)


async def copy_to_draft(device: Device, change_id: str, draft_id: str | None) -> str:
    """Copy a change into a local draft, or into a new one. The change stays until it is discarded."""
    new_id, station_id = device.host.new_id(), device.host.new_id()

    async def copy(tx: Transaction) -> str:
        change = await tx.require(OUTBOX, change_id)
        route = await tx.require(ROUTES, change.route_id)
        if isinstance(change.mine, RouteContent):
            await drafts.put_draft(tx, new_id, change.mine, {}, device.host.now())
            return new_id
        if draft_id is None:
            await drafts.put_draft(
                tx, new_id, route.shown_content(), {station_id: change.mine}, device.host.now()
            )
            return new_id
        draft = await tx.require(ROUTES, draft_id)
        if not draft.local:
            raise Problem("not_found")
        stations = await shown_stations(tx, draft_id)
        last = replace(
            change.mine, rank=ranks.between(stations[-1].content.rank if stations else None, None, station_id)
        )
        await drafts.put_draft(tx, draft_id, draft.content, {station_id: last}, device.host.now())
        return draft_id

    return await device.records.run(copy)


async def _give_up(tx: Transaction, change_id: str) -> None:
    """Idle, so that upkeep releases its lock and then deletes it."""
    change = await tx.require(OUTBOX, change_id)
    for take_id in change.takes:
        tx.drop_take(take_id)
    await tx.put(OUTBOX, change_id, replace(change, edited_at=None, frozen=None, takes=()))


def _rows(change: Change, original: Content, mine: Content, current: Content) -> list[Row]:
    return (
        comparison.contrast(mine, current)
        if change.after_restore
        else comparison.compare(original, mine, current)
    )


def _name(*states: Content | Row) -> str:
    return sha256(json.encode(states)).hexdigest()


def _standing_choices(rows: list[Row], picks: tuple[Pick, ...]) -> Iterator[tuple[str, Choice]]:
    by_key = {pick.key: pick for pick in picks}
    for row in rows:
        pick, choice = by_key.get(row.key), row.suggested
        if pick and pick.row == _name(row):
            choice = pick.choice
        elif pick and pick.text is not None:
            choice = None  # It was written without the other person's latest words.
        if choice:
            yield row.key, choice


async def _sides(tx: Transaction, change_id: str) -> tuple[Change, Content, Content, Content]:
    change = await tx.require(OUTBOX, change_id)
    if not change.unsent:
        raise Problem("not_found")
    current = await current_content(tx, change.route_id, change.station_id)
    if current is None:
        raise Problem("station_removed")
    blank = StationContent(title="", rank="") if change.station_id else RouteContent(title="")
    return change, change.baseline or blank, change.mine.normalised(), current


async def _compare(tx: Transaction, change_id: str) -> Comparison:
    change, original, mine, current = await _sides(tx, change_id)
    route = await tx.require(ROUTES, change.route_id)
    if route.withdrawn_at:
        raise Problem("access_lost")
    head = route.head
    stations = await tx.all(stations_of(change.route_id))
    others = [station.rank for station in stations.values() if station.id != change.station_id]
    rows = _rows(change, original, mine, current)
    return Comparison(
        change_id=change_id,
        route_id=change.route_id,
        station_id=change.station_id,
        title=current.title,
        shown=_name(mine, current),
        rows=rows,
        choices=dict(_standing_choices(rows, change.picks)),
        texts={pick.key: pick.text for pick in change.picks if pick.text is not None},
        after_restore=change.after_restore,
        removing=change.removed,
        edited_at=change.edited_at or 0,
        changed=stations[change.station_id].changed if change.station_id else head.changed if head else {},
        places={
            side.rank: 1 + sum(rank < side.rank for rank in others)
            for side in (original, mine, current)
            if isinstance(side, StationContent)
        },
    )


COMMANDS = (compare, keep_picks, choose, discard, keep_as_new_station, copy_to_draft)
