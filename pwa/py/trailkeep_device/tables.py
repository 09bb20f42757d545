"""What a device stores. The format's version is that of the IndexedDB database."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from trailkeep_core.content import Content, RouteContent, StationContent, fingerprint
from trailkeep_core.contributions import ContributionWrite, Participation
from trailkeep_core.geometry import Position
from trailkeep_core.media import MediaKind
from trailkeep_core.moments import Moment
from trailkeep_core.problems import ProblemDetails
from trailkeep_core.wire import Config, LockInfo, Me, Person, RouteHead, Station
from trailkeep_device.changes import Change
from trailkeep_device.records import Table, Transaction


class Profile(Struct, frozen=True, kw_only=True):
    me: Me | None = None  # Who the server last said that this device is.
    holder: Me | None = None  # Whose the copies and changes are. It outlasts the session of a guest.
    era: int = 0  # Counts the holders who have left.
    stranded: bool = False  # The holder is a guest whose cookie is gone.
    # What has to come before any other request: a sign-out, or a look at whom a sign-in has made this device.
    pending: Literal["sign_out", "look"] | None = None
    config: Config | None = None
    participation: Participation | None = None  # So that a contribution gets its category with no signal.
    knock_id: str | None = None  # While this person waits at a group's door.


class StoredRoute(Struct, frozen=True, kw_only=True):
    """A local draft, or this device's copy of a route on the server."""

    id: str
    content: RouteContent
    changed_at: float
    local: bool = False
    copy_id: str | None = None  # The shared route that was made from this local draft.
    head: RouteHead | None = None  # None until the server has the route.
    epoch: str | None = None  # The server's, when it gave out what is held here.
    revision: str | None = None
    content_version: int = 0  # The version that ``content`` and ``revision`` are from.
    version: int | None = None  # The version that the stations are from. None if they were never fetched.
    removed: dict[str, int] = {}  # By station, a version at which it was gone.
    station_count: int = 0
    locks: tuple[LockInfo, ...] = ()
    waiting: int = 0
    changed_by: Person | None = None
    lost: bool = False  # The server does not give it to this device.
    # Since when that is somebody's decision, and no restore or lost session. The copy is then not shown.
    withdrawn_at: float | None = None

    @property
    def is_own(self) -> bool:
        """It is, or was, this person's route on the server."""
        return self.revision is not None and (self.head is None or self.head.mine)

    def shown_content(self) -> RouteContent:
        return (
            RouteContent(title=self.content.title, language=self.content.language)
            if self.withdrawn_at
            else self.content
        )


class TrayItem(Struct, frozen=True, kw_only=True):
    """A photo or recording that belongs to no station yet. It never leaves the device."""

    route_id: str
    sha256: str
    kind: MediaKind
    name: str
    moment: Moment
    position: Position | None
    duration_s: float | None
    thumbnail: str | None  # None if this browser cannot decode the photo.

    @property
    def key(self) -> str:
        return f"{self.route_id}/{self.sha256}"

    def files(self) -> list[str]:
        return [self.sha256, self.thumbnail] if self.thumbnail else [self.sha256]


class Away(Struct, frozen=True, kw_only=True):
    """A route with the unsent work of someone who is not signed in here. No view or rescue file reads it."""

    owner: Me
    route: StoredRoute
    stations: dict[str, Station]
    changes: dict[str, Change]
    tray: list[TrayItem]
    only_copy: bool  # The server has been restored since, and may lack what the copy holds.

    @property
    def key(self) -> str:
        return f"{self.owner.id}/{self.route.id}"

    @property
    def is_work(self) -> bool:
        return bool(self.only_copy or self.tray or any(c.unsent or c.takes for c in self.changes.values()))

    def files(self) -> set[str]:
        parts: tuple[Content | Change | TrayItem, ...] = (
            self.route.content,
            *self.stations.values(),
            *self.changes.values(),
            *self.tray,
        )
        return {sha256 for part in parts for sha256 in part.files()}


class Suggestion(Struct, frozen=True, kw_only=True):
    """A contribution to the public map, as it was typed. It waits in the outbox."""

    id: str
    write: ContributionWrite
    edited_at: float
    refusal: ProblemDetails | None = None


class AwaySuggestion(Struct, frozen=True):
    owner: Me
    suggestion: Suggestion


PROFILE = Table("profile", Profile)
ROUTES = Table("routes", StoredRoute)
OUTBOX = Table("outbox", Change)
TRAY = Table("tray", TrayItem)
AWAY = Table("away", Away)
SUGGESTIONS = Table("suggestions", Suggestion)
AWAY_SUGGESTIONS = Table("away_suggestions", AwaySuggestion)
_ONLY = "only"


def stations_of(route_id: str) -> Table[Station]:
    return Table(f"stations/{route_id}", Station)


def as_station(station_id: str, content: StationContent, version: int = 0) -> Station:
    content = content.normalised()
    fields = {name: getattr(content, name) for name in StationContent.__struct_fields__}
    return Station(**fields, id=station_id, fingerprint=fingerprint(content), version=version, changed={})


async def profile(tx: Transaction) -> Profile:
    return await tx.get(PROFILE, _ONLY) or Profile()


async def put_profile(tx: Transaction, new: Profile) -> None:
    await tx.put(PROFILE, _ONLY, new)


async def update_profile(tx: Transaction, fields: dict[str, Any]) -> None:
    await put_profile(tx, replace(await profile(tx), **fields))


async def current_content(tx: Transaction, route_id: str, station_id: str | None) -> Content | None:
    """The saved state, as far as this device knows it."""
    if station_id is None:
        route = await tx.require(ROUTES, route_id)
        return route.content if route.local or route.revision else None
    station = await tx.get(stations_of(route_id), station_id)
    return station.normalised() if station else None


async def changes_of(tx: Transaction, route_id: str) -> list[Change]:
    """Oldest first."""
    changes = (change for change in (await tx.all(OUTBOX)).values() if change.route_id == route_id)
    return sorted(changes, key=lambda change: change.edited_at or 0)


async def tray_of(tx: Transaction, route_id: str) -> dict[str, TrayItem]:
    """By SHA-256."""
    return {item.sha256: item for item in (await tx.all(TRAY)).values() if item.route_id == route_id}


async def move_tray(tx: Transaction, route_id: str, into: str | None) -> None:
    """With nowhere to go, the items are deleted."""
    for item in (await tray_of(tx, route_id)).values():
        await tx.delete(TRAY, item.key)
        if into:
            moved = replace(item, route_id=into)
            await tx.put(TRAY, moved.key, moved)
