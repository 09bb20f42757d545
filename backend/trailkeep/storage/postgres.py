"""Runs units of work on PostgreSQL. Every call here blocks, and any number of threads may make them.

A write is READ COMMITTED, and locks what it depends on before it reads that. A read sees one snapshot.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import make_conninfo
from sqlalchemy import URL, Connection, Engine, NullPool, QueuePool, create_engine, func, select
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg
from sqlalchemy.exc import ArgumentError, DBAPIError

from trailkeep.settings import SetupError
from trailkeep.storage.migrate import migrate
from trailkeep.storage.transaction import Clock, Space, T, Transaction, Unit
from trailkeep_core.problems import Problem

log = logging.getLogger(__name__)

DIALECT = PGDialect_psycopg(paramstyle="pyformat")  # type: ignore[no-untyped-call]
CHANNEL = "trailkeep_changes"
ATTEMPTS = 5
# Every server holds this lock, shared. A restore needs it alone.
USE_LOCK = "hashtextextended('use', 0)"
DECLARE_USE = f"SELECT pg_advisory_lock_shared({USE_LOCK})"
# Left to the system, a database host that has vanished is noticed after hours.
_DEFAULTS = {
    "application_name": "trailkeep",
    "connect_timeout": 5,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}
# A frozen process must not hold a route's row for good, and a receipt must never come before its fsync.
_SESSION = """
    SET lock_timeout = '30s';
    SET idle_in_transaction_session_timeout = '60s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""


def connection_string(url: URL) -> str:
    """In libpq's form. It holds the password."""
    try:
        _, options = DIALECT.create_connect_args(url)  # type: ignore[no-untyped-call]
        return make_conninfo(**_DEFAULTS | options | {"client_encoding": "utf8"})
    except (ArgumentError, psycopg.ProgrammingError):
        raise SetupError("The database's URL has an option that PostgreSQL does not know.") from None


def engine(url: URL) -> Engine:
    """For work on the database as a whole."""
    conninfo = connection_string(url)
    return create_engine(
        "postgresql+psycopg://",
        creator=lambda: psycopg.connect(conninfo),
        poolclass=NullPool,
        isolation_level="READ COMMITTED",
    )


@contextmanager
def migrating(url: URL) -> Iterator[Connection]:
    """Of several processes that want to change the schema, one does it while the others wait."""
    with engine(url).begin() as connection:
        if connection.scalar(select(func.current_setting("server_encoding"))) != "UTF8":
            raise SetupError("The PostgreSQL database must have the encoding UTF8.")
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended("migration", 0))))
        yield connection


def prepare(url: URL) -> None:
    try:
        with migrating(url) as connection:
            migrate(connection)
    except DBAPIError as error:
        raise SetupError(f"The database cannot be used: {error.orig}") from error


class Postgres:
    def __init__(self, url: URL, clock: Clock, space: Space) -> None:
        self.conninfo = connection_string(url)
        self._clock = clock
        self._space = space
        # Unbounded, because the callers' threads bound it. It connects on demand, so an outage is reported
        # at once, and the first request after it succeeds.
        self._pool = QueuePool(self._connect, pool_size=0, reset_on_return=None, use_lifo=True)

    def read(self, unit: Unit[T]) -> tuple[T, list[Unit[object]]]:
        """Gives the unit's result, and the bookkeeping that it left to be written."""

        def work(cursor: psycopg.Cursor[Any]) -> tuple[T, list[Unit[object]]]:
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            tx = Transaction(cursor, DIALECT, self._clock(), self._space, writing=False)
            return unit(tx), tx.bookkeeping

        return self._commit(work)

    def write(self, unit: Unit[T]) -> T:
        def work(cursor: psycopg.Cursor[Any]) -> T | Problem:
            cursor.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
            tx = Transaction(cursor, DIALECT, self._clock(), self._space, writing=True)
            outcome: T | Problem
            try:
                outcome = unit(tx)
            except Problem as refusal:
                if refusal is not tx.kept_refusal:
                    raise
                outcome = refusal
            if tx.changed:
                cursor.execute("SELECT pg_notify(%s, unnest(%s::text[]))", (CHANNEL, list(tx.changed)))
            return outcome

        outcome = self._commit(work)
        if isinstance(outcome, Problem):
            raise outcome
        return outcome

    def close(self) -> None:
        self._pool.dispose()

    def _commit(self, work: Callable[[psycopg.Cursor[Any]], T]) -> T:
        try:
            for _ in range(ATTEMPTS - 1):
                try:
                    return self._attempt(work)
                # The second: a session or a user went after the unit had read it, which it will now see.
                except (_Undone, errors.ForeignKeyViolation):
                    continue
            return self._attempt(work)
        except errors.DiskFull as error:
            raise Problem("server_full") from error
        except (_Undone, psycopg.OperationalError) as error:
            log.warning("The database is unavailable: %s", error)
            raise Problem("server_unavailable") from error

    def _attempt(self, work: Callable[[psycopg.Cursor[Any]], T]) -> T:
        lease = self._pool.connect()
        connection = lease.dbapi_connection
        assert isinstance(connection, psycopg.Connection)
        committing = False
        try:
            result = work(connection.cursor())
            committing = True
            connection.commit()
        except (errors.DeadlockDetected, errors.SerializationFailure) as error:
            raise _Undone(error) from error
        except psycopg.Error as error:
            if not connection.closed:
                raise
            self._pool.dispose()  # After a restart, the idle connections are dead too.
            if committing:  # It may have gone through. Only a repeat with the write's key can tell.
                raise psycopg.OperationalError(error) from error
            raise _Undone(error) from error
        finally:
            try:
                # Not rollback(), which would also drop the prepared statements at every refusal.
                if connection.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
                    connection.pgconn.exec_(b"ROLLBACK")
            except psycopg.Error:
                connection.close()
            if connection.closed:
                lease.invalidate()
            lease.close()
        return result

    def _connect(self) -> Any:
        connection = psycopg.connect(self.conninfo, autocommit=True)
        connection.execute(_SESSION)
        return connection


class _Undone(Exception):
    """Nothing of the transaction stands, and another attempt may succeed."""
