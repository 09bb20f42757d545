"""Restoring a version needs no rule here: it is an ordinary save of that version's content."""

from msgspec import json

from trailkeep.access import receipts
from trailkeep.access import rules as access_rules
from trailkeep.access.receipts import Operation
from trailkeep.history import sql
from trailkeep.identity.directory import Directory
from trailkeep.identity.rules import Caller
from trailkeep.routes import sql as routes_sql
from trailkeep.routes import stations
from trailkeep.storage.statements import Query
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import RouteContent, StationContent
from trailkeep_core.problems import Problem
from trailkeep_core.wire import History, Receipt, Stamp, Version

# More than one write can leave, with all that it sets aside, so that every page holds at least one write.
PAGE = 30


def of_route(tx: Transaction, caller: Caller, route_id: str, before: int | None) -> History:
    return _page(tx, caller, route_id, before, sql.OF_ROUTE)


def of_station(
    tx: Transaction, caller: Caller, route_id: str, station_id: str, before: int | None
) -> History:
    return _page(tx, caller, route_id, before, sql.OF_STATION, station_id=station_id)


def removals(tx: Transaction, caller: Caller, route_id: str, before: int | None) -> History:
    return _page(tx, caller, route_id, before, sql.REMOVALS)


def bring_back(
    tx: Transaction, caller: Caller, route_id: str, station_id: str, operation: Operation
) -> Receipt:
    access = access_rules.require(tx, caller, route_id, "editor")
    if receipt := receipts.replay(tx, access, operation):
        return receipt
    row = tx.row(routes_sql.STATION, route_id=route_id, id=station_id)
    if row is None:
        raise Problem("not_found")
    if not row.removed:
        raise Problem("stale")
    [content] = tx.values(sql.CONTENT, route_id=route_id, version=row.version)
    return stations.revive(tx, access, operation, row, json.decode(content, type=StationContent))


def _page(
    tx: Transaction,
    caller: Caller,
    route_id: str,
    before: int | None,
    query: Query[sql.VersionRow],
    **only: str,
) -> History:
    access = access_rules.require(tx, caller, route_id, "viewer")
    people = Directory(tx, access.user_id)
    rows = tx.rows(query, route_id=route_id, before=before or access.version + 1, most=PAGE + 1, **only)
    cut = rows[-1].version if len(rows) > PAGE else None  # This write's rows may be incomplete.
    versions = [
        Version(
            version=row.version,
            kind=row.kind,
            station_id=row.station_id,
            saved=Stamp(people[row.author_id].name, row.at, people[row.author_id].mine),
            content=json.decode(row.content, type=StationContent | RouteContent),
        )
        for row in rows
        if row.version != cut
    ]
    return History(versions, None if cut is None else cut + 1)
