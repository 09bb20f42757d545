"""What its owner deletes is out of everyone's reach, and can be restored for 30 days."""

from trailkeep.access import rules as access_rules
from trailkeep.allowances import quota
from trailkeep.groups import codes
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.jobs import queue
from trailkeep.live.hub import WALKS
from trailkeep.routes import weight
from trailkeep.sharing import sql
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep_core.problems import Problem
from trailkeep_core.sharing import Trashed

KEPT_SECONDS = 30 * DAY


class Erasure(queue.Task, frozen=True):
    """Removes an erased resource's files from the disk."""

    resource_id: str


def listing(tx: Transaction, caller: Caller) -> list[Trashed]:
    user = identity.find(tx, caller)
    trashed = [
        Trashed(row.id, row.kind, row.title, row.trashed_at, row.trashed_at + KEPT_SECONDS)
        for row in (tx.rows(sql.OWNED, owner_id=user.id) if user else [])
        if row.trashed_at
    ]
    return sorted(trashed, key=lambda entry: -entry.trashed_at)


def delete(tx: Transaction, caller: Caller, resource_id: str) -> None:
    if not _own(tx, caller, resource_id).trashed_at:
        codes.require_no_send(tx, resource_id)
        move_to_trash(tx, resource_id)


def restore(tx: Transaction, caller: Caller, resource_id: str) -> None:
    """Its shares and links work again. Its group stays closed."""
    resource = _own(tx, caller, resource_id)
    if resource.trashed_at:
        tx.run(sql.SET_TRASHED, id=resource_id, trashed_at=None, opened_at=tx.now)
        tx.changed.update([WALKS, resource.owner_id, *access_rules.holders(tx, resource_id)])


def delete_for_good(tx: Transaction, caller: Caller, resource_id: str) -> None:
    if not _own(tx, caller, resource_id).trashed_at:
        raise Problem("not_found")
    erase(tx, resource_id)


def move_to_trash(tx: Transaction, resource_id: str) -> None:
    _tell_everyone(tx, resource_id)
    codes.dissolve(tx, resource_id)
    tx.run(sql.SET_TRASHED, id=resource_id, trashed_at=tx.now, opened_at=tx.now)


def erase(tx: Transaction, resource_id: str) -> None:
    resource = _tell_everyone(tx, resource_id)
    quota.refund(tx, resource.owner_id, weight.stored_bytes(tx, resource_id))
    tx.run(sql.DROP_RESOURCE, id=resource_id)
    tx.run(sql.ADD_ERASED, id=resource_id)
    queue.add(tx, Erasure(resource_id), ends_at=tx.now + KEPT_SECONDS)


def _tell_everyone(tx: Transaction, resource_id: str) -> sql.Resource:
    access_rules.lock_resource(tx, resource_id)
    [resource] = tx.rows(sql.RESOURCE, id=resource_id)
    tx.changed.update([WALKS, resource_id, resource.owner_id, *access_rules.holders(tx, resource_id)])
    return resource


def _own(tx: Transaction, caller: Caller, resource_id: str) -> sql.Resource:
    """The caller's resource, in the trash or not."""
    access_rules.take_turn(tx)
    access_rules.lock_resource(tx, resource_id)
    resource, user = tx.row(sql.RESOURCE, id=resource_id), identity.find(tx, caller)
    if resource and user and resource.owner_id == user.id:
        return resource
    raise Problem("forbidden" if access_rules.find(tx, caller, resource_id, None) else "not_found")
