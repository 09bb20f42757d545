"""The staff's side. A decision names the edition, so nothing is approved that its moderator has not seen."""

from msgspec.structs import replace

from trailkeep.access import audit
from trailkeep.access import rules as access_rules
from trailkeep.access.staff import require_staff
from trailkeep.groups.sql import PUT_BEHIND_DOOR
from trailkeep.identity import addresses
from trailkeep.identity.rules import Caller
from trailkeep.identity.sql import USER_BY_EMAIL
from trailkeep.mail import notices
from trailkeep.publishing import catalogue, erasing, naming, sql, standing, submitting, walks
from trailkeep.sharing import links, ownership
from trailkeep.sharing.sql import RESOURCE
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem
from trailkeep_core.publishing import checked_reason


def approve(tx: Transaction, caller: Caller, edition_id: str, origin: str | None) -> None:
    actor, edition, route = _reach(tx, caller, edition_id, waiting=True)
    walk, before = walks.of_edition(tx, edition), standing.publication(route)
    name = before.name or naming.claim_name(tx, walk.content.title)
    naming.put_up_signs(tx, walk)
    tx.run(sql.APPROVE, id=edition.id, approved_at=tx.now)
    tx.run(sql.SET_STAGE, id=route.id, stage="published")
    standing.store(tx, route, replace(before, name=name, edition=edition.number, live=True, withdrawn=None))
    catalogue.enter(tx, walk)
    notices.tell(tx, origin, route.owner_id, "approved", f"/walks/{name}", title=walk.content.title)
    audit.record(
        tx, actor, "walk_approved", (route.id, walk.content.title), {"log.edition": str(edition.number)}
    )


def send_back(
    tx: Transaction, caller: Caller, edition_id: str, typed_reason: str, origin: str | None
) -> None:
    actor, edition, route = _reach(tx, caller, edition_id, waiting=True)
    reason = checked_reason(typed_reason)
    _account_for(tx, actor, edition, route, "returned", reason, origin)
    submitting.end_review(tx, route.id)
    standing.store(tx, route, replace(standing.publication(route), returned=reason))


def withdraw(tx: Transaction, caller: Caller, edition_id: str, typed_reason: str, origin: str | None) -> None:
    """Takes down whichever edition of that route is public."""
    actor, edition, route = _reach(tx, caller, edition_id)
    reason = checked_reason(typed_reason)
    if route.live is not None:
        submitting.take_down(tx, route, reason)
        _account_for(tx, actor, edition, route, "withdrawn", reason, origin)


def erase_file(
    tx: Transaction, caller: Caller, edition_id: str, sha256: str, typed_reason: str, origin: str | None
) -> None:
    actor, edition, route = _reach(tx, caller, edition_id)
    if sha256 not in walks.of_edition(tx, edition).files():
        raise Problem("not_found")
    reason = checked_reason(typed_reason)
    erasing.erase(tx, route, actor.id, sha256)
    standing.store(tx, route, replace(standing.publication(route), erased=reason))  # A guest gets no mail.
    _account_for(tx, actor, edition, route, "file_erased", reason, origin)


def give_new_owner(tx: Transaction, caller: Caller, edition_id: str, email: str) -> None:
    """For a walk whose owner has left. Admins only."""
    access_rules.take_turn(tx)
    require_staff(tx, caller, ("admin",))
    actor, edition, route = _reach(tx, caller, edition_id)
    heir = tx.row(USER_BY_EMAIL, email=addresses.normalised(email))
    if edition.approved_at is None:
        raise Problem("not_found")
    if heir is None or not heir.active:
        raise Problem("heir_unknown")
    if heir.id != route.owner_id:
        ownership.transfer(tx, tx.rows(RESOURCE, id=route.id)[0], heir.id, within_quota=False)
        links.change_tokens(tx, route.id)  # The former owner knows these, and the code.
        tx.run(PUT_BEHIND_DOOR, route_id=route.id)
        facts = {"log.new_owner": f"{heir.name} ({heir.email})"}
        audit.record(tx, actor, "walk_reassigned", _subject(tx, edition), facts)


def _reach(
    tx: Transaction, caller: Caller, edition_id: str, *, waiting: bool = False
) -> tuple[audit.Actor, sql.Edition, sql.Standing]:
    actor = require_staff(tx, caller)
    if seen := tx.row(sql.EDITION, id=edition_id):
        access_rules.lock_resource(tx, seen.route_id)
    edition = tx.row(sql.EDITION, id=edition_id)  # It may have been recalled while this waited.
    if edition is None or (waiting and edition.approved_at):
        raise Problem("not_submitted")
    return actor, edition, standing.of_route(tx, edition.route_id)


def _subject(tx: Transaction, edition: sql.Edition) -> tuple[str, str]:
    """By the edition's title. The draft's may have changed since, and is none of the staff's business."""
    return edition.route_id, walks.of_edition(tx, edition).content.title


def _account_for(
    tx: Transaction,
    actor: audit.Actor,
    edition: sql.Edition,
    route: sql.Standing,
    deed: str,
    reason: str,
    origin: str | None,
) -> None:
    action = deed if deed == "file_erased" else f"walk_{deed}"
    audit.record(tx, actor, action, _subject(tx, edition), {"log.reason": reason})
    notices.tell(tx, origin, route.owner_id, deed, f"/#/routes/{route.id}", title=route.title, reason=reason)
