"""Tells devices that the server has gone back in time."""

import secrets
from collections.abc import Iterable
from typing import TypeAlias

from sqlalchemy import Connection, delete, insert, select, true, update

from trailkeep.jobs import queue
from trailkeep.mail.letters import Letter
from trailkeep.media import rules as media
from trailkeep.media.sql import Upload
from trailkeep.storage.schema import grants, locks, past_epochs, resources, server, tickets, uploads
from trailkeep.storage.statements import Query, Row, Statement, columns, given
from trailkeep.storage.transaction import Transaction

# By resource and epoch: the version up to which a database has what that epoch had.
Lineage: TypeAlias = dict[str, dict[str, int]]


class _Shared(Row, frozen=True):
    resource_id: str
    epoch: str
    version: int


_PRESENT = select(resources.c.id, server.c.epoch, resources.c.version).join_from(resources, server, true())
_NOTE_VERSIONS = Statement(insert(past_epochs).from_select(_Shared.__struct_fields__, _PRESENT))
_PAST = Query(_Shared, select(*columns(past_epochs, _Shared)))
_ADD_PAST = Statement(insert(past_epochs))
_SET_EPOCH = Statement(update(server).values(given("epoch")))
_DROP_LOCKS = Statement(delete(locks))
_END_SENDS = Statement(update(grants).where(grants.c.sending_until > 0).values(sending_until=0))
_END_TICKETS = Statement(
    update(tickets).where(tickets.c.used_at.is_(None)).values(ends_at=tickets.c.created_at)
)
_UPLOADS = Query(Upload, select(*columns(uploads, Upload)))


def lineage_of(connection: Connection) -> Lineage:
    return _by_resource(_Shared(*row) for row in connection.execute(_PRESENT.union_all(select(past_epochs))))


def begin_new_epoch(tx: Transaction, replaced: Lineage) -> None:
    """The last step of a restore. Version numbers will now be given out again, for other content."""
    tx.run(_NOTE_VERSIONS)
    _note_branches(tx, replaced)
    tx.run(_SET_EPOCH, epoch=secrets.token_hex(8))
    tx.run(_DROP_LOCKS)
    tx.run(_END_SENDS)
    # Since the backup, these links may have been used and these mails sent.
    tx.run(_END_TICKETS)
    queue.drop_all(tx, Letter)
    for upload in tx.rows(_UPLOADS):  # A backup holds none of their bytes.
        media.drop(tx, upload)


def _note_branches(tx: Transaction, replaced: Lineage) -> None:
    """The replaced database may be of an epoch that the backup never knew, and agree with it up to a fork."""
    restored = _by_resource(tx.rows(_PAST))
    for resource_id in restored.keys() & replaced.keys():
        ours, theirs = restored[resource_id], replaced[resource_id]
        fork = max((min(ours[epoch], theirs[epoch]) for epoch in ours.keys() & theirs.keys()), default=0)
        for epoch in theirs.keys() - ours.keys():
            tx.put(_ADD_PAST, _Shared(resource_id, epoch, min(fork, theirs[epoch])))


def _by_resource(rows: Iterable[_Shared]) -> Lineage:
    lineage: Lineage = {}
    for row in rows:
        lineage.setdefault(row.resource_id, {})[row.epoch] = row.version
    return lineage
