"""How much of its owner's quota a route takes, for when it changes hands or goes."""

from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Table, case, cast, func, select, union_all

from trailkeep.allowances import quota
from trailkeep.routes.versions import ROW_BYTES
from trailkeep.storage.expressions import ByteLength
from trailkeep.storage.schema import files, paths, uploads, versions
from trailkeep.storage.statements import Scalar, matching
from trailkeep.storage.transaction import Transaction


def _of_file(table: Table) -> ColumnElement[Any]:
    least = quota.for_file(0)
    return case((table.c.length < least, least), else_=table.c.length)


_SUMS = Scalar(
    int,
    union_all(
        *(
            select(cast(func.coalesce(func.sum(size), 0), BigInteger)).where(matching(table, "route_id"))
            for table, size in (
                (versions, ByteLength(versions.c.content) + ROW_BYTES),
                (paths, ByteLength(paths.c.points)),
                (files, _of_file(files)),
                (uploads, _of_file(uploads)),
            )
        )
    ),
)


def stored_bytes(tx: Transaction, route_id: str) -> int:
    return sum(tx.values(_SUMS, route_id=route_id))
