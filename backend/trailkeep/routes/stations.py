"""Saves and removes stations.

The order of checks is access, replay, the owner's limits, headers, lock, fingerprint, content, files. The
replay comes early because a repeat may arrive long after its lock has gone. Nothing here reads another
station.
"""

from uuid import uuid4

from msgspec import UNSET, Struct, json
from msgspec.structs import replace

from trailkeep.access import receipts
from trailkeep.access import rules as access_rules
from trailkeep.access.receipts import Operation
from trailkeep.access.rules import Access
from trailkeep.identity.rules import Caller
from trailkeep.routes import activity, files, locks, sql, versions
from trailkeep.storage.transaction import Transaction
from trailkeep_core import limits, ranks
from trailkeep_core.content import StationContent, check_languages, fingerprint
from trailkeep_core.problems import Problem, ProblemDetails
from trailkeep_core.searching import folded
from trailkeep_core.translations import titles
from trailkeep_core.wire import Receipt, StationFields, StationWrite

_CONTENT = json.Decoder(StationContent)


class Target(Struct, frozen=True):
    """Which station a write is for, and what the writer believes about it."""

    route_id: str
    station_id: str
    is_new: bool = False
    lock_key: str | None = None
    fingerprint: str | None = None


def save(
    tx: Transaction, caller: Caller, target: Target, operation: Operation, write: StationWrite
) -> Receipt:
    access = access_rules.require(tx, caller, target.route_id, "editor")
    if receipt := receipts.replay(tx, access, operation):
        return receipt
    row = _find(tx, access, target)
    if not target.is_new:
        row = _require_current(tx, caller, target, row)
    elif row:
        raise Problem("stale")
    before = _CONTENT.decode(row.content) if row else _blank_station(tx, target.route_id)
    content, set_aside = _validated(before, write)
    set_aside = files.without_erased(tx, target.route_id, before, content, set_aside)
    if missing := files.missing(tx, access, before, [content, *set_aside]):
        locks.protect_send(tx, caller, access, target.lock_key if row else None)
        raise tx.committing(Problem.of(ProblemDetails(code="files_missing", missing=missing)))

    if access.sending_until > tx.now:
        access_rules.set_sending(tx, access, 0)
    saved = store(tx, access, target.station_id, row, before, content, set_aside)
    return _receipt(tx, access, operation, saved)


def revive(
    tx: Transaction, access: Access, operation: Operation, row: sql.StationRow, content: StationContent
) -> Receipt:
    access.require_unhindered(row.creator_id)
    blank = _blank_station(tx, access.resource_id)
    return _receipt(tx, access, operation, store(tx, access, row.id, row, blank, content, []))


def remove(tx: Transaction, caller: Caller, target: Target, operation: Operation) -> Receipt:
    access = access_rules.require(tx, caller, target.route_id, "editor")
    if receipt := receipts.replay(tx, access, operation):
        return receipt
    row = _require_current(tx, caller, target, _find(tx, access, target))
    version = activity.record_save(tx, access)
    versions.keep(tx, access, version, row.id, "removed", row.content)
    # The row stays, so that the id cannot be created again and readers learn of the removal.
    removed = replace(row, version=version, removed=True, fingerprint="", stamps="", content="")
    tx.put(sql.SET_STATION, removed, route_id=target.route_id, folded_title="")
    tx.run(sql.DROP_LOCK, route_id=target.route_id, station_id=row.id)
    _tally(tx, target.route_id, added=-1)
    return _receipt(tx, access, operation, removed)


def store(
    tx: Transaction,
    access: Access,
    station_id: str,
    row: sql.StationRow | None,
    before: StationContent,
    content: StationContent,
    set_aside: list[StationContent],
) -> sql.StationRow:
    route_id, version = access.resource_id, activity.record_save(tx, access)
    stamps = versions.restamp(tx, access, row.stamps if row else None, before, content)
    creator_id = row.creator_id if row else access.user_id
    saved = sql.StationRow(
        station_id, creator_id, version, False, fingerprint(content), stamps, versions.as_json(content)
    )
    versions.keep(tx, access, version, station_id, "saved", saved.content, set_aside)
    tx.put(
        sql.SET_STATION if row else sql.ADD_STATION,
        saved,
        route_id=route_id,
        folded_title=folded(" ".join(titles(content))),
    )
    is_added = row is None or row.removed
    if is_added or content.rank != before.rank:
        _tally(tx, route_id, added=int(is_added), rank=content.rank)
    return saved


def _find(tx: Transaction, access: Access, target: Target) -> sql.StationRow | None:
    row = tx.row(sql.STATION, route_id=target.route_id, id=target.station_id)
    if row and row.removed:
        raise Problem("station_removed")
    access.require_unhindered(row.creator_id if row else access.user_id)
    return row


def _require_current(
    tx: Transaction, caller: Caller, target: Target, row: sql.StationRow | None
) -> sql.StationRow:
    """Also ends the lock's send protection, if the write goes through."""
    if target.lock_key is None:
        raise Problem("precondition_required", header="X-Poi-Lock")
    if target.fingerprint is None:
        raise Problem("precondition_required", header="If-Poi-Match")
    if row is None:
        raise Problem("not_found")
    locks.hold(tx, caller, target.route_id, row.id, target.lock_key, sending=False)
    if target.fingerprint != row.fingerprint:
        raise Problem("stale")
    return row


def _blank_station(tx: Transaction, route_id: str) -> StationContent:
    [route] = tx.rows(sql.ROUTE, id=route_id)
    if route.station_count >= limits.STATIONS:
        raise Problem("too_many_stations", limit=limits.STATIONS)
    return StationContent(title="", rank=ranks.between(route.highest_rank or None, None, uuid4().hex))


def _validated(before: StationContent, write: StationWrite) -> tuple[StationContent, list[StationContent]]:
    content = _applied(before, write)
    content.check()
    versions.check_set_aside(write.set_aside)
    # What lost a comparison may be unfinished, with no title say, and must not hold up what won.
    set_aside = [_applied(before, fields) for fields in write.set_aside]
    if any(len(entry.files()) > limits.FILES_PER_STATION for entry in set_aside):
        raise Problem("too_many_files", limit=limits.FILES_PER_STATION)
    return content, set_aside


def _applied(before: StationContent, fields: StationFields) -> StationContent:
    changes = {
        name: value for name in fields.__struct_fields__ if (value := getattr(fields, name)) is not UNSET
    }
    changes.pop("set_aside", None)
    check_languages(fields.translations or ())  # Normalising takes time for each.
    return replace(before, **changes).normalised()


def _tally(tx: Transaction, route_id: str, added: int, rank: str = "") -> None:
    [route] = tx.rows(sql.ROUTE, id=route_id)
    count = route.station_count + added
    tx.run(sql.SET_TALLY, id=route_id, station_count=count, highest_rank=max(route.highest_rank, rank))


def _receipt(tx: Transaction, access: Access, operation: Operation, row: sql.StationRow) -> Receipt:
    receipt = Receipt(
        operation=operation.key,
        id=row.id,
        epoch=access.epoch,
        version=row.version,
        saved_at=tx.now,
        fingerprint=row.fingerprint or None,
    )
    return receipts.issue(tx, access, operation, receipt)
