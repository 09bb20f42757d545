"""People as one reader sees them."""

from collections.abc import Iterable

from trailkeep.identity import sql
from trailkeep.storage.expressions import packed
from trailkeep.storage.transaction import Transaction
from trailkeep.wording import catalogue
from trailkeep_core.wire import Person


class Directory:
    """A guest who has signed in shows as their account, and someone who is gone as a former member."""

    def __init__(self, tx: Transaction, reader_id: str) -> None:
        self._tx = tx
        self._reader_id = reader_id
        self._known: dict[str, Person] = {}

    def __getitem__(self, user_id: str) -> Person:
        if user_id not in self._known:
            self.look_up([user_id])
        return self._known[user_id]

    def look_up(self, user_ids: Iterable[str]) -> None:
        """Many in one query, ahead of their use."""
        wanted = set(user_ids)
        for row in self._tx.rows(sql.MENTIONED, ids=packed(wanted)):
            self._known[row.mentioned_id] = row.seen_by(self._reader_id)
        if gone := wanted - self._known.keys():
            reader = self._tx.row(sql.USER, id=self._reader_id)
            name = catalogue("pages", reader.language if reader else "en")["former_member"]
            self._known |= {user_id: Person(user_id, name, "slate", mine=False) for user_id in gone}
