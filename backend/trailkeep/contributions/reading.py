"""Who sees which contribution, and as what. Nothing that is shown says who made it, except ``mine``."""

from collections.abc import Sequence
from typing import get_args

from msgspec import Raw, Struct, json

from trailkeep.access.staff import STAFF
from trailkeep.contributions import participation, sql
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.identity.sql import User
from trailkeep.publishing.catalogue import Card
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import Transaction
from trailkeep_core.contributions import Contribution, Mark, Own, Vote
from trailkeep_core.problems import Problem
from trailkeep_core.shapes import Shape
from trailkeep_core.translations import in_language
from trailkeep_core.wire import Language

MOST_OWN = 500
_SHAPE = json.Decoder(Shape)


class Choice(Struct, frozen=True):
    """A part of what is public. An empty field leaves nothing out."""

    category: str = ""
    walk: str = ""

    def parameters(self, tx: Transaction) -> dict[str, str]:
        participation.require_on(tx)
        walk = tx.row(sql.WALK_BY_NAME, name=self.walk) if self.walk else None
        if self.walk and walk is None:
            raise Problem("not_found")
        return {"category": self.category, "route_id": walk.route_id if walk else ""}


def marks(tx: Transaction, choice: Choice) -> bytes:
    """As the JSON of a list of ``Mark``. The shapes pass through unread."""
    rows = tx.rows(sql.MARKS, **choice.parameters(tx))
    return json.encode(
        [(r.id, Raw(r.geometry), r.category, r.status, r.likes, r.dislikes, r.title) for r in rows]
    )


def get(tx: Transaction, caller: Caller, contribution_id: str) -> Contribution:
    user = identity.find(tx, caller)
    return shown(tx, user, [visible(tx, user, contribution_id)])[0]


def own(tx: Transaction, caller: Caller) -> Own:
    user = identity.find(tx, caller)
    user_id = user.id if user else ""
    waiting = tx.rows(sql.WAITING_MARKS) if is_staff(user) else []
    return Own(
        contributions=by_ids(tx, user, tx.values(sql.BY_AUTHOR, author_id=user_id)[:MOST_OWN]),
        votes=votes_of(tx, user_id),
        has_account=user is not None and user.role != "guest",
        is_staff=is_staff(user),
        waiting=[
            Mark(r.id, _SHAPE.decode(r.geometry), r.category, r.status, r.likes, r.dislikes, r.title)
            for r in waiting
        ],
    )


def votes_of(tx: Transaction, user_id: str) -> dict[str, Vote]:
    return {cast.contribution_id: cast.vote for cast in tx.rows(sql.VOTES_OF, user_id=user_id)}


def is_staff(user: User | None) -> bool:
    return user is not None and user.role in STAFF


def is_public(tx: Transaction, row: sql.Stored) -> bool:
    if row.review != "approved" or participation.read(tx).state == "off":
        return False
    return row.route_id is None or tx.row(sql.WALK, route_id=row.route_id) is not None


def visible(tx: Transaction, user: User | None, contribution_id: str) -> sql.Stored:
    """In a write, it is locked too."""
    tx.lock(sql.LOCK, ids=packed([contribution_id]))
    row = tx.row(sql.ONE, id=contribution_id)
    if row and ((user and user.id == row.author_id) or is_staff(user) or is_public(tx, row)):
        return row
    raise Problem("not_found")


def by_ids(tx: Transaction, user: User | None, ids: list[str]) -> list[Contribution]:
    """In this order. The user has to be allowed to see them."""
    rows = {row.id: row for row in tx.rows(sql.SOME, ids=packed(ids))}
    return shown(tx, user, [rows[each] for each in ids])


def shown(tx: Transaction, user: User | None, rows: Sequence[sql.Stored]) -> list[Contribution]:
    casts = tx.rows(sql.VOTES_AMONG, user_id=user.id, ids=packed(row.id for row in rows)) if user else []
    my_votes = {cast.contribution_id: cast.vote for cast in casts}
    route_ids = {row.route_id for row in rows if row.route_id}
    names = {each: tx.value(sql.WALK_NAME, route_id=each) for each in route_ids}
    titles = {each: titles_of(walk) for each in route_ids for walk in tx.rows(sql.WALK, route_id=each)}
    return [
        Contribution(
            id=row.id,
            revision=row.revision,
            geometry=_SHAPE.decode(row.geometry),
            category=row.category,
            title=row.title,
            description=row.description,
            name=row.name,
            photo=row.photo,
            walk=names.get(row.route_id or ""),
            walk_titles=titles.get(row.route_id or ""),
            created_at=row.created_at,
            review=row.review,
            reason=row.reason,
            corrected=row.corrected,
            status=row.status,
            reply=row.reply,
            votes=row.votes(),
            mine=user is not None and user.id == row.author_id,
            my_vote=my_votes.get(row.id, 0),
        )
        for row in rows
    ]


def titles_of(walk: sql.PublicWalk) -> dict[str, str]:
    content = json.decode(walk.card, type=Card).content
    return {language: in_language(content, language).content.title for language in get_args(Language)}
