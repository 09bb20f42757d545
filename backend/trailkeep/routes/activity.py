"""When a route was last worked on. Its code admits newcomers, and stays reserved, counting from then."""

from trailkeep.access import rules as access_rules
from trailkeep.access.rules import Access
from trailkeep.identity.rules import Caller
from trailkeep.routes import sql
from trailkeep.storage.transaction import DAY, Transaction

CODE_RESERVED_SECONDS = 30 * DAY


def report(tx: Transaction, caller: Caller, route_id: str) -> None:
    record(tx, access_rules.require(tx, caller, route_id, "editor"))


def record(tx: Transaction, access: Access) -> None:
    _release_idle_code(tx, access)
    tx.run(sql.SET_ACTIVE, id=access.resource_id, active_at=tx.now)


def record_save(tx: Transaction, access: Access) -> int:
    """Gives the save its version."""
    _release_idle_code(tx, access)
    version = access.version + 1
    times = {"changed_at": tx.now, "active_at": tx.now}
    tx.run(sql.SET_VERSION, id=access.resource_id, version=version, changed_by=access.user_id, **times)
    tx.changed.add(access.resource_id)
    return version


def keeps_code(tx: Transaction, active_at: float) -> bool:
    return tx.now - active_at < CODE_RESERVED_SECONDS


def _release_idle_code(tx: Transaction, access: Access) -> None:
    """New activity would otherwise revive a code that is no longer reserved."""
    if not keeps_code(tx, access.active_at):
        tx.run(sql.DROP_CODE, route_id=access.resource_id)
