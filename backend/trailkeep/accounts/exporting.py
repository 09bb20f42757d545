"""What the server holds about a person, read in pieces. Each piece checks the session again."""

from typing import Any, TypeAlias

from msgspec import Raw, Struct, json
from msgspec.structs import asdict

from trailkeep.access.audit import Deed
from trailkeep.accounts import export_sql as sql
from trailkeep.allowances.rates import Rate
from trailkeep.identity import rules as identity
from trailkeep.identity.directory import Directory
from trailkeep.identity.rules import Caller
from trailkeep.identity.sql import MERGED
from trailkeep.routes import sql as routes_sql
from trailkeep.storage.expressions import packed
from trailkeep.storage.statements import Query
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import Content, RouteContent, StationContent
from trailkeep_core.formats.contents import as_point, as_reading
from trailkeep_core.formats.reading import Reading
from trailkeep_core.media import MediaKind

FORMAT = 1
PAGE = 100
PER_PERSON = Rate("exports_by_user", 5)
PER_ADDRESS = Rate("exports_by_address", 100)

Record: TypeAlias = dict[str, Any]
Place: TypeAlias = tuple[int, int]  # In a history: the version, and the place within it.


class Overview(Struct, frozen=True):
    account: Record
    owned: list[str]
    worked_on: list[str]  # Other people's routes.


class OwnedRoute(Struct, frozen=True):
    about: Record
    reading: Reading


class HistoryPage(Struct, frozen=True):
    versions: list[Record]
    files: dict[str, tuple[MediaKind, bool]]  # Each with whether the person was first here to name it.
    paths: set[str]
    end: Place | None  # None after the last page.


def admit(tx: Transaction, caller: Caller) -> None:
    PER_PERSON.spend(tx, identity.require(tx, caller).id)
    PER_ADDRESS.spend(tx, caller.address)


def overview(tx: Transaction, caller: Caller) -> Overview:
    user_id, *former = _own_ids(tx, caller)
    [profile] = _records(tx, sql.PROFILE, id=user_id)
    account = {
        "format": FORMAT,
        "exported_at": tx.now,
        "profile": profile | {"former_guest_ids": former},
        "sessions": _records(tx, sql.SESSIONS, user_id=user_id),
        "teams": _records(tx, sql.MEMBERSHIPS, user_id=user_id),
        "shared_with_me": _records(tx, sql.GRANTS, user_id=user_id),
        "asked_to_join": _records(tx, sql.KNOCKS, user_id=user_id),
        "left": tx.values(sql.DEPARTURES, user_id=user_id),
        "mails": _records(tx, sql.TICKETS, email=profile["email"] or user_id),
        "staff_actions": [_staff_action(row, user_id) for row in tx.rows(sql.LOG_ENTRIES, user_id=user_id)],
    }
    owned = sorted(tx.values(sql.OWNED_IDS, owner_id=user_id))
    return Overview(
        account, owned, sorted({*tx.values(sql.WORKED_ON, ids=packed([user_id, *former]))} - {*owned})
    )


def owned_route(tx: Transaction, caller: Caller, route_id: str) -> OwnedRoute | None:
    """None if it has changed hands or gone since the export began."""
    resource = tx.row(sql.OWNED, id=route_id, owner_id=identity.require(tx, caller).id)
    if resource is None:
        return None
    shares: dict[str, Query[Any]] = {
        "people": sql.HOLDERS,
        "teams": sql.TEAM_SHARES,
        "links": sql.LINKS,
        "invitations": sql.INVITATIONS,
    }
    about: Record = asdict(resource) | {
        name: _records(tx, each, resource_id=route_id) for name, each in shares.items()
    }
    content = json.decode(tx.rows(routes_sql.ROUTE, id=route_id)[0].content, type=RouteContent)
    path = content.path and tx.value(routes_sql.PATH, route_id=route_id, sha256=content.path.sha256)
    rows = tx.rows(routes_sql.STATIONS_SINCE, route_id=route_id, since=0)
    stations = {row.id: json.decode(row.content, type=StationContent) for row in rows if not row.removed}
    about["stations"] = sorted(stations, key=lambda each: (stations[each].rank, each))
    points = [as_point(stations[each]) for each in about["stations"]]
    return OwnedRoute(about, as_reading(content, points, json.decode(path or b"[]")))


def history_page(tx: Transaction, caller: Caller, route_id: str, after: Place) -> HistoryPage:
    """Of someone else's route it gives only the person's own versions, but still tells whose each file is."""
    own_ids = _own_ids(tx, caller)
    is_owner = tx.row(sql.OWNED, id=route_id, owner_id=own_ids[0]) is not None
    people = Directory(tx, own_ids[0])
    rows = tx.rows(sql.VERSIONS, route_id=route_id, version=after[0], place=after[1], most=PAGE)
    page = HistoryPage([], {}, set(), (rows[-1].version, rows[-1].place) if len(rows) == PAGE else None)
    for row in rows:
        mine, content = row.author_id in own_ids, json.decode(row.content, type=Content)
        if isinstance(content, StationContent):
            for each in as_point(content).attachments:
                page.files.setdefault(each.file, (each.kind, mine))
        elif mine or is_owner:
            page.paths.update(content.files())
        if mine or is_owner:
            saved = {"author": people[row.author_id].name, "mine": mine, "at": row.at}
            which = {"version": row.version, "kind": row.kind, "station_id": row.station_id}
            page.versions.append(which | saved | {"content": Raw(row.content)})
    return page


def path_points(tx: Transaction, caller: Caller, route_id: str, sha256: str) -> bytes:
    """For a path that ``history_page`` has named."""
    identity.require(tx, caller)
    return tx.value(routes_sql.PATH, route_id=route_id, sha256=sha256) or b"[]"


def _own_ids(tx: Transaction, caller: Caller) -> list[str]:
    user_id = identity.require(tx, caller).id
    return [user_id, *tx.values(MERGED, user_id=user_id)]


def _records(tx: Transaction, query: Query[Any], **parameters: str) -> list[Record]:
    return [asdict(row) for row in tx.rows(query, **parameters)]


def _staff_action(row: sql.LogEntry, user_id: str) -> Record:
    """By the person or about them. The other party is not named."""
    deed = json.decode(row.content, type=Deed)
    facts = deed.facts if deed.subject_id == user_id else {}
    return {"action": row.action, "at": row.at, "by_me": deed.actor_id == user_id, **facts}
