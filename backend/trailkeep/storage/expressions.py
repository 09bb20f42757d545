"""The few pieces of SQL that SQLite and PostgreSQL spell differently."""

from collections.abc import Iterable
from typing import Any

from msgspec import json
from sqlalchemy import BigInteger, ColumnElement, Text, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement


class _Spelt(FunctionElement[Any]):
    spellings: dict[str, str]


@compiles(_Spelt)
def _spell(element: _Spelt, compiler: SQLCompiler, **options: Any) -> str:
    arguments = [compiler.process(argument, **options) for argument in element.clauses]
    return element.spellings[compiler.dialect.name].format(*arguments)


class _Among(_Spelt):
    spellings = {  # noqa: RUF012
        "sqlite": "({} IN (SELECT value FROM json_each({})))",
        "postgresql": "({} = ANY (ARRAY(SELECT json_array_elements_text({}::json))))",
    }


class _Contains(_Spelt):
    spellings = {"sqlite": "(instr({}, {}) > 0)", "postgresql": "(strpos({}, {}) > 0)"}  # noqa: RUF012


class ByteLength(_Spelt):
    type = BigInteger()
    spellings = {"sqlite": "length(CAST({} AS BLOB))", "postgresql": "octet_length({})"}  # noqa: RUF012


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """The parameter is ``packed`` ids, so that one prepared statement takes any number of them."""
    return _Among(column, bindparam(name, type_=Text))


def packed(ids: Iterable[str]) -> str:
    return json.encode(list(ids)).decode()


def contains(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Unlike LIKE, it gives no character of the parameter a meaning."""
    return _Contains(column, bindparam(name, type_=Text))
