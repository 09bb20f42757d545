"""What follows in the same transaction when people may have lost access."""

from collections.abc import Collection, Iterable

from trailkeep.access import rules, sql
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import Transaction


def settle(tx: Transaction, resource_ids: Collection[str], user_ids: Iterable[str]) -> None:
    """Waits for writes under way, tells these people's windows, and frees what they can no longer hold."""
    tx.changed.update(user_ids)
    if not resource_ids:
        return
    ids = packed(resource_ids)
    tx.lock(sql.LOCK_RESOURCES, ids=ids)
    for held in tx.rows(sql.LOCK_HOLDERS, ids=ids):
        if not rules.is_at_least(rules.role_for(tx, held.resource_id, held.user_id), "editor"):
            tx.run(sql.DROP_USERS_LOCKS, route_id=held.resource_id, user_id=held.user_id)
            tx.changed.add(held.resource_id)
    for heir in tx.rows(sql.HEIRS, ids=ids):
        if rules.role_for(tx, heir.resource_id, heir.user_id) in (None, "owner"):
            tx.run(sql.SET_HEIR, id=heir.resource_id, heir_id=None)
