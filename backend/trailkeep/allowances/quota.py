"""Whatever a resource stores counts against its owner, whoever sent it."""

from trailkeep.allowances import sql
from trailkeep.storage.transaction import Transaction
from trailkeep_core.limits import MB
from trailkeep_core.problems import Problem


def for_file(length: int) -> int:
    """Even the smallest file takes a block of the disk and a row."""
    return max(length, 4096)


def charge(tx: Transaction, owner_id: str, length: int) -> None:
    tx.space.require_room(length)
    reserve(tx, owner_id, length)


def reserve(tx: Transaction, owner_id: str, length: int) -> None:
    """For bytes that are on the disk already."""
    if not tx.run(sql.ADD_BYTES_WITHIN_QUOTA, id=owner_id, length=length, quota=tx.space.quota_bytes):
        raise Problem("quota_exceeded", limit_mb=tx.space.quota_bytes // MB)


def overdraw(tx: Transaction, owner_id: str, length: int) -> None:
    """Counts bytes that must not be refused."""
    tx.run(sql.ADD_BYTES, id=owner_id, length=length)


def refund(tx: Transaction, owner_id: str, length: int) -> None:
    tx.run(sql.ADD_BYTES, id=owner_id, length=-length)
