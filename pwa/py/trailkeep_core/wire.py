"""The bodies of the HTTP API. Times are Unix seconds."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from trailkeep_core.content import (
    Content,
    Photo,
    Recording,
    RouteContent,
    RouteTranslation,
    StationContent,
    StationTranslation,
)
from trailkeep_core.editing import Editing, Stage
from trailkeep_core.geometry import Path, PathSummary, Position
from trailkeep_core.maps import MapArchive

Role: TypeAlias = Literal["viewer", "editor", "owner"]
ServerRole: TypeAlias = Literal["guest", "member", "moderator", "admin"]
Mode: TypeAlias = Literal["private", "organizations", "open"]
Language: TypeAlias = Literal["en", "de"]
Colour: TypeAlias = Literal["moss", "lake", "berry", "amber", "plum", "teal", "clay", "slate"]


class Answer(Struct, frozen=True):
    """Readers skip fields that they do not know, so a newer server can add some."""


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    """An unknown field is refused: a misspelt one would otherwise be lost without a word."""


# The server and people


class Health(Answer, frozen=True):
    status: Literal["ok"]


class Policy(Answer, frozen=True, kw_only=True):
    """What the server's admins have decided."""

    mode: Mode = "organizations"  # Who can find whom.
    reach_outside: bool = True  # Whether codes, links and invitations work outside the owner's organisation.
    open_registration: bool = True
    guests_upload: bool = True  # Whether guests may put routes on the server.
    contributions: bool = True
    votes_need_account: bool = False


class Config(Answer, frozen=True):
    tile_url: str  # If empty, the archive is the online map too.
    tile_credit: str
    archive: MapArchive | None = None
    name: str = "Trailkeep"
    mail: bool = False
    policy: Policy = Policy()
    public_origin: str = ""  # Empty unless the operator has set one.


class Epoch(Answer, frozen=True):
    epoch: str


class Person(Answer, frozen=True):
    id: str
    name: str
    colour: Colour
    mine: bool


class Me(Person, frozen=True, kw_only=True):
    role: ServerRole
    email: str | None
    organisation: str | None
    has_password: bool
    has_recovery_key: bool
    merged: list[str]  # The guests who have become this person.
    # The ids of the sessions in this browser's cookie: the present one, then any that the server has lost.
    sessions: list[str]


class ProfileWrite(Request, frozen=True):
    name: str
    colour: Colour


# Routes and stations


class Stamp(Answer, frozen=True):
    """Who last changed something, and when."""

    name: str
    at: float
    mine: bool


class Station(StationContent, frozen=True, kw_only=True):
    id: str
    fingerprint: str
    version: int  # The route's version at this station's last save.
    changed: dict[str, Stamp]  # By the name of the content's field, or "translations/" and a tag.
    mine: bool = True  # Whether the caller made it.


class LockInfo(Answer, frozen=True):
    station_id: str
    lock_id: str
    holder: Person


class Origin(Answer, frozen=True):
    """The published walk that a route was copied from."""

    name: str
    edition: int
    title: str
    credit: str


class Publication(Answer, frozen=True, kw_only=True):
    """How things stand between a route and the public."""

    name: str | None = None  # The walk is at /walks/{name}, from its first approval on.
    edition: int = 0  # The last that was approved.
    live: bool = False
    credit: str = ""  # These two are from the last submission.
    allow_copies: bool = True
    returned: str | None = None  # Why the last submission was not approved.
    withdrawn: str | None = None  # Why a moderator took the walk from the public.
    erased: str | None = None  # Why a moderator last erased a file, until the next submission.
    based_on: Origin | None = None


class RouteHead(Answer, frozen=True, kw_only=True):
    """A route without its stations and the points of its path."""

    id: str
    title: str
    description: str
    path_summary: PathSummary | None
    language: str = "en"
    translations: dict[str, RouteTranslation] = {}
    revision: str  # The ETag without its quotes. Only the route's own fields move it.
    content_version: int  # The version at which they were last saved.
    changed: dict[str, Stamp]  # As a station's.
    role: Role
    mine: bool
    owner: Person
    group_open: bool
    editing: Editing
    stage: Stage = "draft"
    publication: Publication | None = None
    offered: bool = False  # The caller has been offered the ownership.
    lapses_at: float | None = None  # A guest's route goes to the trash then, unless someone opens it.
    epoch: str
    version: int  # Counts every save of the route or of one of its stations.

    def content(self) -> RouteContent:
        return RouteContent(
            title=self.title,
            description=self.description,
            path=self.path_summary,
            language=self.language,
            translations=self.translations,
        )


class Route(RouteHead, frozen=True, kw_only=True):
    path: Raw
    stations: list[Station]


class RouteChanges(Answer, frozen=True):
    """What happened after a version. If ``whole``, ``stations`` replaces all that were known."""

    head: RouteHead
    whole: bool
    stations: list[Station]
    removed: list[str]
    locks: list[LockInfo]  # All that are held now.
    waiting: int  # People at the door. Always 0 for anyone but the owner.
    # If the epoch that was asked about has ended in a restore: the last of its versions that survived.
    intact_until: int | None = None


class RouteListing(Answer, frozen=True):
    head: RouteHead
    station_count: int
    changed_at: float
    changed_by: Person


class RouteFields(Request, frozen=True, kw_only=True):
    """A field that is left out keeps its value."""

    title: str
    description: str | UnsetType = UNSET
    path: Path | UnsetType | None = UNSET
    language: str | UnsetType = UNSET
    translations: dict[str, RouteTranslation] | UnsetType = UNSET  # It replaces all that there were.


class RouteWrite(RouteFields, frozen=True, kw_only=True):
    set_aside: tuple[RouteFields, ...] = ()  # What lost in a comparison. It goes into the history only.


class StationFields(Request, frozen=True, kw_only=True):
    """A field that is left out keeps its value. A new station without a rank goes last."""

    title: str
    rank: str | UnsetType = UNSET
    text: str | UnsetType = UNSET
    position: Position | UnsetType | None = UNSET
    radius_m: float | UnsetType = UNSET
    photos: tuple[Photo, ...] | UnsetType = UNSET
    recordings: tuple[Recording, ...] | UnsetType = UNSET
    translations: dict[str, StationTranslation] | UnsetType = UNSET  # It replaces all that there were.


class StationWrite(StationFields, frozen=True, kw_only=True):
    set_aside: tuple[StationFields, ...] = ()


class Receipt(Answer, frozen=True, kw_only=True):
    """Proof that one write is committed. A repeat of the write gets the same receipt."""

    operation: str  # The request's Idempotency-Key; empty if it had none.
    id: str  # The station's, or the route's for a route-level write.
    epoch: str
    version: int
    saved_at: float
    fingerprint: str | None = None  # Of a saved station.
    revision: str | None = None  # Of a saved route.


class Version(Answer, frozen=True, kw_only=True):
    version: int
    kind: Literal["saved", "removed", "set_aside"]
    station_id: str | None
    saved: Stamp
    content: Content


class History(Answer, frozen=True):
    versions: list[Version]
    more_before: int | None  # The ``before`` that gives the next page.


# Locks


class LockRequest(Request, frozen=True):
    replace: str | None = None  # The lock_id that a person agreed to take over.
    sending: bool = False  # True protects the lock for a send; false ends that protection.


class LockGrant(Answer, frozen=True):
    key: str
    lock_id: str
    fingerprint: str  # The station's, at this moment.


# Groups


class CodeWrite(Request, frozen=True):
    code: list[int]


class CodeInfo(Answer, frozen=True):
    code: list[int]
    admits_until: float
    now: float  # The server's time, so that a countdown does not depend on the device's clock.
    behind_door: bool


class Joined(Answer, frozen=True):
    """Either in (200), or at the door (202) with a knock to ask about."""

    route_id: str | None = None
    knock_id: str | None = None


class UnsentReport(Answer, frozen=True):
    """What one device last said about its outbox."""

    unsent: int
    at: float


class Member(Person, frozen=True):
    devices: list[UnsentReport]


class Members(Answer, frozen=True):
    members: list[Member]
    waiting: list[Person]


class UnsentWrite(Request, frozen=True):
    routes: dict[str, Annotated[int, Meta(ge=0, le=1_000_000)]]  # Unsent changes on this device, by route.


class EditingWrite(Request, frozen=True):
    editing: Editing


class DoorWrite(Request, frozen=True):
    admit: list[str] = []  # People's ids.
    turn_away: list[str] = []
