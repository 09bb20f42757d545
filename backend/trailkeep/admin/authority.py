"""Who may administer."""

from typing import TypeAlias

from trailkeep.access import rules as access
from trailkeep.access.audit import Actor
from trailkeep.access.staff import require_staff
from trailkeep.identity.rules import Caller
from trailkeep.storage.transaction import Transaction

# A request, or ``audit.SHELL``, which no request can be.
Asker: TypeAlias = Caller | Actor


def require_admin(tx: Transaction, asker: Asker) -> Actor:
    """In a write it holds until the commit, because a change of role waits for the same turn."""
    access.take_turn(tx)
    return asker if isinstance(asker, Actor) else require_staff(tx, asker, ("admin",))
