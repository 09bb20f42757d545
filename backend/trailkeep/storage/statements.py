"""Statements that are written once with SQLAlchemy Core and compiled once per dialect.

They run on the driver's cursor, because SQLAlchemy's execution costs more than SQLite's does.
"""

from typing import Any, Generic, TypeVar

from msgspec import Struct
from sqlalchemy import (
    BindParameter,
    ClauseElement,
    ColumnElement,
    Dialect,
    FromClause,
    Selectable,
    and_,
    bindparam,
)
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.dml import ReturningDelete


class Row(Struct, frozen=True, array_like=True):
    """Its fields are a query's columns, in their order."""


R = TypeVar("R", bound=Row)
T = TypeVar("T")


class Statement:
    def __init__(self, clause: ClauseElement, *, unless_present: bool = False) -> None:
        self._clause = clause
        # SQLite and PostgreSQL spell this alike, but SQLAlchemy has a separate construct for each.
        self._suffix = " ON CONFLICT DO NOTHING" if unless_present else ""
        self._compiled: dict[str, tuple[str, dict[str, Any]]] = {}

    def compiled(self, dialect: Dialect) -> tuple[str, dict[str, Any]]:
        """The SQL, and the values of the constants in it."""
        if dialect.name not in self._compiled:
            compiler = self._clause.compile(dialect=dialect)
            assert isinstance(compiler, SQLCompiler)
            constants = {name: bind.value for bind, name in compiler.bind_names.items() if not bind.required}
            self._compiled[dialect.name] = compiler.string + self._suffix, constants
        return self._compiled[dialect.name]


class Query(Statement, Generic[R]):
    def __init__(self, row: type[R], clause: Selectable | ReturningDelete[*tuple[Any, ...]]) -> None:
        super().__init__(clause)
        assert tuple(clause.exported_columns.keys()) == row.__struct_fields__, row
        self.row = row


class Scalar(Statement, Generic[T]):
    """A query for one column."""

    def __init__(self, kind: type[T], clause: ClauseElement) -> None:
        super().__init__(clause)
        self.kind = kind


def columns(table: FromClause, row: type[Row]) -> list[ColumnElement[Any]]:
    return [table.c[name] for name in row.__struct_fields__]


def matching(table: FromClause, *names: str) -> ColumnElement[bool]:
    """Each of these columns equals the parameter of its name."""
    return and_(*(table.c[name] == bindparam(name) for name in names))


def given(*names: str) -> dict[str, BindParameter[Any]]:
    """Each of these columns is set to the parameter of its name."""
    return {name: bindparam(name) for name in names}
