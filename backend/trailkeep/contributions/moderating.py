"""What staff do with contributions. All of it goes into the audit log."""

from msgspec.structs import replace

from trailkeep.access import audit
from trailkeep.access.staff import require_staff
from trailkeep.contributions import participation, reading, sql, writing
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.mail import notices
from trailkeep.storage.transaction import Transaction
from trailkeep_core.contributions import (
    Contribution,
    ContributionWrite,
    ResponseWrite,
    ReviewWrite,
    checked_text,
)
from trailkeep_core.problems import Problem
from trailkeep_core.publishing import checked_reason


def count_waiting(tx: Transaction) -> int:
    return tx.count(sql.COUNT_BY_REVIEW, review="pending")


def review(
    tx: Transaction, caller: Caller, contribution_id: str, write: ReviewWrite, origin: str | None
) -> Contribution:
    actor, row = _begin(tx, caller, contribution_id)
    if write.revision != row.revision:
        raise Problem("contribution_changed")
    reason = checked_reason(write.reason) if write.review == "rejected" else ""
    if (row.review, row.reason) != (write.review, reason):
        tx.put(sql.SET, replace(row, review=write.review, reason=reason, changed_at=tx.now))
        deed, facts = f"contribution_{write.review}", {"contribution.reason": reason} if reason else {}
        audit.record(tx, actor, deed, (row.id, row.title), facts)
        # A link from a mail brings no cookie along, so it has to lead to a page that everyone can see.
        path = "/map" if reason else f"/contributions/{row.id}"
        notices.tell(tx, origin, row.author_id, deed, path, title=row.title, reason=reason)
    return reading.get(tx, caller, row.id)


def correct(tx: Transaction, caller: Caller, contribution_id: str, write: ContributionWrite) -> Contribution:
    """The write has to be checked. It can remove the photo, but not bring in another."""
    actor, before = _begin(tx, caller, contribution_id)
    row = writing.rewritten(tx, before, write)
    if row.photo not in (None, before.photo):
        raise Problem("forbidden")
    if row != before:
        writing.store(tx, before, replace(row, corrected=True))
        audit.record(tx, actor, "contribution_corrected", (row.id, row.title))
    return reading.get(tx, caller, row.id)


def respond(tx: Transaction, caller: Caller, contribution_id: str, write: ResponseWrite) -> Contribution:
    actor, before = _begin(tx, caller, contribution_id)
    row = replace(before, status=write.status, reply=checked_text(write.reply))
    if row != before:
        tx.put(sql.SET, row)
        facts: dict[str, str] = {"contribution.status": row.status}
        audit.record(tx, actor, "contribution_answered", (row.id, row.title), facts)
    return reading.get(tx, caller, row.id)


def _begin(tx: Transaction, caller: Caller, contribution_id: str) -> tuple[audit.Actor, sql.Stored]:
    actor = require_staff(tx, caller)
    participation.take_turn(tx)
    return actor, reading.visible(tx, identity.require(tx, caller), contribution_id)
