"""An owner offers a resource to someone who has access, and they accept or decline."""

from trailkeep.access import aftermath
from trailkeep.access import rules as access_rules
from trailkeep.access import sql as access_sql
from trailkeep.access.rules import Access
from trailkeep.allowances import quota
from trailkeep.groups import codes
from trailkeep.identity import rules as identity
from trailkeep.identity import users
from trailkeep.identity.rules import Caller
from trailkeep.routes import saving, weight
from trailkeep.sharing import pruning, sql
from trailkeep.sharing.rules import by_owner
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem


@by_owner
def offer(tx: Transaction, access: Access, user_id: str) -> None:
    [resource] = tx.rows(sql.RESOURCE, id=access.resource_id)
    if user_id not in access_rules.holders(tx, resource.id):
        raise Problem("heir_invalid", title=resource.title)
    saving.require_may_own(tx, users.locked(tx, user_id), "heir_needs_account")
    _set_heir(tx, resource, user_id)


def withdraw(tx: Transaction, caller: Caller, resource_id: str) -> None:
    """The owner takes the offer back, or the heir declines it."""
    access = access_rules.require(tx, caller, resource_id, "viewer", None)
    [resource] = tx.rows(sql.RESOURCE, id=resource_id)
    if access.user_id not in (resource.owner_id, resource.heir_id):
        raise Problem("forbidden")
    _set_heir(tx, resource, None)


def accept(tx: Transaction, caller: Caller, resource_id: str) -> None:
    access_rules.take_turn(tx)
    access = access_rules.require(tx, caller, resource_id, "viewer", None)
    if access.role == "owner":  # A repeat.
        return
    [resource] = tx.rows(sql.RESOURCE, id=resource_id)
    if resource.heir_id != access.user_id:
        raise Problem("forbidden")
    saving.require_may_own(tx, identity.require(tx, caller), "account_needed")
    if codes.reserved(tx, resource_id):
        codes.require_room_for_group(tx, access.user_id)
    access_rules.grant(tx, resource_id, resource.owner_id, "handover", "editor")
    transfer(tx, resource, access.user_id)


def transfer(tx: Transaction, resource: sql.Resource, user_id: str, *, within_quota: bool = True) -> None:
    """Shares that the new owner could not have made go."""
    size = weight.stored_bytes(tx, resource.id)
    quota.refund(tx, resource.owner_id, size)
    if within_quota:
        quota.reserve(tx, user_id, size)
    else:
        quota.overdraw(tx, user_id, size)
    tx.run(sql.SET_OWNER, id=resource.id, owner_id=user_id)
    tx.run(sql.DROP_GRANTS, resource_id=resource.id, user_id=user_id)
    pruning.prune(tx, user_id)
    aftermath.settle(tx, [resource.id], [resource.owner_id, user_id])
    tx.changed.add(resource.id)


def _set_heir(tx: Transaction, resource: sql.Resource, heir_id: str | None) -> None:
    tx.run(access_sql.SET_HEIR, id=resource.id, heir_id=heir_id)
    tx.changed.update(filter(None, [resource.id, resource.heir_id, heir_id]))
