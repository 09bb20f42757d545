"""Editing. A form is a change that this window has open; its input is kept as it is typed."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core import limits, ranks
from trailkeep_core.content import Content, StationContent
from trailkeep_core.geometry import Position
from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_core.wire import LockRequest
from trailkeep_device import copies, locks, upkeep
from trailkeep_device.changes import Change
from trailkeep_device.device import Device, form_claim, upkeep_claim
from trailkeep_device.inputs import keep_input, name_take, recover_takes
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.server import BRIEF_S, route_path
from trailkeep_device.tables import OUTBOX, ROUTES, changes_of, current_content
from trailkeep_device.views import shown_stations

ACTIVITY_EVERY_S = 20


class Form(Struct, frozen=True):
    id: str
    route_id: str
    station_id: str | None
    content: Content
    removed: bool


def _form(change: Change) -> Form:
    return Form(change.id, change.route_id, change.station_id, change.mine, change.removed)


async def open_form(
    device: Device,
    route_id: str,
    station_id: str | None,
    change_id: str | None = None,
    take_over: str | None = None,
) -> Form:
    """Go on with a kept change, or begin one. Raises "locked" unless ``take_over`` names that lock."""
    await _refuse_viewer(device, route_id)
    change_id = await _claim(device, route_id, station_id, change_id)
    try:
        async with device.alone(upkeep_claim(change_id)):
            sending = await device.is_sending(change_id)
            change = await device.records.run(_begin, change_id, route_id, station_id, sending)
            await recover_takes(device, change)
            await _reserve(device, change, LockRequest(take_over, sending))
            return _form(await device.records.run(_begin, change_id, route_id, station_id, sending))
    except Problem:
        await close_form(device, change_id)
        raise


async def new_station(device: Device, route_id: str, title: str, position: Position | None) -> Form:
    """A form for a station at the end of the route. Nothing is unsent until the first input."""
    await _refuse_viewer(device, route_id)
    station_id = device.host.new_id()
    change_id = await _claim(device, route_id, station_id, None)

    async def begin(tx: Transaction) -> Change:
        stations = await shown_stations(tx, route_id)
        if len(stations) >= limits.STATIONS:
            raise Problem("too_many_stations", limit=limits.STATIONS)
        rank = ranks.between(stations[-1].content.rank if stations else None, None, station_id)
        mine = StationContent(title=title, rank=rank, position=position)
        change = Change(id=change_id, route_id=route_id, station_id=station_id, baseline=None, mine=mine)
        await tx.put(OUTBOX, change_id, change)
        return change

    try:
        return _form(await device.records.run(begin))
    except Problem:
        await close_form(device, change_id)
        raise


async def resume_form(device: Device, form: Form) -> None:
    """After the worker was started again under an open form. The page then enters its input anew."""

    async def begin(tx: Transaction) -> None:
        if await tx.get(OUTBOX, form.id) is None:  # Storage had refused it, or upkeep found it idle.
            exists = await current_content(tx, form.route_id, form.station_id) is not None
            baseline = form.content.normalised() if exists else None
            change = Change(
                id=form.id,
                route_id=form.route_id,
                station_id=form.station_id,
                baseline=baseline,
                mine=form.content,
            )
            await tx.put(OUTBOX, form.id, change)

    if form.id not in device.forms:
        await _claim(device, form.route_id, form.station_id, form.id)
    async with device.alone(upkeep_claim(form.id)):
        await device.records.run(begin)


async def edit(
    device: Device,
    form_id: str,
    content: Content,
    removed: bool = False,
    files: dict[str, int] | None = None,
    finished_takes: tuple[str, ...] = (),
) -> ProblemDetails | None:
    """Keep a form's input, with the staged ``files`` (sizes by SHA-256). Says why if storage failed."""

    async def keep(tx: Transaction) -> None:
        for sha256, size in (files or {}).items():
            await tx.put(FILES, sha256, size)
        await keep_input(tx, form_id, content, removed, finished_takes, device.host.now())

    async def is_kept(tx: Transaction) -> bool:
        return tx.is_kept(OUTBOX, form_id)

    if form_id not in device.forms and form_claim(form_id) in await device.claims.held():
        raise Problem("open_elsewhere")  # Another window took it on while this one's worker was down.
    await device.records.run(keep)
    return (
        device.records.failure if device.records.failure and not await device.records.run(is_kept) else None
    )


async def report_activity(device: Device, form_id: str) -> None:
    """Called on each input. It keeps the station's lock and the group's code alive."""
    now = device.host.now()
    if (
        0 <= now - device.activity_reported_at.get(form_id, 0) < ACTIVITY_EVERY_S
        or not device.server.reachable
    ):
        return
    device.activity_reported_at[form_id] = now
    with suppress(Problem):
        change = await device.records.require(OUTBOX, form_id)
        if change.lock and change.lock.key:
            await locks.heartbeat(device, change, sending=await device.is_sending(form_id))
        else:
            await announce_editing(device, change.route_id)


async def announce_editing(device: Device, route_id: str) -> None:
    if (await device.records.require(ROUTES, route_id)).revision and device.server.reachable:
        with suppress(Problem):
            await device.server.tell("POST", f"{route_path(route_id)}/activity", patience_s=BRIEF_S)


async def get_changes(device: Device, form_id: str) -> Form:
    """Replace the form's input with the saved state. The page asks first."""
    change = await device.records.require(OUTBOX, form_id)
    await copies.refresh(device, change.route_id)
    async with device.alone(upkeep_claim(form_id)):
        if await device.is_sending(form_id):
            raise Problem("open_elsewhere")
        current = await device.records.run(current_content, change.route_id, change.station_id)
        if current is None:
            raise Problem("station_removed")
        return _form(await device.records.update(OUTBOX, form_id, lambda c: c.thawed().reset(current)))


async def rank_for(device: Device, route_id: str, station_id: str, place: int) -> str:
    """The rank that makes a station number ``place``, counted from 1."""
    stations = await device.records.run(shown_stations, route_id)
    others = [None, *(station.content.rank for station in stations if station.id != station_id), None]
    place = max(1, min(place, len(others) - 1))
    return ranks.between(others[place - 1], others[place], device.host.new_id())


async def begin_take(device: Device, form_id: str, language: str | None = None) -> str:
    """Note a recording before its first piece is stored, so that a crash leaves it findable."""
    take_id = name_take(device.host.new_id(), language)
    await device.records.update(
        OUTBOX, form_id, lambda change: replace(change, takes=(*change.takes, take_id))
    )
    return take_id


async def close_form(device: Device, form_id: str) -> None:
    device.activity_reported_at.pop(form_id, None)
    if claim := device.forms.pop(form_id, None):
        await claim.release()
    await upkeep.tidy_change(device, form_id)


async def _refuse_viewer(device: Device, route_id: str) -> None:
    head = (await device.records.require(ROUTES, route_id)).head
    if head and head.role == "viewer":
        raise Problem("view_only")


async def _claim(device: Device, route_id: str, station_id: str | None, wanted: str | None) -> str:
    refusal, kept = Problem("open_elsewhere"), [wanted] if wanted else []
    if (await device.records.require(ROUTES, route_id)).local:
        # A local draft is written in place, so a second window would overwrite the first.
        candidates = [f"{route_id}/{station_id or ''}"]
    elif wanted:
        candidates = [wanted]
    else:
        changes = [c for c in await device.records.run(changes_of, route_id) if c.station_id == station_id]
        changes.sort(key=lambda change: change.unsent)
        kept = [change.id for change in reversed(changes)]
        candidates = list(kept)
        saved = await device.records.run(current_content, route_id, station_id)
        if saved or not changes:
            candidates.append(device.host.new_id())
    for change_id in candidates:
        if claim := await device.claims.try_for(form_claim(change_id)):
            if device.unkept.is_elsewhere(change_id, await device.claims.held()):
                refusal = Problem("open_elsewhere")
            elif change_id in kept and not (
                device.unkept.is_here(change_id) or await device.records.is_current()
            ):
                refusal = Problem("storage_failed")
            else:
                device.forms[change_id] = claim
                return change_id
            await claim.release()
    raise refusal


async def _begin(
    tx: Transaction, change_id: str, route_id: str, station_id: str | None, sending: bool
) -> Change:
    change = await tx.get(OUTBOX, change_id)
    if change and (change.unsent or change.takes or sending):  # A send relies on the baseline that it found.
        return change
    current = await current_content(tx, route_id, station_id)
    if current is None:
        raise Problem("station_removed")
    change = change or Change(
        id=change_id, route_id=route_id, station_id=station_id, baseline=None, mine=current
    )
    change = replace(change.reset(current), lock_lost_to=None)
    await tx.put(OUTBOX, change_id, change)
    return change


async def _reserve(device: Device, change: Change, wish: LockRequest) -> None:
    """Take the lock and fetch the latest state. Editing goes ahead without either if need be."""
    route = await device.records.require(ROUTES, change.route_id)
    if not route.revision or not device.server.reachable:
        return
    try:
        if change.station_id and change.baseline:
            await locks.take(device, change.id, wish, BRIEF_S)
            device.activity_reported_at[change.id] = device.host.now()
        else:
            await announce_editing(device, route.id)
        await copies.refresh(device, route.id, BRIEF_S)
    except Problem as problem:
        if problem.code in ("locked", "send_under_way", "forbidden"):
            raise


COMMANDS = (
    open_form,
    new_station,
    edit,
    close_form,
    get_changes,
    rank_for,
    report_activity,
    announce_editing,
    begin_take,
    resume_form,
)
