"""Reads the audit log."""

from msgspec import Struct, json

from trailkeep.access.audit import Deed
from trailkeep.admin import sql
from trailkeep.admin.authority import Asker, require_admin
from trailkeep.storage.paging import Paged, paged
from trailkeep.storage.transaction import Transaction


class Entry(Struct, frozen=True):
    actor: str
    action: str
    deed: Deed
    at: float


def entries(tx: Transaction, asker: Asker, page: int) -> Paged[Entry]:
    require_admin(tx, asker)

    def fetch(**span: int) -> list[Entry]:
        rows = tx.rows(sql.ENTRIES, **span)
        return [Entry(row.actor, row.action, json.decode(row.content, type=Deed), row.at) for row in rows]

    return paged(tx.count(sql.COUNT_ENTRIES), page, fetch)
