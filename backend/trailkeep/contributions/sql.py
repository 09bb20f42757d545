from sqlalchemy import Text, bindparam, delete, func, insert, select, update

from trailkeep.publishing.sql import public_routes
from trailkeep.storage.expressions import among
from trailkeep.storage.schema import (
    contributions,
    publications,
    removed_contributions,
    votes,
)
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching
from trailkeep_core.contributions import Review, Status, Vote, Votes

_c = contributions.c

# Walks


class PublicWalk(Row, frozen=True):
    route_id: str
    name: str
    card: str


_public_walks = public_routes.with_only_columns(*columns(publications, PublicWalk))
_is_approved = _c.review == "approved"

WALK = Query(PublicWalk, _public_walks.where(matching(publications, "route_id")))
WALK_BY_NAME = Query(PublicWalk, _public_walks.where(matching(publications, "name")))
WALK_NAME = Scalar(str, select(publications.c.name).where(matching(publications, "route_id")))
FIRST_WALKS = Query(PublicWalk, _public_walks.order_by(publications.c.name).limit(bindparam("most")))
WALKS_WITH_CONTRIBUTIONS = Query(
    PublicWalk,
    _public_walks.where(select(_c.id).where(_c.route_id == publications.c.route_id, _is_approved).exists()),
)

# One contribution


class Stored(Row, frozen=True, kw_only=True):
    id: str
    route_id: str | None = None
    review: Review = "pending"
    category: str = ""
    status: Status = "open"
    account_likes: int = 0
    account_dislikes: int = 0
    guest_likes: int = 0
    guest_dislikes: int = 0
    created_at: float
    changed_at: float
    geometry: str = ""
    author_id: str
    revision: int = 0
    first_write: str
    corrected: bool = False
    photo: str | None = None
    title: str = ""
    name: str = ""
    description: str = ""
    reason: str = ""
    reply: str = ""

    def votes(self) -> Votes:
        return Votes(self.account_likes, self.account_dislikes, self.guest_likes, self.guest_dislikes)


_stored = select(*columns(contributions, Stored))
_this = matching(contributions, "id")

ONE = Query(Stored, _stored.where(_this))
SOME = Query(Stored, _stored.where(among(_c.id, "ids")))
LOCK = Statement(select(_c.id).where(among(_c.id, "ids")).order_by(_c.id).with_for_update())
ADD = Statement(insert(contributions))
SET = Statement(update(contributions).where(_this).values(given(*Stored.__struct_fields__[1:])))
DROP = Statement(delete(contributions).where(_this))
ADD_REMOVED = Statement(insert(removed_contributions))
REMOVED = Scalar(str, select(removed_contributions.c.id).where(matching(removed_contributions, "id")))

# Lists


class MarkRow(Row, frozen=True):
    id: str
    geometry: str
    category: str
    status: Status
    likes: int
    dislikes: int
    title: str


_likes, _dislikes = _c.account_likes + _c.guest_likes, _c.account_dislikes + _c.guest_dislikes
_marks = select(
    _c.id, _c.geometry, _c.category, _c.status, _likes.label("likes"), _dislikes.label("dislikes"), _c.title
).order_by(_c.created_at, _c.id)
_category, _route_id = bindparam("category", type_=Text), bindparam("route_id", type_=Text)
# An empty parameter lets everything through.
_chosen = ((_category == "") | (_c.category == _category), (_route_id == "") | (_c.route_id == _route_id))
_in_view = (_c.route_id.is_(None) | _c.route_id.in_(public_routes), *_chosen)
_public = (_is_approved, *_in_view)
_page = select(_c.id).limit(bindparam("most")).offset(bindparam("skip"))
_count = select(func.count()).select_from(contributions)
_newest = (_c.created_at.desc(), _c.id)
_reviewed_as = matching(contributions, "review")

MARKS = Query(MarkRow, _marks.where(*_public))
WAITING_MARKS = Query(MarkRow, _marks.where(_c.review == "pending"))
COUNT_PUBLIC = Scalar(int, _count.where(*_public))
PUBLIC_IDS = Scalar(str, select(_c.id).where(*_public).order_by(_c.created_at, _c.id))
# Asked for "approved", SQLite would go through all of those for each piece of an export.
PUBLIC_AMONG = Query(
    Stored,
    _stored.where(among(_c.id, "ids"), _c.review != "pending", _c.review != "rejected", *_in_view).order_by(
        _c.created_at, _c.id
    ),
)
PUBLIC_PAGES = {
    "votes": Scalar(str, _page.where(*_public).order_by((_likes - _dislikes).desc(), *_newest)),
    "date": Scalar(str, _page.where(*_public).order_by(*_newest)),
}
COUNT_BY_REVIEW = Scalar(int, _count.where(_reviewed_as))
OLDEST_BY_REVIEW = Scalar(str, _page.where(_reviewed_as).order_by(_c.created_at, _c.id))
NEWEST_BY_REVIEW = Scalar(str, _page.where(_reviewed_as).order_by(*_newest))
BY_AUTHOR = Scalar(str, select(_c.id).where(matching(contributions, "author_id")).order_by(*_newest))
COUNT_AUTHORS_WAITING = Scalar(
    int, _count.where(matching(contributions, "author_id"), _c.review == "pending")
)
OLD_REJECTED = Scalar(str, select(_c.id).where(_c.review == "rejected", _c.changed_at <= bindparam("before")))
CATEGORY_IN_USE = Scalar(str, select(_c.id).where(matching(contributions, "category")).limit(1))

# Votes


class Cast(Row, frozen=True):
    contribution_id: str
    vote: Vote


_casts = select(*columns(votes, Cast)).where(matching(votes, "user_id"))
_this_vote = matching(votes, "contribution_id", "user_id")
# Each count of a contribution, as its votes give it.
COUNTED = {
    f"{who}_{what}": select(func.count())
    .where(votes.c.contribution_id == _c.id, votes.c.vote == vote, voters)
    .scalar_subquery()
    for who, voters in (("account", votes.c.by_account), ("guest", ~votes.c.by_account))
    for what, vote in (("likes", 1), ("dislikes", -1))
}

VOTES_OF = Query(Cast, _casts.where(votes.c.vote != 0))
VOTES_AMONG = Query(Cast, _casts.where(among(votes.c.contribution_id, "ids")))
ADD_VOTE = Statement(insert(votes))
SET_VOTE = Statement(update(votes).where(_this_vote).values(given("vote")))
SET_COUNTS = Statement(update(contributions).where(_this).values(given(*COUNTED)))
RECOUNT = Statement(update(contributions).where(among(_c.id, "ids")).values(COUNTED))
DROP_VOTES = Statement(delete(votes).where(matching(votes, "contribution_id")))
