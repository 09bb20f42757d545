"""Takes a photo or recording out of a route for good: its stations, its history, and so all its editions."""

from msgspec import json

from trailkeep.access import rules as access_rules
from trailkeep.allowances import quota
from trailkeep.identity.rules import Caller
from trailkeep.jobs import queue
from trailkeep.publishing import catalogue, sql, standing, walks
from trailkeep.routes import sql as routes_sql
from trailkeep.routes import stations, versions
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep_core.content import StationContent
from trailkeep_core.problems import Problem

_STATION = json.Decoder(StationContent)


class FileErasure(queue.Task, frozen=True):
    """Removes the bytes from the disk."""

    route_id: str
    sha256: str


def by_owner(tx: Transaction, caller: Caller, route_id: str, sha256: str) -> None:
    access = access_rules.require(tx, caller, route_id, "owner")
    if sha256 not in tx.values(routes_sql.ERASED_FILES, route_id=route_id):
        erase(tx, standing.of_route(tx, route_id), access.user_id, sha256)


def erase(tx: Transaction, route: sql.Standing, user_id: str, sha256: str) -> None:
    length = tx.value(sql.DROP_FILE, route_id=route.id, sha256=sha256)
    if length is None:
        raise Problem("not_found")
    freed = quota.for_file(length)
    for row in tx.rows(sql.MENTIONS, route_id=route.id, sha256=sha256):
        content = versions.as_json(_STATION.decode(row.content).without_files({sha256}))
        tx.run(sql.REWRITE, route_id=route.id, version=row.version, place=row.place, content=content)
        freed += len(row.content.encode()) - len(content.encode())
    quota.refund(tx, route.owner_id, freed)
    for station in tx.rows(routes_sql.STATIONS_SINCE, route_id=route.id, since=0):
        if sha256 in station.content:  # A save of its own, so that devices learn of it.
            before = _STATION.decode(station.content)
            access = access_rules.in_owners_place(tx, route.id, route.owner_id, user_id)
            stations.store(tx, access, station.id, station, before, before.without_files({sha256}), [])
    tx.run(sql.ADD_ERASED_FILE, route_id=route.id, sha256=sha256)
    queue.add(tx, FileErasure(route.id, sha256), tx.now + 30 * DAY)
    publication = standing.publication(route)
    if publication.name and publication.live:
        catalogue.enter(tx, walks.public(tx, publication.name))
        standing.store(tx, route, publication)
