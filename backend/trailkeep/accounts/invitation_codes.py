"""Codes from an admin that let people make an account, and can put it in an organisation."""

from uuid import uuid4

from sqlalchemy import delete, insert, select, update

from trailkeep.identity import tokens
from trailkeep.storage.schema import invitation_codes
from trailkeep.storage.statements import Query, Row, Statement, columns, matching
from trailkeep.storage.transaction import Transaction
from trailkeep_core.problems import Problem


class InvitationCode(Row, frozen=True):
    id: str
    note: str
    organisation_id: str | None
    uses_left: int
    created_at: float
    ends_at: float


_codes = select(*columns(invitation_codes, InvitationCode))
_this = matching(invitation_codes, "id")
_ADD = Statement(insert(invitation_codes))
_ALL = Query(InvitationCode, _codes.order_by(invitation_codes.c.created_at.desc()))
_BY_HASH = Query(InvitationCode, _codes.where(matching(invitation_codes, "code_hash")))
_USE = Statement(update(invitation_codes).where(_this).values(uses_left=invitation_codes.c.uses_left - 1))
_DROP = Statement(delete(invitation_codes).where(_this))


def issue(tx: Transaction, note: str, organisation_id: str | None, uses: int, ends_at: float) -> str:
    """Gives the code, which cannot be had again."""
    code = tokens.new_key(4)
    row = InvitationCode(str(uuid4()), note, organisation_id, uses, tx.now, ends_at)
    tx.put(_ADD, row, code_hash=tokens.key_hash(code))
    return code


def listing(tx: Transaction) -> list[InvitationCode]:
    return tx.rows(_ALL)


def withdraw(tx: Transaction, code_id: str) -> None:
    tx.run(_DROP, id=code_id)


def use(tx: Transaction, address: str, typed: str) -> InvitationCode:
    code = tx.row(_BY_HASH, code_hash=tokens.key_hash(typed))
    if code is None or code.uses_left < 1 or code.ends_at <= tx.now:
        raise tokens.wrong(tx, address, Problem("invitation_code_wrong"))
    tx.run(_USE, id=code.id)
    return code
