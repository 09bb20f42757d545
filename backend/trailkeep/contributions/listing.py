"""What the rendered pages show."""

from msgspec import Struct

from trailkeep.access.staff import require_staff
from trailkeep.contributions import news, participation, reading, sql
from trailkeep.contributions.reading import Choice
from trailkeep.identity import rules as identity
from trailkeep.identity.rules import Caller
from trailkeep.publishing.walks import Walk
from trailkeep.publishing.walks import public as public_walk
from trailkeep.storage.paging import PAGE, Paged, paged
from trailkeep.storage.transaction import Transaction
from trailkeep_core.contributions import Contribution, News, Participation, Review

WALKS_ON_OFFER = 200
Titles = dict[str, dict[str, str]]  # By a walk's name, then by language.


class Board(Struct, frozen=True, kw_only=True):
    terms: Participation
    found: Paged[Contribution]
    own: list[Contribution]
    walks: Titles
    latest: list[News]


class Details(Struct, frozen=True, kw_only=True):
    terms: Participation
    item: Contribution
    is_public: bool
    is_staff: bool
    has_account: bool


def board(tx: Transaction, caller: Caller, choice: Choice, order: str, number: int) -> Board:
    user, chosen = identity.find(tx, caller), choice.parameters(tx)
    statement = sql.PUBLIC_PAGES.get(order, sql.PUBLIC_PAGES["votes"])
    own_ids = tx.values(sql.BY_AUTHOR, author_id=user.id) if user else []
    walks = tx.rows(sql.WALKS_WITH_CONTRIBUTIONS) + tx.rows(sql.WALK_BY_NAME, name=choice.walk)
    return Board(
        terms=participation.read(tx),
        found=paged(
            tx.count(sql.COUNT_PUBLIC, **chosen),
            number,
            lambda **span: reading.by_ids(tx, user, tx.values(statement, **chosen, **span)),
        ),
        own=reading.by_ids(tx, user, own_ids[:PAGE]),
        walks=_titled(walks),
        latest=news.page(tx, 1).rows[:1],
    )


def details(tx: Transaction, caller: Caller, contribution_id: str) -> Details:
    user = identity.find(tx, caller)
    row = reading.visible(tx, user, contribution_id)
    return Details(
        terms=participation.read(tx),
        item=reading.shown(tx, user, [row])[0],
        is_public=reading.is_public(tx, row),
        is_staff=reading.is_staff(user),
        has_account=user is not None and user.role != "guest",
    )


def queue(tx: Transaction, caller: Caller, review: Review, number: int) -> Paged[Contribution]:
    """For staff. What has waited longest comes first; otherwise the newest."""
    require_staff(tx, caller)
    statement = sql.OLDEST_BY_REVIEW if review == "pending" else sql.NEWEST_BY_REVIEW
    return paged(
        tx.count(sql.COUNT_BY_REVIEW, review=review),
        number,
        lambda **span: reading.by_ids(tx, None, tx.values(statement, review=review, **span)),
    )


def find_walk(tx: Transaction, name: str) -> Walk | None:
    return public_walk(tx, name) if tx.row(sql.WALK_BY_NAME, name=name) else None


def walks_on_offer(tx: Transaction) -> Titles:
    return _titled(tx.rows(sql.FIRST_WALKS, most=WALKS_ON_OFFER))


def _titled(walks: list[sql.PublicWalk]) -> Titles:
    return {walk.name: reading.titles_of(walk) for walk in sorted(walks, key=lambda walk: walk.name)}
