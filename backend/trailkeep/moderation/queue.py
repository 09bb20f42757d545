"""The routes that wait for a decision, and the walks that have had one."""

from msgspec import Struct, json
from sqlalchemy import bindparam, func, select

from trailkeep.access.staff import require_staff
from trailkeep.contributions.moderating import count_waiting
from trailkeep.identity.rules import Caller
from trailkeep.moderation import reports
from trailkeep.publishing.catalogue import Card
from trailkeep.storage.expressions import contains
from trailkeep.storage.paging import Paged, paged
from trailkeep.storage.schema import editions, publications, resources, routes
from trailkeep.storage.statements import Query, Row, Scalar
from trailkeep.storage.transaction import Transaction
from trailkeep_core.searching import folded


class Waiting(Row, frozen=True):
    id: str
    number: int
    credit: str
    submitted_at: float
    title: str  # The draft's, which cannot change while it waits.
    station_count: int


class _Decided(Row, frozen=True):
    id: str
    number: int
    approved_at: float
    live: int | None
    card: str


class Decided(Struct, frozen=True):
    id: str
    number: int
    approved_at: float
    is_live: bool
    card: Card


class Queue(Struct, frozen=True):
    waiting: list[Waiting]
    decided: Paged[Decided]
    contributions: int
    reports: int


_standing = editions.join(resources)
_not_trashed = resources.c.trashed_at.is_(None)
_WAITING = Query(
    Waiting,
    select(*editions.c["id", "number", "credit", "submitted_at"], resources.c.title, routes.c.station_count)
    .select_from(_standing.join(routes))
    .where(editions.c.approved_at.is_(None), _not_trashed)
    .order_by(editions.c.submitted_at),
)
_later = editions.alias()
_decided = (
    select(*editions.c["id", "number", "approved_at"], *publications.c["live", "card"])
    .select_from(_standing.join(publications))
    .where(
        _not_trashed,
        contains(publications.c.folded_text, "words"),
        editions.c.number
        == select(func.max(_later.c.number))
        .where(_later.c.route_id == editions.c.route_id, _later.c.approved_at.is_not(None))
        .scalar_subquery(),
    )
)
_COUNT_DECIDED = Scalar(int, select(func.count()).select_from(_decided.subquery()))
_DECIDED = Query(
    _Decided,
    _decided.order_by(editions.c.approved_at.desc()).limit(bindparam("most")).offset(bindparam("skip")),
)


def get(tx: Transaction, caller: Caller, search: str, page: int) -> Queue:
    require_staff(tx, caller)
    words = folded(search)

    def fetch(**span: int) -> list[Decided]:
        return [
            Decided(
                row.id, row.number, row.approved_at, row.live is not None, json.decode(row.card, type=Card)
            )
            for row in tx.rows(_DECIDED, words=words, **span)
        ]

    decided = paged(tx.count(_COUNT_DECIDED, words=words), page, fetch)
    return Queue(tx.rows(_WAITING), decided, count_waiting(tx), reports.count(tx))
