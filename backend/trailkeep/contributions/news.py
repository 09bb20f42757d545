"""What moderators tell the public."""

from msgspec.structs import astuple
from sqlalchemy import bindparam, delete, func, insert, select, update

from trailkeep.access import audit
from trailkeep.access.staff import require_staff
from trailkeep.identity.rules import Caller
from trailkeep.storage.paging import Paged, paged
from trailkeep.storage.schema import news
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching
from trailkeep.storage.transaction import Transaction
from trailkeep_core.contributions import News, NewsWrite, checked_text, checked_title


class _Item(Row, frozen=True):
    id: str
    title: str
    text: str
    created_at: float


_items = select(*columns(news, _Item))
_ONE = Query(_Item, _items.where(matching(news, "id")))
_PAGE = Query(
    _Item,
    _items.order_by(news.c.created_at.desc(), news.c.id).limit(bindparam("most")).offset(bindparam("skip")),
)
_COUNT = Scalar(int, select(func.count()).select_from(news))
_ADD = Statement(insert(news))
_SET = Statement(update(news).where(matching(news, "id")).values(given("title", "text")))
_DROP = Statement(delete(news).where(matching(news, "id")))


def page(tx: Transaction, number: int) -> Paged[News]:
    """Newest first."""
    return paged(
        tx.count(_COUNT), number, lambda **span: [News(*astuple(item)) for item in tx.rows(_PAGE, **span)]
    )


def put(tx: Transaction, caller: Caller, news_id: str, write: NewsWrite) -> None:
    actor = require_staff(tx, caller)
    tx.take_turn("news")
    before = tx.row(_ONE, id=news_id)
    item = _Item(
        news_id, checked_title(write.title), checked_text(write.text), before.created_at if before else tx.now
    )
    if item != before:
        tx.put(_SET if before else _ADD, item)
        audit.record(tx, actor, "news_edited" if before else "news_posted", (news_id, item.title))


def remove(tx: Transaction, caller: Caller, news_id: str) -> None:
    actor, item = require_staff(tx, caller), tx.row(_ONE, id=news_id)
    if item and tx.run(_DROP, id=news_id):
        audit.record(tx, actor, "news_removed", (news_id, item.title))
