"""Station locks.

A lock stands while it has seen activity within the hour, or a send protects it. Every statement here checks
that, so nothing depends on the sweep. Its key works only together with the session that took it.
"""

import hmac
from uuid import uuid4

from trailkeep.access import rules as access_rules
from trailkeep.access.rules import Access
from trailkeep.identity.directory import Directory
from trailkeep.identity.rules import Caller
from trailkeep.identity.tokens import token_hash
from trailkeep.routes import activity, sql
from trailkeep.storage.transaction import HOUR, Transaction
from trailkeep_core.problems import Code, Problem, ProblemDetails
from trailkeep_core.wire import LockGrant, LockRequest

IDLE_SECONDS = HOUR
PROTECTION_SECONDS = 30


def require_free(tx: Transaction, caller: Caller, route_id: str, station_id: str) -> None:
    access_rules.require(tx, caller, route_id, "viewer")
    station = tx.row(sql.STATION, route_id=route_id, id=station_id)
    if station is None or station.removed:
        raise Problem("not_found")
    if lock := _find(tx, route_id, station_id):
        raise refusal(tx, "locked", lock.user_id, lock.id)


def take(
    tx: Transaction, caller: Caller, route_id: str, station_id: str, operation: str, request: LockRequest
) -> LockGrant:
    access, station = _reach(tx, caller, route_id, station_id)
    access.require_unhindered(station.creator_id)
    current = _find(tx, route_id, station_id)
    if current and operation and (current.session, current.operation) == (caller.session, operation):
        return heartbeat(tx, caller, route_id, station_id, _key(caller, current.id), request)
    if current and request.replace != current.id:
        raise refusal(tx, "locked", current.user_id, current.id)
    if current and current.sending_until > tx.now:
        raise refusal(tx, "send_under_way", current.user_id, current.id)
    until = _protected_until(tx, request.sending)
    lock = sql.Lock(station_id, str(uuid4()), caller.session, access.user_id, operation, until)
    key = _key(caller, lock.id)
    tx.run(sql.DROP_LOCK, route_id=route_id, station_id=station_id)
    tx.put(sql.ADD_LOCK, lock, route_id=route_id, key_hash=token_hash(key), active_at=tx.now)
    activity.record(tx, access)
    tx.changed.add(route_id)
    return LockGrant(key, lock.id, station.fingerprint)


def heartbeat(
    tx: Transaction, caller: Caller, route_id: str, station_id: str, key: str, request: LockRequest
) -> LockGrant:
    access, station = _reach(tx, caller, route_id, station_id)
    hold(tx, caller, route_id, station_id, key, sending=request.sending)
    activity.record(tx, access)
    [lock] = tx.rows(sql.LOCK, route_id=route_id, station_id=station_id, **_moment(tx))
    return LockGrant(key, lock.id, station.fingerprint)


def release(tx: Transaction, caller: Caller, route_id: str, station_id: str, key: str | None) -> None:
    _reach(tx, caller, route_id, station_id)
    if key is None:
        raise Problem("precondition_required", header="X-Poi-Lock")
    hold(tx, caller, route_id, station_id, key, sending=False)
    tx.run(sql.DROP_LOCK, route_id=route_id, station_id=station_id)
    tx.changed.add(route_id)


def hold(tx: Transaction, caller: Caller, route_id: str, station_id: str, key: str, *, sending: bool) -> None:
    """Checks the caller's lock and extends it, in one statement."""
    if not tx.run(sql.EXTEND_LOCK, station_id=station_id, **_extension(tx, caller, route_id, key, sending)):
        raise Problem("lock_lost")


def protect_send(tx: Transaction, caller: Caller, access: Access, key: str | None) -> None:
    """A new station has no lock, so its sender's grant carries the protection. A lost lock gets none."""
    if key is None:
        access_rules.set_sending(tx, access, _protected_until(tx, True))
    else:
        tx.run(sql.EXTEND_LOCK_BY_KEY, **_extension(tx, caller, access.resource_id, key, True))


def held(tx: Transaction, route_id: str) -> list[sql.Lock]:
    return tx.rows(sql.LOCKS, route_id=route_id, **_moment(tx))


def drop_all(tx: Transaction, route_id: str) -> None:
    tx.run(sql.DROP_ALL_LOCKS, route_id=route_id)


def sweep(tx: Transaction) -> None:
    tx.changed.update(tx.values(sql.DROP_LAPSED_LOCKS, **_moment(tx)))


def refusal(tx: Transaction, code: Code, holder_id: str, lock_id: str | None = None) -> Problem:
    holder = Directory(tx, holder_id)[holder_id].name
    return Problem.of(ProblemDetails(code=code, facts={"holder": holder}, holder=holder, lock_id=lock_id))


def _reach(tx: Transaction, caller: Caller, route_id: str, station_id: str) -> tuple[Access, sql.StationRow]:
    access = access_rules.require(tx, caller, route_id, "editor")
    station = tx.row(sql.STATION, route_id=route_id, id=station_id)
    if station is None:
        raise Problem("not_found")
    if station.removed:
        raise Problem("station_removed")
    return access, station


def _find(tx: Transaction, route_id: str, station_id: str) -> sql.Lock | None:
    return tx.row(sql.LOCK, route_id=route_id, station_id=station_id, **_moment(tx))


def _key(caller: Caller, lock_id: str) -> str:
    """Derived, so that a repeated request gets the same key although the server stores none."""
    return hmac.new(caller.secret.encode(), lock_id.encode(), "sha256").hexdigest()


def _moment(tx: Transaction) -> dict[str, float]:
    return {"now": tx.now, "active_since": tx.now - IDLE_SECONDS}


def _protected_until(tx: Transaction, sending: bool) -> float:
    return tx.now + PROTECTION_SECONDS if sending else 0


def _extension(tx: Transaction, caller: Caller, route_id: str, key: str, sending: bool) -> dict[str, object]:
    return {
        "route_id": route_id,
        "session": caller.session,
        "key_hash": token_hash(key),
        "sending_until": _protected_until(tx, sending),
        **_moment(tx),
    }
