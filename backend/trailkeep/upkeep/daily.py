"""The daily clean-up. It is safe to run in any number of processes at once.

What is due is found by a read, which holds up no save. It then goes in small writes, and each of those
checks again that it is still due.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from trailkeep.access import rules as access
from trailkeep.contributions import photos, writing
from trailkeep.contributions.sql import OLD_REJECTED
from trailkeep.identity.rules import SESSION_SECONDS
from trailkeep.sharing import trash
from trailkeep.storage.database import Database
from trailkeep.storage.expressions import packed
from trailkeep.storage.statements import Scalar, Statement
from trailkeep.storage.transaction import DAY, HOUR, Transaction
from trailkeep.upkeep import daily_sql as sql
from trailkeep.upkeep.files import FileCleaner

log = logging.getLogger(__name__)

EMPTY_GUEST_SECONDS = 30 * DAY
SPENT_TOKEN_SECONDS = 7 * DAY
BATCH = 100
START_SECONDS = 3

# Is given some ids, and the time at or before which a thing is due.
_Step = Callable[[list[str], float, Transaction], None]


async def clean_up(database: Database, files: FileCleaner) -> bool:
    """False if a part has to be tried again. One that fails does not keep the others from running."""
    work_off = partial(_work_off, database)
    parts: list[Callable[[], Awaitable[None]]] = [
        lambda: work_off(sql.OLD_TRASH, trash.KEPT_SECONDS, _erase, batch=1),
        lambda: work_off(sql.LAPSED, access.LAPSE_SECONDS, _lapse, batch=1),
        lambda: work_off(sql.OLD_TICKETS, SPENT_TOKEN_SECONDS, partial(_drop, sql.DROP_TICKETS)),
        lambda: work_off(sql.OLD_CODES, SPENT_TOKEN_SECONDS, partial(_drop, sql.DROP_CODES)),
        lambda: work_off(sql.OLD_SESSIONS, SESSION_SECONDS, partial(_drop, sql.DROP_SESSIONS)),
        lambda: work_off(OLD_REJECTED, writing.REJECTED_SECONDS, writing.erase_rejected),
        lambda: work_off(photos.OLD_LOOSE, photos.LOOSE_SECONDS, photos.erase_loose),
        lambda: work_off(sql.NAMELESS_GUESTS, EMPTY_GUEST_SECONDS, _delete_guests),
        lambda: work_off(sql.EMPTY_GUESTS_WITH_A_WAY_IN, EMPTY_GUEST_SECONDS, _leave_only_names),
        files.remove_unnamed,
        files.remove_unlisted,
    ]
    finished = True
    for part in parts:
        try:
            await part()
        except BlockingIOError:  # A backup or a check is reading the files.
            finished = False
        except Exception:
            log.exception("A part of the daily clean-up failed, and will be tried again in an hour")
            finished = False
    return finished


async def start_cleaning_up(database: Database, cleaner: FileCleaner) -> asyncio.Task[None]:
    """Returns after the first round, unless that is a long one, which then goes on while serving."""
    first_done = asyncio.Event()

    async def each_day() -> None:
        while True:
            finished = await clean_up(database, cleaner)
            first_done.set()
            await asyncio.sleep(DAY if finished else HOUR)

    task = asyncio.create_task(each_day())
    with suppress(TimeoutError):
        await asyncio.wait_for(first_done.wait(), START_SECONDS)
    return task


async def _work_off(
    database: Database, due: Scalar[str], age: float, step: _Step, batch: int = BATCH
) -> None:
    ids, before = await database.read(lambda tx: (tx.values(due, before=tx.now - age), tx.now - age))
    while ids:
        some = ids[-batch:]
        del ids[-batch:]
        await database.write(partial(step, some, before))


def _drop(statement: Statement, ids: list[str], before: float, tx: Transaction) -> None:
    tx.run(statement, ids=packed(ids), before=before)


def _erase(ids: list[str], before: float, tx: Transaction) -> None:
    for resource_id in _resources(tx, sql.STILL_OLD_TRASH, ids, before):
        trash.erase(tx, resource_id)


def _lapse(ids: list[str], before: float, tx: Transaction) -> None:
    for resource_id in _resources(tx, sql.STILL_LAPSED, ids, before):
        trash.move_to_trash(tx, resource_id)


def _delete_guests(ids: list[str], before: float, tx: Transaction) -> None:
    tx.run(sql.DROP_USERS, ids=_empty_guests(tx, ids, before))


def _leave_only_names(ids: list[str], before: float, tx: Transaction) -> None:
    """For guests whom a history names."""
    empty = _empty_guests(tx, ids, before)
    tx.run(sql.DROP_USERS_SESSIONS, ids=empty)
    tx.run(sql.DROP_RECOVERY_KEYS, ids=empty)


def _resources(tx: Transaction, still_due: Scalar[str], ids: list[str], before: float) -> list[str]:
    access.take_turn(tx)
    for resource_id in ids:
        access.lock_resource(tx, resource_id)
    return tx.values(still_due, ids=packed(ids), before=before)


def _empty_guests(tx: Transaction, ids: list[str], before: float) -> str:
    """Whatever would refer to one of them has to wait for the lock, because of its foreign key."""
    access.take_turn(tx)
    tx.lock(sql.LOCK_USERS, ids=packed(ids))
    return packed(tx.values(sql.STILL_EMPTY, ids=packed(ids), before=before))
