"""Routes as their readers get them. None of this counts as activity."""

from msgspec import Raw, json
from msgspec.structs import asdict

from trailkeep.access import rules as access_rules
from trailkeep.access.rules import Access
from trailkeep.identity.directory import Directory
from trailkeep.identity.rules import Caller
from trailkeep.routes import activity, locks, sql, versions
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import RouteContent, StationContent
from trailkeep_core.problems import Problem
from trailkeep_core.wire import LockInfo, Publication, Route, RouteChanges, RouteHead, RouteListing, Station


def revision(epoch: str, version: int) -> str:
    return f"{epoch}-{version}"


def current_epoch(tx: Transaction, caller: Caller) -> str:
    return tx.values(sql.EPOCH)[0]


def list_routes(tx: Transaction, caller: Caller) -> list[RouteListing]:
    reachable = access_rules.reachable(tx, caller, "route")
    if not reachable:
        return []
    listings = _listings(tx, reachable, Directory(tx, reachable[0].user_id))
    return sorted(listings, key=lambda listing: (-listing.changed_at, listing.head.id))


def get_route(tx: Transaction, caller: Caller, route_id: str) -> Route:
    access = access_rules.require(tx, caller, route_id, "viewer")
    people = Directory(tx, access.user_id)
    head = _listings(tx, [access], people)[0].head
    path = head.path_summary and tx.value(sql.PATH, route_id=route_id, sha256=head.path_summary.sha256)
    rows = tx.rows(sql.STATIONS_SINCE, route_id=route_id, since=0)
    return Route(**asdict(head), path=Raw(path or b"[]"), stations=_stations(rows, access, people))


def get_changes(
    tx: Transaction, caller: Caller, route_id: str, epoch: str | None, since: int | None
) -> RouteChanges:
    access = access_rules.require(tx, caller, route_id, "viewer")
    people = Directory(tx, access.user_id)
    whole = since is None or epoch != access.epoch or since > access.version
    rows = tx.rows(sql.STATIONS_SINCE, route_id=route_id, since=0 if whole else since)
    intact_until = None
    if epoch and epoch != access.epoch:
        intact_until = tx.value(sql.VERSION_AT_RESTORE, resource_id=route_id, epoch=epoch) or 0
    return RouteChanges(
        head=_listings(tx, [access], people)[0].head,
        whole=whole,
        stations=_stations(rows, access, people),
        removed=sorted(row.id for row in rows if row.removed),
        locks=[LockInfo(lock.station_id, lock.id, people[lock.user_id]) for lock in locks.held(tx, route_id)],
        waiting=tx.count(sql.COUNT_WAITING, route_id=route_id) if access.role == "owner" else 0,
        intact_until=intact_until,
    )


def get_path(tx: Transaction, caller: Caller, route_id: str, sha256: str) -> bytes:
    access_rules.require(tx, caller, route_id, "viewer")
    points = tx.value(sql.PATH, route_id=route_id, sha256=sha256)
    if points is None:
        raise Problem("not_found")
    return points


def _listings(tx: Transaction, reachable: list[Access], people: Directory) -> list[RouteListing]:
    """In two queries, however many they are."""
    by_id = {access.resource_id: access for access in reachable}
    rows = tx.rows(sql.OVERVIEWS, ids=packed(by_id))
    people.look_up(
        user_id
        for row in rows
        for user_id in (by_id[row.id].owner_id, row.changed_by, *versions.authors(row.stamps))
    )
    return [_listing(tx, by_id[row.id], row, people) for row in rows]


def _listing(tx: Transaction, access: Access, row: sql.RouteOverview, people: Directory) -> RouteListing:
    content = json.decode(row.content, type=RouteContent)
    head = RouteHead(
        id=access.resource_id,
        title=content.title,
        description=content.description,
        path_summary=content.path,
        language=content.language,
        translations=content.translations,
        revision=revision(access.epoch, row.version),
        content_version=row.version,
        changed=versions.read_stamps(row.stamps, people),
        role=access.role,
        mine=access.role == "owner",
        owner=people[access.owner_id],
        group_open=row.has_code and activity.keeps_code(tx, access.active_at),
        editing=access.editing,
        stage=access.stage,
        publication=json.decode(row.publication, type=Publication) if row.publication else None,
        offered=row.heir_id == access.user_id,
        lapses_at=row.opened_at + access_rules.LAPSE_SECONDS if row.can_lapse else None,
        epoch=access.epoch,
        version=access.version,
    )
    return RouteListing(head, row.station_count, row.changed_at, people[row.changed_by])


def _stations(rows: list[sql.StationRow], access: Access, people: Directory) -> list[Station]:
    stations = [
        Station(
            **asdict(json.decode(row.content, type=StationContent)),
            id=row.id,
            fingerprint=row.fingerprint,
            version=row.version,
            changed=versions.read_stamps(row.stamps, people),
            mine=row.creator_id == access.user_id,
        )
        for row in rows
        if not row.removed
    ]
    # Sorted here, because a database's collation need not be bytewise.
    return sorted(stations, key=lambda station: (station.rank, station.id))
