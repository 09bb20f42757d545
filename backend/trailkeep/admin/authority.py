"""Who may administer."""

from typing import TypeAlias

from trailkeep.access import rules as access
from trailkeep.access.audit import Actor
from trailkeep.admin import sql
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem

# A request, or ``audit.SHELL``, which no request can be.
Asker: TypeAlias = Caller | Actor


def require_admin(tx: Transaction, asker: Asker) -> Actor:
    """In a write it holds until the commit, because a change of role waits for the same turn."""
    access.take_turn(tx)
    if isinstance(asker, Actor):
        return asker
    user = identity.find(tx, asker)
    if user is None or user.role != "admin":
        raise Problem("not_found")
    return Actor(*tx.rows(sql.USER, id=user.id)[0].subject)
