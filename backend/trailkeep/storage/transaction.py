"""What the server's rules are written against.

A unit of work is a plain function of a ``Transaction``. It reaches time, the database and the disk through
that alone, so it runs the same under any database, and without HTTP or an event loop.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, TypeVar

from msgspec import convert
from msgspec.structs import asdict
from sqlalchemy import Dialect, Text, bindparam, func, select

from trailkeep.storage.statements import Query, R, Row, Scalar, Statement
from trailkeep_core.problems import Problem

T = TypeVar("T")
Clock: TypeAlias = Callable[[], float]
Unit: TypeAlias = Callable[["Transaction"], T]

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_LOCK_NAME = Statement(
    select(func.pg_advisory_xact_lock(func.hashtextextended(bindparam("name", type_=Text), 0)))
)


class Cursor(Protocol):
    @property
    def rowcount(self) -> int: ...
    def execute(self, sql: Any, parameters: Mapping[str, Any], /) -> object: ...
    def fetchall(self) -> Sequence[Any]: ...


class Space(Protocol):
    quota_bytes: int

    def derive(self, subject: str) -> bytes: ...
    def require_room(self, length: int, *, essential: bool = False) -> None: ...
    def received(self, upload_id: str) -> int: ...
    def left_over(self, route_id: str, sha256: str) -> tuple[int, bytes] | None: ...


class Transaction:
    def __init__(self, cursor: Cursor, dialect: Dialect, now: float, space: Space, *, writing: bool) -> None:
        self._cursor = cursor
        self._dialect = dialect
        self._writing = writing
        self.now = now
        self.space = space
        # For whoever runs the unit:
        self.changed: set[str] = set()  # Resources and users whose watchers are told after the commit.
        self.bookkeeping: list[Unit[object]] = []
        self.kept_refusal: Problem | None = None

    def run(self, statement: Statement, /, **parameters: object) -> int:
        """Gives the number of rows that were written."""
        sql, constants = statement.compiled(self._dialect)
        self._cursor.execute(sql, constants | parameters if constants else parameters)
        return self._cursor.rowcount

    def put(self, statement: Statement, row: Row, /, **parameters: object) -> int:
        return self.run(statement, **asdict(row), **parameters)

    def rows(self, query: Query[R], /, **parameters: object) -> list[R]:
        self.run(query, **parameters)
        # Not strict, because SQLite gives 0 and 1 for booleans.
        return [convert(row, query.row, strict=False) for row in self._cursor.fetchall()]

    def row(self, query: Query[R], /, **parameters: object) -> R | None:
        return next(iter(self.rows(query, **parameters)), None)

    def values(self, query: Scalar[T], /, **parameters: object) -> list[T]:
        self.run(query, **parameters)
        return [convert(row[0], query.kind, strict=False) for row in self._cursor.fetchall()]

    def value(self, query: Scalar[T], /, **parameters: object) -> T | None:
        return next(iter(self.values(query, **parameters)), None)

    def count(self, query: Scalar[int], /, **parameters: object) -> int:
        return self.values(query, **parameters)[0]

    def lock(self, select_for_update: Statement, /, **parameters: object) -> bool:
        """Keeps other writers off a row. False if it found none, and so keeps nobody off.

        SQLite has one writer at a time, so it needs no statement.
        """
        if self._writing and self._dialect.name != "sqlite":
            return bool(self.run(select_for_update, **parameters))
        return True

    def take_turn(self, name: str) -> None:
        """Waits for other writers that gave this name, for a limit that no single row holds."""
        self.lock(_LOCK_NAME, name=name)

    def note(self, unit: Unit[object]) -> None:
        """A write that the answer does not depend on. A reading transaction leaves it for afterwards."""
        if self._writing:
            unit(self)
        else:
            self.bookkeeping.append(unit)

    def committing(self, refusal: Problem) -> Problem:
        """Raising the result refuses the request, but commits what the unit has written."""
        self.kept_refusal = refusal
        return refusal
