"""A ticket is what a link in a mail, or one from the command line, stands for. It works once."""

import hmac
from uuid import uuid4

from sqlalchemy import bindparam, delete, insert, select, update

from trailkeep.identity import tokens
from trailkeep.jobs import queue
from trailkeep.mail.letters import sign_in_url
from trailkeep.storage.schema import tickets
from trailkeep.storage.statements import Query, Row, Scalar, Statement, columns, given, matching
from trailkeep.storage.transaction import DAY, MINUTE, Transaction
from trailkeep_core.accounts import Purpose
from trailkeep_core.problems import Problem
from trailkeep_core.sharing import SharedRole

SIGN_IN_SECONDS = 15 * MINUTE
WRONG_CODES = 5
_LIFETIMES: dict[Purpose, int] = {"sign_in": SIGN_IN_SECONDS, "invitation": 7 * DAY, "set_up": 7 * DAY}


class Ticket(Row, frozen=True):
    id: str
    purpose: Purpose
    email: str
    return_to: str
    resource_id: str | None
    role: SharedRole | None
    created_at: float
    ends_at: float
    wrong_codes: int = 0
    used_at: float | None = None


_tickets = select(*columns(tickets, Ticket))
_update = update(tickets).where(matching(tickets, "id"))
_ADD = Statement(insert(tickets))
_BY_TOKEN = Query(Ticket, _tickets.where(matching(tickets, "token_hash")))
_WITH_CODES = Query(
    Ticket,
    _tickets.where(
        matching(tickets, "email"), tickets.c.purpose == "sign_in", tickets.c.created_at > bindparam("since")
    ),
)
_COUNT_WRONG = Statement(_update.values(wrong_codes=tickets.c.wrong_codes + 1))
_SPEND = Statement(_update.values(given("used_at")))
_DROP = Statement(delete(tickets).where(matching(tickets, "id")))
_TO_ADDRESS = Scalar(str, select(tickets.c.id).where(matching(tickets, "email")))


def issue(
    tx: Transaction,
    purpose: Purpose,
    email: str,
    return_to: str = "/",
    resource_id: str | None = None,
    role: SharedRole | None = None,
) -> Ticket:
    tx.space.require_room(0, essential=True)
    ticket = Ticket(
        str(uuid4()), purpose, email, return_to, resource_id, role, tx.now, tx.now + _LIFETIMES[purpose]
    )
    tx.put(_ADD, ticket, token_hash=tokens.token_hash(tokens.token_for(tx.space, ticket.id)))
    return ticket


def url(tx: Transaction, ticket: Ticket, origin: str) -> str:
    return sign_in_url(tx.space, origin, ticket.id)


def by_token(tx: Transaction, address: str, token: str) -> Ticket:
    ticket = tx.row(_BY_TOKEN, token_hash=tokens.token_hash(token.strip()))
    if ticket is None:
        raise tokens.wrong(tx, address, Problem("link_wrong"))
    if ticket.used_at:
        raise Problem("link_used")
    if ticket.wrong_codes >= WRONG_CODES:
        raise Problem("mail_spent")
    if ticket.ends_at <= tx.now:
        raise Problem("link_lapsed")
    return ticket


def by_code(tx: Transaction, email: str, typed: str) -> Ticket:
    """A wrong code counts against every mail to the address, since it was a guess at each."""
    digits = "".join(character for character in typed[:100] if character in "0123456789")
    recent = tx.rows(_WITH_CODES, email=email, since=tx.now - DAY)
    meant = [each for each in recent if hmac.compare_digest(tokens.digits_for(tx.space, each.id), digits)]
    waiting = [each for each in recent if not each.used_at and each.ends_at > tx.now]
    live = [each for each in waiting if each.wrong_codes < WRONG_CODES]
    if right := next((each for each in meant if each in live), None):
        return right
    if meant and meant[0].used_at:
        raise Problem("mail_code_used")
    if meant:
        raise Problem("mail_spent" if meant[0] in waiting else "mail_code_lapsed")
    for each in live:
        tx.run(_COUNT_WRONG, id=each.id)
    is_over = waiting and all(each.wrong_codes + 1 >= WRONG_CODES for each in waiting)
    raise tx.committing(Problem("mail_spent" if is_over else "mail_code_wrong"))


def spend(tx: Transaction, ticket: Ticket) -> None:
    tx.run(_SPEND, id=ticket.id, used_at=tx.now)


def withdraw(tx: Transaction, ticket_id: str) -> None:
    """With its mail, if that has not gone yet."""
    tx.run(_DROP, id=ticket_id)
    queue.drop(tx, ticket_id)


def withdraw_all(tx: Transaction, email: str) -> None:
    for ticket_id in tx.values(_TO_ADDRESS, email=email):
        withdraw(tx, ticket_id)
