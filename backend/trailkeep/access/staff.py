"""Who may moderate."""

from trailkeep.access.audit import Actor
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem
from trailkeep_core.wire import ServerRole

STAFF: tuple[ServerRole, ...] = ("admin", "moderator")


def require_staff(tx: Transaction, caller: Caller, roles: tuple[ServerRole, ...] = STAFF) -> Actor:
    user = identity.find(tx, caller)
    if user is None or user.role not in roles:
        raise Problem("not_found")
    return Actor(user.id, f"{user.name} ({user.email})")
