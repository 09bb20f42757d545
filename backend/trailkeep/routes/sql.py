from sqlalchemy import bindparam, delete, exists, func, insert, or_, select, update

from trailkeep.storage.expressions import among
from trailkeep.storage.schema import (
    codes,
    erased_files,
    files,
    knocks,
    locks,
    past_epochs,
    paths,
    publications,
    resources,
    routes,
    server,
    stations,
    uploads,
    users,
    versions,
)
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching

# Routes


class RouteRow(Row, frozen=True):
    version: int
    station_count: int
    highest_rank: str
    stamps: str
    content: str


class RouteOverview(RouteRow, frozen=True):
    id: str
    changed_by: str
    changed_at: float
    opened_at: float
    heir_id: str | None
    publication: str | None
    can_lapse: bool
    has_code: bool


# A route that is public, or waits for a moderator, never lapses.
_public = publications.alias()
is_unpublished = (resources.c.stage == "draft") & ~exists().where(
    _public.c.route_id == resources.c.id, _public.c.live.is_not(None)
)
_update_route = update(routes).where(matching(routes, "id"))
_update_resource = update(resources).where(matching(resources, "id"))

ROUTE = Query(RouteRow, select(*columns(routes, RouteRow)).where(matching(routes, "id")))
OVERVIEWS = Query(
    RouteOverview,
    select(
        *columns(routes, RouteRow),
        *resources.c["id", "changed_by", "changed_at", "opened_at", "heir_id"],
        publications.c.content.label("publication"),
        ((users.c.role == "guest") & is_unpublished).label("can_lapse"),
        exists().where(codes.c.route_id == routes.c.id).label("has_code"),
    )
    .select_from(
        routes.join(resources).join(users, users.c.id == resources.c.owner_id).outerjoin(publications)
    )
    .where(among(routes.c.id, "ids")),
)
ADD_ROUTE = Statement(insert(routes))
SET_ROUTE = Statement(_update_route.values(given("version", "stamps", "content")))
SET_TALLY = Statement(_update_route.values(given("station_count", "highest_rank")))
SET_ACTIVE = Statement(_update_resource.values(given("active_at")))
SET_VERSION = Statement(_update_resource.values(given("version", "changed_by", "changed_at", "active_at")))
ADD_VERSION = Statement(insert(versions))
DROP_CODE = Statement(delete(codes).where(matching(codes, "route_id")))
COUNT_WAITING = Scalar(int, select(func.count()).where(matching(knocks, "route_id"), ~knocks.c.admitted))
EPOCH = Scalar(str, select(server.c.epoch))
VERSION_AT_RESTORE = Scalar(
    int, select(past_epochs.c.version).where(matching(past_epochs, "resource_id", "epoch"))
)

PATH = Scalar(bytes, select(paths.c.points).where(matching(paths, "route_id", "sha256")))
ADD_PATH = Statement(insert(paths), unless_present=True)

# Stations


class StationRow(Row, frozen=True):
    id: str
    creator_id: str
    version: int
    removed: bool
    fingerprint: str
    stamps: str
    content: str


_stations = select(*columns(stations, StationRow)).where(matching(stations, "route_id"))

STATION = Query(StationRow, _stations.where(matching(stations, "id")))
STATIONS_SINCE = Query(StationRow, _stations.where(stations.c.version > bindparam("since")))
ADD_STATION = Statement(insert(stations))
SET_STATION = Statement(
    update(stations)
    .where(matching(stations, "route_id", "id"))
    .values(given("version", "removed", "fingerprint", "folded_title", "stamps", "content"))
)
FILE_KIND = Scalar(str, select(files.c.kind).where(matching(files, "route_id", "sha256")))
ADD_FILE = Statement(
    insert(files).values(**given("route_id", "sha256", "kind", "length", "created_at"), named=False),
    unless_present=True,
)
NAME_FILES = Statement(
    update(files).where(matching(files, "route_id"), among(files.c.sha256, "hashes")).values(named=True)
)
ERASED_FILES = Scalar(str, select(erased_files.c.sha256).where(matching(erased_files, "route_id")))
UPLOAD_ID = Scalar(str, select(uploads.c.id).where(matching(uploads, "route_id", "user_id", "sha256")))

# Locks


class Lock(Row, frozen=True):
    station_id: str
    id: str
    session: str
    user_id: str
    operation: str
    sending_until: float


_stands = or_(locks.c.active_at > bindparam("active_since"), locks.c.sending_until > bindparam("now"))
_locks = select(*columns(locks, Lock)).where(matching(locks, "route_id"), _stands)
_extend = (
    update(locks)
    .where(matching(locks, "route_id", "session", "key_hash"), _stands)
    .values(active_at=bindparam("now"), sending_until=bindparam("sending_until"))
)
_drop_locks = delete(locks).where(matching(locks, "route_id"))

LOCK = Query(Lock, _locks.where(matching(locks, "station_id")))
LOCKS = Query(Lock, _locks.order_by(locks.c.station_id))
ADD_LOCK = Statement(insert(locks))
EXTEND_LOCK = Statement(_extend.where(matching(locks, "station_id")))
EXTEND_LOCK_BY_KEY = Statement(_extend)
DROP_LOCK = Statement(_drop_locks.where(matching(locks, "station_id")))
DROP_ALL_LOCKS = Statement(_drop_locks)
DROP_LAPSED_LOCKS = Scalar(str, delete(locks).where(~_stands).returning(locks.c.route_id))
