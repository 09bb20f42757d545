"""What the page shows: the saved state, with this device's unsent changes laid over it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core.content import Content, RouteContent, StationContent, differing
from trailkeep_core.editing import Editing, Stage
from trailkeep_core.geometry import PathSummary, Position
from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_core.translations import in_language, is_complete
from trailkeep_core.wire import Person, Publication, Role, Stamp
from trailkeep_device import obstacles
from trailkeep_device.changes import Change
from trailkeep_device.device import Device, Progress
from trailkeep_device.locks import lock_path
from trailkeep_device.records import FILES, Transaction
from trailkeep_device.tables import (
    OUTBOX,
    ROUTES,
    SUGGESTIONS,
    TRAY,
    Profile,
    StoredRoute,
    changes_of,
    profile,
    stations_of,
)


class Status(Struct, frozen=True):
    online: bool
    profile: Profile
    unsent: int
    sendable: int  # Those that this person is allowed to send.
    in_trays: int  # Files that wait to join the stations of shared routes.
    walking: bool  # The path of a shared route is being recorded.
    storage_failure: ProblemDetails | None
    progress: Progress | None


class RouteCard(Struct, frozen=True):
    id: str
    content: RouteContent
    # "queued" is a shared copy that has not reached the server yet.
    place: Literal["local", "queued", "shared", "lost"]
    withdrawn: bool  # Lost by somebody's decision. Only its title is shown.
    copy_id: str | None
    mine: bool
    role: Role
    offered: bool  # This person is asked to become its owner.
    lapses_at: float | None
    can_edit: bool  # Add stations, and change one's own.
    can_edit_all: bool  # Change the route itself, and others' stations.
    editing: Editing
    stage: Stage
    publication: Publication
    walking: bool  # Its path is being recorded, in any window.
    owner: Person | None
    group_open: bool
    waiting: int
    station_count: int
    unsent: int
    changed_at: float
    changed_by: Person | None
    version: int | None


class Translated(Struct, frozen=True):
    """A station as a visitor gets it in one language."""

    language: str
    content: StationContent
    parts: list[str]  # Those that really are in it.
    complete: bool


class StationView(Struct, frozen=True):
    id: str
    content: StationContent
    change_id: str | None  # Of its unsent change.
    removing: bool
    mine: bool  # Whether this person made it.
    changed: Stamp | None = None
    translated: tuple[Translated, ...] = ()


class StationCard(Struct, frozen=True):
    id: str
    title: str
    position: Position | None
    photo: str | None
    photos: int
    recordings: int
    has_text: bool
    unsent: bool
    removing: bool
    mine: bool
    editor: Person | None
    untranslated: list[str]  # The route's languages in which it has nothing,
    partly_translated: list[str]  # and those in which it lacks something.


class RouteView(Struct, frozen=True):
    card: RouteCard
    fetched: bool  # False for a route that this device has only seen in the list.
    stations: list[StationCard]
    path: PathSummary | None  # None as well while its points are still on their way.
    languages: tuple[str, ...] = ()  # Those that it is being translated into.


class ChangeView(Struct, frozen=True):
    id: str
    route_id: str
    route_title: str
    station_id: str | None
    action: Literal["new", "changed", "removed"]
    content: Content
    after_restore: bool
    walking: bool
    fields: list[str]  # Those that differ from the baseline.
    edited_at: float
    obstacle: ProblemDetails | None


class FormState(Struct, frozen=True):
    unsent: bool
    is_new: bool
    is_blank: bool  # New, and nothing has been entered. Closing it leaves no station.
    lock: tuple[str, str] | None  # Its address and key, for the page to release as it is closed.
    lock_lost_to: str | None
    outdated_by: Stamp | None  # Someone saved since editing began.
    obstacle: ProblemDetails | None


async def status(device: Device) -> Status:
    async def read(tx: Transaction) -> Status:
        changes, routes = (await tx.all(OUTBOX)).values(), await tx.all(ROUTES)
        unsent = [change for change in changes if change.unsent]
        drafts = {route.id for route in routes.values() if route.local}
        sendable = sum([not await obstacles.barrier(tx, change) for change in unsent])
        suggestions = len(await tx.all(SUGGESTIONS))
        return Status(
            device.server.reachable,
            await profile(tx),
            len(unsent) + suggestions,
            sendable + suggestions,
            sum(item.route_id not in drafts for item in (await tx.all(TRAY)).values()),
            any(change.walking and change.route_id not in drafts for change in changes),
            device.records.failure,
            device.progress,
        )

    return await device.records.run(read)


async def routes(device: Device) -> list[RouteCard]:
    async def read(tx: Transaction) -> list[RouteCard]:
        unsent = await unsent_by_route(tx)
        cards = [
            await route_card(tx, route, unsent.get(route.id, [])) for route in (await tx.all(ROUTES)).values()
        ]
        return sorted(cards, key=lambda card: -card.changed_at)

    return await device.records.run(read)


async def route(device: Device, route_id: str) -> RouteView:
    async def read(tx: Transaction) -> RouteView:
        stored, changes = await tx.require(ROUTES, route_id), await changes_of(tx, route_id)
        card = await route_card(tx, stored, _unsent(changes))
        if card.withdrawn:
            return RouteView(card, True, [], None)
        editors = {lock.station_id: lock.holder for lock in stored.locks if device.server.reachable}
        shown = await shown_stations(tx, route_id)
        used = (tag for s in shown for tag, translation in s.content.translations.items() if translation)
        languages = tuple(sorted({*card.content.translations, *used}))
        cards = [_station_card(station, editors.get(station.id), languages) for station in shown]
        fetched = stored.version is not None or stored.head is None or bool(cards)
        path = card.content.path
        path = path if path and path.sha256 in await tx.all(FILES) else None
        return RouteView(card, fetched, cards, path, languages)

    return await device.records.run(read)


async def station(device: Device, route_id: str, station_id: str) -> StationView:
    async def read(tx: Transaction) -> StationView:
        stored, saved = await tx.require(ROUTES, route_id), await tx.get(stations_of(route_id), station_id)
        if stored.withdrawn_at:
            raise Problem("access_lost")
        for shown in await shown_stations(tx, route_id, station_id):
            changed = _latest(saved.changed) if saved and not stored.lost else None
            content = shown.content.normalised()
            translated = tuple(_translated(content, tag) for tag in content.translations)
            return replace(shown, content=content, changed=changed, translated=translated)
        raise Problem("station_removed")

    return await device.records.run(read)


async def outbox(device: Device) -> list[ChangeView]:
    async def read(tx: Transaction) -> list[ChangeView]:
        return [await _change_view(tx, change) for change in _unsent(list((await tx.all(OUTBOX)).values()))]

    return await device.records.run(read)


async def form_state(device: Device, form_id: str) -> FormState:
    async def read(tx: Transaction) -> FormState:
        change = await tx.require(OUTBOX, form_id)
        obstacle = await obstacles.before(tx, change)
        outdated_by = None
        if obstacle and obstacle.code == "stale":
            saved = await tx.get(stations_of(change.route_id), change.station_id or "")
            source = saved or (await tx.require(ROUTES, change.route_id)).head
            outdated_by = _latest(source.changed) if source else None
        lock = (lock_path(change), change.lock.key) if change.lock and change.lock.key else None
        is_blank = change.baseline is None and change.edited_at is None and not change.takes
        return FormState(
            change.unsent, change.baseline is None, is_blank, lock, change.lock_lost_to, outdated_by, obstacle
        )

    return await device.records.run(read)


async def shown_stations(tx: Transaction, route_id: str, only: str | None = None) -> list[StationView]:
    """In the route's order. A change to a removed station is not among them: it is no station.

    A saved station's content is the stored record itself, since copying each would slow every keystroke.
    """
    shown = {
        saved.id: StationView(saved.id, saved, None, False, saved.mine)
        for saved in (await tx.all(stations_of(route_id))).values()
        if only in (None, saved.id)
    }
    for change in _unsent(await changes_of(tx, route_id)):
        if (
            change.station_id
            and only in (None, change.station_id)
            and isinstance(change.mine, StationContent)
        ):
            before = shown.get(change.station_id)
            if before or (change.baseline is None and not _refused_as_removed(change)):
                shown[change.station_id] = StationView(
                    change.station_id, change.mine, change.id, change.removed, not before or before.mine
                )
    return sorted(shown.values(), key=lambda station: (station.content.rank, station.id))


async def unsent_by_route(tx: Transaction) -> dict[str, list[Change]]:
    unsent: dict[str, list[Change]] = {}
    for change in _unsent(list((await tx.all(OUTBOX)).values())):
        unsent.setdefault(change.route_id, []).append(change)
    return unsent


def last_change(route: StoredRoute, unsent: list[Change]) -> float:
    return max([route.changed_at, *(change.edited_at or 0 for change in unsent)])


def _unsent(changes: list[Change]) -> list[Change]:
    return sorted((change for change in changes if change.unsent), key=lambda change: change.edited_at or 0)


def _latest(stamps: dict[str, Stamp]) -> Stamp | None:
    return max(stamps.values(), key=lambda stamp: stamp.at, default=None)


def _refused_as_removed(change: Change) -> bool:
    return change.refusal is not None and change.refusal.code == "station_removed"


async def route_card(tx: Transaction, route: StoredRoute, unsent: list[Change]) -> RouteCard:
    head, copy = route.head, await tx.get(ROUTES, route.copy_id or "")
    edited = (change.mine for change in reversed(unsent) if isinstance(change.mine, RouteContent))
    changed_at = last_change(route, unsent)
    return RouteCard(
        id=route.id,
        content=route.shown_content() if route.withdrawn_at else next(edited, route.content),
        place="local" if route.local else "lost" if route.lost else "shared" if route.revision else "queued",
        copy_id=copy.id if copy and not copy.lost else None,
        withdrawn=route.withdrawn_at is not None,
        mine=head is None or head.mine,
        role=head.role if head else "owner",
        offered=bool(head and head.offered and not route.lost),
        lapses_at=head.lapses_at if head and head.mine and not route.lost else None,
        can_edit=not route.lost and not obstacles.on_route(route, own_station=True),
        can_edit_all=not route.lost and not obstacles.on_route(route, own_station=False),
        editing=head.editing if head else "everything",
        stage=head.stage if head and not route.lost else "draft",
        publication=head.publication if head and head.publication and not route.lost else Publication(),
        walking=any(
            change.walking and change.route_id == route.id for change in (await tx.all(OUTBOX)).values()
        ),
        owner=head.owner if head else None,
        group_open=bool(head and head.group_open),
        waiting=route.waiting,
        station_count=route.station_count,
        unsent=len(unsent),
        version=route.version,
        changed_at=changed_at,
        changed_by=route.changed_by if changed_at == route.changed_at else (await profile(tx)).me,
    )


def _translated(content: StationContent, tag: str) -> Translated:
    shown = in_language(content, tag)
    return Translated(tag, shown.content, sorted(shown.translated), is_complete(content, tag))


def _station_card(station: StationView, editor: Person | None, languages: tuple[str, ...]) -> StationCard:
    content = station.content
    return StationCard(
        id=station.id,
        title=content.title,
        position=content.position,
        photo=content.photos[0].sha256 if content.photos else None,
        photos=len(content.photos),
        recordings=len(content.recordings),
        has_text=bool(content.text),
        unsent=station.change_id is not None,
        removing=station.removing,
        mine=station.mine,
        editor=editor,
        untranslated=[tag for tag in languages if not content.translations.get(tag)],
        partly_translated=[
            tag for tag in languages if content.translations.get(tag) and not is_complete(content, tag)
        ],
    )


async def _change_view(tx: Transaction, change: Change) -> ChangeView:
    mine = change.mine.normalised()
    return ChangeView(
        id=change.id,
        route_id=change.route_id,
        route_title=(await tx.require(ROUTES, change.route_id)).content.title,
        station_id=change.station_id,
        action="removed" if change.removed else "changed" if change.baseline else "new",
        content=mine,
        after_restore=change.after_restore,
        walking=change.walking,
        fields=differing(mine, change.baseline),
        edited_at=change.edited_at or 0,
        obstacle=await obstacles.before(tx, change),
    )


COMMANDS = (status, routes, route, station, outbox, form_state)
