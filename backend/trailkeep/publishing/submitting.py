"""The owner's side: submitting, recalling, starting the next edition, and withdrawing."""

from uuid import uuid4

from msgspec.structs import replace

from trailkeep.access import receipts
from trailkeep.access import rules as access_rules
from trailkeep.access.receipts import Operation
from trailkeep.allowances.rates import Rate
from trailkeep.groups import codes
from trailkeep.identity.rules import Caller
from trailkeep.mail import notices
from trailkeep.publishing import sql, standing, walks
from trailkeep.routes import locks
from trailkeep.storage.transaction import Transaction
from trailkeep_core.content import one_line
from trailkeep_core.problems import Problem
from trailkeep_core.publishing import CREDIT_CHARACTERS, Submission

# Each one sends mail to all staff.
PER_USER = Rate("submissions_by_user", 20)
PER_ADDRESS = Rate("submissions_by_address", 100)
UNPLACED_NAMED = 5


def submit(
    tx: Transaction,
    caller: Caller,
    route_id: str,
    operation: Operation,
    write: Submission,
    origin: str | None,
) -> None:
    access = access_rules.require(tx, caller, route_id, "owner")
    if receipts.is_repeat(tx, access, operation):
        return
    access.require_unhindered(None)
    if write.version not in (None, access.version):
        raise Problem("changed_since_preview")
    credit, walk = one_line(write.credit), walks.of_draft(tx, route_id)
    _check(walk, write, credit)
    codes.require_no_send(tx, route_id)
    PER_USER.spend(tx, access.user_id)
    PER_ADDRESS.spend(tx, caller.address)
    edition = sql.Edition(str(uuid4()), route_id, walk.number, credit, tx.now, None)
    tx.put(sql.ADD_EDITION, edition)
    tx.run(sql.ADD_PARTS, id=edition.id, route_id=route_id)
    tx.run(sql.SET_STAGE, id=route_id, stage="submitted")
    locks.drop_all(tx, route_id)
    route = standing.of_route(tx, route_id)
    answered = replace(standing.publication(route), returned=None, erased=None)
    standing.store(tx, route, replace(answered, credit=credit, allow_copies=write.allow_copies))
    notices.tell_staff(tx, origin, "submitted", f"/moderation/editions/{edition.id}", title=route.title)
    receipts.mark_done(tx, access, operation)


def recall(tx: Transaction, caller: Caller, route_id: str) -> None:
    access_rules.require(tx, caller, route_id, "owner")
    end_review(tx, route_id)


def start_next_edition(tx: Transaction, caller: Caller, route_id: str) -> None:
    """The public keeps the last edition meanwhile."""
    if access_rules.require(tx, caller, route_id, "owner").stage == "submitted":
        raise Problem("under_review")
    tx.run(sql.SET_STAGE, id=route_id, stage="draft")
    tx.changed.add(route_id)


def allow_copies(tx: Transaction, caller: Caller, route_id: str, allowed: bool) -> None:
    access_rules.require(tx, caller, route_id, "owner")
    route = standing.of_route(tx, route_id)
    standing.store(tx, route, replace(standing.publication(route), allow_copies=allowed))


def withdraw(tx: Transaction, caller: Caller, route_id: str) -> None:
    access_rules.require(tx, caller, route_id, "owner")
    take_down(tx, standing.of_route(tx, route_id), None)


def end_review(tx: Transaction, route_id: str) -> None:
    tx.run(sql.DROP_WAITING, route_id=route_id)
    tx.run(sql.LEAVE_STAGE, id=route_id, left="submitted")
    tx.changed.add(route_id)


def take_down(tx: Transaction, route: sql.Standing, reason: str | None) -> None:
    """Only another approval makes it public again, at the same addresses."""
    if route.live is not None:
        tx.run(sql.LEAVE_STAGE, id=route.id, left="published")
        standing.store(tx, route, replace(standing.publication(route), live=False, withdrawn=reason))


def _check(walk: walks.Walk, write: Submission, credit: str) -> None:
    if not walk.stops:
        raise Problem("no_stations")
    if unplaced := [stop.content.title for stop in walk.stops if stop.content.position is None]:
        more = ["…"] * (len(unplaced) > UNPLACED_NAMED)
        raise Problem("stations_unplaced", titles=", ".join(unplaced[:UNPLACED_NAMED] + more))
    if len(credit) > CREDIT_CHARACTERS:
        raise Problem("credit_too_long", limit=CREDIT_CHARACTERS)
    if not (write.has_rights and write.has_consent):
        raise Problem("consent_missing")
