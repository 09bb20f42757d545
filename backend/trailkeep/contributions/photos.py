"""A contribution's photo goes up first, and belongs to nothing until a write names it."""

from sqlalchemy import BigInteger, bindparam, cast, delete, func, insert, select, update

from trailkeep.allowances.rates import Rate
from trailkeep.contributions import participation, reading
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.jobs import queue
from trailkeep.sharing.trash import KEPT_SECONDS, Erasure
from trailkeep.storage.expressions import among, packed
from trailkeep.storage.schema import contribution_photos, contributions
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching
from trailkeep.storage.transaction import DAY, Transaction
from trailkeep_core.problems import Problem, ProblemDetails

PER_ADDRESS = Rate("contribution_photos", 1_000)
LOOSE_SECONDS = DAY


class Photo(Row, frozen=True):
    id: str
    sha256: str
    length: int


_p = contribution_photos.c
_photos = select(*columns(contribution_photos, Photo))
_is_loose = _p.contribution_id.is_(None)
_is_old = _is_loose & (_p.created_at <= bindparam("before"))
_bytes = select(cast(func.coalesce(func.sum(_p.length), 0), BigInteger))
_unapproved = select(contributions.c.id).where(
    (contributions.c.review == "pending") | (contributions.c.review == "rejected")
)

OF_CONTRIBUTION = Query(Photo, _photos.where(matching(contribution_photos, "contribution_id")))
OLD_LOOSE = Scalar(str, select(_p.id).where(_is_old))
_LOOSE = Query(Photo, _photos.where(_is_loose, matching(contribution_photos, "user_id", "sent_sha256")))
_UNAPPROVED_BYTES = Scalar(int, _bytes.where(_is_loose | _p.contribution_id.in_(_unapproved)))
_ADD = Statement(insert(contribution_photos))
_ATTACH = Statement(
    update(contribution_photos).where(matching(contribution_photos, "id")).values(given("contribution_id"))
)
_dropping = delete(contribution_photos).returning(_p.id)
_DROP_ATTACHED = Scalar(str, _dropping.where(matching(contribution_photos, "contribution_id")))
_DROP_OLD = Scalar(str, _dropping.where(_is_old, among(_p.id, "ids")))
_DROP_USERS = Scalar(str, _dropping.where(matching(contribution_photos, "user_id")))


def admit(tx: Transaction, caller: Caller) -> None:
    """Before any byte is taken."""
    identity.require(tx, caller)
    participation.require_open(tx)
    _require_room(tx, 1)
    PER_ADDRESS.spend(tx, caller.address)


def add(tx: Transaction, caller: Caller, sent_sha256: str, photo: Photo) -> bool:
    """False if the caller has sent this one already."""
    user = identity.require_locked(tx, caller)
    participation.take_turn(tx)
    if tx.row(_LOOSE, user_id=user.id, sent_sha256=sent_sha256):
        return False
    _require_room(tx, photo.length)
    tx.put(_ADD, photo, contribution_id=None, user_id=user.id, sent_sha256=sent_sha256, created_at=tx.now)
    return True


def get(tx: Transaction, caller: Caller, contribution_id: str, sent_sha256: str) -> Photo:
    if reading.visible(tx, identity.find(tx, caller), contribution_id).photo != sent_sha256:
        raise Problem("not_found")
    return tx.rows(OF_CONTRIBUTION, contribution_id=contribution_id)[0]


def attach(tx: Transaction, contribution_id: str, user_id: str, sent_sha256: str) -> None:
    photo = tx.row(_LOOSE, user_id=user_id, sent_sha256=sent_sha256)
    if photo is None or not tx.run(_ATTACH, id=photo.id, contribution_id=contribution_id):
        raise Problem.of(ProblemDetails(code="files_missing", missing={sent_sha256: 0}))


def detach(tx: Transaction, contribution_id: str) -> None:
    _erase(tx, tx.values(_DROP_ATTACHED, contribution_id=contribution_id))


def erase_loose(ids: list[str], before: float, tx: Transaction) -> None:
    _erase(tx, tx.values(_DROP_OLD, ids=packed(ids), before=before))


def erase_all_of(tx: Transaction, user_id: str) -> None:
    _erase(tx, tx.values(_DROP_USERS, user_id=user_id))


def _erase(tx: Transaction, photo_ids: list[str]) -> None:
    for photo_id in photo_ids:
        queue.add(tx, Erasure(photo_id), ends_at=tx.now + KEPT_SECONDS)


def _require_room(tx: Transaction, length: int) -> None:
    """Guests are free to make, so what no moderator has approved shares one quota among everyone."""
    tx.space.require_room(length)
    if tx.count(_UNAPPROVED_BYTES) + length > tx.space.quota_bytes:
        raise Problem("too_many_waiting")
