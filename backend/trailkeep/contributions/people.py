"""What becomes of contributions and votes when a guest signs in, or a person exports or leaves."""

from msgspec import Struct
from sqlalchemy import Text, bindparam, delete, select, update

from trailkeep.contributions import participation, photos, reading, sql, writing
from trailkeep.contributions.photos import Photo
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.identity.sql import USER
from trailkeep.storage.expressions import packed
from trailkeep.storage.schema import contribution_photos, contributions, votes
from trailkeep.storage.statements import Statement, given, matching
from trailkeep.storage.transaction import Transaction
from trailkeep_core.contributions import Contribution, Vote

_guest, _user = bindparam("from_id", type_=Text), bindparam("into_id", type_=Text)
_twin = votes.alias()
_has_twin = select(_twin.c.vote).where(
    _twin.c.user_id == _user, _twin.c.contribution_id == votes.c.contribution_id
)
_MOVES = (
    Statement(update(contributions).where(contributions.c.author_id == _guest).values(author_id=_user)),
    Statement(
        update(contribution_photos).where(contribution_photos.c.user_id == _guest).values(user_id=_user)
    ),
    Statement(delete(votes).where(votes.c.user_id == _user, votes.c.vote == 0)),
    Statement(
        update(votes)
        .where(votes.c.user_id == _guest, ~_has_twin.exists())
        .values(user_id=_user, **given("by_account"))
    ),
)
_DROP_VOTES = Statement(delete(votes).where(matching(votes, "user_id")))


class Held(Struct, frozen=True):
    """For a person's export."""

    contributions: list[Contribution]
    votes: dict[str, Vote]
    photos: dict[str, Photo]  # By their contribution.


def hand_over(tx: Transaction, guest_id: str, user_id: str) -> None:
    """Where both have voted, the other person's vote stays."""
    voted_on = _lock_all_of(tx, guest_id)
    [user] = tx.rows(USER, id=user_id)
    for move in _MOVES:
        tx.run(move, from_id=guest_id, into_id=user_id, by_account=user.role != "guest")
    tx.run(_DROP_VOTES, user_id=guest_id)
    tx.run(sql.RECOUNT, ids=voted_on)


def erase(tx: Transaction, user_id: str) -> None:
    voted_on = _lock_all_of(tx, user_id)
    for contribution_id in tx.values(sql.BY_AUTHOR, author_id=user_id):
        writing.erase(tx, contribution_id)
    photos.erase_all_of(tx, user_id)
    tx.run(_DROP_VOTES, user_id=user_id)
    tx.run(sql.RECOUNT, ids=voted_on)


def held(tx: Transaction, caller: Caller) -> Held:
    user = identity.require(tx, caller)
    own = reading.by_ids(tx, user, tx.values(sql.BY_AUTHOR, author_id=user.id))
    return Held(
        own,
        reading.votes_of(tx, user.id),
        {
            each.id: photo
            for each in own
            for photo in tx.rows(photos.OF_CONTRIBUTION, contribution_id=each.id)
        },
    )


def _lock_all_of(tx: Transaction, user_id: str) -> str:
    """Gives the ids of what they have voted on, packed."""
    participation.take_turn(tx)
    voted_on = list(reading.votes_of(tx, user_id))
    tx.lock(sql.LOCK, ids=packed(voted_on + tx.values(sql.BY_AUTHOR, author_id=user_id)))
    return packed(voted_on)
