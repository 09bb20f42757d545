"""What authors do: contribute, edit and delete."""

from hashlib import sha256

from msgspec import json
from msgspec.structs import asdict, astuple, replace

from trailkeep.access import audit
from trailkeep.access.staff import require_staff
from trailkeep.allowances.rates import Rate
from trailkeep.contributions import participation, photos, reading, sql
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep_core.contributions import Contribution, ContributionWrite, Votes
from trailkeep_core.problems import Problem

PER_ADDRESS = Rate("contributions", 1_500)
MOST_WAITING = 5_000
MOST_WAITING_EACH = 200
REJECTED_SECONDS = 30 * DAY


def save(tx: Transaction, caller: Caller, contribution_id: str, write: ContributionWrite) -> Contribution:
    """The write has to be checked. A repeat changes nothing, and is answered even after the closing date."""
    user = identity.require_locked(tx, caller)
    participation.take_turn(tx)
    digest = sha256(json.encode(write)).hexdigest()
    if tx.value(sql.REMOVED, id=contribution_id):
        raise Problem("contribution_removed")
    if tx.row(sql.ONE, id=contribution_id):
        before = reading.visible(tx, user, contribution_id)
        if before.author_id != user.id:
            raise Problem("forbidden")
        if write.revision is None and digest == before.first_write:
            return reading.shown(tx, user, [before])[0]
    elif write.revision is None:
        before = sql.Stored(
            id=contribution_id, author_id=user.id, created_at=tx.now, changed_at=tx.now, first_write=digest
        )
    else:
        raise Problem("not_found")
    row = rewritten(tx, before, write)
    if row != before:
        participation.require_open(tx)
        PER_ADDRESS.spend(tx, caller.address)
        tx.space.require_room(0)
        # Only the category can change unseen: it is one of the moderators' own.
        if replace(row, category=before.category) != before or before.review == "rejected":
            row = _back_to_review(tx, before, row, write.discard_votes)
        row = store(tx, before, row)
    return reading.shown(tx, user, [row])[0]


def rewritten(tx: Transaction, before: sql.Stored, write: ContributionWrite) -> sql.Stored:
    """What the write makes of it, with nothing stored yet."""
    row = replace(
        before,
        route_id=_route_id(tx, before, write.walk),
        category=write.category,
        geometry=json.encode(write.geometry).decode(),
        photo=write.photo,
        title=write.title,
        name=write.name,
        description=write.description,
    )
    if row != before and write.revision not in (None, before.revision):
        raise Problem("contribution_changed")
    offered = (category.id for category in participation.read(tx).categories if not category.retired)
    if row.category != before.category and row.category not in offered:
        raise Problem("category_invalid")
    return row


def store(tx: Transaction, before: sql.Stored, row: sql.Stored) -> sql.Stored:
    """As the next revision, together with its photo."""
    row = replace(row, revision=before.revision + 1, changed_at=tx.now)
    tx.put(sql.SET if before.revision else sql.ADD, row)
    if row.photo != before.photo:
        photos.detach(tx, row.id)
        if row.photo:
            photos.attach(tx, row.id, row.author_id, row.photo)
    return row


def delete(tx: Transaction, caller: Caller, contribution_id: str) -> None:
    """By its author or by staff, also when contributions are closed or off."""
    user = identity.require(tx, caller)
    participation.take_turn(tx)
    if tx.value(sql.REMOVED, id=contribution_id):
        return
    row = reading.visible(tx, user, contribution_id)
    if row.author_id != user.id:
        if not reading.is_staff(user):
            raise Problem("forbidden")
        audit.record(tx, require_staff(tx, caller), "contribution_deleted", (row.id, row.title))
    erase(tx, row.id)


def erase(tx: Transaction, contribution_id: str) -> None:
    photos.detach(tx, contribution_id)
    if tx.run(sql.DROP, id=contribution_id):
        tx.run(sql.ADD_REMOVED, id=contribution_id)


def erase_rejected(ids: list[str], before: float, tx: Transaction) -> None:
    """Those that have not been changed since ``before``."""
    participation.take_turn(tx)
    tx.lock(sql.LOCK, ids=packed(ids))
    for row in tx.rows(sql.SOME, ids=packed(ids)):
        if row.review == "rejected" and row.changed_at <= before:
            erase(tx, row.id)


def _back_to_review(tx: Transaction, before: sql.Stored, row: sql.Stored, discard_votes: bool) -> sql.Stored:
    if (votes := sum(astuple(row.votes()))) and not discard_votes:
        raise Problem("votes_would_be_lost", votes=votes)
    is_waiting = before.revision and before.review == "pending"
    if not is_waiting and (
        tx.count(sql.COUNT_BY_REVIEW, review="pending") >= MOST_WAITING
        or tx.count(sql.COUNT_AUTHORS_WAITING, author_id=row.author_id) >= MOST_WAITING_EACH
    ):
        raise Problem("too_many_waiting")
    tx.run(sql.DROP_VOTES, contribution_id=row.id)
    return replace(row, review="pending", reason="", **asdict(Votes()))


def _route_id(tx: Transaction, before: sql.Stored, name: str | None) -> str | None:
    if name is None:
        return None
    if before.route_id and tx.value(sql.WALK_NAME, route_id=before.route_id) == name:
        return before.route_id
    walk = tx.row(sql.WALK_BY_NAME, name=name)
    if walk is None:
        raise Problem("walk_not_public")
    return walk.route_id
