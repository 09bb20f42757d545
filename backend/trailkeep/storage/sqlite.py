"""Runs units of work on SQLite. Every call here but ``write`` blocks."""

import asyncio
import fcntl
import os
import sqlite3
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from msgspec import Struct
from sqlalchemy import URL, NullPool, create_engine, event
from sqlalchemy.dialects import sqlite

from trailkeep.storage.migrate import migrate
from trailkeep.storage.transaction import Clock, Space, T, Transaction, Unit
from trailkeep_core.problems import Problem

DIALECT = sqlite.dialect(paramstyle="named")
# Saves keep writing the same few pages, so a longer log means less to copy for each.
CHECKPOINT_PAGES = 4000
PATIENCE_SECONDS = 30
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)


class Outcome(Struct):
    result: Any = None
    error: Exception | None = None
    changed: set[str] = set()


class Sqlite:
    """One task at a time may write, and must not be cancelled. Any number of threads may read."""

    def __init__(self, path: Path, clock: Clock, space: Space) -> None:
        self._path = path
        self._clock = clock
        self._space = space
        self._readers: SimpleQueue[sqlite3.Connection] = SimpleQueue()
        path.parent.mkdir(parents=True, exist_ok=True)
        self._turnstile = path.with_name(f"{path.name}-writer").open("ab")
        with self._turn():
            self._writer = self._connect()
            self._writer.execute("PRAGMA journal_mode = WAL")
            self._migrate()
        self._writer.execute("PRAGMA foreign_keys = ON")
        self._writer.execute("PRAGMA busy_timeout = 0")
        self._waiter = ThreadPoolExecutor(1, "database-writer")
        # A savepoint's journal would otherwise be a file. Neither setting touches durability.
        self._writer.execute("PRAGMA temp_store = MEMORY")
        self._writer.execute(f"PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES}")

    def read(self, unit: Unit[T]) -> tuple[T, list[Unit[object]]]:
        """Runs the unit on one snapshot. Gives its result, and the bookkeeping that it left to be written."""
        try:
            connection = self._readers.get_nowait()
        except Empty:
            connection = self._connect()
            connection.execute("PRAGMA query_only = ON")
        try:
            tx = Transaction(connection.execute("BEGIN"), DIALECT, self._clock(), self._space, writing=False)
            return unit(tx), tx.bookkeeping
        finally:
            connection.rollback()
            self._readers.put(connection)

    async def write(self, units: Sequence[Unit[Any]]) -> list[Outcome]:
        """Commits the units together, so that they share one fsync. One that fails is undone alone.

        Only waiting, for another process or for the disk, is left to a thread. The statements take
        microseconds, and a thread would have to win back the interpreter after each of them.
        """
        loop = asyncio.get_running_loop()
        try:
            try:
                try:
                    cursor = self._begin(fcntl.LOCK_NB)
                except (BlockingIOError, sqlite3.OperationalError):
                    cursor = await loop.run_in_executor(self._waiter, self._begin_patiently)
                outcomes = [self._attempt(cursor, unit) for unit in units]
                await loop.run_in_executor(self._waiter, self._writer.commit)
            finally:
                self._end()
        except Exception as error:
            # Refusals fail too: they may rest on what an earlier unit of this batch wrote.
            return [Outcome(error=_explained(error)) for _ in units]
        return outcomes

    def close(self) -> None:
        self._waiter.shutdown()
        with self._turn():  # The last connection to close makes a checkpoint.
            while not self._readers.empty():
                self._readers.get().close()
            self._writer.close()
        os.utime(self._turnstile.fileno())
        self._turnstile.close()

    def last_closed(self) -> int:
        """Changes whenever a process closes the database, as a command does when it has done its work."""
        return os.fstat(self._turnstile.fileno()).st_mtime_ns

    def _begin(self, flags: int) -> sqlite3.Cursor:
        fcntl.flock(self._turnstile, fcntl.LOCK_EX | flags)
        return self._writer.execute("BEGIN IMMEDIATE")

    def _begin_patiently(self) -> sqlite3.Cursor:
        self._writer.execute(f"PRAGMA busy_timeout = {PATIENCE_SECONDS * 1000}")
        try:
            return self._begin(0)
        finally:
            self._writer.execute("PRAGMA busy_timeout = 0")

    def _end(self) -> None:
        try:
            self._writer.rollback()
        finally:
            fcntl.flock(self._turnstile, fcntl.LOCK_UN)

    def _attempt(self, cursor: sqlite3.Cursor, unit: Unit[Any]) -> Outcome:
        tx = Transaction(cursor, DIALECT, self._clock(), self._space, writing=True)
        cursor.execute("SAVEPOINT unit")
        try:
            outcome = Outcome(unit(tx), changed=tx.changed)
        except Exception as error:
            if not self._writer.in_transaction:
                raise  # A full disk rolls back the whole transaction, and with it the units before this one.
            if error is tx.kept_refusal:
                outcome = Outcome(error=error, changed=tx.changed)
            else:
                cursor.execute("ROLLBACK TO unit")
                outcome = Outcome(error=_explained(error))
        cursor.execute("RELEASE unit")
        return outcome

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Before 3.51.3, a checkpoint that overlaps another connection's write can corrupt the WAL.

        SQLite makes its checkpoints within COMMIT, after it has given up its own write lock. This lock
        spans both, across processes.
        """
        fcntl.flock(self._turnstile, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(self._turnstile, fcntl.LOCK_UN)

    def _connect(self) -> sqlite3.Connection:
        # Left to itself, sqlite3 sends no BEGIN before a savepoint, and releasing that savepoint commits.
        connection = sqlite3.connect(
            self._path, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA synchronous = FULL")
        return connection

    def _migrate(self) -> None:
        engine = create_engine(URL.create("sqlite"), creator=self._connect, poolclass=NullPool)
        event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
        with engine.begin() as connection:
            migrate(connection)


def lacks_room(error: BaseException | None) -> bool:
    """SQLite's own words for most of these are only "disk I/O error"."""
    return getattr(error, "sqlite_errorcode", None) in _NO_ROOM


def _explained(error: Exception) -> Exception:
    return Problem("server_full") if lacks_room(error) else error
